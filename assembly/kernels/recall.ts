// Batch prediction, as short loops over a cached block. See models/log-recall.ts for the formula.
// An odd `rowCount` processes one padding lane, whose inputs are unspecified.

import { gammaTable } from "../math/gamma-table";
import { computePowerLawDelta } from "../models/atom";
import { computeLogTermFallback } from "../models/log-recall";
import { getAddress } from "../runtime/host";
import { ALPHA, BETA, COLUMN_STRIDE, ELAPSED, LAST_REVIEW, OFFSET, TIME } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { lookUpLogGammaPair } from "./gamma";
import {
  addExponentials,
  LOOKAHEAD_BYTES,
  log2,
  ONES,
  TABLE_END_PAIR,
  TABLE_START_PAIR,
} from "./vector";

// Temporary columns. The loop counters below are byte offsets.
const X_VALUES: usize = memory.data(COLUMN_STRIDE * 8, 64);
const X_PLUS_BETA_VALUES: usize = memory.data(COLUMN_STRIDE * 8, 64);
const LOG_TERMS: usize = memory.data(COLUMN_STRIDE * 8, 64);
/** One byte per pair of rows, with a bit set for each row outside the table's range. */
const OUT_OF_RANGE_MASKS: usize = memory.data(COLUMN_STRIDE, 64);

/** ELAPSED = now − LAST_REVIEW, or 0 if that is negative. */
export function computeElapsed(rowCount: i32, now: f64): void {
  const nowVector = f64x2.splat(now);
  for (
    let address = getAddress(scratchBuffer, 0), endAddress = getAddress(scratchBuffer, rowCount);
    address < endAddress;
    address += 16
  ) {
    const elapsed = f64x2.sub(nowVector, v128.load(address, LAST_REVIEW * 8));
    v128.store(address, f64x2.pmax(elapsed, f64x2.splat(0.0)), ELAPSED * 8);
  }
}

/** Stores x = α + δ and x + β, and flags the rows outside the table's range. */
/** @inline */
function storeArguments(atomAddress: usize, i: i32, delta: v128): void {
  const x = f64x2.add(v128.load(atomAddress + i, ALPHA * 8), delta);
  const xPlusBeta = f64x2.add(x, v128.load(atomAddress + i, BETA * 8));
  v128.store(i, x, X_VALUES);
  v128.store(i, xPlusBeta, X_PLUS_BETA_VALUES);
  const outOfRangeMask = v128.or(
    f64x2.lt(x, v128.load(TABLE_START_PAIR)),
    f64x2.ge(xPlusBeta, v128.load(TABLE_END_PAIR)),
  );
  store<u8>(i >> 4, i64x2.bitmask(outOfRangeMask), OUT_OF_RANGE_MASKS);
}

/** LOG_TERMS = log2(1 + elapsed / time), a power law's δ. */
function computeLogDeltas(atomAddress: usize, byteCount: i32): void {
  const elapsedAddress = getAddress(scratchBuffer, ELAPSED);
  for (let i = 0; i < byteCount + LOOKAHEAD_BYTES; i += 16) {
    if (i < byteCount) {
      const ratio = f64x2.div(v128.load(elapsedAddress + i), v128.load(atomAddress + i, TIME * 8));
      v128.store(i, f64x2.add(ratio, v128.load(ONES)), X_VALUES);
    }
    if (i >= LOOKAHEAD_BYTES)
      v128.store(i - LOOKAHEAD_BYTES, log2(X_VALUES + i - LOOKAHEAD_BYTES), LOG_TERMS);
  }
}

function computeLogTerms(atomAddress: usize, byteCount: i32, usesPowerLaw: bool): void {
  if (usesPowerLaw) computeLogDeltas(atomAddress, byteCount);
  const elapsedAddress = getAddress(scratchBuffer, ELAPSED);
  const table = getAddress(gammaTable, 0);
  for (let i = 0; i < byteCount + LOOKAHEAD_BYTES; i += 16) {
    if (i < byteCount) {
      const delta = usesPowerLaw
        ? v128.load(i, LOG_TERMS)
        : f64x2.div(v128.load(elapsedAddress + i), v128.load(atomAddress + i, TIME * 8));
      storeArguments(atomAddress, i, delta);
    }
    const j = i - LOOKAHEAD_BYTES;
    if (j < 0) continue;
    const difference = f64x2.sub(
      lookUpLogGammaPair(table, X_VALUES + j),
      lookUpLogGammaPair(table, X_PLUS_BETA_VALUES + j),
    );
    v128.store(j, f64x2.add(difference, v128.load(atomAddress + j, OFFSET * 8)), LOG_TERMS);
  }
}

/** Recomputes the flagged rows with scalar code, reading the masks of 16 rows per load. */
function recomputeOutOfRangeTerms(atomOffset: i32, rowCount: i32, usesPowerLaw: bool): void {
  for (let groupStart = 0; groupStart < rowCount; groupStart += 16) {
    for (let mask = load<u64>(groupStart >> 1, OUT_OF_RANGE_MASKS); mask !== 0; mask &= mask - 1) {
      const bit = ctz(mask) as i32;
      const i = groupStart + (bit >> 2) + (bit & 1);
      if (i >= rowCount) return;
      const ratio = scratchBuffer[ELAPSED + i] / scratchBuffer[atomOffset + TIME + i];
      const delta = usesPowerLaw ? computePowerLawDelta(ratio) : ratio;
      store<f64>(i << 3, computeLogTermFallback(atomOffset + i, delta), LOG_TERMS);
    }
  }
}

/** Adds the term of the atom at `atomOffset` to RESULT, which is initialized if `isFirstAtom`. */
export function addAtom(
  atomOffset: i32,
  rowCount: i32,
  usesPowerLaw: bool,
  isFirstAtom: bool,
): void {
  const byteCount = rowCount << 3;
  computeLogTerms(getAddress(scratchBuffer, atomOffset), byteCount, usesPowerLaw);
  recomputeOutOfRangeTerms(atomOffset, rowCount, usesPowerLaw);
  addExponentials(LOG_TERMS, byteCount, isFirstAtom);
}
