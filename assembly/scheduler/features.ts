// A learner's recall: log-odds = intercept + slope · (curve log-odds − LOG_ODDS_CENTRE) + recency
// weight · recency.

import { log } from "../math/elementary";
import { dot, Int } from "../runtime/host";
import { buffer } from "./buffer";
import { computeCurve, computeCurveLogOdds } from "./curve";
import {
  AGE_DAYS,
  CARD_FEATURE_COUNT,
  DAY_RATING,
  DRIFTING_FEATURE_COUNT,
  EASE,
  EASY_FRACTION,
  F_AGE,
  F_BIAS,
  F_DAY_AGAIN,
  F_DAY_EASY,
  F_DAY_HARD,
  F_DRIFTS,
  F_EARLY_DURATION,
  F_EARLY_RECENCY,
  F_EASE,
  F_EASY_FRACTION,
  F_FIRST_AGAIN,
  F_FIRST_EASY,
  F_FIRST_HARD,
  F_HARD_FRACTION,
  F_INVERSE_PASS_COUNT,
  F_LAPSE_COUNT,
  F_LAST_ELAPSED,
  F_LATER_DURATION,
  F_MEAN_DURATION,
  F_MEAN_EXCESS_FAILURE,
  F_NO_PASS,
  F_PASS_COUNT,
  F_PASS_DURATION,
  F_RECENCY,
  F_STRENGTH,
  FEATURES,
  FIRST_RATING,
  HARD_FRACTION,
  LAPSE_COUNT,
  LAST_ELAPSED_DAYS,
  LATER_DURATION_RESIDUAL,
  LEARNER,
  MEAN_DURATION_RESIDUAL,
  MEAN_EXCESS_FAILURE_RATE,
  PASS_COUNT,
  PASS_DURATION_RESIDUAL,
} from "./layout";

/** The typical log-odds at a review. */
export const LOG_ODDS_CENTRE: number = 2.0;
/** A card's strength is its curve's log-odds after this many days. */
export const STRENGTH_DAYS: number = 30.0;

export const RECENCY_INTERCEPT: number = 0.7;
export const RECENCY_SLOPE: number = 0.5;
/** Recency is nearly constant for elapsed times below this. */
export const RECENCY_OFFSET_DAYS: number = 0.5;

/** @inline */
function setFeature(feature: Int, value: number): void {
  buffer[FEATURES + feature] = value;
}

/** Computes the curve and the features of the card in the buffer. */
export function computeFeatures(): void {
  computeCurve();
  const inversePassCount = 1.0 / (1.0 + buffer[PASS_COUNT]);
  setFeature(F_BIAS, 1.0);
  setFeature(F_STRENGTH, computeCurveLogOdds(STRENGTH_DAYS) - LOG_ODDS_CENTRE);
  setFeature(F_INVERSE_PASS_COUNT, inversePassCount);
  setFeature(F_LAST_ELAPSED, 0.5 * log(1.0 + buffer[LAST_ELAPSED_DAYS]) - 0.7);
  setFeature(F_AGE, 0.5 * log(1.0 + buffer[AGE_DAYS]) - 1.4);
  setFeature(F_NO_PASS, buffer[PASS_COUNT] === 0.0 ? 1.0 : 0.0);
  // Again counts as Hard too, so that weights of one sign keep the ratings in order.
  setFeature(F_FIRST_AGAIN, buffer[FIRST_RATING] === 1.0 ? inversePassCount : 0.0);
  setFeature(F_FIRST_HARD, buffer[FIRST_RATING] <= 2.0 ? inversePassCount : 0.0);
  setFeature(F_FIRST_EASY, buffer[FIRST_RATING] === 4.0 ? inversePassCount : 0.0);
  setFeature(F_DAY_AGAIN, buffer[DAY_RATING] === 1.0 ? 1.0 : 0.0);
  setFeature(F_DAY_HARD, buffer[DAY_RATING] <= 2.0 ? 1.0 : 0.0);
  setFeature(F_DAY_EASY, buffer[DAY_RATING] === 4.0 ? 1.0 : 0.0);
  setFeature(F_PASS_COUNT, -log(inversePassCount) - 1.0);
  setFeature(F_LAPSE_COUNT, log(1.0 + buffer[LAPSE_COUNT]));
  setFeature(F_EASE, buffer[EASE] / Math.sqrt(4.0 + 0.25 * buffer[EASE] * buffer[EASE]));
  setFeature(F_HARD_FRACTION, buffer[HARD_FRACTION]);
  setFeature(F_EASY_FRACTION, buffer[EASY_FRACTION]);
  setFeature(F_MEAN_DURATION, buffer[MEAN_DURATION_RESIDUAL]);
  setFeature(F_EARLY_DURATION, buffer[MEAN_DURATION_RESIDUAL] * inversePassCount);
  setFeature(F_PASS_DURATION, buffer[PASS_DURATION_RESIDUAL]);
  setFeature(F_LATER_DURATION, buffer[LATER_DURATION_RESIDUAL]);
  setFeature(F_MEAN_EXCESS_FAILURE, buffer[MEAN_EXCESS_FAILURE_RATE]);
}

/** The weighted sum of the last computed card features, with the weights at `weightsOffset`. */
export function computeIntercept(weightsOffset: Int): number {
  let sum = dot(buffer, weightsOffset, FEATURES, CARD_FEATURE_COUNT);
  for (let i: Int = 0; i < DRIFTING_FEATURE_COUNT; i++) {
    sum += buffer[weightsOffset + F_DRIFTS + i] * buffer[FEATURES + i];
  }
  return sum;
}

/** The learner's persistent weight on a card `feature`, plus its drift. */
export function getTotalWeight(feature: Int): number {
  const drift = feature < DRIFTING_FEATURE_COUNT ? buffer[LEARNER + F_DRIFTS + feature] : 0.0;
  return buffer[LEARNER + feature] + drift;
}

/** The weight on recency. It is never negative, so recall decreases with time. */
export function getRecencyWeight(weightsOffset: Int, drift: number): number {
  const earlyWeight =
    buffer[weightsOffset + F_EARLY_RECENCY] * 2.0 * buffer[FEATURES + F_INVERSE_PASS_COUNT];
  return Math.max(buffer[weightsOffset + F_RECENCY] + drift + earlyWeight, 0.0);
}

/** @inline */
export function computeRecency(days: number): number {
  return RECENCY_INTERCEPT - RECENCY_SLOPE * log(days + RECENCY_OFFSET_DAYS);
}
