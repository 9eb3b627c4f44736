// The terms that depend on an atom's α and β, for two rows at a time. An odd `rowCount` overwrites
// one row more. shapes.web.ts is the JavaScript implementation.

import {
  getPieceAddress,
  getPieceDistance,
  multiplyAdd,
  ONES,
  splatDouble,
  TABLE_END_PAIR,
  TABLE_START_PAIR,
} from "../kernels/vector";
import { gammaTable, isInTableRange } from "../math/gamma-table";
import { TABLE_PIECE_COUNT } from "../math/table-layout";
import {
  computeInitialHazard,
  MAX_FLOAT_TIME,
  MAX_HAZARD,
  MIN_FLOAT_TIME,
  MIN_RATE,
  SLOPE_ERROR,
} from "../models/bound";
import { computeShapeOffset } from "../models/log-recall";
import { getAddress } from "../runtime/host";
import { ALPHA, BETA, COLUMN_STRIDE, OFFSET, RATE, TIME } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";

const SUMS: usize = memory.data(COLUMN_STRIDE * 8, 64);
const ORDERS: usize = memory.data<f64>([2.0, 2.0, 3.0, 3.0, 4.0, 4.0, 5.0, 5.0], 16);
const RESULTS: usize = memory.data(COLUMN_STRIDE * 8, 64);

/** Fills SUMS with α + β, and returns true if all rows are in the table's range. */
function sumShapes(atomAddress: usize, byteCount: i32): bool {
  let mask = i64x2.splat(-1);
  for (let i = 0; i < byteCount; i += 16) {
    const alpha = v128.load(atomAddress + i, ALPHA * 8);
    const sum = f64x2.add(alpha, v128.load(atomAddress + i, BETA * 8));
    v128.store(i, sum, SUMS);
    mask = v128.and(
      mask,
      v128.and(
        f64x2.ge(alpha, v128.load(TABLE_START_PAIR)),
        f64x2.lt(sum, v128.load(TABLE_END_PAIR)),
      ),
    );
  }
  return i64x2.all_true(mask);
}

/** Sets the rows of `target` that are outside the table's range to `compute(α, β)`. */
function recomputeOutOfRangeRows(
  atomAddress: usize,
  byteCount: i32,
  target: usize,
  compute: (alpha: f64, beta: f64) => f64,
): void {
  for (let i = 0; i < byteCount; i += 8) {
    const alpha = load<f64>(atomAddress + i, ALPHA * 8);
    if (!isInTableRange(alpha, load<f64>(i, SUMS)))
      store<f64>(target + i, compute(alpha, load<f64>(atomAddress + i, BETA * 8)));
  }
}

/** @inline */
function getPiece(table: usize, address: usize): usize {
  return getPieceAddress(table, TABLE_PIECE_COUNT, load<i32>(address, 4));
}

/** Returns the first of the two coefficients at `a` and at `b`. `loadOdd` returns the second. */
/** @inline */
function loadEven(a: usize, b: usize): v128 {
  return i64x2.shuffle(v128.load(a), v128.load(b), 0, 2);
}

/** @inline */
function loadOdd(a: usize, b: usize): v128 {
  return i64x2.shuffle(v128.load(a), v128.load(b), 1, 3);
}

/** ln Γ minus its value at the start of the piece, rounded as in `lookUpLogGammaRatio`. */
/** @inline */
function evaluateIncrement(a: usize, b: usize, d: v128): v128 {
  const dSquared = f64x2.mul(d, d);
  const evenTerms = f64x2.add(
    f64x2.mul(loadEven(a + 32, b + 32), dSquared),
    loadEven(a + 16, b + 16),
  );
  const oddTerms = f64x2.add(f64x2.mul(loadOdd(a + 32, b + 32), dSquared), loadOdd(a + 16, b + 16));
  const highOrderTerms = f64x2.add(evenTerms, f64x2.mul(oddTerms, d));
  return f64x2.add(f64x2.mul(highOrderTerms, dSquared), f64x2.mul(loadOdd(a, b), d));
}

/** Adds `computeShapeOffset` to OFFSET. */
export function addShapeOffsets(atomOffset: i32, rowCount: i32): void {
  const atomAddress = getAddress(scratchBuffer, atomOffset);
  const table = getAddress(gammaTable, 0);
  const byteCount = rowCount << 3;
  const isInRange = sumShapes(atomAddress, byteCount);
  for (let i = 0; i < byteCount; i += 16) {
    const alphaAddress = atomAddress + ALPHA * 8 + i;
    const lowA = getPiece(table, alphaAddress);
    const lowB = getPiece(table, alphaAddress + 8);
    const highA = getPiece(table, SUMS + i);
    const highB = getPiece(table, SUMS + i + 8);
    const increment = f64x2.sub(
      evaluateIncrement(highA, highB, getPieceDistance(v128.load(i, SUMS))),
      evaluateIncrement(lowA, lowB, getPieceDistance(v128.load(alphaAddress))),
    );
    v128.store(
      i,
      f64x2.add(f64x2.sub(loadEven(highA, highB), loadEven(lowA, lowB)), increment),
      RESULTS,
    );
  }
  if (!isInRange) recomputeOutOfRangeRows(atomAddress, byteCount, RESULTS, computeShapeOffset);
  for (let i = 0; i < byteCount; i += 16) {
    const sum = f64x2.add(v128.load(atomAddress + i, OFFSET * 8), v128.load(i, RESULTS));
    v128.store(atomAddress + i, sum, OFFSET * 8);
  }
}

/** Returns the slope of ln Γ at the two doubles at `address`. */
/** @inline */
function lookUpSlope(table: usize, address: usize): v128 {
  const a = getPiece(table, address);
  const b = getPiece(table, address + 8);
  const d = getPieceDistance(v128.load(address));
  const highOrderTerms = multiplyAdd(
    multiplyAdd(
      f64x2.mul(loadOdd(a + 32, b + 32), v128.load(ORDERS, 48)),
      d,
      f64x2.mul(loadEven(a + 32, b + 32), v128.load(ORDERS, 32)),
    ),
    d,
    f64x2.mul(loadOdd(a + 16, b + 16), v128.load(ORDERS, 16)),
  );
  const lowOrderTerms = multiplyAdd(loadEven(a + 16, b + 16), f64x2.add(d, d), loadOdd(a, b));
  return multiplyAdd(highOrderTerms, f64x2.mul(d, d), lowOrderTerms);
}

/** Sets RATE to `computeInitialHazard`. */
export function computeHazards(atomOffset: i32, rowCount: i32): void {
  const atomAddress = getAddress(scratchBuffer, atomOffset);
  const table = getAddress(gammaTable, 0);
  const byteCount = rowCount << 3;
  const isInRange = sumShapes(atomAddress, byteCount);
  const margin = splatDouble(SLOPE_ERROR);
  for (let i = 0; i < byteCount; i += 16) {
    const hazard = f64x2.sub(
      lookUpSlope(table, SUMS + i),
      lookUpSlope(table, atomAddress + ALPHA * 8 + i),
    );
    v128.store(atomAddress + i, f64x2.add(hazard, margin), RATE * 8);
  }
  if (!isInRange)
    recomputeOutOfRangeRows(atomAddress, byteCount, atomAddress + RATE * 8, computeInitialHazard);
}

/** Replaces the hazard in RATE with `convertHazardToRate`. */
export function convertHazardsToRates(atomOffset: i32, rowCount: i32, usesPowerLaw: bool): void {
  const timeScale = splatDouble(usesPowerLaw ? Math.LN2 : 1.0);
  const minTime = splatDouble(MIN_FLOAT_TIME);
  const maxTime = splatDouble(MAX_FLOAT_TIME);
  const maxHazard = splatDouble(MAX_HAZARD);
  const minRate = splatDouble(MIN_RATE);
  const infinity = splatDouble(Infinity);
  const end = getAddress(scratchBuffer, atomOffset + rowCount);
  for (let address = getAddress(scratchBuffer, atomOffset); address < end; address += 16) {
    const hazard = v128.load(address, RATE * 8);
    const time = v128.load(address, TIME * 8);
    const exponent = f64x2.pmax(v128.load(address, BETA * 8), v128.load(ONES));
    const rate = f64x2.div(hazard, f64x2.mul(exponent, f64x2.mul(time, timeScale)));
    const inRangeMask = v128.and(
      v128.and(f64x2.ge(time, minTime), f64x2.le(time, maxTime)),
      v128.and(f64x2.lt(hazard, maxHazard), f64x2.gt(rate, minRate)),
    );
    const keepMask = v128.or(inRangeMask, f64x2.eq(time, infinity));
    v128.store(address, f64x2.pmax(rate, v128.andnot(infinity, keepMask)), RATE * 8);
  }
}
