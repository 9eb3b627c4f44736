// Moves an Anki collection into a scheduler with its due dates.

import type { CardId } from "../../../bindings/checks/ids";
import { throwTypeError } from "../../../bindings/checks/values";
import { toLog } from "../../reviews/builder";
import type { ReviewLog } from "../../reviews/log";
import { DAY, type ReviewInput } from "../../reviews/review";
import type { Scheduler } from "../../scheduler/scheduler";

/**
 * Gives each card of `scheduler` its due time in `log.schedules`, if both have the same last review.
 * Clears the undo history.
 */
export function applySchedules(scheduler: Scheduler, { schedules }: ReviewLog): void {
  for (const [id, { due: ankiDue, isDayStart, lastReview }] of schedules) {
    const card = scheduler.card(id);
    if (card?.lastReview !== lastReview || card.phase === "new") continue;
    // The scheduler's days may start at another hour than Anki's: use the nearest day start.
    const due = isDayStart ? scheduler.endOfDay(ankiDue - DAY / 2) + 1 : ankiDue;
    // Dated at the review, the event yields to every later review. It is dated by the clock only if
    // it must override a due time from an earlier export.
    if (scheduler.setDue(id, due, lastReview).due !== due) scheduler.setDue(id, due);
  }
  scheduler.replay([]);
}

/**
 * Replays `reviews` into `scheduler` and keeps Anki's due dates, so that the same cards are due in
 * both. Suspended cards are stored as suspended. Cards that are deleted or new again are not stored.
 *
 * @param reviews The log of an Anki file, or its parsed JSON.
 * @returns `scheduler`.
 * @example
 * const scheduler = importCollection(new Scheduler({ parameters: await fit(log) }), log);
 */
export function importCollection<Id extends CardId>(
  scheduler: Scheduler<Id>,
  reviews: Iterable<ReviewInput>,
): Scheduler<Id> {
  if (typeof scheduler?.replay !== "function")
    throwTypeError("scheduler", scheduler, "a Scheduler");
  const log = toLog(reviews);
  const target = scheduler as unknown as Scheduler;
  target.replay(log, (id) => !log.inactive.has(id) || log.inactive.get(id) === "suspended");
  applySchedules(target, log);
  return scheduler;
}
