// Helpers for the scheduler's tests and benchmarks.

import { type CardState, type Rating, Scheduler, type SchedulerOptions } from "ebisu-wasm";
import { FSRS7_DEFAULT_WEIGHTS, FSRS7Model } from "ts-fsrs/models/fsrs-7";
import { createRandom } from "../../toolkit/data/random";

export const [MINUTE, HOUR, DAY] = [6e4, 36e5, 864e5];
export const T0 = Date.UTC(2025, 0, 1, 12);

export const getIntervalDays = ({ due, lastReview }: CardState): number => (due - lastReview) / DAY;
export const getDayIndex = (time: number): number => Math.floor((time - 4 * HOUR) / DAY);
export const copyJson = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** The fields of a card that the manual documents. */
export function getDocumentedFields(card: CardState): Partial<CardState> {
  const { cardId, deckId, noteId, due, lastReview, lastRating, reviews, lapses, phase, suspended } =
    card;
  return { cardId, deckId, noteId, due, lastReview, lastRating, reviews, lapses, phase, suspended };
}

/** A review that is `days` after the previous one, or on time. */
export interface HistoryStep {
  rating: number;
  days?: number;
  duration?: number;
}

export const parseRatings = (ratings: string): HistoryStep[] =>
  Array.from(ratings, (rating) => ({ rating: Number(rating) }));

/** Reviews the card "card" from `startTime`, or from its last review. Returns its state after each step. */
export function playHistory(
  scheduler: Scheduler,
  steps: readonly HistoryStep[],
  startTime = T0,
): CardState[] {
  return steps.map(({ rating, days, duration }) => {
    const card = scheduler.card("card");
    const time =
      card === undefined
        ? startTime
        : days === undefined
          ? card.due
          : card.lastReview + Math.round(days * DAY);
    return scheduler.review({ cardId: "card", time, rating: rating as Rating, duration });
  });
}

/** The interval after each of `ratings`, given on time to a new card. */
export function getOnTimeIntervals(
  ratings: string,
  options: SchedulerOptions = {},
  startTime = T0,
): number[] {
  return playHistory(new Scheduler(options), parseRatings(ratings), startTime).map(getIntervalDays);
}

const fsrs7 = FSRS7Model.create({ config: { weights: [...FSRS7_DEFAULT_WEIGHTS] } });

/**
 * The pass rate of due reviews in the second of two years, for a learner who adds ten cards a day
 * and forgets `forgettingSpeed` times as fast as default FSRS-7 predicts.
 */
export function simulatePassRate(
  options: SchedulerOptions<number>,
  forgettingSpeed: number,
): number {
  const scheduler = new Scheduler<number>(options);
  const random = createRandom(1);
  const trueStates = new Map<number, { state: ReturnType<typeof fsrs7.step>; time: number }>();
  let [passCount, reviewCount] = [0, 0];
  const reviewCard = (cardId: number, time: number, isCounted: boolean): void => {
    const previous = trueStates.get(cardId);
    const elapsedDays = previous ? (forgettingSpeed * (time - previous.time)) / DAY : 0;
    const rating =
      random() < (previous ? fsrs7.forgettingCurve(previous.state, elapsedDays) : 0.7) ? 3 : 1;
    if (isCounted) [passCount, reviewCount] = [passCount + Number(rating > 1), reviewCount + 1];
    trueStates.set(cardId, {
      state: fsrs7.step({ memoryState: previous?.state ?? null, elapsedDays, rating }),
      time,
    });
    const { due } = scheduler.review({ cardId, time, rating });
    if (rating === 1) reviewCard(cardId, due, false);
  };
  for (let day = 0; day < 730; day++) {
    let time = T0 + day * DAY;
    for (const { cardId } of scheduler.due(scheduler.endOfDay(time))) {
      time += 9000;
      reviewCard(cardId, time, day >= 365);
    }
    for (let i = 1; i <= 10; i++) reviewCard(trueStates.size, time + 9000 * i, false);
  }
  return passCount / reviewCount;
}
