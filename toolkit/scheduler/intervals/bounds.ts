// The bounds on an interval, which hold whatever the model predicts. All are in days.

import { DAY } from "../../reviews/review";
import type { CardAggregate } from "../events/aggregate";

/** The learner's weights change the default learner's interval by less than a factor of 3. */
export const MAX_LEARNER_FACTOR = 2.99;
/** The solver's range: wide enough that the learner's factor can reach both limits of an interval. */
export const MIN_SOLVED_DAYS = 0.25;
export const MAX_SOLVED_DAYS = 120_000;
/** The limits of Hard's and Easy's intervals, relative to Good's. */
export const MAX_HARD_RATIO = 0.85;
export const MIN_EASY_RATIO = 1.15;

/** What a card's passes since its last failure have shown. */
export interface PassRecord {
  /** The longest elapsed time that ended in a pass. It sets the upper bound. */
  longestPassDays: number;
  /** The interval that the last pass confirmed. It sets the lower bound. */
  confirmedDays: number;
}

export const EMPTY_PASS_RECORD: PassRecord = { longestPassDays: 0, confirmedDays: 0 };

/** The record of `card` after a pass at `time`. Each value is rounded toward the tighter bound. */
export function recordPass(card: CardAggregate, time: number, isLaterDay: boolean): PassRecord {
  if (!isLaterDay) return card;
  const elapsedDays = (time - card.lastReview) / DAY;
  const waitedDays = Math.min(elapsedDays, (card.due - card.lastReview) / DAY);
  return {
    longestPassDays: Math.max(card.longestPassDays, Math.floor(100 * elapsedDays) / 100),
    // After a very late pass, Good gives at least 1.2 / 9.6 = 1/8 of the elapsed time.
    confirmedDays: Math.ceil(100 * Math.max(waitedDays, elapsedDays / 9.6)) / 100,
  };
}

/** How the bounds scale with `retention`: 1 at 0.9. */
function getScale(retention: number): number {
  return Math.sqrt(10 - 10 * retention);
}

/** Without this, a learner whose recall is below the target at every interval would review daily. */
export function getMinDays(
  { confirmedDays }: PassRecord,
  grade: number,
  retention: number,
): number {
  const goodDays = Math.max((1 + 0.2 * getScale(retention)) * confirmedDays, confirmedDays + 1);
  return grade >= 3 ? goodDays : 0.8 * goodDays;
}

/** Without this, a learner who seldom fails would get intervals far beyond any that were tested. */
export function getMaxDays(
  { longestPassDays }: PassRecord,
  grade: number,
  retention: number,
): number {
  const gradeFactor = grade === 3 ? 1 : grade === 4 ? 1.5 : 0.5;
  const scale = getScale(retention);
  // Below a retention of 0.9 it grows linearly in 1 − retention, as an exponential curve's interval does.
  return gradeFactor * scale * Math.max(scale, 1) * (14 + 3.5 * longestPassDays);
}
