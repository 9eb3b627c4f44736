// Future timestamps. They cannot be told from a simulation's until a review at a real time follows them.

import { DAY } from "../../reviews/review";
import type { CardEditor } from "./editor";
import { type HistoryEvent, Kind } from "./event";

/** Returns the current time in epoch milliseconds. */
export type Clock = () => number;

/** True if `timestamp` is over a day ahead of the clock and `time` is not. It reads the clock only if it must. */
export function isFutureTimestamp(timestamp: number, time: number, now: Clock): boolean {
  if (timestamp <= time) return false;
  const horizon = now() + DAY;
  return time <= horizon && timestamp > horizon;
}

/** The due time of `card` for a query at `time`. A card last reviewed over a day later is due, unless it was postponed by hand. */
export function getEffectiveDue(
  { due, lastReview }: { due: number; lastReview: number },
  time: number,
): number {
  return lastReview > time + DAY && due >= lastReview ? time : due;
}

/**
 * Moves the events that are dated after `review`, but happened before it, to just after the card's
 * last real review. They are those with future timestamps, and an untimed `setDue` that no review
 * follows. They still count, and the next review gets the elapsed time.
 */
export function redateEvents(editor: CardEditor, review: HistoryEvent, now: Clock): void {
  const { time } = review;
  if (editor.maxTime <= time) return;
  const laterEvents = editor.events.filter((event) => event.isLive && event.effectiveTime > time);
  const isNewestReview = laterEvents.every(({ kind }) => kind !== Kind.review);
  const isSkewed = ({ kind, effectiveTime }: HistoryEvent): boolean =>
    isFutureTimestamp(effectiveTime, time, now) || (kind === Kind.untimedSetDue && isNewestReview);
  const skewedEvents = laterEvents.filter(isSkewed);
  const lastReview = laterEvents.findLast(
    (event) => event.kind === Kind.review && !isSkewed(event),
  );
  const previous = editor.events.findLast((event) => event.isLive && event.effectiveTime < time);
  const start = lastReview
    ? lastReview.effectiveTime + 1
    : Math.min((previous?.effectiveTime ?? time) + 1, time - skewedEvents.length);
  skewedEvents.forEach((event, i) => {
    const revision = event.revise(event.counter, true);
    revision.effectiveTime = Math.min(start + i, event.effectiveTime);
    editor.put(revision);
  });
}
