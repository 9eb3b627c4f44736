// The expected gain from reviewing the card in the buffer. It overwrites the state vector.

import { sigmoid } from "../math/logistic";
import { buffer } from "./buffer";
import { computeFeatures } from "./features";
import { FIRST_RATING, LAST_REVIEW } from "./layout";
import { computeBaselineLogOdds } from "./recall";
import { applyRating, restoreState, saveState } from "./state";

export const NEW_CARD_PASS_RATE: number = 0.7;
/** A failed card is assumed to be passed this many milliseconds later. */
export const RELEARNING_DELAY: number = 300000.0;

function predictRecall(time: number): number {
  computeFeatures();
  return sigmoid(computeBaselineLogOdds(time));
}

/**
 * The expected increase of recall at `exam` from a review at `time`: a pass, or a failure and then
 * a pass.
 */
export function computeGain(time: number, dayStart: number, exam: number): number {
  const isNew = buffer[FIRST_RATING] === 0.0;
  const isLaterDay = !isNew && buffer[LAST_REVIEW] < dayStart;
  const recallWithoutReview = isNew ? 0.0 : predictRecall(exam);
  const passProbability = isNew ? NEW_CARD_PASS_RATE : sigmoid(computeBaselineLogOdds(time));
  saveState();
  applyRating(time, 3, isLaterDay);
  const recallAfterPass = predictRecall(exam);
  restoreState();
  applyRating(time, 1, isLaterDay);
  applyRating(time + RELEARNING_DELAY, 3, false);
  return (
    passProbability * recallAfterPass +
    (1.0 - passProbability) * predictRecall(exam) -
    recallWithoutReview
  );
}
