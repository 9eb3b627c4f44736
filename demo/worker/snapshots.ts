// Data that one worker sends to others, through the main thread.

import type { CardState, Rating, Scheduler, SchedulerOptions, SchedulerState } from "ebisu-wasm";
import type { ReviewLog, SavedReview } from "ebisu-wasm/logs";
import { MS_PER_DAY } from "../formatting/days";

/** The part of a log that fitting reads. Typed arrays are cloned much faster than JSON is written. */
export interface LogSnapshot extends Pick<ReviewLog, "columns" | "cardIds" | "incomplete"> {
  calendar: Pick<SchedulerOptions, "dayStart" | "timeZone">;
}

export const createLogSnapshot = (
  { columns, cardIds, incomplete }: ReviewLog,
  calendar: LogSnapshot["calendar"],
): LogSnapshot => ({ columns, cardIds, incomplete, calendar });

export function* iterateReviews({
  columns,
  cardIds,
  incomplete,
}: LogSnapshot): Generator<SavedReview> {
  const { card, time, rating, duration } = columns;
  for (let row = 0; row < card.length; row++) {
    const cardId = cardIds[card[row]];
    const review: SavedReview = { cardId, time: time[row], rating: rating[row] as Rating };
    if (!Number.isNaN(duration[row])) review.duration = duration[row];
    if (incomplete.has(cardId)) review.logFacts = { incomplete: true };
    yield review;
  }
}

/** The scheduler's state at `now`, restricted to one deck or to a sample of it. */
export interface DeckSnapshot {
  /** JSON. A Blob passes through the main thread without a copy. */
  state: Blob;
  now: number;
  /** The number of cards in the deck, and the number of them in `state`. */
  cardCount: number;
  sampleSize: number;
  hasAnkiIds: boolean;
}

export const parseState = async ({ state }: DeckSnapshot): Promise<SchedulerState> =>
  JSON.parse(await state.text());

/** The first millisecond of the study day that contains `time`. Valid for days of 23 to 25 hours. */
export const getStudyDayStart = (scheduler: Scheduler, time: number): number =>
  scheduler.endOfDay(scheduler.endOfDay(time) - 1.5 * MS_PER_DAY) + 1;

/** `forecast` repeats a smaller deck, so sampling a deck under this size would save nothing there. */
const MAX_UNSAMPLED_SIZE = 5000;
const SAMPLE_SIZE = 1250;

/**
 * Returns a systematic sample of `cards` by interval, which determines a card's workload. A deck of
 * up to MAX_UNSAMPLED_SIZE cards is returned whole.
 */
export function sampleCards(cards: CardState[]): CardState[] {
  if (cards.length <= MAX_UNSAMPLED_SIZE) return cards;
  const sortedCards = cards.toSorted((a, b) => a.due - a.lastReview - (b.due - b.lastReview));
  return Array.from(
    { length: SAMPLE_SIZE },
    (_, i) => sortedCards[Math.floor(((i + 0.5) * cards.length) / SAMPLE_SIZE)],
  );
}
