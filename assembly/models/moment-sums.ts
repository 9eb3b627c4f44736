// A weighted sum of moments and its first two derivatives, for Halley's method. The derivatives
// come from the polynomials of the log-gamma table.

import { exp } from "../math/exp";
import { lookUpLogGammaRatio } from "../math/gamma-ratio";
import { lookUpRatioCurvature, lookUpRatioSlope } from "../math/gamma-table";
import { allocateDoubles, Doubles, Int } from "../runtime/host";

export const momentSums: Doubles = /* @__PURE__ */ allocateDoubles(3);
const RESIDUAL: Int = 0;
export const SLOPE: Int = 1;
export const CURVATURE: Int = 2;

/** Resets the residual to −`target` and the derivatives to 0. */
export function resetSums(target: number): void {
  momentSums[RESIDUAL] = -target;
  momentSums[SLOPE] = 0.0;
  momentSums[CURVATURE] = 0.0;
}

/**
 * Returns the table's E[p^x] under Beta(α, β) at y = α + x, where `baseLogRatio` =
 * `lookUpLogGammaRatio(α, β)`.
 */
/** @inline */
export function lookUpMoment(y: number, beta: number, baseLogRatio: number): number {
  return exp(lookUpLogGammaRatio(y, beta) - baseLogRatio);
}

/**
 * Adds `weight` times the moment at `y` to the sums. `firstDerivative` and `secondDerivative` are
 * those of `y`.
 */
export function addMomentTerm(
  weight: number,
  y: number,
  beta: number,
  baseLogRatio: number,
  firstDerivative: number,
  secondDerivative: number,
): void {
  const term = weight * lookUpMoment(y, beta, baseLogRatio);
  const slope = lookUpRatioSlope(y, beta);
  const curvature = lookUpRatioCurvature(y, beta);
  momentSums[RESIDUAL] = momentSums[RESIDUAL] + term;
  momentSums[SLOPE] = momentSums[SLOPE] + term * slope * firstDerivative;
  momentSums[CURVATURE] =
    momentSums[CURVATURE] +
    term *
      ((curvature + slope * slope) * firstDerivative * firstDerivative + slope * secondDerivative);
}

export function computeTargetStep(): number {
  return computeHalleyStep(momentSums[RESIDUAL], momentSums[SLOPE], momentSums[CURVATURE]);
}

/** Returns the Halley step from `y` that decreases ln Γ(y) − ln Γ(y + β) by `residual`. */
export function computeLogRatioStep(y: number, beta: number, residual: number): number {
  return computeHalleyStep(residual, lookUpRatioSlope(y, beta), lookUpRatioCurvature(y, beta));
}

/** Returns Halley's step toward a root. The remaining error is about step³ / 10. */
/** @inline */
function computeHalleyStep(residual: number, slope: number, curvature: number): number {
  return (residual * slope) / (0.5 * residual * curvature - slope * slope);
}
