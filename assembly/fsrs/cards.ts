// The forgetting curves of a block of cards, in double precision. `version` is 6 or 7.

import { Int } from "../runtime/host";
import { BLOCK_SIZE, ELAPSED, LAST_REVIEW, RESULT } from "../runtime/layout";
import { areRangesEqual, copyStridedRange, isRangeWithin, mixWords } from "../runtime/ranges";
import {
  CARD_DIFFICULTY,
  CARD_FAST_STABILITY,
  CARD_STABILITY,
  FAST_DECAY,
  FAST_SCALE,
  FAST_WEIGHT,
  SLOW_SCALE,
} from "./card-layout";
import { buffer, evaluatePowerCurve, w } from "./common";
import { computeCurveFactor } from "./fsrs6";
import {
  computeFastDecay,
  computeFastFactor,
  computeFastWeight,
  computeSlowFactor,
  computeSlowScale,
  mixRecalls,
} from "./fsrs7";

export function isColumnInRange(offset: Int, rowCount: Int, min: number, max: number): boolean {
  return isRangeWithin(buffer, offset, rowCount, min, max);
}

export function copyStrided(offset: Int, sourceOffset: Int, stride: Int, rowCount: Int): void {
  copyStridedRange(buffer, offset, sourceOffset, stride, rowCount);
}

export function areColumnsEqual(offset: Int, otherOffset: Int, rowCount: Int): boolean {
  return areRangesEqual(buffer, offset, otherOffset, rowCount);
}

export function updateChecksum(): void {
  mixWords(buffer, RESULT, ELAPSED, BLOCK_SIZE);
}

/** @inline */
export function getSlowDecay(version: Int): number {
  return version === 6 ? w(20) : w(24);
}

/** Computes the curve parameters of the first `rowCount` rows from their memory states. */
export function prepareCards(version: Int, rowCount: Int): void {
  if (version === 6) {
    const factor = computeCurveFactor();
    for (let row: Int = 0; row < rowCount; row++)
      buffer[SLOW_SCALE + row] = factor / buffer[CARD_STABILITY + row];
    return;
  }
  const logFastBase = Math.log(w(25));
  const slowFactor = computeSlowFactor();
  for (let row: Int = 0; row < rowCount; row++) {
    const difficulty = buffer[CARD_DIFFICULTY + row];
    const fastStability = buffer[CARD_FAST_STABILITY + row];
    const logSlowStability = Math.log(buffer[CARD_STABILITY + row]);
    const logFastStability = Math.log(fastStability);
    const fastDecay = computeFastDecay(logFastStability);
    buffer[SLOW_SCALE + row] = computeSlowScale(slowFactor, logSlowStability, difficulty);
    buffer[FAST_SCALE + row] = computeFastFactor(logFastBase, fastDecay) / fastStability;
    buffer[FAST_DECAY + row] = fastDecay;
    buffer[FAST_WEIGHT + row] = computeFastWeight(logSlowStability, logFastStability, difficulty);
  }
}

/** Sets RESULT to each prepared row's recall at `now`. */
export function predictCards(version: Int, rowCount: Int, now: number): void {
  const slowDecay = getSlowDecay(version);
  for (let row: Int = 0; row < rowCount; row++) {
    const days = Math.max(now - buffer[LAST_REVIEW + row], 0.0);
    let recall = evaluatePowerCurve(buffer[SLOW_SCALE + row], slowDecay, days);
    if (version === 7) {
      const fastRecall = evaluatePowerCurve(
        buffer[FAST_SCALE + row],
        buffer[FAST_DECAY + row],
        days,
      );
      recall = mixRecalls(buffer[FAST_WEIGHT + row], fastRecall, recall);
    }
    buffer[RESULT + row] = recall;
  }
}
