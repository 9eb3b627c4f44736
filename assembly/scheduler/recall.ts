// The recall probability of the card in the buffer. `computeFeatures` must have run.

import { sigmoid } from "../math/logistic";
import { dot, Int } from "../runtime/host";
import { buffer, DAYS_PER_MILLISECOND } from "./buffer";
import { computeCurveLogOdds } from "./curve";
import { computeIntercept, computeRecency, getRecencyWeight, LOG_ODDS_CENTRE } from "./features";
import {
  BASELINE_RECALL,
  CARD_FEATURE_COUNT,
  DRIFTING_FEATURE_COUNT,
  F_CURVE,
  F_DRIFTS,
  F_EARLY_RECENCY,
  F_EXCESS_FAILURE,
  F_INVERSE_PASS_COUNT,
  F_RECENCY,
  F_RECENCY_DRIFT,
  F_SESSION,
  F_SESSION_POSITION,
  FAST_EXCESS_FAILURE_RATE,
  FEATURES,
  LEARNER,
  LOG_ODDS,
  QUERY_FEATURES,
  RECALL,
} from "./layout";
import { getElapsedDays } from "./state";
import { getSessionEnd, getSessionPosition, isBeforeSession } from "./statistics";

/** The current session's contribution to every card's log-odds, for a query at `time`. */
export function computeSessionEffect(time: number): number {
  buffer[QUERY_FEATURES + F_EXCESS_FAILURE] = 3.0 * buffer[LEARNER + FAST_EXCESS_FAILURE_RATE];
  buffer[QUERY_FEATURES + F_SESSION_POSITION] = getSessionPosition();
  buffer[QUERY_FEATURES + F_SESSION] = 1.0;
  if (isBeforeSession(time)) return 0.0;
  return (
    buffer[LEARNER + F_SESSION] +
    dot(
      buffer,
      LEARNER + F_EXCESS_FAILURE,
      QUERY_FEATURES + F_EXCESS_FAILURE,
      F_SESSION - F_EXCESS_FAILURE,
    )
  );
}

/** The log-odds at `time` without the session effect. */
export function computeBaselineLogOdds(time: number): number {
  const days = getElapsedDays(time);
  const curveLogOdds = computeCurveLogOdds(days) - LOG_ODDS_CENTRE;
  const recency = computeRecency(days);
  buffer[QUERY_FEATURES + F_CURVE] = curveLogOdds;
  buffer[QUERY_FEATURES + F_RECENCY] = recency;
  return (
    computeIntercept(LEARNER) +
    buffer[LEARNER + F_CURVE] * curveLogOdds +
    getRecencyWeight(LEARNER, buffer[LEARNER + F_RECENCY_DRIFT]) * recency
  );
}

/**
 * The log-odds with the session effect. After a session with a negative effect they stay constant
 * until the baseline falls to them, so recall never increases with time.
 */
export function computeLogOdds(time: number): number {
  const sessionEffect = computeSessionEffect(time);
  if (time <= getSessionEnd()) return computeBaselineLogOdds(time) + sessionEffect;
  const sessionEndLogOdds =
    sessionEffect < 0.0 ? computeBaselineLogOdds(getSessionEnd()) + sessionEffect : Infinity;
  return Math.min(computeBaselineLogOdds(time), sessionEndLogOdds);
}

/** `metric` is one of the metrics in layout.ts. */
export function computeMetric(metric: Int, time: number): number {
  if (metric === LOG_ODDS) return computeLogOdds(time);
  if (metric === RECALL) return sigmoid(computeLogOdds(time));
  const recall = sigmoid(computeBaselineLogOdds(time));
  if (metric === BASELINE_RECALL) return recall;
  return sigmoid(computeBaselineLogOdds(time + 1.0 / DAYS_PER_MILLISECOND)) - recall;
}

/** Returns the log-odds at `time`, and stores their features for `updatePosterior`. */
export function computeQueryFeatures(time: number): number {
  const logOdds = computeLogOdds(time);
  for (let i: Int = 0; i < CARD_FEATURE_COUNT; i++)
    buffer[QUERY_FEATURES + i] = buffer[FEATURES + i];
  for (let i: Int = 0; i < DRIFTING_FEATURE_COUNT; i++) {
    buffer[QUERY_FEATURES + F_DRIFTS + i] = buffer[FEATURES + i];
  }
  buffer[QUERY_FEATURES + F_RECENCY_DRIFT] = buffer[QUERY_FEATURES + F_RECENCY];
  buffer[QUERY_FEATURES + F_EARLY_RECENCY] =
    2.0 * buffer[FEATURES + F_INVERSE_PASS_COUNT] * buffer[QUERY_FEATURES + F_RECENCY];
  if (time > getSessionEnd() || isBeforeSession(time))
    for (let i: Int = F_EXCESS_FAILURE; i < F_SESSION; i++) buffer[QUERY_FEATURES + i] = 0.0;
  return logOdds;
}
