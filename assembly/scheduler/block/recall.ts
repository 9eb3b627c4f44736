// Recall from the cards' curves and features. The error in the log-odds is under
// 1.5e-6 · Σ|weights| · (16 + the largest feature): 13 roundings, and three logs within 4e-7.

import { exp2, loadSplat, log2, log2OnePlus, multiplyAdd } from "../../kernels/floats";
import { buffer, DAYS_PER_MILLISECOND } from "../buffer";
import { MIN_FAILURE } from "../curve";
import {
  getTotalWeight,
  LOG_ODDS_CENTRE,
  RECENCY_INTERCEPT,
  RECENCY_OFFSET_DAYS,
  RECENCY_SLOPE,
} from "../features";
import {
  ATOM_WEIGHTS,
  BLOCK_CARD_COUNT,
  BLOCK_RESULTS,
  CARD_FEATURE_COUNT,
  CURVE_COLUMN,
  DAILY_CHANGE,
  F_CURVE,
  F_EARLY_RECENCY,
  F_INVERSE_PASS_COUNT,
  F_RECENCY,
  F_RECENCY_DRIFT,
  LEARNER,
  LOG_ODDS,
  RATES,
  RECALL,
} from "../layout";
import { computeSessionEffect } from "../recall";
import { getSessionEnd } from "../statistics";
import {
  getBlockAddress,
  getColumn,
  getElapsedDays,
  getGroup,
  getVector,
  setVector,
  splat,
} from "./group";

// Loaded from memory, since V8 would rebuild a literal on every iteration.
const CONSTANTS: usize = memory.data<f32>(
  [
    1.0,
    MIN_FAILURE as f32,
    RECENCY_OFFSET_DAYS as f32,
    (-RECENCY_SLOPE * Math.LN2) as f32,
    RECENCY_INTERCEPT as f32,
  ],
  4,
);

/** A vector for each card feature's weight. */
const SPLAT_WEIGHTS: usize = memory.data(16 * CARD_FEATURE_COUNT, 16);

/** @inline */
function computeTerm(group: usize, feature: i32): v128 {
  return f32x4.mul(getColumn(group, feature), getVector(SPLAT_WEIGHTS, feature));
}

/** @inline */
function sumSixTerms(group: usize, first: i32): v128 {
  const pair = f32x4.add(computeTerm(group, first), computeTerm(group, first + 1));
  const next = f32x4.add(computeTerm(group, first + 2), computeTerm(group, first + 3));
  return f32x4.add(
    f32x4.add(pair, next),
    f32x4.add(computeTerm(group, first + 4), computeTerm(group, first + 5)),
  );
}

/** @inline */
function computeGroupIntercept(group: usize): v128 {
  let sum = f32x4.splat(0);
  let feature = 0;
  for (; feature + 6 <= CARD_FEATURE_COUNT; feature += 6)
    sum = f32x4.add(sum, sumSixTerms(group, feature));
  for (; feature < CARD_FEATURE_COUNT; feature++) sum = f32x4.add(sum, computeTerm(group, feature));
  return sum;
}

/**
 * Recall and failure are sums of positive terms, so nothing cancels. Their common denominator is
 * omitted.
 */
/** @inline */
export function computeCurveOdds(group: usize, days: v128): v128 {
  const one = loadSplat(CONSTANTS, 0);
  const minFailure = loadSplat(CONSTANTS, 1);
  const fastRatio = f32x4.mul(days, getColumn(group, CURVE_COLUMN + RATES));
  const middleRatio = f32x4.mul(days, getColumn(group, CURVE_COLUMN + RATES + 1));
  const slowRatio = log2OnePlus(f32x4.mul(days, getColumn(group, CURVE_COLUMN + RATES + 2)));
  const fastDenominator = f32x4.add(one, fastRatio);
  const middleDenominator = f32x4.add(one, middleRatio);
  const slowDenominator = f32x4.add(one, slowRatio);
  const partialProduct = f32x4.mul(fastDenominator, middleDenominator);
  const fast = f32x4.mul(
    getColumn(group, CURVE_COLUMN + ATOM_WEIGHTS),
    f32x4.mul(middleDenominator, slowDenominator),
  );
  const middle = f32x4.mul(
    getColumn(group, CURVE_COLUMN + ATOM_WEIGHTS + 1),
    f32x4.mul(fastDenominator, slowDenominator),
  );
  const slow = f32x4.mul(getColumn(group, CURVE_COLUMN + ATOM_WEIGHTS + 2), partialProduct);
  const failureFloor = f32x4.mul(f32x4.mul(partialProduct, slowDenominator), minFailure);
  const failure = f32x4.add(
    multiplyAdd(slow, slowRatio, failureFloor),
    multiplyAdd(middle, middleRatio, f32x4.mul(fast, fastRatio)),
  );
  return f32x4.div(f32x4.add(f32x4.add(fast, middle), slow), failure);
}

// Several short loops over a cached block are faster than one long loop. Each array has a float for
// each card.

const SECOND_RESULTS: usize = memory.data(4 * BLOCK_CARD_COUNT, 16);
const DAYS: usize = memory.data(4 * BLOCK_CARD_COUNT, 16);

const INTERCEPTS: usize = memory.data(4 * BLOCK_CARD_COUNT, 16);

export function computeIntercepts(end: usize): void {
  for (let i = 0; i < CARD_FEATURE_COUNT; i++)
    setVector(SPLAT_WEIGHTS, i, splat(getTotalWeight(i)));
  for (let offset: usize = 0; offset < end; offset += 16)
    v128.store(INTERCEPTS + offset, computeGroupIntercept(getGroup(offset)));
}

/** The baseline log-odds at `time`, plus `sessionEffect`. */
function computeLogOdds(out: usize, end: usize, time: f64, sessionEffect: f64): void {
  const times = f64x2.splat(time);
  for (let offset: usize = 0; offset < end; offset += 16) {
    const days = getElapsedDays(getBlockAddress(), offset, times);
    v128.store(DAYS + offset, days);
    v128.store(out + offset, computeCurveOdds(getGroup(offset), days));
  }
  const slope = splat(Math.LN2 * buffer[LEARNER + F_CURVE]);
  const shift = splat(sessionEffect - LOG_ODDS_CENTRE * buffer[LEARNER + F_CURVE]);
  for (let offset: usize = 0; offset < end; offset += 16) {
    const intercept = f32x4.add(v128.load(INTERCEPTS + offset), shift);
    v128.store(out + offset, multiplyAdd(log2(v128.load(out + offset)), slope, intercept));
  }
  const baseWeight = splat(buffer[LEARNER + F_RECENCY] + buffer[LEARNER + F_RECENCY_DRIFT]);
  const earlyWeight = splat(2.0 * buffer[LEARNER + F_EARLY_RECENCY]);
  for (let offset: usize = 0; offset < end; offset += 16) {
    const recencyWeight = multiplyAdd(
      getColumn(getGroup(offset), F_INVERSE_PASS_COUNT),
      earlyWeight,
      baseWeight,
    );
    const logDays = log2(f32x4.add(v128.load(DAYS + offset), loadSplat(CONSTANTS, 2)));
    const recency = multiplyAdd(logDays, loadSplat(CONSTANTS, 3), loadSplat(CONSTANTS, 4));
    v128.store(
      out + offset,
      multiplyAdd(f32x4.pmax(recencyWeight, f32x4.splat(0)), recency, v128.load(out + offset)),
    );
  }
}

function toRecalls(values: usize, end: usize): void {
  const one = splat(1.0);
  for (let offset: usize = 0; offset < end; offset += 16) {
    const power = f32x4.pmin(
      f32x4.mul(v128.load(values + offset), splat(-Math.LOG2E)),
      splat(126.0),
    );
    v128.store(values + offset, f32x4.div(one, f32x4.add(one, exp2(power))));
  }
}

/** The baseline recalls at `time`. `computeIntercepts` must have run. */
export function computeRecalls(out: usize, end: usize, time: f64): void {
  computeLogOdds(out, end, time, 0.0);
  toRecalls(out, end);
}

export function computeBlockMetric(metric: i32, count: i32, time: f64): void {
  const out = changetype<usize>(buffer) + 8 * BLOCK_RESULTS;
  const end = (count as usize) << 2;
  const sessionEffect = metric <= RECALL ? computeSessionEffect(time) : 0.0;
  computeIntercepts(end);
  computeLogOdds(out, end, time, time <= getSessionEnd() ? sessionEffect : 0.0);
  if (time > getSessionEnd() && sessionEffect < 0.0) {
    computeLogOdds(SECOND_RESULTS, end, getSessionEnd(), sessionEffect);
    for (let offset: usize = 0; offset < end; offset += 16) {
      v128.store(
        out + offset,
        f32x4.pmin(v128.load(out + offset), v128.load(SECOND_RESULTS + offset)),
      );
    }
  }
  if (metric !== LOG_ODDS) toRecalls(out, end);
  if (metric !== DAILY_CHANGE) return;
  computeRecalls(SECOND_RESULTS, end, time + 1.0 / DAYS_PER_MILLISECOND);
  for (let offset: usize = 0; offset < end; offset += 16) {
    v128.store(
      out + offset,
      f32x4.sub(v128.load(SECOND_RESULTS + offset), v128.load(out + offset)),
    );
  }
}
