// Batch log-gamma and log-Beta: a table lookup for every row, then a series for a compacted list of
// the rows outside the table. The loop counters are byte offsets.

import { HALF_LOG_TWO_PI, logBeta, logGamma } from "../math/gamma";
import { gammaTable } from "../math/gamma-table";
import { TABLE_PIECE_COUNT, TABLE_START } from "../math/table-layout";
import { isColumnInRange } from "../runtime/columns";
import { getAddress } from "../runtime/host";
import { COLUMN_STRIDE, FIRST_ARGUMENT, RESULT, SECOND_ARGUMENT } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { computeLog1ps, computeLogs } from "./log";
import { lookUpPair, multiplyAdd, ONES, TABLE_END_PAIR, TABLE_START_PAIR } from "./vector";

// Outside these limits the vector formulas would underflow or cancel, and scalar code takes over.
const MIN_ARGUMENT: f64 = 1e-300;
const MAX_BETA_ARGUMENT: f64 = 1e17;

const SERIES: usize = memory.data<f64>([1.0 / 12.0, -1.0 / 360.0, -0.5, HALF_LOG_TWO_PI - 0.5], 8);

/** The byte offsets of the listed rows, at a stride of 8 bytes. */
const ROWS: usize = memory.data(COLUMN_STRIDE * 8, 64);
// Columns of the listed rows.
const X_VALUES: usize = memory.data(COLUMN_STRIDE * 8, 64);
const D_VALUES: usize = memory.data(COLUMN_STRIDE * 8, 64);
const LOGS: usize = memory.data(COLUMN_STRIDE * 8, 64);
const RESULTS: usize = memory.data(COLUMN_STRIDE * 8, 64);

const MIN_ARGUMENTS: usize = memory.data(COLUMN_STRIDE * 8, 64);
const MAX_ARGUMENTS: usize = memory.data(COLUMN_STRIDE * 8, 64);
const ARGUMENT_SUMS: usize = memory.data(COLUMN_STRIDE * 8, 64);
const MAX_LOG_GAMMAS: usize = memory.data(COLUMN_STRIDE * 8, 64);
const INCREMENTS: usize = memory.data(COLUMN_STRIDE * 8, 64);

/** Returns ln Γ of the two doubles at `address`. Passing `table` from a local saves a load. */
/** @inline */
export function lookUpLogGammaPair(table: usize, address: usize): v128 {
  return lookUpPair(table, TABLE_PIECE_COUNT, v128.load(address), address);
}

/** Looks up ln Γ of the column at `source`. The result is unspecified outside the table's range. */
export function lookUpLogGammas(source: usize, target: usize, byteCount: i32): void {
  const table = getAddress(gammaTable, 0);
  for (let i = 0; i < byteCount; i += 16)
    v128.store(target + i, lookUpLogGammaPair(table, source + i));
}

/** Lists in ROWS the rows of `source` outside [`min`, TABLE_END), and returns their size in bytes. */
function listRowsOutside(source: usize, byteCount: i32, min: f64): i32 {
  const minVector = f64x2.splat(min);
  let size = 0;
  for (let i = 0; i < byteCount; i += 16) {
    const x = v128.load(source + i);
    const mask = i64x2.bitmask(
      v128.or(f64x2.lt(x, minVector), f64x2.ge(x, v128.load(TABLE_END_PAIR))),
    );
    store<i32>(size, i, ROWS);
    size += (mask & 1) << 3;
    store<i32>(size, i + 8, ROWS);
    size += (mask & 2) << 2;
  }
  return size;
}

function gatherRows(source: usize, target: usize, size: i32): void {
  for (let i = 0; i < size; i += 8) store<f64>(target + i, load<f64>(source + load<i32>(i, ROWS)));
}

function scatterResults(target: usize, size: i32): void {
  for (let i = 0; i < size; i += 8) store<f64>(target + load<i32>(i, ROWS), load<f64>(i, RESULTS));
}

/** Two terms of Stirling's series. Absolute error: 3e-17 for `x` ≥ 512. */
/** @inline */
function sumStirlingSeries(x: v128): v128 {
  const u = f64x2.div(v128.load(ONES), x);
  return f64x2.mul(
    u,
    multiplyAdd(f64x2.mul(u, u), v128.load64_splat(8, SERIES), v128.load64_splat(0, SERIES)),
  );
}

/** ln Γ of the column at `source`, from MIN_ARGUMENT up. Error: 2e-15 + 6e-16 |ln Γ(x)|. */
function computeLogGammas(source: usize, target: usize, byteCount: i32): void {
  lookUpLogGammas(source, target, byteCount);
  const size = listRowsOutside(source, byteCount, TABLE_START);
  gatherRows(source, X_VALUES, size);
  computeLogs(X_VALUES, LOGS, size);
  // Below the table, Γ(x) = Γ(1 + x) / x.
  const one = v128.load(ONES);
  for (let i = 0; i < size; i += 16) v128.store(i, f64x2.add(v128.load(i, X_VALUES), one), RESULTS);
  lookUpLogGammas(RESULTS, RESULTS, size);
  for (let i = 0; i < size; i += 16) {
    const x = v128.load(i, X_VALUES);
    const logX = v128.load(i, LOGS);
    const stirling = multiplyAdd(
      f64x2.add(x, v128.load64_splat(16, SERIES)),
      f64x2.sub(logX, one),
      f64x2.add(sumStirlingSeries(x), v128.load64_splat(24, SERIES)),
    );
    const recurrence = f64x2.sub(v128.load(i, RESULTS), logX);
    v128.store(i, v128.bitselect(recurrence, stirling, f64x2.lt(x, one)), RESULTS);
  }
  scatterResults(target, size);
}

/** RESULTS = ln Γ(x + d) − ln Γ(x), for x ≥ 512 and d ≤ x. Relative error: 1e-15. */
function computeLogGammaIncrements(size: i32): void {
  for (let i = 0; i < size; i += 16) {
    v128.store(i, f64x2.div(v128.load(i, D_VALUES), v128.load(i, X_VALUES)), RESULTS);
    v128.store(i, f64x2.add(v128.load(i, D_VALUES), v128.load(i, X_VALUES)), LOGS);
  }
  computeLog1ps(RESULTS, RESULTS, size, 1.0);
  computeLogs(LOGS, LOGS, size);
  for (let i = 0; i < size; i += 16) {
    const x = v128.load(i, X_VALUES);
    const d = v128.load(i, D_VALUES);
    const leadingTerms = multiplyAdd(
      f64x2.add(x, v128.load64_splat(16, SERIES)),
      v128.load(i, RESULTS),
      f64x2.mul(d, f64x2.sub(v128.load(i, LOGS), v128.load(ONES))),
    );
    const series = f64x2.sub(sumStirlingSeries(f64x2.add(x, d)), sumStirlingSeries(x));
    v128.store(i, f64x2.add(leadingTerms, series), RESULTS);
  }
}

export function computeLogGammaRows(rowCount: i32): void {
  const source = getAddress(scratchBuffer, FIRST_ARGUMENT);
  computeLogGammas(source, getAddress(scratchBuffer, RESULT), rowCount << 3);
  if (isColumnInRange(FIRST_ARGUMENT, rowCount, MIN_ARGUMENT, Infinity)) return;
  for (let row = 0; row < rowCount; row++) {
    const x = scratchBuffer[FIRST_ARGUMENT + row];
    if (x < MIN_ARGUMENT) scratchBuffer[RESULT + row] = logGamma(x);
  }
}

/** Error: that of three log-gammas inside the table, and of one plus an increment past it. */
export function computeLogBetaRows(rowCount: i32): void {
  const baseAddress = getAddress(scratchBuffer, 0);
  const byteCount = rowCount << 3;
  let smallMask = f64x2.splat(0.0);
  for (let i = 0; i < byteCount; i += 16) {
    const a = v128.load(baseAddress + i, FIRST_ARGUMENT * 8);
    const b = v128.load(baseAddress + i, SECOND_ARGUMENT * 8);
    const sum = f64x2.add(a, b);
    v128.store(i, f64x2.pmin(a, b), MIN_ARGUMENTS);
    v128.store(i, f64x2.pmax(a, b), MAX_ARGUMENTS);
    v128.store(i, sum, ARGUMENT_SUMS);
    smallMask = v128.or(smallMask, f64x2.lt(f64x2.pmax(a, b), v128.load(TABLE_START_PAIR)));
  }
  computeLogGammas(MIN_ARGUMENTS, baseAddress + RESULT * 8, byteCount);
  // Past the table these two log-gammas are unused, so only small arguments need more than a lookup.
  const computeTerms = v128.any_true(smallMask) ? computeLogGammas : lookUpLogGammas;
  computeTerms(MAX_ARGUMENTS, MAX_LOG_GAMMAS, byteCount);
  computeTerms(ARGUMENT_SUMS, INCREMENTS, byteCount);
  for (let i = 0; i < byteCount; i += 16)
    v128.store(i, f64x2.sub(v128.load(i, INCREMENTS), v128.load(i, MAX_LOG_GAMMAS)), INCREMENTS);
  const size = listRowsOutside(ARGUMENT_SUMS, byteCount, 0.0);
  gatherRows(MAX_ARGUMENTS, X_VALUES, size);
  gatherRows(MIN_ARGUMENTS, D_VALUES, size);
  computeLogGammaIncrements(size);
  scatterResults(INCREMENTS, size);
  for (let i = 0; i < byteCount; i += 16) {
    const address = baseAddress + i;
    v128.store(
      address,
      f64x2.sub(v128.load(address, RESULT * 8), v128.load(i, INCREMENTS)),
      RESULT * 8,
    );
  }
  if (
    isColumnInRange(FIRST_ARGUMENT, rowCount, MIN_ARGUMENT, MAX_BETA_ARGUMENT) &&
    isColumnInRange(SECOND_ARGUMENT, rowCount, MIN_ARGUMENT, MAX_BETA_ARGUMENT)
  )
    return;
  for (let row = 0; row < rowCount; row++) {
    const a = scratchBuffer[FIRST_ARGUMENT + row];
    const b = scratchBuffer[SECOND_ARGUMENT + row];
    if (Math.min(a, b) < MIN_ARGUMENT || Math.max(a, b) > MAX_BETA_ARGUMENT)
      scratchBuffer[RESULT + row] = logBeta(a, b);
  }
}
