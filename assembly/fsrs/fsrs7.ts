// FSRS-7 as implemented in ts-fsrs 6: elapsed days are fractional, and recall is a mixture of a
// fast and a slow trace.

import { clamp } from "../math/scalar";
import { Int, toInt } from "../runtime/host";
import {
  buffer,
  computeInitialDifficulty,
  computeNextDifficulty,
  evaluatePowerCurve,
  MAX_STABILITY,
  w,
} from "./common";
import {
  DIFFICULTY,
  ELAPSED_DAYS,
  FAST_STABILITY,
  QUERY_DAYS,
  RATING,
  RECALL,
  STABILITY,
} from "./layout";

export const MIN_STABILITY: number = 0.0001;
// The offset of each trace's eight weights.
const SLOW_WEIGHTS: Int = 7;
const FAST_WEIGHTS: Int = 15;
/** The ratio of fast to slow stability after the first review, and its maximum after a lapse. */
export const FAST_STABILITY_RATIO: number = 0.8;

// Module-level state, because a card's history may continue in the next block.
let slowStability: number = 1.0;
let fastStability: number = 1.0;
let difficulty: number = 1.0;

/** Recall is scaled to the range from this value to 1 minus it. */
export const MIN_RECALL: number = 0.00001;
export const RECALL_RANGE: number = 0.99998;

/** Returns the slow curve's scale at a stability of 1 and a difficulty of 5. */
export function computeSlowFactor(): number {
  return w(26) ** (-1.0 / w(24)) - 1.0;
}

/** @inline */
export function computeSlowScale(
  slowFactor: number,
  logSlowStability: number,
  cardDifficulty: number,
): number {
  return slowFactor * Math.exp((cardDifficulty - 5.0) * (w(32) - 0.3) - logSlowStability);
}

/** @inline */
export function computeFastDecay(logFastStability: number): number {
  return clamp(w(23) * Math.exp((w(33) - 0.3) * logFastStability), 0.01, 0.95);
}

/** Returns the fast curve's scale at a stability of 1. `logFastBase` is ln w(25). */
/** @inline */
export function computeFastFactor(logFastBase: number, fastDecay: number): number {
  return Math.exp(clamp(-logFastBase / fastDecay, 0.0, 60.0)) - 1.0;
}

/** Returns the fast curve's weight in the mixture, from 0 to 1. */
/** @inline */
export function computeFastWeight(
  logSlowStability: number,
  logFastStability: number,
  cardDifficulty: number,
): number {
  const slowWeightFactor = Math.exp(
    w(30) * logSlowStability + w(29) * logFastStability + (cardDifficulty - 5.0) * (w(31) - 0.5),
  );
  return w(27) / (w(27) + w(28) * slowWeightFactor);
}

/** @inline */
export function mixRecalls(fastWeight: number, fastRecall: number, slowRecall: number): number {
  return MIN_RECALL + RECALL_RANGE * (slowRecall + fastWeight * (fastRecall - slowRecall));
}

/**
 * Uses the eight weights at `weightOffset`. A pass never lowers stability, so it needs no clamp to
 * the post-lapse value.
 */
/** @inline */
function computeNextStability(
  weightOffset: Int,
  stability: number,
  logStability: number,
  rating: Int,
  recall: number,
): number {
  if (rating === 1) {
    const stabilityTerm = Math.exp(w(weightOffset + 4) * Math.log(stability + 1.0)) - 1.0;
    return Math.min(
      stability,
      w(weightOffset + 3) * stabilityTerm * Math.exp(w(weightOffset + 5) * (1.0 - recall)),
    );
  }
  const ratingMultiplier =
    rating === 2 ? w(weightOffset + 6) : rating === 4 ? w(weightOffset + 7) : 1.0;
  const growth =
    Math.exp(w(weightOffset) - 1.5 - w(weightOffset + 1) * logStability) * (11.0 - difficulty);
  return (
    stability *
    (1.0 + growth * (Math.exp(w(weightOffset + 2) * (1.0 - recall)) - 1.0) * ratingMultiplier)
  );
}

export function replayFsrs7(reviewCount: Int): void {
  const logFastBase = Math.log(w(25));
  const slowFactor = computeSlowFactor();
  const targetDifficulty = computeInitialDifficulty(4);
  for (let i: Int = 0; i < reviewCount; i++) {
    const rating = toInt(buffer[RATING + i]);
    const elapsedDays = buffer[ELAPSED_DAYS + i];
    if (elapsedDays < 0.0) {
      slowStability = w(rating - 1);
      fastStability = Math.max(FAST_STABILITY_RATIO * slowStability, MIN_STABILITY);
      difficulty = clamp(computeInitialDifficulty(rating), 1.0, 10.0);
      continue;
    }
    const logSlowStability = Math.log(slowStability);
    const logFastStability = Math.log(fastStability);
    const fastDecay = computeFastDecay(logFastStability);
    const fastScale = computeFastFactor(logFastBase, fastDecay) / fastStability;
    const slowScale = computeSlowScale(slowFactor, logSlowStability, difficulty);
    const fastWeight = computeFastWeight(logSlowStability, logFastStability, difficulty);

    const queryDays = buffer[QUERY_DAYS + i];
    if (queryDays >= 0.0) {
      const slowRecall = evaluatePowerCurve(slowScale, w(24), queryDays);
      buffer[RECALL + i] = mixRecalls(
        fastWeight,
        evaluatePowerCurve(fastScale, fastDecay, queryDays),
        slowRecall,
      );
    }
    buffer[STABILITY + i] = slowStability;
    buffer[FAST_STABILITY + i] = fastStability;
    buffer[DIFFICULTY + i] = difficulty;
    if (rating === 0) continue;

    const fastRecall = evaluatePowerCurve(fastScale, fastDecay, elapsedDays);
    const recall = mixRecalls(
      fastWeight,
      fastRecall,
      evaluatePowerCurve(slowScale, w(24), elapsedDays),
    );
    const nextSlowStability = computeNextStability(
      SLOW_WEIGHTS,
      slowStability,
      logSlowStability,
      rating,
      recall,
    );
    let nextFastStability = computeNextStability(
      FAST_WEIGHTS,
      fastStability,
      logFastStability,
      rating,
      fastRecall,
    );
    let difficultyStep = w(6) * (3 - rating);
    if (rating === 1) {
      nextFastStability = Math.min(nextFastStability, FAST_STABILITY_RATIO * nextSlowStability);
      difficultyStep *= recall + 0.1;
    }
    slowStability = clamp(nextSlowStability, MIN_STABILITY, MAX_STABILITY);
    fastStability = clamp(nextFastStability, MIN_STABILITY, MAX_STABILITY);
    difficulty = computeNextDifficulty(difficulty, difficultyStep, 0.01, targetDifficulty);
  }
}
