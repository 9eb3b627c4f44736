// Ebisu's focal log-likelihood.

import { checkQuiz, DEFAULT_Q0 } from "../../bindings/checks/models";
import { checkBetween } from "../../bindings/checks/values";
import {
  Q0_BY_RATING,
  SUCCESSES_BY_RATING,
  TOTAL_BY_RATING,
} from "../../bindings/families/ratings";
import { math } from "../../bindings/math/special-functions";
import { clamp, PROBABILITY_EPSILON } from "../learning/logistic";

// ln P and ln Q, for P = p^((1 − p)^γ), Q = (1 − p)^(p^γ) and γ = 2.
const computeLogFocalPass = (p: number): number => (1 - p) * (1 - p) * Math.log(p);

const computeLogFocalFail = (p: number): number => p * p * Math.log(1 - p);

function computeFocalLogLikelihood(
  prediction: number,
  successes: number,
  total: number,
  q0: number,
): number {
  const p = clamp(prediction, PROBABILITY_EPSILON, 1 - PROBABILITY_EPSILON);
  const q1 = total > 1 ? 1 : Math.max(successes, 1 - successes);
  const falsePositiveRate = total > 1 || q0 === DEFAULT_Q0 ? 1 - q1 : q0;
  if (q1 < 1 || falsePositiveRate > 0) {
    if (successes > 0.5)
      return Math.log(
        falsePositiveRate + (q1 - falsePositiveRate) * Math.exp(computeLogFocalPass(p)),
      );
    return Math.log(1 - q1 + (q1 - falsePositiveRate) * Math.exp(computeLogFocalFail(p)));
  }
  const failureCount = total - successes;
  if (failureCount === 0) return total * computeLogFocalPass(p);
  if (successes === 0) return total * computeLogFocalFail(p);
  const logBinomialCoefficient =
    -Math.log(total + 1) - math.logBeta(successes + 1, failureCount + 1);
  return (
    logBinomialCoefficient +
    successes * computeLogFocalPass(p) +
    failureCount * computeLogFocalFail(p)
  );
}

/**
 * Ebisu's focal log-likelihood of a binary, noisy or binomial quiz, given a predicted probability.
 * Higher is better. Throws a RangeError or TypeError for an invalid prediction or quiz.
 * @example focalLogLikelihood(0.9, 2, 3); // 2 successes in 3 trials
 */
export function focalLogLikelihood(
  prediction: number,
  successes: number,
  total = 1,
  q0?: number,
): number {
  return computeFocalLogLikelihood(
    checkBetween("prediction", prediction, 0, 1),
    successes,
    total,
    checkQuiz(successes, total, q0),
  );
}

export function computeRatingFocalLogLikelihood(prediction: number, rating: number): number {
  return computeFocalLogLikelihood(
    prediction,
    SUCCESSES_BY_RATING[rating],
    TOTAL_BY_RATING[rating],
    Q0_BY_RATING[rating],
  );
}
