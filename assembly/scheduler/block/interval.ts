// Solves ../interval.ts's equation for a block of state vectors, by bisection in ln t and a final
// linear interpolation. The relative error is under 1%, which is enough for a simulation.

import { multiplyAdd } from "../../kernels/floats";
import { buffer } from "../buffer";
import {
  LOG_ODDS_CENTRE,
  RECENCY_INTERCEPT,
  RECENCY_OFFSET_DAYS,
  RECENCY_SLOPE,
} from "../features";
import { MAX_FAILURE_TARGET } from "../interval";
import {
  BLOCK_LENGTH,
  BLOCK_RESULTS,
  DEFAULT_WEIGHTS,
  F_CURVE,
  F_EARLY_RECENCY,
  F_INVERSE_PASS_COUNT,
  F_RECENCY,
  HISTORY_FEATURE_COUNT,
  LEARNER,
  SMOOTHED_WEIGHTS,
  TARGET_EXPONENT,
  TARGET_LOG_SCALE,
  TARGET_OFFSET_DAYS,
  WEIGHTS,
} from "../layout";
import { computeBlockFeatures } from "./features";
import {
  add,
  copyStates,
  exp,
  getColumn,
  getGroup,
  getGroupAddress,
  ln,
  multiply,
  splat,
} from "./group";
import { computeCurveOdds } from "./recall";

const STATES: usize = memory.data(8 * BLOCK_LENGTH, 16);

/** The log-odds of recall after e^`logDays` days, without the card features' terms, minus those of the target. */
function computeExcess(offset: usize, weightsOffset: i32, logDays: v128): v128 {
  const group = getGroup(offset);
  const target = getGroupAddress(STATES, offset);
  const days = exp(logDays);
  const logDecay = f32x4.mul(
    getColumn(target, TARGET_EXPONENT),
    ln(f32x4.add(days, getColumn(target, TARGET_OFFSET_DAYS))),
  );
  const failure = f32x4.pmin(
    exp(f32x4.sub(getColumn(target, TARGET_LOG_SCALE), logDecay)),
    splat(MAX_FAILURE_TARGET),
  );
  const recencyWeight = add(
    multiply(getColumn(group, F_INVERSE_PASS_COUNT), 2.0 * buffer[weightsOffset + F_EARLY_RECENCY]),
    buffer[weightsOffset + F_RECENCY],
  );
  const recency = add(
    multiply(ln(add(days, RECENCY_OFFSET_DAYS)), -RECENCY_SLOPE),
    RECENCY_INTERCEPT,
  );
  const curveTerm = multiply(
    add(ln(computeCurveOdds(group, days)), -LOG_ODDS_CENTRE),
    buffer[weightsOffset + F_CURVE],
  );
  return f32x4.sub(
    multiplyAdd(f32x4.pmax(recencyWeight, f32x4.splat(0)), recency, curveTerm),
    ln(f32x4.div(f32x4.sub(splat(1.0), failure), failure)),
  );
}

/** Returns ln t, clamped to the range from `min` to `max`. */
function solveGroup(offset: usize, weightsOffset: i32, min: v128, max: v128, stepCount: i32): v128 {
  let threshold = f32x4.splat(0);
  for (let i = 0; i < HISTORY_FEATURE_COUNT; i++)
    threshold = multiplyAdd(
      getColumn(getGroup(offset), i),
      splat(-buffer[weightsOffset + i]),
      threshold,
    );
  let low = min;
  let high = max;
  let lowExcess = computeExcess(offset, weightsOffset, low);
  let highExcess = computeExcess(offset, weightsOffset, high);
  for (let step = 0; step < stepCount; step++) {
    const middle = multiply(f32x4.add(low, high), 0.5);
    const excess = computeExcess(offset, weightsOffset, middle);
    const isBelowRoot = f32x4.ge(excess, threshold);
    low = v128.bitselect(middle, low, isBelowRoot);
    lowExcess = v128.bitselect(excess, lowExcess, isBelowRoot);
    high = v128.bitselect(high, middle, isBelowRoot);
    highExcess = v128.bitselect(highExcess, excess, isBelowRoot);
  }
  const drop = f32x4.pmax(f32x4.sub(lowExcess, highExcess), splat(1e-12));
  const fraction = f32x4.div(f32x4.sub(lowExcess, threshold), drop);
  return f32x4.pmin(f32x4.pmax(multiplyAdd(fraction, f32x4.sub(high, low), low), low), high);
}

/** The results are the learner's days to each card's target, within `maxFactor` of the default learner's. */
export function solveBlockIntervals(count: i32, minDays: f64, maxDays: f64, maxFactor: f64): void {
  const out = changetype<usize>(buffer) + 8 * BLOCK_RESULTS;
  const end = (count as usize) << 2;
  const min = ln(splat(minDays));
  const max = ln(splat(maxDays));
  const radius = ln(splat(maxFactor));
  copyStates(STATES, count);
  computeBlockFeatures(STATES, end);
  for (let offset: usize = 0; offset < end; offset += 16) {
    const logDays = solveGroup(offset, WEIGHTS + DEFAULT_WEIGHTS, min, max, 6);
    const low = f32x4.sub(logDays, radius);
    const high = f32x4.add(logDays, radius);
    v128.store(out + offset, exp(solveGroup(offset, LEARNER + SMOOTHED_WEIGHTS, low, high, 4)));
  }
}
