// A distribution of u = −ln p as weighted nodes, for the density
//   p^(a−1) (1 − p)^(b−1) (1 − p^δ)^failures.
// In s = ln u it is positive, smooth and unimodal, so the trapezoid rule converges
// geometrically, where the binomial expansion would cancel.

import { allocateDoubles, Doubles, Int } from "../runtime/host";
import { exp } from "./exp";
import { log, log1p } from "./log";
import { solveIncreasing } from "./roots";

/** The nodes on both sides of the modes of two mixture components. */
const MAX_NODE_COUNT: Int = 24000;
const WEIGHT_EPSILON: number = 1e-17;

const positions: Doubles = /* @__PURE__ */ allocateDoubles(MAX_NODE_COUNT);
const weights: Doubles = /* @__PURE__ */ allocateDoubles(MAX_NODE_COUNT);
let nodeCount: Int = 0;

let shapeA: number = 1.0;
let shapeB: number = 1.0;
let quizDelta: number = 1.0;
let failureCount: number = 0.0;

/** ln(1 − e^−z). */
function logOneMinusExp(z: number): number {
  return z < 1.0 ? log(-Math.expm1(-z)) : log1p(-exp(-z));
}

function computeLogDensity(s: number, u: number): number {
  const logPrior = s - shapeA * u + (shapeB - 1.0) * logOneMinusExp(u);
  return failureCount > 0.0 ? logPrior + failureCount * logOneMinusExp(quizDelta * u) : logPrior;
}

/** The derivative of the log-density with respect to s is computePositiveSlope(u) − a u. */
function computePositiveSlope(u: number): number {
  const z = quizDelta * u;
  const priorTerm = u / Math.expm1(u);
  return 1.0 - priorTerm + shapeB * priorTerm + (failureCount * z) / Math.expm1(z);
}

function computeSlopeRatio(u: number): number {
  return (shapeA * u) / computePositiveSlope(u);
}

/**
 * Appends nodes from `startS` in increments of `step` until their weight is negligible. Returns
 * their total weight.
 */
function appendTailNodes(startS: number, step: number, peakLogDensity: number): number {
  // Below this u the density is a power of u, so the remaining nodes sum as a geometric series.
  const tailThreshold = WEIGHT_EPSILON / (1.0 + shapeA + shapeB + failureCount * quizDelta);
  let totalWeight = 0.0;
  for (let i: Int = 0; i < MAX_NODE_COUNT >> 2; i++) {
    const s = startS + step * i;
    const u = exp(s);
    let weight = exp(Math.min(computeLogDensity(s, u) - peakLogDensity, 1.0));
    const isTail = step < 0.0 && u < tailThreshold;
    if (isTail) weight /= -Math.expm1((shapeB + failureCount) * step);
    positions[nodeCount] = u;
    weights[nodeCount++] = weight;
    totalWeight += weight;
    if (isTail || weight < WEIGHT_EPSILON) break;
  }
  return totalWeight;
}

export function clearNodes(): void {
  nodeCount = 0;
}

/**
 * Adds a component whose weights sum to `componentWeight`. Returns the log of its density's
 * integral.
 */
export function addNodes(
  a: number,
  b: number,
  delta: number,
  failures: number,
  componentWeight: number,
): number {
  shapeA = a;
  shapeB = b;
  quizDelta = delta;
  failureCount = failures;
  const mode = solveIncreasing(computeSlopeRatio, 1.0, log1p((b + failures) / a), 1.0);
  const curvature =
    a * mode + (computePositiveSlope(mode) - computePositiveSlope(mode * 1.001)) * 1000.0;
  // The step resolves half the peak's width, and the transition of (1 − e^−u)^n, of width 1 / ln n.
  const edgeSharpness = Math.max(1.0, 0.7 * log(Math.max(b, failures)));
  const step = Math.min(0.22 / edgeSharpness, 0.5 / Math.sqrt(Math.max(curvature, 1.0)));
  const logMode = log(mode);
  const peakLogDensity = computeLogDensity(logMode, exp(logMode));
  const firstNode = nodeCount;
  const totalWeight =
    appendTailNodes(logMode, step, peakLogDensity) +
    appendTailNodes(logMode - step, -step, peakLogDensity);
  for (let i: Int = firstNode; i < nodeCount; i++)
    weights[i] = (weights[i] * componentWeight) / totalWeight;
  return peakLogDensity + log(totalWeight * step);
}

/** −ln E[p^x] over the nodes. */
export function integrateHazard(x: number): number {
  let meanRecall = 0.0;
  for (let i: Int = 0; i < nodeCount; i++) meanRecall += weights[i] * exp(-x * positions[i]);
  if (meanRecall < 0.75) return -log(meanRecall);
  // For a mean near 1, the slower `expm1` is needed to preserve precision.
  let meanComplement = 0.0;
  for (let i: Int = 0; i < nodeCount; i++)
    meanComplement -= weights[i] * Math.expm1(-x * positions[i]);
  return -log1p(-meanComplement);
}

/** Var[p^x] / E[p^x]² over the nodes, given `hazard` = −ln E[p^x]. */
export function integrateRelativeVariance(x: number, hazard: number): number {
  let sum = 0.0;
  for (let i: Int = 0; i < nodeCount; i++) {
    const deviation = Math.expm1(hazard - x * positions[i]);
    sum += weights[i] * deviation * deviation;
  }
  return sum;
}
