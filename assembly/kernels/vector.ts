// Table lookups, exp and log2 on f64x2 vectors.

import { buildExpTable, EXP_STEP, EXP_TABLE, ROUNDING_BIAS } from "../math/exp";
import { buildGammaTable } from "../math/gamma-table";
import { log, log1p } from "../math/log";
import { fitPiece, getPieceIndex } from "../math/piecewise";
import {
  PIECE_SHIFT,
  PIECE_TERMS,
  PIECES_PER_OCTAVE,
  TABLE_END,
  TABLE_START,
} from "../math/table-layout";
import { Doubles, getAddress } from "../runtime/host";
import { ELAPSED, RESULT } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { pinToRegister } from "./floats";

const TWO_TO_52: f64 = 4503599627370496.0;

const LOG2_TABLE: usize = memory.data(PIECES_PER_OCTAVE * PIECE_TERMS * 8, 64);

const PIECE_MASK: i64 = (-1 as i64) << (32 + PIECE_SHIFT);

// Constant pairs are loaded from memory: V8 would rebuild a literal on every iteration.
export const ONES: usize = memory.data<f64>([1.0, 1.0], 16);
export const TABLE_START_PAIR: usize = memory.data<f64>([TABLE_START, TABLE_START], 16);
export const TABLE_END_PAIR: usize = memory.data<f64>([TABLE_END, TABLE_END], 16);
const EXPONENT_BASES: usize = memory.data<f64>([TWO_TO_52, TWO_TO_52], 16);
const EXPONENT_BIASES: usize = memory.data<f64>([TWO_TO_52 + 1023.0, TWO_TO_52 + 1023.0], 16);
const PIECE_MASK_PAIR: usize = memory.data<i64>([PIECE_MASK, PIECE_MASK], 16);
const MANTISSA_MASK_PAIR: usize = memory.data<i64>([0xfffffffffffff, 0xfffffffffffff], 16);

/** Kernels run their divisions this many bytes ahead of their lookups, to avoid pipeline stalls. */
export const LOOKAHEAD_BYTES: i32 = 128;

function computeLog2Increment(start: f64, d: f64): f64 {
  return log1p(d / start) * Math.LOG2E;
}

export function buildTables(): void {
  buildExpTable();
  buildGammaTable();
  const width = 1.0 / PIECES_PER_OCTAVE;
  for (let start = 1.0; start < 2.0; start += width) {
    const piece = getPieceIndex(start, PIECES_PER_OCTAVE);
    const value = log(start) * Math.LOG2E;
    fitPiece(changetype<Doubles>(LOG2_TABLE), piece, start, width, value, computeLog2Increment);
  }
}

/** Broadcasts `value` to two lanes, pinned to a register. */
/** @inline */
export function splatDouble(value: f64): v128 {
  return pinToRegister(f64x2.splat(value));
}

/** @inline */
export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

/** Returns `values` in the lanes of `mask`, and NaN in the others. */
/** @inline */
export function keepOrNaN(values: v128, mask: v128): v128 {
  return v128.or(values, v128.not(mask));
}

/** Returns the address of the coefficients of the piece that `highWord` selects. */
/** @inline */
export function getPieceAddress(table: usize, pieceCount: i32, highWord: i32): usize {
  return table + ((highWord >>> PIECE_SHIFT) & (pieceCount - 1)) * (PIECE_TERMS * 8);
}

/** Returns the distance of each `x` from the start of its piece. */
/** @inline */
export function getPieceDistance(x: v128): v128 {
  return f64x2.sub(x, v128.and(x, v128.load(PIECE_MASK_PAIR)));
}

/** Evaluates the even and odd parts of the polynomial selected by `highWord`, at d² = `square`. */
/** @inline */
function evaluateEvenOddParts(table: usize, pieceCount: i32, highWord: i32, square: v128): v128 {
  const address = getPieceAddress(table, pieceCount, highWord);
  const highOrderTerms = f64x2.add(
    f64x2.mul(v128.load(address, 32), square),
    v128.load(address, 16),
  );
  return f64x2.add(f64x2.mul(highOrderTerms, square), v128.load(address));
}

/**
 * Evaluates a piecewise table at `x`, which is also stored at `xAddress`. The result is unspecified
 * outside the table's range.
 */
/** @inline */
export function lookUpPair(table: usize, pieceCount: i32, x: v128, xAddress: usize): v128 {
  const d = getPieceDistance(x);
  const dSquared = f64x2.mul(d, d);
  const a = evaluateEvenOddParts(
    table,
    pieceCount,
    load<i32>(xAddress, 4),
    i64x2.shuffle(dSquared, dSquared, 0, 0),
  );
  const b = evaluateEvenOddParts(
    table,
    pieceCount,
    load<i32>(xAddress, 12),
    i64x2.shuffle(dSquared, dSquared, 1, 1),
  );
  return f64x2.add(i64x2.shuffle(a, b, 0, 2), f64x2.mul(i64x2.shuffle(a, b, 1, 3), d));
}

/**
 * log2 of the two doubles at `address`, each ≥ 1. Absolute error: 4e-15 plus the rounding of the
 * result.
 */
/** @inline */
export function log2(address: usize): v128 {
  const x = v128.load(address);
  const biased = v128.or(i64x2.shr_u(x, 52), v128.load(EXPONENT_BASES));
  const exponent = f64x2.sub(biased, v128.load(EXPONENT_BIASES));
  const mantissa = v128.or(v128.and(x, v128.load(MANTISSA_MASK_PAIR)), v128.load(ONES));
  return f64x2.add(exponent, lookUpPair(LOG2_TABLE, PIECES_PER_OCTAVE, mantissa, address));
}

/** Adds `terms` to the two RESULT values at `address`, which are initialized if `isFirstAtom`. */
/** @inline */
export function addTerms(address: usize, terms: v128, isFirstAtom: bool, one: v128): void {
  // At elapsed 0 the sum is initialized to 1 and clamped, so recall is exactly 1.
  const previousSum = isFirstAtom
    ? v128.and(f64x2.eq(v128.load(address, ELAPSED * 8), f64x2.splat(0.0)), one)
    : v128.load(address, RESULT * 8);
  v128.store(address, f64x2.pmin(f64x2.add(previousSum, terms), one), RESULT * 8);
}

/** Returns e^(n · EXP_STEP), where `rounded` is the integer n plus ROUNDING_BIAS. */
/** @inline */
export function lookUpExpScale(rounded: v128): v128 {
  const firstEntryOffset = (i8x16.extract_lane_u(rounded, 0) as usize) << 3;
  const secondEntryOffset = (i8x16.extract_lane_u(rounded, 8) as usize) << 3;
  const entries = v128.load64_lane(
    secondEntryOffset,
    v128.load64_zero(firstEntryOffset, EXP_TABLE),
    1,
    EXP_TABLE,
  );
  return i64x2.add(entries, i64x2.shl(rounded, 44));
}

/**
 * Calls `addTerms` with e^y for each y < 709 at `logAddress`, or with 0 for y < −708. Relative
 * error: 1.5e-13 + 2e-16 |y|.
 */
export function addExponentials(logAddress: usize, byteCount: i32, isFirstAtom: bool): void {
  const baseAddress = getAddress(scratchBuffer, 0);
  const one = splatDouble(1.0);
  const stepsPerUnit = splatDouble(1.0 / EXP_STEP);
  const roundingBias = splatDouble(ROUNDING_BIAS);
  const linear = splatDouble(EXP_STEP);
  const quadratic = splatDouble((EXP_STEP * EXP_STEP) / 2.0);
  const cubic = splatDouble((EXP_STEP * EXP_STEP * EXP_STEP) / 6.0);
  const underflow = splatDouble(-708.0);
  for (let i = 0; i < byteCount; i += 16) {
    const y = v128.load(logAddress + i);
    const steps = f64x2.mul(y, stepsPerUnit);
    const rounded = f64x2.add(steps, roundingBias);
    const r = f64x2.sub(steps, f64x2.sub(rounded, roundingBias));
    const scale = lookUpExpScale(rounded);
    const highOrderTerms = f64x2.mul(f64x2.mul(r, r), f64x2.add(f64x2.mul(r, cubic), quadratic));
    const power = f64x2.mul(scale, f64x2.add(f64x2.add(f64x2.mul(r, linear), one), highOrderTerms));
    addTerms(baseAddress + i, v128.and(power, f64x2.gt(y, underflow)), isFirstAtom, one);
  }
}
