// An atom [α, β, t]: recall at time t is p ~ Beta(α, β), and at δ·t it is p^δ.

import { exp } from "../math/exp";
import { computeLogBetaIncrement } from "../math/gamma";
import { lookUpLogGammaRatio } from "../math/gamma-ratio";
import { approximateLogGamma, isInTableRange } from "../math/gamma-table";
import { log, log1p } from "../math/log";
import { solveIncreasing } from "../math/roots";
import { TABLE_START } from "../math/table-layout";
import { Int } from "../runtime/host";
import { computeLogRatioStep } from "./moment-sums";

/** The approximate maximum relative error of `computeLogMoment`. */
export const MOMENT_ERROR: number = 1e-13;

/** For α + β and x below this limit, the table's ln E[p^x] has an error under 5e-14. */
const MAX_TABLE_ARGUMENT: number = 16.0;

/** ln E[p^x], for α and α + β + x in the table's range. The error is absolute, not relative. */
function lookUpLogMoment(alpha: number, beta: number, x: number): number {
  return lookUpLogGammaRatio(alpha + x, beta) - lookUpLogGammaRatio(alpha, beta);
}

/** ln E[p^x] = ln B(α + x, β) − ln B(α, β). */
export function computeLogMoment(alpha: number, beta: number, x: number): number {
  const maxArgument = alpha + beta + x;
  // Use the table unless its subtraction cancels more than seven bits. −result ≤ maxMagnitude.
  const minMagnitude = (Math.abs(approximateLogGamma(maxArgument)) + 4.0) / 128.0;
  const maxMagnitude = (x * Math.max(beta, 1.0)) / alpha;
  if (isInTableRange(alpha, maxArgument) && maxMagnitude > minMagnitude) {
    const result = lookUpLogMoment(alpha, beta, x);
    if (-result > minMagnitude) return result;
  }
  return computeLogBetaIncrement(alpha, beta, Math.min(x, 1.797e308));
}

/** E[p^x]. A small absolute error in its log suffices, unless the log is close to 0. */
export function computeMoment(alpha: number, beta: number, x: number): number {
  const isTableAccurate =
    alpha >= TABLE_START &&
    alpha + beta < MAX_TABLE_ARGUMENT &&
    x < MAX_TABLE_ARGUMENT &&
    beta * x > 1e-5;
  return exp(isTableAccurate ? lookUpLogMoment(alpha, beta, x) : computeLogMoment(alpha, beta, x));
}

/** The power-law atom's δ, log2(1 + elapsed / t). */
/** @inline */
export function computePowerLawDelta(ratio: number): number {
  return log1p(Math.min(ratio, 1.797e308)) * Math.LOG2E;
}

/** E[p^x] ≈ (1 + x/c)^−β, with this c: the logarithmic mean of α − ½ and α + β − ½. */
/** @inline */
function computeHazardScale(alpha: number, beta: number): number {
  const shiftedAlpha = Math.max(alpha - 0.5, 0.5 * alpha) + 0.04 / (alpha + 1.0);
  return (2.0 * Math.sqrt(shiftedAlpha * (shiftedAlpha + beta)) + shiftedAlpha + 0.5 * beta) / 3.0;
}

/** A cubic approximation of e^z − 1 for z up to about 2, used for initial estimates. */
/** @inline */
function approximateExpm1(z: number): number {
  return z * (1.0 + z * (0.5 + z * (0.17 + z * 0.05)));
}

/** Returns an approximation of the x at which −ln E[p^x] = `hazard`. */
export function estimateDecayDelta(alpha: number, beta: number, hazard: number): number {
  return computeHazardScale(alpha, beta) * approximateExpm1(hazard / beta);
}

/** Returns true if the table's derivatives of ln E[p^x] are accurate enough for root finding. */
/** @inline */
export function hasTableDerivatives(alpha: number, beta: number, x: number): boolean {
  return beta >= 0.05 && isInTableRange(alpha, alpha + beta + x);
}

/** Solves `computeHazard(x)` = `target`, for a hazard −ln E[p^x] close to that of Beta(α, β). */
export function solveHazard(
  computeHazard: (x: number) => number,
  target: number,
  alpha: number,
  beta: number,
): number {
  const growth = Math.expm1(Math.min(target / beta, 700.0));
  const slope = (beta * growth) / (target * (1.0 + growth));
  return solveIncreasing(computeHazard, target, computeHazardScale(alpha, beta) * growth, slope);
}

let priorAlpha: number = 1.0;
let priorBeta: number = 1.0;

function computePriorHazard(x: number): number {
  return -computeLogMoment(priorAlpha, priorBeta, x);
}

/** The δ at which E[p^δ] falls to `recall`. */
export function solveDecayDelta(alpha: number, beta: number, recall: number): number {
  if (alpha === beta && recall === 0.5) return 1.0;
  const target = -log(recall);
  // Halley's method, where the table has derivatives. Residuals are exact, so the root is exact.
  let x = estimateDecayDelta(alpha, beta, target);
  for (let iteration: Int = 0; iteration < 4; iteration++) {
    if (!(x > 0.0 && hasTableDerivatives(alpha, beta, x))) break;
    const step = computeLogRatioStep(alpha + x, beta, computeLogMoment(alpha, beta, x) + target);
    x += step;
    if (Math.abs(step) < 3e-6 * x) return x;
  }
  priorAlpha = alpha;
  priorBeta = beta;
  return solveHazard(computePriorHazard, target, alpha, beta);
}
