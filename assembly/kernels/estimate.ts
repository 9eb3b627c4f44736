// Single-precision recall of an arbitrary atom, without table lookups.
//
// For an integer β, ln Γ(x + β) − ln Γ(x) sums β logs around z = x + (β − 1)/2. Gauss's two-point
// rule for that sum, and a Padé form of its error, hold for any β:
//
//   (β/2) ln(z² − (β² − 1)/12) − β (β² − 1) (β² − 4) / (720 (z² − (25 β² − 85)/252)²).
//
// It is evaluated at x + 1, then the recurrence Γ(x + 1) = x Γ(x) is applied. For α ≥ 0.9 and β ≤
// min(α + 2.5, 1e6) the error is under 6e-6. Other rows are set to NaN, as are those whose δ
// overflows.

import { MIN_FLOAT_TIME } from "../models/bound";
import { ALPHA, BETA, COLUMN_STRIDE, RESULT, TIME, WEIGHT } from "../runtime/layout";
import { addFloats, FLOAT_ELAPSED, getFloatAddress } from "./float-columns";
import { exp2, log2OnePlus, multiplyAdd, splatFloat } from "./floats";

const DELTAS: usize = memory.data(COLUMN_STRIDE * 4, 64);
const GROWTHS: usize = memory.data(COLUMN_STRIDE * 4, 64);
const LOG_TERMS: usize = memory.data(COLUMN_STRIDE * 4, 64);

/** Fills DELTAS, with NaN for rows whose time, α or β is out of range. */
function computeDeltas(atomAddress: usize, byteCount: i32, usesPowerLaw: bool): void {
  const minTime = splatFloat(MIN_FLOAT_TIME);
  const minAlpha = splatFloat(0.9);
  const maxBetaExcess = splatFloat(2.5);
  const maxBeta = splatFloat(1e6);
  for (let i = 0; i < byteCount; i += 16) {
    const time = v128.load(atomAddress + i, TIME * 4);
    const ratio = v128.or(f32x4.div(v128.load(i, FLOAT_ELAPSED), time), f32x4.lt(time, minTime));
    const delta = usesPowerLaw ? log2OnePlus(ratio) : ratio;
    const alpha = v128.load(atomAddress + i, ALPHA * 4);
    const invalidBetaMask = f32x4.gt(
      v128.load(atomAddress + i, BETA * 4),
      f32x4.pmin(f32x4.add(alpha, maxBetaExcess), maxBeta),
    );
    const invalidMask = v128.or(f32x4.lt(alpha, minAlpha), invalidBetaMask);
    v128.store(i, v128.or(delta, invalidMask), DELTAS);
  }
}

/**
 * Fills GROWTHS with the relative increase of the log's argument from α to α + δ, and LOG_TERMS
 * with the change in the error term.
 */
function computeGrowths(atomAddress: usize, byteCount: i32): void {
  const half = splatFloat(0.5);
  const twelfth = splatFloat(1.0 / 12.0);
  const quarter = splatFloat(0.25);
  const errorScale = splatFloat(Math.LOG2E / 5.0);
  const two = splatFloat(2.0);
  const poleSlope = splatFloat(4.0 / 21.0);
  const poleBase = splatFloat(-5.0 / 21.0);
  for (let i = 0; i < byteCount; i += 16) {
    const beta = v128.load(atomAddress + i, BETA * 4);
    const delta = v128.load(i, DELTAS);
    const z = f32x4.add(v128.load(atomAddress + i, ALPHA * 4), multiplyAdd(beta, half, half));
    const variance = f32x4.sub(f32x4.mul(f32x4.mul(beta, beta), twelfth), twelfth);
    const square = f32x4.sub(f32x4.mul(z, z), variance);
    const increment = f32x4.mul(delta, f32x4.add(f32x4.add(z, z), delta));
    v128.store(i, f32x4.div(increment, square), GROWTHS);
    const pole = f32x4.sub(square, multiplyAdd(variance, poleSlope, poleBase));
    const relativeIncrement = f32x4.div(increment, f32x4.add(pole, increment));
    const errorNumerator = f32x4.mul(f32x4.mul(beta, variance), f32x4.sub(variance, quarter));
    const errorDifference = f32x4.mul(
      f32x4.mul(errorNumerator, errorScale),
      f32x4.mul(relativeIncrement, f32x4.sub(relativeIncrement, two)),
    );
    v128.store(i, f32x4.div(errorDifference, f32x4.mul(pole, pole)), LOG_TERMS);
  }
}

/** Adds the term of the atom at `atomOffset` to RESULT. */
export function estimateAtom(atomOffset: i32, rowCount: i32, usesPowerLaw: bool): void {
  const atomAddress = getFloatAddress(atomOffset);
  const byteCount = rowCount << 2;
  computeDeltas(atomAddress, byteCount, usesPowerLaw);
  computeGrowths(atomAddress, byteCount);
  const resultAddress = getFloatAddress(RESULT);
  const minusHalf = splatFloat(-0.5);
  for (let i = 0; i < byteCount; i += 16) {
    const exponent = f32x4.mul(v128.load(atomAddress + i, BETA * 4), minusHalf);
    const logTerm = multiplyAdd(
      log2OnePlus(v128.load(i, GROWTHS)),
      exponent,
      v128.load(i, LOG_TERMS),
    );
    v128.store(i, logTerm, LOG_TERMS);
  }
  for (let i = 0; i < byteCount; i += 16) {
    const alpha = v128.load(atomAddress + i, ALPHA * 4);
    const alphaPlusBeta = f32x4.add(alpha, v128.load(atomAddress + i, BETA * 4));
    const delta = v128.load(i, DELTAS);
    const numerator = f32x4.mul(f32x4.add(alphaPlusBeta, delta), alpha);
    const recurrenceFactor = f32x4.div(
      numerator,
      f32x4.mul(f32x4.add(alpha, delta), alphaPlusBeta),
    );
    const factor = f32x4.mul(recurrenceFactor, v128.load(atomAddress + i, WEIGHT * 4));
    addFloats(resultAddress + i, f32x4.mul(exp2(v128.load(i, LOG_TERMS)), factor));
  }
}
