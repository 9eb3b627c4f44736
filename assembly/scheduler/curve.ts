// The card's forgetting curve, which is split3's at α = β = 1:
//   P(t) = w1 / (1 + t/h1) + w2 / (1 + t/h2) + w3 / (1 + log2(1 + t/h3))

import { exp, log } from "../math/elementary";
import { buffer } from "./buffer";
import { ATOM_WEIGHTS, CURVE, EASE, LOG_FAST, LOG_MIDDLE, LOG_SLOW, RATES } from "./layout";

/** With h3 ≥ h2 / ln 2 the slow atom lies above the middle one, so more ease never lowers recall. */
export const SLOW_MARGIN: number = 1.5;
// The log weights of the middle and slow atoms relative to the fast one, as linear functions of ease.
// Stored states are interpreted through these, so training does not change them.
export const MIDDLE_LOGIT: number = 0.8768;
export const SLOW_LOGIT: number = 2.6836;
export const MIDDLE_EASE_SLOPE: number = 0.4382;
export const SLOW_EASE_SLOPE: number = 0.7438;
/** Added to the failure probability, so that the log-odds are finite at 0 elapsed days. */
export const MIN_FAILURE: number = 1e-6;

/** Computes the rates and atom weights of the card in the buffer. */
export function computeCurve(): void {
  const fastHalflife = exp(buffer[LOG_FAST]);
  const middleHalflife = fastHalflife + exp(buffer[LOG_MIDDLE]);
  buffer[CURVE + RATES] = 1.0 / fastHalflife;
  buffer[CURVE + RATES + 1] = 1.0 / middleHalflife;
  buffer[CURVE + RATES + 2] = 1.0 / (SLOW_MARGIN * middleHalflife + exp(buffer[LOG_SLOW]));
  const middle = exp(MIDDLE_LOGIT + MIDDLE_EASE_SLOPE * buffer[EASE]);
  const slow = exp(SLOW_LOGIT + SLOW_EASE_SLOPE * buffer[EASE]);
  const scale = 1.0 / (1.0 + middle + slow);
  buffer[CURVE + ATOM_WEIGHTS] = scale;
  buffer[CURVE + ATOM_WEIGHTS + 1] = middle * scale;
  buffer[CURVE + ATOM_WEIGHTS + 2] = slow * scale;
}

let lastSlope: number = 0.0;
let lastCurvature: number = 0.0;

/** Returns −d log-odds / d ln t at the last call of `computeCurveLogOdds`. */
/** @inline */
export function getLastSlope(): number {
  return lastSlope;
}

/** Returns the derivative of that slope with respect to ln t. */
/** @inline */
export function getLastCurvature(): number {
  return lastCurvature;
}

export function computeCurveLogOdds(days: number): number {
  const fastRatio = days * buffer[CURVE + RATES];
  const middleRatio = days * buffer[CURVE + RATES + 1];
  const slowRatio = days * buffer[CURVE + RATES + 2];
  const fast = 1.0 / (1.0 + fastRatio);
  const middle = 1.0 / (1.0 + middleRatio);
  const slowLog = Math.LOG2E * log(1.0 + slowRatio);
  const slow = 1.0 / (1.0 + slowLog);
  const fastTerm = buffer[CURVE + ATOM_WEIGHTS] * fast;
  const middleTerm = buffer[CURVE + ATOM_WEIGHTS + 1] * middle;
  const slowTerm = buffer[CURVE + ATOM_WEIGHTS + 2] * slow;
  const recall = fastTerm + middleTerm + slowTerm;
  const failure =
    MIN_FAILURE + fastTerm * fastRatio + middleTerm * middleRatio + slowTerm * slowLog;
  // Each atom's −d recall / d ln t.
  const slowFraction = slowRatio / (1.0 + slowRatio);
  const fastDecay = fastTerm * fast * fastRatio;
  const middleDecay = middleTerm * middle * middleRatio;
  const slowDecay = slowTerm * slow * Math.LOG2E * slowFraction;
  const inverseVariance = 1.0 / (recall * failure);
  lastSlope = (fastDecay + middleDecay + slowDecay) * inverseVariance;
  lastCurvature =
    (fastDecay * (2.0 * fast - 1.0) +
      middleDecay * (2.0 * middle - 1.0) +
      slowDecay * (1.0 - slowFraction * (1.0 + 2.0 * Math.LOG2E * slow))) *
      inverseVariance -
    lastSlope * lastSlope * (recall - failure);
  return log(recall / failure);
}
