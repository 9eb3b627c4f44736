// An extended Kalman filter over the learner's feature weights.

import { exp } from "../math/elementary";
import { sigmoid } from "../math/logistic";
import { clamp } from "../math/scalar";
import { addScaled, dot, Int } from "../runtime/host";
import { buffer, DAYS_PER_MILLISECOND, floats } from "./buffer";
import {
  COVARIANCE,
  DRIFT_DAYS,
  DRIFT_REVIEWS,
  F_SESSION,
  FEATURE_COUNT,
  KALMAN_GAINS,
  LEARNER,
  MAX_WEIGHTS,
  MIN_WEIGHTS,
  PERSISTENT_FEATURE_COUNT,
  POSTERIOR_TIME,
  PROCESS_VARIANCE,
  QUERY_FEATURES,
  SESSION_DAYS,
  SESSION_REVIEWS,
  STANDARD_DEVIATIONS,
  WEIGHTS,
} from "./layout";

/** Process noise raises a weight's variance only up to this. */
const MAX_VARIANCE: number = 1.0;
/** The decay factor is at least e^−MAX_DECAY, so that no float becomes denormal, which is slow. */
const MAX_DECAY: number = 8.0;
const GAIN_OFFSET: Int = 2 * KALMAN_GAINS;

/** Six decimals keep a stored learner short. */
/** @inline */
export function roundWeight(weight: number): number {
  return Math.floor(1e6 * weight + 0.5) / 1e6;
}

/** @inline */
function getRowOffset(feature: Int): Int {
  return 2 * (LEARNER + COVARIANCE) + feature * FEATURE_COUNT;
}

/** @inline */
function computeDecayFactor(days: number, daysSlot: Int, reviewsSlot: Int): number {
  const decay = days / buffer[WEIGHTS + daysSlot] + 1.0 / buffer[WEIGHTS + reviewsSlot];
  return exp(-Math.min(decay, MAX_DECAY));
}

/**
 * One step of a mean-reverting process: θ ← decayFactor · θ + noise, with a fixed stationary
 * variance.
 */
function decayWeight(feature: Int, decayFactor: number): void {
  const row = getRowOffset(feature);
  const deviation = buffer[WEIGHTS + STANDARD_DEVIATIONS + feature - PERSISTENT_FEATURE_COUNT];
  const variance =
    deviation * deviation +
    decayFactor * decayFactor * (floats[row + feature] - deviation * deviation);
  buffer[LEARNER + feature] *= decayFactor;
  addScaled(floats, row, row, decayFactor - 1.0, FEATURE_COUNT);
  floats[row + feature] = variance;
  for (let i: Int = 0; i < FEATURE_COUNT; i++) floats[getRowOffset(i) + feature] = floats[row + i];
}

function predictPosterior(time: number): void {
  const days = Math.max(time - buffer[LEARNER + POSTERIOR_TIME], 0.0) * DAYS_PER_MILLISECOND;
  buffer[LEARNER + POSTERIOR_TIME] = Math.max(time, buffer[LEARNER + POSTERIOR_TIME]);
  decayWeight(F_SESSION, computeDecayFactor(days, SESSION_DAYS, SESSION_REVIEWS));
  const decayFactor = computeDecayFactor(days, DRIFT_DAYS, DRIFT_REVIEWS);
  for (let feature: Int = F_SESSION + 1; feature < FEATURE_COUNT; feature++)
    decayWeight(feature, decayFactor);
  for (let feature: Int = 0; feature < PERSISTENT_FEATURE_COUNT; feature++) {
    const diagonal = getRowOffset(feature) + feature;
    if (floats[diagonal] < MAX_VARIANCE) floats[diagonal] += buffer[WEIGHTS + PROCESS_VARIANCE];
  }
}

/**
 * Updates on `outcome`, 0 or 1, with QUERY_FEATURES as φ. With g = Σφ, v = p (1 − p) and
 * k = 1 / (1 + v φ·g): θ += k (outcome − p) g, and Σ −= k v g gᵀ.
 */
export function updatePosterior(time: number, outcome: number): void {
  predictPosterior(time);
  for (let i: Int = 0; i < FEATURE_COUNT; i++) floats[GAIN_OFFSET + i] = 0.0;
  for (let i: Int = 0; i < FEATURE_COUNT; i++) {
    const feature = buffer[QUERY_FEATURES + i];
    if (feature !== 0.0) addScaled(floats, GAIN_OFFSET, getRowOffset(i), feature, FEATURE_COUNT);
  }
  let logOddsVariance: number = 0.0;
  for (let i: Int = 0; i < FEATURE_COUNT; i++)
    logOddsVariance += floats[GAIN_OFFSET + i] * buffer[QUERY_FEATURES + i];
  if (!(logOddsVariance > 0.0)) return;
  const recall = sigmoid(dot(buffer, LEARNER, QUERY_FEATURES, FEATURE_COUNT));
  const variance = recall * (1.0 - recall);
  const damping = 1.0 / (1.0 + variance * logOddsVariance);
  // Scaling both sides alike keeps Σ symmetric to the last bit.
  const scale = Math.sqrt(damping * variance);
  for (let i: Int = 0; i < FEATURE_COUNT; i++) {
    const updatedWeight =
      buffer[LEARNER + i] + damping * (outcome - recall) * floats[GAIN_OFFSET + i];
    buffer[LEARNER + i] = clamp(
      roundWeight(updatedWeight),
      buffer[WEIGHTS + MIN_WEIGHTS + i],
      buffer[WEIGHTS + MAX_WEIGHTS + i],
    );
    floats[GAIN_OFFSET + i] *= scale;
  }
  for (let i: Int = 0; i < FEATURE_COUNT; i++) {
    addScaled(floats, getRowOffset(i), GAIN_OFFSET, -floats[GAIN_OFFSET + i], FEATURE_COUNT);
  }
}
