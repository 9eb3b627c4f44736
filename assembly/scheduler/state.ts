// Applies a review to the card in the buffer: its latent state, counts and moving averages.

import { Int } from "../runtime/host";
import { buffer, DAYS_PER_MILLISECOND } from "./buffer";
import {
  AGE_DAYS,
  DAY_RATING,
  EASY_FRACTION,
  FIRST_RATING,
  HARD_FRACTION,
  LAPSE_COUNT,
  LAST_ELAPSED_DAYS,
  LAST_RATING,
  LAST_REVIEW,
  LATER_DURATION_RESIDUAL,
  MAX_PASSED_DAYS,
  MEAN_DURATION_RESIDUAL,
  MEAN_EXCESS_FAILURE_RATE,
  PASS_COUNT,
  PASS_DURATION_RESIDUAL,
  REVIEW_COUNT,
  ROUNDED_LENGTH,
  SAVED_STATE,
  STATE_VECTOR_LENGTH,
} from "./layout";
import { initializeLatents, updateLatents } from "./network";

/** The newest value's weight in a moving average. */
export const AVERAGING_RATE: number = 0.3;

/** @inline */
function updateAverage(slot: Int, value: number): void {
  buffer[slot] += AVERAGING_RATE * (value - buffer[slot]);
}

/** The days from the last review to `time`, or 0 if `time` is earlier. */
/** @inline */
export function getElapsedDays(time: number): number {
  return Math.max(time - buffer[LAST_REVIEW], 0.0) * DAYS_PER_MILLISECOND;
}

/** A state vector of zeros is a new card. */
export function applyRating(time: number, rating: Int, isLaterDay: boolean): void {
  const isNew = buffer[FIRST_RATING] === 0.0;
  const days = isNew ? 0.0 : getElapsedDays(time);
  if (isNew) {
    initializeLatents(rating);
    buffer[FIRST_RATING] = rating;
  } else {
    updateLatents(rating, days);
    if (isLaterDay) buffer[rating === 1 ? LAPSE_COUNT : PASS_COUNT] += 1.0;
  }
  buffer[AGE_DAYS] += days;
  if (isNew || isLaterDay) {
    buffer[LAST_ELAPSED_DAYS] = days;
    buffer[DAY_RATING] = rating;
    updateAverage(HARD_FRACTION, rating <= 2 ? 1.0 : 0.0);
    updateAverage(EASY_FRACTION, rating === 4 ? 1.0 : 0.0);
  }
  if (rating > 1) buffer[MAX_PASSED_DAYS] = Math.max(buffer[MAX_PASSED_DAYS], days);
  buffer[REVIEW_COUNT] += 1.0;
  buffer[LAST_RATING] = rating;
  buffer[LAST_REVIEW] = time;
}

/** Copies the state vector, so that `restoreState` can revert a trial review. */
export function saveState(): void {
  for (let slot: Int = 0; slot < STATE_VECTOR_LENGTH; slot++)
    buffer[SAVED_STATE + slot] = buffer[slot];
}

export function restoreState(): void {
  for (let slot: Int = 0; slot < STATE_VECTOR_LENGTH; slot++)
    buffer[slot] = buffer[SAVED_STATE + slot];
}

/** Adds the latest review's `durationResidual` and `excessFailureRate` to the card's averages. */
export function applyReviewContext(
  durationResidual: number,
  excessFailureRate: number,
  isLaterDay: boolean,
): void {
  buffer[MEAN_DURATION_RESIDUAL] +=
    (durationResidual - buffer[MEAN_DURATION_RESIDUAL]) / buffer[REVIEW_COUNT];
  updateAverage(MEAN_EXCESS_FAILURE_RATE, excessFailureRate);
  if (buffer[LAST_RATING] === 1.0) return;
  updateAverage(PASS_DURATION_RESIDUAL, durationResidual);
  if (isLaterDay) updateAverage(LATER_DURATION_RESIDUAL, durationResidual);
}

/** @inline */
function roundSlot(value: number): number {
  return Math.floor(1e4 * value + 0.5) / 1e4;
}

/** Rounds to the stored precision, so that saving a card does not change it. */
export function roundState(): void {
  for (let slot: Int = 0; slot < ROUNDED_LENGTH; slot++) buffer[slot] = roundSlot(buffer[slot]);
}
