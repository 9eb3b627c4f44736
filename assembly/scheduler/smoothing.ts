// The weights that intervals use: a moving average of the posterior means, with a limited speed.

import { Int } from "../runtime/host";
import { buffer } from "./buffer";
import { roundWeight } from "./filter";
import {
  F_CURVE,
  F_EARLY_RECENCY,
  HISTORY_FEATURE_COUNT,
  LEARNER,
  LEARNER_REVIEW_COUNT,
  POSTERIOR_REVIEW_COUNT,
  SMOOTHED_WEIGHTS,
  SMOOTHING_DAY,
  SMOOTHING_DISTANCE,
} from "./layout";

const SMOOTHING_RATE: number = 0.004;
/** From this many reviews on, the Euclidean distance that the weights move is limited. */
const ESTABLISHED_REVIEW_COUNT: number = 1000.0;
const MAX_DAILY_DISTANCE: number = 0.02;
const MAX_REVIEW_DISTANCE: number = 0.002;

/** Intervals exclude the duration and session features, and the drifts, which do not last. */
/** @inline */
function isIntervalFeature(feature: Int): boolean {
  return feature < HISTORY_FEATURE_COUNT || (feature >= F_CURVE && feature <= F_EARLY_RECENCY);
}

/** The posterior mean of `feature` minus its smoothed weight. */
/** @inline */
function getLag(feature: Int): number {
  return buffer[LEARNER + feature] - buffer[LEARNER + SMOOTHED_WEIGHTS + feature];
}

/** Counts a review on `day`, and moves the smoothed weights toward the posterior means. */
export function smoothWeights(day: number): void {
  if (day !== buffer[LEARNER + SMOOTHING_DAY]) buffer[LEARNER + SMOOTHING_DISTANCE] = 0.0;
  buffer[LEARNER + SMOOTHING_DAY] = day;
  buffer[LEARNER + POSTERIOR_REVIEW_COUNT] += 1.0;
  let rate = SMOOTHING_RATE;
  const reviewCount = Math.max(
    buffer[LEARNER + POSTERIOR_REVIEW_COUNT],
    buffer[LEARNER + LEARNER_REVIEW_COUNT],
  );
  if (reviewCount > ESTABLISHED_REVIEW_COUNT) {
    const remaining = MAX_DAILY_DISTANCE - buffer[LEARNER + SMOOTHING_DISTANCE];
    if (remaining <= 0.0) return;
    let squaredLag: number = 1e-12;
    for (let i: Int = 0; i <= F_EARLY_RECENCY; i++) {
      if (isIntervalFeature(i)) squaredLag += getLag(i) * getLag(i);
    }
    const lag = Math.sqrt(squaredLag);
    rate = Math.min(rate, Math.min(remaining, MAX_REVIEW_DISTANCE) / lag);
    buffer[LEARNER + SMOOTHING_DISTANCE] = roundWeight(
      buffer[LEARNER + SMOOTHING_DISTANCE] + rate * lag,
    );
  }
  for (let i: Int = 0; i <= F_EARLY_RECENCY; i++) {
    const slot = LEARNER + SMOOTHED_WEIGHTS + i;
    if (isIntervalFeature(i)) buffer[slot] = roundWeight(buffer[slot] + rate * getLag(i));
  }
}
