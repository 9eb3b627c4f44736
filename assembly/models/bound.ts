// A lower bound on an atom's recall M(δ) = E[p^δ] that needs no log-gamma:
//
//   M(δ) ≥ (1 + u)^−b ≥ 1 − b u,   where b = max(β, 1) and u = δ D(α) / b.
//
// Proof. The hazard −M′/M is D(α + δ), where D(x) = ψ(x + β) − ψ(x) = ∫ e^(−xs) k(s) ds over s > 0,
// and k(s) = (1 − e^(−βs)) / (1 − e^(−s)). For 0 < r < s, k(r) k(s − r) ≤ b k(s): if β ≥ 1 because
// k is log-convex and starts at β, and otherwise because k rises to 1. D² is the transform of k
// convolved with itself, so D² ≤ b ∫ e^(−xs) s k(s) ds = −b D′. That is (b / D)′ ≥ 1, which gives
// D(α + δ) ≤ b / (b / D(α) + δ). Integrate over δ. The second step is Bernoulli's inequality.
//
// The kernels compute the log and the power from a float's bit pattern. Interpreted as fixed point,
// the bits are a chord of log2, which underestimates it by at most MAX_CHORD_ERROR.

import { computeLogBetaIncrement } from "../math/gamma";
import { isInTableRange, lookUpRatioSlope } from "../math/gamma-table";
import { clamp } from "../math/scalar";

/** 0.08607, plus a margin for single-precision rounding. */
export const MAX_CHORD_ERROR: number = 0.087;
/** The maximum relative amount by which rounding can make a bound exceed the recall. */
export const ROUNDING_TOLERANCE: number = 2e-5;

// Within these limits no float overflows, and underflow does not affect the result.
export const MIN_FLOAT_TIME: number = 1e-12;
export const MAX_FLOAT_TIME: number = 1e24;
export const MIN_RATE: number = 1e-30;
export const MAX_HAZARD: number = 1e6;
/** The error of the table's derivatives. */
export const SLOPE_ERROR: number = 1e-8;

/** Returns an upper bound on D(α). */
export function computeInitialHazard(alpha: number, beta: number): number {
  return isInTableRange(alpha, alpha + beta)
    ? SLOPE_ERROR - lookUpRatioSlope(alpha, beta)
    : -1e30 * computeLogBetaIncrement(alpha, beta, 1e-30);
}

/**
 * Returns u / elapsed, or for a power law an upper bound on it, since δ ≤ log2(e) · elapsed / time.
 * Returns Infinity outside the single-precision limits, which makes a bound 0 and an estimate NaN.
 */
export function convertHazardToRate(
  hazard: number,
  beta: number,
  time: number,
  usesPowerLaw: boolean,
): number {
  // Only a padding atom has an infinite time.
  if (time === Infinity) return 0.0;
  const rate = hazard / (clamp(beta, 1.0, Infinity) * (usesPowerLaw ? time * Math.LN2 : time));
  const isTimeInRange = time >= MIN_FLOAT_TIME && time <= MAX_FLOAT_TIME;
  return isTimeInRange && hazard < MAX_HAZARD && rate > MIN_RATE ? rate : Infinity;
}

export function computeBoundRate(
  alpha: number,
  beta: number,
  time: number,
  usesPowerLaw: boolean,
): number {
  return convertHazardToRate(computeInitialHazard(alpha, beta), beta, time, usesPowerLaw);
}
