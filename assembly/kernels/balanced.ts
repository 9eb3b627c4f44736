// Single-precision recall of an exponential atom with α = β, which holds for every rebalanced atom.
// The bound of models/bound.ts is then tight, and a polynomial Q corrects the residual:
//
//   log2 M = −α log2(1 + u) + (α − 1) v² Q(v, y),   where v = u / (1 + u) and y = 1 / α.
//
// For α ≥ 1 the error is under 2e-6. Other rows are set to NaN.

import { ALPHA, COLUMN_STRIDE, RATE, RESULT, WEIGHT } from "../runtime/layout";
import {
  EXCESS_A_0,
  EXCESS_A_1,
  EXCESS_A_2,
  EXCESS_A_3,
  EXCESS_B_0,
  EXCESS_B_1,
  EXCESS_B_2,
  EXCESS_B_3,
  EXCESS_C_0,
  EXCESS_C_1,
  EXCESS_C_2,
  EXCESS_C_3,
} from "./coefficients";
import { addFloats, FLOAT_ELAPSED, getFloatAddress } from "./float-columns";
import { exp2, loadSplat, log2OnePlus, multiplyAdd, splatFloat } from "./floats";

const EXCESS_A: usize = memory.data<f32>([EXCESS_A_0, EXCESS_A_1, EXCESS_A_2, EXCESS_A_3], 4);
const EXCESS_B: usize = memory.data<f32>([EXCESS_B_0, EXCESS_B_1, EXCESS_B_2, EXCESS_B_3], 4);
const EXCESS_C: usize = memory.data<f32>([EXCESS_C_0, EXCESS_C_1, EXCESS_C_2, EXCESS_C_3], 4);
const U_VALUES: usize = memory.data(COLUMN_STRIDE * 4, 64);
const LOG_TERMS: usize = memory.data(COLUMN_STRIDE * 4, 64);

/** @inline */
function evaluateCubic(coefficients: usize, y: v128): v128 {
  const highOrderTerms = multiplyAdd(
    multiplyAdd(loadSplat(coefficients, 3), y, loadSplat(coefficients, 2)),
    y,
    loadSplat(coefficients, 1),
  );
  return multiplyAdd(highOrderTerms, y, loadSplat(coefficients, 0));
}

/** Adds the term of the atom at `atomOffset` to RESULT. */
export function estimateBalancedAtom(atomOffset: i32, rowCount: i32): void {
  const atomAddress = getFloatAddress(atomOffset);
  const resultAddress = getFloatAddress(RESULT);
  const byteCount = rowCount << 2;
  const one = splatFloat(1.0);
  for (let i = 0; i < byteCount; i += 16) {
    const alpha = v128.load(atomAddress + i, ALPHA * 4);
    const u = f32x4.mul(v128.load(i, FLOAT_ELAPSED), v128.load(atomAddress + i, RATE * 4));
    v128.store(i, v128.or(u, f32x4.lt(alpha, one)), U_VALUES);
    const v = f32x4.div(u, f32x4.add(u, one));
    const y = f32x4.div(one, alpha);
    const highOrderTerms = multiplyAdd(evaluateCubic(EXCESS_C, y), v, evaluateCubic(EXCESS_B, y));
    const scale = f32x4.mul(f32x4.mul(v, v), f32x4.sub(alpha, one));
    v128.store(
      i,
      f32x4.mul(multiplyAdd(highOrderTerms, v, evaluateCubic(EXCESS_A, y)), scale),
      LOG_TERMS,
    );
  }
  for (let i = 0; i < byteCount; i += 16) {
    const logDecay = f32x4.mul(
      log2OnePlus(v128.load(i, U_VALUES)),
      v128.load(atomAddress + i, ALPHA * 4),
    );
    v128.store(i, f32x4.sub(v128.load(i, LOG_TERMS), logDecay), LOG_TERMS);
  }
  for (let i = 0; i < byteCount; i += 16) {
    addFloats(
      resultAddress + i,
      f32x4.mul(exp2(v128.load(i, LOG_TERMS)), v128.load(atomAddress + i, WEIGHT * 4)),
    );
  }
}
