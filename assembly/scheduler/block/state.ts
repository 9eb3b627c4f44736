// Applies Good or Again to a group's state vectors, in the slots that recall reads. No card may be
// new.

import { multiplyAdd } from "../../kernels/floats";
import { buffer } from "../buffer";
import {
  AGE_DAYS,
  DAY_RATING,
  EASE,
  EASY_FRACTION,
  HARD_FRACTION,
  HIDDEN_COUNT,
  HIDDEN_WEIGHTS,
  INPUT_COUNT,
  LAPSE_COUNT,
  LAST_ELAPSED_DAYS,
  LAST_RATING,
  LATENT_LENGTH,
  LATER_DURATION_RESIDUAL,
  MAX_PASSED_DAYS,
  MEAN_DURATION_RESIDUAL,
  MEAN_EXCESS_FAILURE_RATE,
  NETWORK_LENGTH,
  OUTPUT_COUNT,
  OUTPUT_WEIGHTS,
  PASS_COUNT,
  PASS_DURATION_RESIDUAL,
  REVIEW_COUNT,
  UNIT_COUNT,
  WEIGHTS,
} from "../layout";
import {
  AGAIN,
  ELAPSED_EXPONENT,
  GOOD,
  HARD,
  INPUT_SCALE,
  LATENT_BOUND,
  MIN_ELAPSED_DAYS,
} from "../network";
import { AVERAGING_RATE } from "../state";
import {
  add,
  exp,
  getColumn,
  getElapsedDays,
  getGroupAddress,
  getVector,
  ln,
  lnOnePlus,
  multiply,
  setColumn,
  setVector,
  sigmoid,
  splat,
} from "./group";

/** A vector for each weight, with each four rows interleaved, so that a product reads them in order. */
const NETWORK: usize = memory.data(16 * NETWORK_LENGTH, 64);
const UNITS: usize = memory.data(16 * UNIT_COUNT, 16);
const SUMS: usize = memory.data(16 * HIDDEN_COUNT, 16);

function loadLayer(weightsOffset: i32, rowCount: i32, unitCount: i32): void {
  for (let row = 0; row < rowCount; row++) {
    const source = WEIGHTS + weightsOffset + row * unitCount;
    const destination = weightsOffset + (row & ~3) * unitCount + (row & 3);
    for (let unit = 0; unit < unitCount; unit++)
      setVector(NETWORK, destination + 4 * unit, splat(buffer[source + unit]));
  }
}

export function loadNetwork(): void {
  loadLayer(HIDDEN_WEIGHTS, HIDDEN_COUNT, INPUT_COUNT);
  loadLayer(OUTPUT_WEIGHTS, OUTPUT_COUNT, UNIT_COUNT);
}

/**
 * Multiplies four weight rows, from `weightsOffset`, by an even `unitCount` of units, into SUMS at
 * `outputIndex`.
 */
function multiplyFourRows(outputIndex: i32, weightsOffset: i32, unitCount: i32): void {
  let a = f32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  let weights = NETWORK + (weightsOffset << 4);
  for (let unit = UNITS, end = UNITS + (unitCount << 4); unit < end; unit += 32, weights += 128) {
    const first = v128.load(unit);
    const second = v128.load(unit, 16);
    a = multiplyAdd(second, v128.load(weights, 64), multiplyAdd(first, v128.load(weights), a));
    b = multiplyAdd(second, v128.load(weights, 80), multiplyAdd(first, v128.load(weights, 16), b));
    c = multiplyAdd(second, v128.load(weights, 96), multiplyAdd(first, v128.load(weights, 32), c));
    d = multiplyAdd(second, v128.load(weights, 112), multiplyAdd(first, v128.load(weights, 48), d));
  }
  setVector(SUMS, outputIndex, a);
  setVector(SUMS, outputIndex + 1, b);
  setVector(SUMS, outputIndex + 2, c);
  setVector(SUMS, outputIndex + 3, d);
}

function runHiddenUnits(group: usize, days: v128, logDays: v128): void {
  for (let component = 0; component < LATENT_LENGTH; component++)
    setVector(UNITS, component, multiply(getColumn(group, component), INPUT_SCALE));
  const offset = LATENT_LENGTH;
  setVector(UNITS, offset, multiply(logDays, INPUT_SCALE));
  setVector(UNITS, offset + 1, multiply(lnOnePlus(days), INPUT_SCALE));
  setVector(UNITS, offset + 2, f32x4.div(days, add(days, 0.25)));
  setVector(UNITS, offset + 3, multiply(lnOnePlus(getColumn(group, PASS_COUNT)), 0.5));
  setVector(UNITS, offset + 4, multiply(lnOnePlus(getColumn(group, LAPSE_COUNT)), 0.5));
  setVector(UNITS, offset + 5, multiply(lnOnePlus(getColumn(group, MAX_PASSED_DAYS)), INPUT_SCALE));
  setVector(
    UNITS,
    offset + 6,
    v128.and(f32x4.eq(getColumn(group, LAST_RATING), splat(1.0)), splat(1.0)),
  );
  setVector(UNITS, offset + 7, splat(1.0));
  for (let unit = 0; unit < HIDDEN_COUNT; unit += 4)
    multiplyFourRows(unit, HIDDEN_WEIGHTS + unit * INPUT_COUNT, INPUT_COUNT);
  for (let unit = 0; unit < HIDDEN_COUNT; unit++) {
    const sum = getVector(SUMS, unit);
    setVector(UNITS, INPUT_COUNT + unit, f32x4.div(sum, f32x4.sqrt(add(f32x4.mul(sum, sum), 1.0))));
  }
}

/** @inline */
function clampMagnitude(values: v128, bound: f64): v128 {
  return f32x4.pmin(f32x4.pmax(values, splat(-bound)), splat(bound));
}

/** @inline */
function softplus(x: v128): v128 {
  return lnOnePlus(exp(x));
}

function updateLatents(group: usize, isPass: bool, days: v128): void {
  const logDays = ln(add(days, MIN_ELAPSED_DAYS));
  if (isPass) runHiddenUnits(group, days, logDays);
  multiplyFourRows(0, OUTPUT_WEIGHTS + (isPass ? GOOD : AGAIN) * UNIT_COUNT, UNIT_COUNT);
  if (!isPass) multiplyFourRows(HARD, OUTPUT_WEIGHTS + HARD * UNIT_COUNT, UNIT_COUNT);
  for (let component = 0; component < LATENT_LENGTH; component++) {
    const state = getColumn(group, component);
    const output = clampMagnitude(getVector(SUMS, component), 40.0);
    let step: v128;
    if (!isPass) step = f32x4.neg(softplus(output));
    else if (component === EASE) step = sigmoid(output);
    else step = softplus(f32x4.sub(f32x4.add(output, multiply(logDays, ELAPSED_EXPONENT)), state));
    if (!isPass && component === EASE)
      step = f32x4.sub(step, softplus(clampMagnitude(getVector(SUMS, HARD + EASE), 40.0)));
    setColumn(group, component, clampMagnitude(f32x4.add(state, step), LATENT_BOUND));
  }
}

/** @inline */
function setColumnMasked(mask: v128, group: usize, slot: i32, values: v128): void {
  setColumn(group, slot, v128.bitselect(values, getColumn(group, slot), mask));
}

/**
 * `isLaterDay` is a lane mask. A failure must follow a pass on a copy of the same states, whose hidden
 * units it reuses.
 */
export function applyGroupRating(
  block: usize,
  offset: usize,
  time: f64,
  isPass: bool,
  isLaterDay: v128,
): void {
  const group = getGroupAddress(block, offset);
  const days = getElapsedDays(block, offset, f64x2.splat(time));
  const rating = splat(isPass ? 3.0 : 1.0);
  const countSlot = isPass ? PASS_COUNT : LAPSE_COUNT;
  const decayFactor = 1.0 - AVERAGING_RATE;
  updateLatents(group, isPass, days);
  setColumnMasked(isLaterDay, group, countSlot, add(getColumn(group, countSlot), 1.0));
  setColumnMasked(isLaterDay, group, LAST_ELAPSED_DAYS, days);
  setColumnMasked(isLaterDay, group, DAY_RATING, rating);
  setColumnMasked(
    isLaterDay,
    group,
    HARD_FRACTION,
    add(multiply(getColumn(group, HARD_FRACTION), decayFactor), isPass ? 0.0 : AVERAGING_RATE),
  );
  setColumnMasked(
    isLaterDay,
    group,
    EASY_FRACTION,
    multiply(getColumn(group, EASY_FRACTION), decayFactor),
  );
  setColumn(group, AGE_DAYS, f32x4.add(getColumn(group, AGE_DAYS), days));
  if (isPass)
    setColumn(group, MAX_PASSED_DAYS, f32x4.pmax(getColumn(group, MAX_PASSED_DAYS), days));
  setColumn(group, LAST_RATING, rating);
  v128.store(block + 2 * offset, f64x2.splat(time));
  v128.store(block + 2 * offset, f64x2.splat(time), 16);
}

/** @inline */
function decayAverage(mask: v128, group: usize, slot: i32): void {
  setColumnMasked(mask, group, slot, multiply(getColumn(group, slot), 1.0 - AVERAGING_RATE));
}

/** Counts the review, and adds a duration residual and an excess failure rate of 0 to the averages. */
export function applyNeutralContext(group: usize, isPass: v128, isLaterDay: v128): void {
  const reviewCount = add(getColumn(group, REVIEW_COUNT), 1.0);
  const mean = getColumn(group, MEAN_DURATION_RESIDUAL);
  setColumn(group, REVIEW_COUNT, reviewCount);
  setColumn(group, MEAN_DURATION_RESIDUAL, f32x4.sub(mean, f32x4.div(mean, reviewCount)));
  decayAverage(i32x4.splat(-1), group, MEAN_EXCESS_FAILURE_RATE);
  decayAverage(isPass, group, PASS_DURATION_RESIDUAL);
  decayAverage(v128.and(isPass, isLaterDay), group, LATER_DURATION_RESIDUAL);
}
