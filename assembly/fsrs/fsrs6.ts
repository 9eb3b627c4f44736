// FSRS-6 as implemented in Anki: elapsed days are integers, and same-day reviews use a separate
// formula.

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
import { DIFFICULTY, ELAPSED_DAYS, QUERY_DAYS, RATING, RECALL, STABILITY } from "./layout";

const MIN_STABILITY: number = 0.001;

// Module-level state, because a card's history may continue in the next block.
let stability: number = 1.0;
let difficulty: number = 1.0;

function computeSameDayStability(rating: Int): number {
  const growth = Math.exp(w(17) * (rating - 3 + w(18)) - w(19) * Math.log(stability));
  return rating > 1 && growth < 1.0 ? stability : stability * growth;
}

function computeLapseStability(recall: number): number {
  const stabilityTerm = Math.exp(w(13) * Math.log(stability + 1.0)) - 1.0;
  const scale = Math.exp(w(14) * (1.0 - recall) - w(12) * Math.log(difficulty));
  return Math.min(w(11) * stabilityTerm * scale, stability * Math.exp(-w(17) * w(18)));
}

function computePassStability(rating: Int, recall: number): number {
  const ratingMultiplier = rating === 2 ? w(15) : rating === 4 ? w(16) : 1.0;
  const growth = Math.exp(w(8) - w(9) * Math.log(stability)) * (11.0 - difficulty);
  return stability * (1.0 + growth * (Math.exp(w(10) * (1.0 - recall)) - 1.0) * ratingMultiplier);
}

/** Returns the curve's scale at a stability of 1. Recall is 0.9 when elapsed days equal the stability. */
export function computeCurveFactor(): number {
  return 0.9 ** (-1.0 / w(20)) - 1.0;
}

export function replayFsrs6(reviewCount: Int): void {
  const factor = computeCurveFactor();
  const targetDifficulty = computeInitialDifficulty(4);
  for (let i: Int = 0; i < reviewCount; i++) {
    const rating = toInt(buffer[RATING + i]);
    const elapsedDays = buffer[ELAPSED_DAYS + i];
    if (elapsedDays < 0.0) {
      stability = w(rating - 1);
      difficulty = clamp(computeInitialDifficulty(rating), 1.0, 10.0);
      continue;
    }
    const scale = factor / stability;
    const recall = elapsedDays > 0.0 ? evaluatePowerCurve(scale, w(20), elapsedDays) : 1.0;
    const queryDays = buffer[QUERY_DAYS + i];
    if (queryDays >= 0.0)
      buffer[RECALL + i] =
        queryDays === elapsedDays ? recall : evaluatePowerCurve(scale, w(20), queryDays);
    buffer[STABILITY + i] = stability;
    buffer[DIFFICULTY + i] = difficulty;
    if (rating === 0) continue;

    let nextStability: number;
    if (elapsedDays === 0.0) nextStability = computeSameDayStability(rating);
    else
      nextStability =
        rating === 1 ? computeLapseStability(recall) : computePassStability(rating, recall);
    stability = clamp(nextStability, MIN_STABILITY, MAX_STABILITY);
    difficulty = computeNextDifficulty(difficulty, w(6) * (3 - rating), w(7), targetDifficulty);
  }
}
