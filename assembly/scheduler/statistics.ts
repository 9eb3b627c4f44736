// The learner's running statistics: long-run baselines, and the recent deviations from them.

import { log } from "../math/elementary";
import { clamp } from "../math/scalar";
import { Int } from "../runtime/host";
import { buffer, DAYS_PER_MILLISECOND } from "./buffer";
import {
  BASELINE_FAILURE_RATE,
  BASELINE_LOG_POSITION,
  BASELINE_LOG_SECONDS,
  FAST_EXCESS_FAILURE_RATE,
  LEARNER,
  LEARNER_LAST_REVIEW,
  LEARNER_REVIEW_COUNT,
  SESSION_REVIEW_COUNT,
  SLOW_EXCESS_FAILURE_RATE,
  TIMED_REVIEW_COUNT,
} from "./layout";

/** A session ends this many milliseconds after its last review. */
const SESSION_TIMEOUT: number = 1800000.0;
/** A duration residual has full weight once the baseline averages this many reviews. */
const FULL_CONFIDENCE_COUNT: number = 60.0;
const BASELINE_RATE: number = 0.005;

/** @inline */
function updateAverage(slot: Int, value: number, rate: number): void {
  buffer[LEARNER + slot] += rate * (value - buffer[LEARNER + slot]);
}

/**
 * Increments the count in `slot`, and returns its baseline's update rate: an arithmetic mean at
 * first.
 */
/** @inline */
function incrementCount(slot: Int): number {
  buffer[LEARNER + slot] += 1.0;
  return Math.max(1.0 / buffer[LEARNER + slot], BASELINE_RATE);
}

/** A review's event stores its context with this precision. */
/** @inline */
function roundHundredths(value: number): number {
  return Math.floor(100.0 * value + 0.5) / 100.0;
}

/** @inline */
function toLogSeconds(duration: number): number {
  return log(clamp(0.001 * duration, 0.3, 60.0));
}

/** True if `time` is over a day before the learner's last review, whose session then does not apply. */
export function isBeforeSession(time: number): boolean {
  return (buffer[LEARNER + LEARNER_LAST_REVIEW] - time) * DAYS_PER_MILLISECOND > 1.0;
}

export function getSessionEnd(): number {
  return buffer[LEARNER + LEARNER_LAST_REVIEW] + SESSION_TIMEOUT;
}

/** The log of the position in the session, minus its baseline. */
export function getSessionPosition(): number {
  return (
    log(1.0 + buffer[LEARNER + SESSION_REVIEW_COUNT]) - buffer[LEARNER + BASELINE_LOG_POSITION]
  );
}

/** The recent failure rate minus its baseline, scaled. */
export function getExcessFailureRate(): number {
  return roundHundredths(3.0 * buffer[LEARNER + SLOW_EXCESS_FAILURE_RATE]);
}

/** ln seconds of `duration` minus its baseline, or 0 if `duration` is 0 or NaN. */
export function computeDurationResidual(duration: number): number {
  if (!(duration > 0.0)) return 0.0;
  const confidence = Math.min(buffer[LEARNER + TIMED_REVIEW_COUNT] / FULL_CONFIDENCE_COUNT, 1.0);
  const residual = toLogSeconds(duration) - buffer[LEARNER + BASELINE_LOG_SECONDS];
  return roundHundredths(confidence * confidence * residual);
}

/** Adds a review to the statistics. `duration` is milliseconds, or NaN. */
export function updateStatistics(time: number, rating: Int, duration: number): void {
  const rate = incrementCount(LEARNER_REVIEW_COUNT);
  const failure: number = rating === 1 ? 1.0 : 0.0;
  updateAverage(BASELINE_FAILURE_RATE, failure, rate);
  const excessFailure = failure - buffer[LEARNER + BASELINE_FAILURE_RATE];
  updateAverage(FAST_EXCESS_FAILURE_RATE, excessFailure, 0.3);
  updateAverage(SLOW_EXCESS_FAILURE_RATE, excessFailure, 0.05);
  if (time > getSessionEnd()) buffer[LEARNER + SESSION_REVIEW_COUNT] = 0.0;
  buffer[LEARNER + SESSION_REVIEW_COUNT] += 1.0;
  buffer[LEARNER + BASELINE_LOG_POSITION] += rate * getSessionPosition();
  buffer[LEARNER + LEARNER_LAST_REVIEW] = Math.max(time, buffer[LEARNER + LEARNER_LAST_REVIEW]);
  if (!(duration > 0.0)) return;
  updateAverage(BASELINE_LOG_SECONDS, toLogSeconds(duration), incrementCount(TIMED_REVIEW_COUNT));
}
