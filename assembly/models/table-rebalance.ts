// The fast path of the update: Halley's method on the log-gamma table. It returns false if the
// rounding error could exceed 5e-11, and the caller falls back to the general update.

import { lookUpLogGammaRatio } from "../math/gamma-ratio";
import { approximateLogGamma, isInTableRange } from "../math/gamma-table";
import { allocateDoubles, Doubles, Int } from "../runtime/host";
import {
  addMomentTerm,
  computeLogRatioStep,
  computeTargetStep,
  lookUpMoment,
  resetSums,
} from "./moment-sums";

export const MAX_TERMS: Int = 13;
/** The likelihood, as Σ coefficient · p^(jδ), scaled so that its mean under the prior is 1. */
export const coefficients: Doubles = /* @__PURE__ */ allocateDoubles(MAX_TERMS);

/** The output of `rebalanceByTable`: x at the halflife, and α = β at that x. */
export const rebalanceResult: Doubles = /* @__PURE__ */ allocateDoubles(2);

function computeHalflifeStep(
  y: number,
  beta: number,
  delta: number,
  termCount: Int,
  baseLogRatio: number,
): number {
  // A single term is solved in log space, which saves an exponential.
  if (termCount === 1)
    return computeLogRatioStep(y, beta, lookUpLogGammaRatio(y, beta) - baseLogRatio + Math.LN2);
  resetSums(0.5);
  for (let j: Int = 0; j < termCount; j++)
    addMomentTerm(coefficients[j], y + delta * j, beta, baseLogRatio, 1.0, 0.0);
  return computeTargetStep();
}

/**
 * Rebalances Beta(α, β) times the likelihood in the first `termCount` `coefficients`. Returns true
 * on success.
 */
export function rebalanceByTable(
  alpha: number,
  beta: number,
  delta: number,
  termCount: Int,
  initialX: number,
): boolean {
  const maxBaseArgument = alpha + beta + delta * (termCount - 1);
  if (!isInTableRange(alpha, maxBaseArgument + 2.0 * initialX)) return false;
  let conditionNumber = 0.0;
  for (let j: Int = 0; j < termCount; j++) conditionNumber += Math.abs(coefficients[j]);
  const magnitude = 4.0 + Math.abs(approximateLogGamma(maxBaseArgument + 2.0 * initialX));
  if (magnitude * conditionNumber * (beta + 1.0 / beta) > 3e4) return false;
  const baseLogRatio = lookUpLogGammaRatio(alpha, beta);
  let x = initialX;
  for (let iteration: Int = 0; iteration < 5; iteration++) {
    const step = computeHalflifeStep(alpha + x, beta, delta, termCount, baseLogRatio);
    x += step;
    if (!(x > 0.0 && x < 3.0 * initialX && isInTableRange(alpha, maxBaseArgument + 2.0 * x)))
      return false;
    if (Math.abs(step) < 1e-4 * x) {
      let secondMoment = 0.0;
      for (let j: Int = 0; j < termCount; j++) {
        secondMoment +=
          coefficients[j] * lookUpMoment(alpha + delta * j + 2.0 * x, beta, baseLogRatio);
      }
      rebalanceResult[0] = x;
      rebalanceResult[1] = 1.0 / (8.0 * secondMoment - 2.0) - 0.5;
      return true;
    }
  }
  return false;
}
