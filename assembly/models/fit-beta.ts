// Fits a Beta distribution to the first two moments of p^x under the current posterior.

import { integrateHazard, integrateRelativeVariance } from "../math/quadrature";
import { allocateDoubles, Doubles, Int } from "../runtime/host";
import { estimateDecayDelta, MOMENT_ERROR, solveHazard } from "./atom";
import { failureCount, hasMultipleFailures, intercept, isConjugate } from "./likelihood";
import { clampShape } from "./limits";
import {
  alpha,
  beta,
  buildQuadratureNodes,
  computePosteriorHazard,
  delta,
  expandPosterior,
} from "./posterior";
import { coefficients, rebalanceByTable, rebalanceResult } from "./table-rebalance";

/** A sentinel `timeScale` that makes `fitBeta` fit at the posterior's halflife. */
export const REBALANCE: number = 0.0;

/** The output of `fitBeta`: α, β, and the ratio of the new time to the old. */
export const fitResult: Doubles = /* @__PURE__ */ allocateDoubles(3);
export const FITTED_ALPHA: Int = 0;
export const FITTED_BETA: Int = 1;
export const FITTED_TIME_SCALE: Int = 2;

/**
 * The nodes omit the posterior's tails, so quadrature is valid only below this hazard (−ln mean).
 */
const MAX_QUADRATURE_HAZARD: number = 3.0;

// −ln mean, and variance / mean².
let hazard: number = 0.0;
let relativeVariance: number = 0.0;

/** Returns the β of a Beta approximation to a posterior, as an initial value for root finding. */
/** @inline */
function approximatePosteriorBeta(
  a: number,
  b: number,
  ratio: number,
  failures: number,
  noise: number,
): number {
  return noise > 0.0 || failures === 0.0 ? b : b + (failures * a) / (a + 0.5 * ratio);
}

/**
 * Approximates the halflife of Beta(a, b) after `failures` at δ = `ratio`. `noise` is the
 * likelihood's intercept, and `priorWeight` is the posterior's first coefficient.
 */
export function estimatePosteriorHalflife(
  a: number,
  b: number,
  ratio: number,
  failures: number,
  noise: number,
  priorWeight: number,
): number {
  // A noisy pass shifts α in proportion to the posterior probability that it was a true pass.
  const alphaShift =
    failures === 0.0 && priorWeight < 1.0
      ? (ratio * (1.0 - priorWeight)) / (1.0 + (priorWeight * ratio) / a)
      : 0.0;
  return estimateDecayDelta(
    a + alphaShift,
    approximatePosteriorBeta(a, b, ratio, failures, noise),
    Math.LN2,
  );
}

/** The fast path for rebalancing typical models. Returns false if it does not apply. */
function fitByTable(): boolean {
  const termCount = expandPosterior();
  if (termCount === 0) return false;
  const initialX = estimatePosteriorHalflife(
    alpha,
    beta,
    delta,
    failureCount,
    intercept,
    coefficients[0],
  );
  if (!rebalanceByTable(alpha, beta, delta, termCount, initialX)) return false;
  fitResult[FITTED_TIME_SCALE] = rebalanceResult[0];
  fitResult[FITTED_ALPHA] = rebalanceResult[1];
  fitResult[FITTED_BETA] = rebalanceResult[1];
  return true;
}

function computeMoments(x: number): void {
  hazard = hasMultipleFailures() ? integrateHazard(x) : Infinity;
  if (!(hazard < MAX_QUADRATURE_HAZARD)) {
    hazard = computePosteriorHazard(x);
    relativeVariance = Math.expm1(2.0 * hazard - computePosteriorHazard(2.0 * x));
    // The subtraction loses precision when the posterior is narrow.
    const roundingError = MOMENT_ERROR * (isConjugate() ? hazard : 1.0 + hazard);
    if (
      hasMultipleFailures() ||
      !(hazard < MAX_QUADRATURE_HAZARD) ||
      relativeVariance > 1e9 * roundingError
    )
      return;
    buildQuadratureNodes();
    hazard = integrateHazard(x);
  }
  relativeVariance = integrateRelativeVariance(x, hazard);
}

/**
 * Fits a Beta to p^timeScale, or with REBALANCE at the time scale where the mean is ½. If that is
 * under `minTimeScale`, may set FITTED_TIME_SCALE to 0 instead.
 */
export function fitBeta(timeScale: number, minTimeScale: number): void {
  if (timeScale === REBALANCE && fitByTable()) return;
  if (
    minTimeScale > 0.0 &&
    failureCount === 1.0 &&
    computePosteriorHazard(minTimeScale) > Math.LN2
  ) {
    fitResult[FITTED_TIME_SCALE] = 0.0;
    return;
  }
  if (hasMultipleFailures()) buildQuadratureNodes();
  let x = timeScale;
  if (timeScale === REBALANCE) {
    const computeHazard = hasMultipleFailures() ? integrateHazard : computePosteriorHazard;
    const posteriorBeta = approximatePosteriorBeta(alpha, beta, delta, failureCount, intercept);
    x = Math.min(solveHazard(computeHazard, Math.LN2, alpha, posteriorBeta), 1e300);
  }
  fitResult[FITTED_TIME_SCALE] = x;
  if (timeScale === 1.0 && isConjugate()) {
    fitResult[FITTED_ALPHA] = clampShape(alpha);
    fitResult[FITTED_BETA] = beta;
    return;
  }
  computeMoments(x);
  // α = mean · (mean (1 − mean) / variance − 1), and β / α is the odds of forgetting.
  const odds = Math.expm1(Math.min(hazard, 700.0));
  const newAlpha = clampShape((odds / relativeVariance - 1.0) / (1.0 + odds));
  fitResult[FITTED_ALPHA] = newAlpha;
  fitResult[FITTED_BETA] = timeScale === REBALANCE ? newAlpha : clampShape(newAlpha * odds);
}
