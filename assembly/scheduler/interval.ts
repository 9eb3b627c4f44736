// Solves for the elapsed time at which a card's recall falls to a target.

import { exp, log } from "../math/elementary";
import { clamp } from "../math/scalar";
import { dot, Int } from "../runtime/host";
import { buffer } from "./buffer";
import { computeCurveLogOdds, getLastCurvature, getLastSlope } from "./curve";
import {
  computeFeatures,
  computeRecency,
  getRecencyWeight,
  LOG_ODDS_CENTRE,
  RECENCY_OFFSET_DAYS,
  RECENCY_SLOPE,
} from "./features";
import {
  CARD_FEATURE_COUNT,
  DEFAULT_DAYS,
  DEFAULT_WEIGHTS,
  F_CURVE,
  FEATURES,
  HISTORY_FEATURE_COUNT,
  LAST_ELAPSED_DAYS,
  LEARNER,
  SMOOTHED_WEIGHTS,
  WEIGHTS,
} from "./layout";

export const MAX_FAILURE_TARGET: number = 0.99;

/** Intervals depend only on times and ratings, so the duration and session features are set to 0. */
function computeIntervalFeatures(): void {
  computeFeatures();
  for (let i: Int = HISTORY_FEATURE_COUNT; i < CARD_FEATURE_COUNT; i++) buffer[FEATURES + i] = 0.0;
}

/**
 * Returns the t, from `minDays` to `maxDays`, where 1 − recall(t) = e^logScale / (t + offsetDays)^exponent
 * under the persistent weights at `weightsOffset`. The left side increases with t and the right does not, so the
 * root is unique. Halley's method in ln t, from `startDays`, with a relative error under 1e-5.
 */
function solveInterval(
  weightsOffset: Int,
  logScale: number,
  offsetDays: number,
  exponent: number,
  minDays: number,
  maxDays: number,
  startDays: number,
): number {
  const curveWeight = buffer[weightsOffset + F_CURVE];
  const recencyWeight = getRecencyWeight(weightsOffset, 0.0);
  const intercept =
    dot(buffer, weightsOffset, FEATURES, CARD_FEATURE_COUNT) - curveWeight * LOG_ODDS_CENTRE;
  let low: number = 0.0;
  let high: number = Infinity;
  let days = clamp(startDays, minDays, maxDays);
  for (let iteration: Int = 0; iteration < 60; iteration++) {
    const failure = Math.min(exp(logScale - exponent * log(days + offsetDays)), MAX_FAILURE_TARGET);
    const logOdds =
      intercept + curveWeight * computeCurveLogOdds(days) + recencyWeight * computeRecency(days);
    const excess = logOdds - log((1.0 - failure) / failure);
    if (excess >= 0.0 ? days === maxDays : days === minDays) return days;
    if (excess >= 0.0) low = days;
    else high = days;
    const recencyFraction = days / (days + RECENCY_OFFSET_DAYS);
    const recencySlope = RECENCY_SLOPE * recencyWeight * recencyFraction;
    const targetFraction = days / (days + offsetDays);
    const targetSlope = (exponent * targetFraction) / (1.0 - failure);
    const slope = curveWeight * getLastSlope() + recencySlope + targetSlope;
    const curvature =
      curveWeight * getLastCurvature() +
      recencySlope * (1.0 - recencyFraction) +
      targetSlope * (1.0 - targetFraction - targetSlope * failure);
    const correction = clamp((0.5 * excess * curvature) / slope, -0.5 * slope, slope);
    const step = clamp(excess / (slope + correction), -20.0, 20.0);
    const nextDays = clamp(days * exp(step), minDays, maxDays);
    if (Math.abs(step) < 0.04) return nextDays;
    days = nextDays > low && nextDays < high ? nextDays : Math.sqrt(low * high);
  }
  return days;
}

/**
 * Returns this learner's days to the target, within `maxFactor` of the default learner's. Those are
 * from `minDays` to `maxDays`, and are stored at DEFAULT_DAYS.
 */
export function solveIntervals(
  logScale: number,
  offsetDays: number,
  exponent: number,
  minDays: number,
  maxDays: number,
  maxFactor: number,
): number {
  computeIntervalFeatures();
  const startDays = 4.0 + 2.0 * buffer[LAST_ELAPSED_DAYS];
  const days = solveInterval(
    WEIGHTS + DEFAULT_WEIGHTS,
    logScale,
    offsetDays,
    exponent,
    minDays,
    maxDays,
    startDays,
  );
  buffer[DEFAULT_DAYS] = days;
  return solveInterval(
    LEARNER + SMOOTHED_WEIGHTS,
    logScale,
    offsetDays,
    exponent,
    days / maxFactor,
    days * maxFactor,
    days,
  );
}
