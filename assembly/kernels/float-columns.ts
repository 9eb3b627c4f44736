// Input and output of the single-precision columns. Loop counters are byte offsets. Loops process
// up to three padding lanes, whose inputs are unspecified.

import { MAX_FLOAT_TIME } from "../models/bound";
import { getAddress } from "../runtime/host";
import {
  CANDIDATE_ROWS,
  COLUMN_STRIDE,
  DOUBLES_LENGTH,
  LAST_REVIEW,
  RESULT,
} from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { exp2, narrowToFloats, splatFloat } from "./floats";

export const FLOAT_ELAPSED: usize = memory.data(COLUMN_STRIDE * 4, 64);

/** @inline */
export function getFloatAddress(index: i32): usize {
  return getAddress(scratchBuffer, DOUBLES_LENGTH) + ((index as usize) << 2);
}

/** @inline */
export function addFloats(address: usize, terms: v128): void {
  v128.store(address, f32x4.add(v128.load(address), terms));
}

/** Converts the column at `columnOffset` to single precision, applying 2^x if `isLog2`. */
export function narrowColumn(columnOffset: i32, rowCount: i32, isLog2: bool): void {
  const sourceAddress = getAddress(scratchBuffer, columnOffset);
  const targetAddress = getFloatAddress(columnOffset);
  for (let i = 0; i < rowCount << 2; i += 16) {
    const floats = narrowToFloats(
      v128.load(sourceAddress + 2 * i),
      v128.load(sourceAddress + 2 * i, 16),
    );
    v128.store(targetAddress + i, isLog2 ? exp2(floats) : floats);
  }
}

/** Returns `nowVector` minus the four last-review times at `address`. */
/** @inline */
export function loadElapsed(address: usize, nowVector: v128): v128 {
  return narrowToFloats(
    f64x2.sub(nowVector, v128.load(address)),
    f64x2.sub(nowVector, v128.load(address, 16)),
  );
}

/**
 * Fills FLOAT_ELAPSED and sets RESULT to 0, or above MAX_FLOAT_TIME to the all-ones comparison
 * mask, which is a NaN.
 */
export function initFloatColumns(rowCount: i32, now: f64): void {
  const lastReviewAddress = getAddress(scratchBuffer, LAST_REVIEW);
  const resultAddress = getFloatAddress(RESULT);
  const nowVector = f64x2.splat(now);
  const maxElapsed = splatFloat(MAX_FLOAT_TIME);
  for (let i = 0; i < rowCount << 2; i += 16) {
    const elapsed = f32x4.pmax(loadElapsed(lastReviewAddress + 2 * i, nowVector), f32x4.splat(0.0));
    v128.store(i, elapsed, FLOAT_ELAPSED);
    v128.store(resultAddress + i, f32x4.gt(elapsed, maxElapsed));
  }
}

/** Clamps RESULT to at most 1, and sets it to exactly 1 where the elapsed time is 0. */
export function clampEstimates(rowCount: i32): void {
  const resultAddress = getFloatAddress(RESULT);
  const one = splatFloat(1.0);
  for (let i = 0; i < rowCount << 2; i += 16) {
    const zeroElapsedTerm = v128.and(f32x4.eq(v128.load(i, FLOAT_ELAPSED), f32x4.splat(0.0)), one);
    v128.store(
      resultAddress + i,
      f32x4.pmin(f32x4.add(v128.load(resultAddress + i), zeroElapsedTerm), one),
    );
  }
}

/** @inline */
function compareGreater(address: usize, thresholdVector: v128): v128 {
  return f32x4.gt(v128.load(address), thresholdVector);
}

/**
 * Writes to CANDIDATE_ROWS the rows whose RESULT is NaN or at most `threshold`, and returns their
 * count.
 */
export function selectCandidates(rowCount: i32, threshold: f64): i32 {
  const thresholdVector = splatFloat(threshold);
  let candidateCount = 0;
  for (
    let groupStart = 0, address = getFloatAddress(RESULT);
    groupStart < rowCount;
    groupStart += 16, address += 64
  ) {
    const lowMask = i16x8.narrow_i32x4_s(
      compareGreater(address, thresholdVector),
      compareGreater(address + 16, thresholdVector),
    );
    const highMask = i16x8.narrow_i32x4_s(
      compareGreater(address + 32, thresholdVector),
      compareGreater(address + 48, thresholdVector),
    );
    let candidateMask = i8x16.bitmask(i8x16.narrow_i16x8_s(lowMask, highMask)) ^ 0xffff;
    for (
      ;
      candidateMask !== 0 && groupStart + ctz(candidateMask) < rowCount;
      candidateMask &= candidateMask - 1
    ) {
      scratchBuffer[CANDIDATE_ROWS + candidateCount++] = (groupStart + ctz(candidateMask)) as f64;
    }
  }
  return candidateCount;
}
