// The forgetting curves of cards.ts in single precision, four cards at a time. Loop counters are byte
// offsets of floats. estimate.web.ts is the JavaScript implementation.

import {
  EXP2_0,
  EXP2_1,
  EXP2_2,
  EXP2_3,
  EXP2_4,
  LOG2_0,
  LOG2_1,
  LOG2_2,
} from "../kernels/coefficients";
import { multiplyAdd, narrowToFloats, pinToRegister, splatFloat } from "../kernels/floats";
import { BLOCK_SIZE, CANDIDATE_ROWS, LAST_REVIEW, RESULT } from "../runtime/layout";
import { FAST_DECAY, FAST_SCALE, FAST_WEIGHT, FLOAT_COLUMNS, SLOW_SCALE } from "./card-layout";
import { getSlowDecay } from "./cards";
import { buffer } from "./common";
import { lookUpPowers } from "./curve-table";
import { computeSlowFactor, MIN_RECALL, RECALL_RANGE } from "./fsrs7";

const DAYS: usize = memory.data(BLOCK_SIZE * 4, 64);
const LOGS: usize = memory.data(BLOCK_SIZE * 4, 64);
const FAST_RECALLS: usize = memory.data(BLOCK_SIZE * 4, 64);
/** A fast curve's scale is under 1.2e30, so up to this many days no step overflows or underflows. */
const MAX_DAYS: f64 = 5e7;
/** The same limit for FSRS-7's slow curve, whose scale is under 4.5e4 times its factor. */
const MAX_FACTOR_DAYS: f64 = 2e33;
const SQRT_HALF_BITS: i32 = 0x3f3504f3;
/** Adding this to a small float leaves its rounded value, plus the exponent bias, in the low bits. */
const ROUNDING_BIAS: f64 = 12582912.0 + 127.0;

/** Whether the last `estimateCards` had an elapsed time above those limits. */
let isOutOfRange = false;

/** @inline */
function getFloatAddress(offset: i32): usize {
  return changetype<usize>(buffer) + ((8 * FLOAT_COLUMNS + 4 * offset) as usize);
}

// The next two functions restate `log2` and `exp2` of kernels/floats.ts without their range
// handling, and with their constants in registers.

/** Fills LOGS with log2(1 + scale · days). */
function computeLogs(scales: usize, byteCount: i32): void {
  const one = splatFloat(1.0);
  const sqrtHalfBits = pinToRegister(i32x4.splat(SQRT_HALF_BITS));
  const c0 = splatFloat(LOG2_0);
  const c1 = splatFloat(LOG2_1);
  const c2 = splatFloat(LOG2_2);
  for (let i = 0; i < byteCount; i += 16) {
    const x = multiplyAdd(v128.load(scales + i), v128.load(i, DAYS), one);
    const exponent = i32x4.shr_s(i32x4.sub(x, sqrtHalfBits), 23);
    const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
    const s = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
    const z = f32x4.mul(s, s);
    const slope = multiplyAdd(multiplyAdd(z, c2, c1), z, c0);
    v128.store(i, multiplyAdd(s, slope, f32x4.convert_i32x4_s(exponent)), LOGS);
  }
}

/** Fills `target` with 2^(`factor` · LOGS), for powers from 2^−126 to 1. */
function computePowers(target: usize, factor: f64, byteCount: i32): void {
  const factors = splatFloat(factor);
  const one = splatFloat(1.0);
  const bias = splatFloat(ROUNDING_BIAS);
  const c0 = splatFloat(EXP2_0);
  const c1 = splatFloat(EXP2_1);
  const c2 = splatFloat(EXP2_2);
  const c3 = splatFloat(EXP2_3);
  const c4 = splatFloat(EXP2_4);
  for (let i = 0; i < byteCount; i += 16) {
    const y = f32x4.mul(v128.load(i, LOGS), factors);
    const rounded = f32x4.add(y, bias);
    const r = f32x4.sub(y, f32x4.sub(rounded, bias));
    const square = f32x4.mul(r, r);
    const highOrderTerms = multiplyAdd(multiplyAdd(r, c4, c3), square, multiplyAdd(r, c2, c1));
    const power = multiplyAdd(highOrderTerms, square, multiplyAdd(r, c0, one));
    v128.store(target + i, f32x4.mul(power, i32x4.shl(rounded, 23)));
  }
}

/**
 * Sets the single-precision RESULT to each prepared row's recall at `now`, within 1e-6. If any
 * elapsed time is out of range, `selectCandidates` lists every row instead.
 */
export function estimateCards(version: i32, rowCount: i32, now: f64, usesTable: bool): void {
  const byteCount = rowCount << 2;
  const results = getFloatAddress(RESULT);
  const lastReviews = changetype<usize>(buffer) + 8 * LAST_REVIEW;
  const nowVector = f64x2.splat(now);
  const zero = splatFloat(0.0);
  let maxDays = zero;
  // Stale values in the padding lanes must not count as out of range.
  for (let row = rowCount; (row & 3) !== 0; row++) buffer[LAST_REVIEW + row] = buffer[LAST_REVIEW];
  for (let i = 0; i < byteCount; i += 16) {
    const days = narrowToFloats(
      f64x2.sub(nowVector, v128.load(lastReviews + 2 * i)),
      f64x2.sub(nowVector, v128.load(lastReviews + 2 * i, 16)),
    );
    maxDays = i32x4.max_s(maxDays, days);
    v128.store(i, f32x4.pmax(days, zero), DAYS);
  }
  const daysLimit = version === 6 ? MAX_DAYS : min(MAX_DAYS, MAX_FACTOR_DAYS / computeSlowFactor());
  isOutOfRange = v128.any_true(f32x4.gt(maxDays, splatFloat(daysLimit)));
  const scales = getFloatAddress(SLOW_SCALE);
  if (!(usesTable && lookUpPowers(scales, DAYS, getSlowDecay(version), results, byteCount))) {
    computeLogs(scales, byteCount);
    computePowers(results, -getSlowDecay(version), byteCount);
  }
  if (version === 6) return;

  computeLogs(getFloatAddress(FAST_SCALE), byteCount);
  const decays = getFloatAddress(FAST_DECAY);
  for (let i = 0; i < byteCount; i += 16)
    v128.store(i, f32x4.mul(v128.load(i, LOGS), v128.load(decays + i)), LOGS);
  computePowers(FAST_RECALLS, -1.0, byteCount);
  const weights = getFloatAddress(FAST_WEIGHT);
  const minRecall = splatFloat(MIN_RECALL);
  const recallRange = splatFloat(RECALL_RANGE);
  for (let i = 0; i < byteCount; i += 16) {
    const slow = v128.load(results + i);
    const mean = multiplyAdd(
      v128.load(weights + i),
      f32x4.sub(v128.load(i, FAST_RECALLS), slow),
      slow,
    );
    v128.store(results + i, multiplyAdd(mean, recallRange, minRecall));
  }
}

/**
 * Writes to CANDIDATE_ROWS the rows whose estimate is unavailable or at most `threshold`, and
 * returns their count.
 */
export function selectCandidates(rowCount: i32, threshold: f64): i32 {
  // No estimate is negative.
  if (threshold < 0.0 && !isOutOfRange) return 0;
  const thresholdVector = splatFloat(threshold);
  let candidateCount = 0;
  for (let start = 0; start < rowCount; start += 16) {
    const address = getFloatAddress(RESULT + start);
    const lowMask = v128.and(
      f32x4.gt(v128.load(address), thresholdVector),
      f32x4.gt(v128.load(address, 16), thresholdVector),
    );
    const highMask = v128.and(
      f32x4.gt(v128.load(address, 32), thresholdVector),
      f32x4.gt(v128.load(address, 48), thresholdVector),
    );
    if (!isOutOfRange && i32x4.all_true(v128.and(lowMask, highMask))) continue;
    for (let row = start; row < min(start + 16, rowCount); row++) {
      if (isOutOfRange || !(load<f32>(getFloatAddress(RESULT + row)) > threshold))
        buffer[CANDIDATE_ROWS + candidateCount++] = row as f64;
    }
  }
  return candidateCount;
}
