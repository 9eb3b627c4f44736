// An atom's posterior after a quiz at δ, where recall is p^δ. Noiseless passes are absorbed exactly
// into α, so the posterior is Beta(α, β) times the remaining likelihood, divided by that
// likelihood's mean (the evidence). Moments are computed in closed form, as a sum of tabulated
// moments, or by quadrature.

import { exp } from "../math/exp";
import { logBeta } from "../math/gamma";
import { log } from "../math/log";
import { addNodes, clearNodes } from "../math/quadrature";
import { Int, toInt } from "../runtime/host";
import { computeLogMoment, computeMoment } from "./atom";
import {
  failureCount,
  hasMultipleFailures,
  intercept,
  isConjugate,
  passCount,
  setLikelihood,
  slope,
} from "./likelihood";
import { coefficients, MAX_TERMS } from "./table-rebalance";

/**
 * The maximum condition number, Σ|term| / Σ term, of the binomial expansion for multiple failures.
 */
const MAX_CANCELLATION: number = 1000.0;

// The posterior from the last call of `observeQuiz`.
export let alpha: number = 1.0;
export let beta: number = 1.0;
export let delta: number = 1.0;
let priorAlpha: number = 1.0;
let evidence: number = 1.0;
/** Set only for multiple failures, where the evidence can underflow. */
let logEvidence: number = 0.0;
/**
 * True if `coefficients` holds the expansion for multiple failures, in which case no quadrature
 * nodes were built.
 */
let isExpanded: boolean = false;

/** The evidence of at most one failure, under Beta(a, β). */
function computeClosedFormEvidence(a: number): number {
  const logRecall = computeLogMoment(a, beta, delta);
  return intercept + slope * (failureCount > 0.0 ? -Math.expm1(logRecall) : exp(logRecall));
}

/**
 * Returns the log evidence of multiple failures under Beta(a, β), and leaves that posterior in the
 * quadrature nodes.
 */
function integrateLogEvidence(a: number): number {
  clearNodes();
  return addNodes(a, beta, delta, failureCount, 1.0) - logBeta(a, beta);
}

/**
 * Expands (1 − p^δ)^failureCount into `coefficients`. Returns false above MAX_TERMS or
 * MAX_CANCELLATION.
 */
function expandFailures(): boolean {
  if (failureCount >= MAX_TERMS) return false;
  let absoluteSum = 0.0;
  evidence = 0.0;
  for (let j: Int = 0, binomial = 1.0; j <= toInt(failureCount); j++) {
    const term = j === 0 ? 1.0 : binomial * computeMoment(alpha, beta, delta * j);
    coefficients[j] = binomial;
    evidence += term;
    absoluteSum += Math.abs(term);
    binomial *= (j - failureCount) / (j + 1.0);
  }
  for (let j: Int = 0; j <= toInt(failureCount); j++) coefficients[j] = coefficients[j] / evidence;
  return absoluteSum < MAX_CANCELLATION * evidence;
}

/**
 * Conditions the prior Beta(a, b) on a quiz at δ = `ratio`. δ = 0 is treated as the limit from
 * above.
 */
export function observeQuiz(
  a: number,
  b: number,
  ratio: number,
  successes: number,
  total: number,
  q0: number,
): void {
  setLikelihood(successes, total, q0);
  priorAlpha = a;
  beta = b;
  delta = Math.min(Math.max(ratio, 1e-100), 1e30);
  alpha = a + passCount * delta;
  isExpanded = hasMultipleFailures() && expandFailures();
  if (hasMultipleFailures()) logEvidence = isExpanded ? log(evidence) : integrateLogEvidence(alpha);
  else evidence = isConjugate() ? 1.0 : computeClosedFormEvidence(alpha);
}

/** Returns ln E[likelihood], including the passes, up to a constant common to all atoms. */
export function computeQuizLogEvidence(): number {
  const residualLogEvidence = hasMultipleFailures() ? logEvidence : log(evidence);
  return passCount > 0.0
    ? residualLogEvidence + computeLogMoment(priorAlpha, beta, passCount * delta)
    : residualLogEvidence;
}

/** −ln E[p^x] under the posterior, as Beta(α, β)'s moment times a ratio of evidences. */
export function computePosteriorHazard(x: number): number {
  const hazard = -computeLogMoment(alpha, beta, x);
  if (isConjugate()) return hazard;
  if (hasMultipleFailures()) return hazard + logEvidence - integrateLogEvidence(alpha + x);
  return hazard + log(evidence / computeClosedFormEvidence(alpha + x));
}

/**
 * Writes the posterior as Beta(α, β) · Σ coefficients[j] · p^(jδ). Returns the term count, or 0 if
 * the sum is ill-conditioned.
 */
export function expandPosterior(): Int {
  if (hasMultipleFailures()) return isExpanded ? toInt(failureCount) + 1 : 0;
  coefficients[0] = isConjugate()
    ? 1.0
    : (failureCount > 0.0 ? intercept + slope : intercept) / evidence;
  coefficients[1] = (failureCount > 0.0 ? -slope : slope) / evidence;
  return isConjugate() ? 1 : 2;
}

/**
 * Builds the posterior's quadrature nodes. Call at most once, and for multiple failures before
 * `computePosteriorHazard`.
 */
export function buildQuadratureNodes(): void {
  if (hasMultipleFailures()) {
    if (isExpanded) logEvidence = integrateLogEvidence(alpha);
    return;
  }
  const priorWeight = isConjugate() ? 1.0 : intercept / evidence;
  clearNodes();
  if (priorWeight > 0.0) addNodes(alpha, beta, delta, 0.0, priorWeight);
  const a = failureCount > 0.0 ? alpha : alpha + delta;
  if (priorWeight < 1.0) addNodes(a, beta, delta, failureCount, 1.0 - priorWeight);
}
