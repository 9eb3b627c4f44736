// The five properties of intervals, checked through the public API at every review of a log.
// The bounds are restated here for a retention of 0.9. The upper one is checked as 14 + 4 s, which
// leaves room to tune its slope of 3.5.

import {
  type CardId,
  type CardState,
  type Review,
  Scheduler,
  type SchedulerOptions,
} from "ebisu-wasm";
import {
  DAY,
  getDayIndex,
  getIntervalDays,
  getOnTimeIntervals,
  parseRatings,
  playHistory,
} from "./schedules";

export interface Audit {
  violations: string[];
  /** What set Good's interval, over the reviews on a later day. */
  causeCounts: Record<"model" | "oneDay" | "learner" | "upper" | "lower", number>;
  /** The largest change of a new card's intervals over one day, from 1,000 reviews on. */
  maxDailyRatio: number;
  /** The largest change of any interval by one review's duration. */
  maxDurationRatio: number;
}

const RATINGS = [1, 2, 3, 4] as const;
const TOLERANCE = 1e-9;
const PROBE_HISTORIES = ["33333", "1333", "2233", "4343"];

const getMaxRatio = (first: number[], second: number[]): number =>
  Math.max(...first.map((days, i) => Math.max(days / second[i], second[i] / days)));
const isAscending = (values: number[]): boolean =>
  values.every((value, i) => i === 0 || value >= values[i - 1]);

function previewIntervals(
  scheduler: Scheduler,
  { cardId, time }: Review,
  retention?: number,
): number[] {
  const cards = scheduler.preview(cardId, time, { retention });
  return RATINGS.map((rating) => getIntervalDays(cards[rating]));
}

/** The intervals of `review` and of three on-time Goods after it, for a very short and a very long duration. */
function compareDurations(
  options: SchedulerOptions,
  card: CardState | undefined,
  review: Review,
): number {
  const [fast, slow] = [300, 60_000].map((duration) => {
    const scheduler = new Scheduler({
      ...options,
      cards: card ? [{ ...card, cardId: "card" }] : [],
    });
    const reviewed = scheduler.review({ ...review, cardId: "card", duration });
    return [reviewed, ...playHistory(scheduler, parseRatings("333"))].map(getIntervalDays);
  });
  return getMaxRatio(fast, slow);
}

/** Gives `reviews`, which are in time order, to a `scheduler` that has no cards. */
export function auditReviews(scheduler: Scheduler, reviews: Iterable<Review>): Audit {
  const { retentionPolicy } = scheduler.toJSON();
  const causeCounts = { model: 0, oneDay: 0, learner: 0, upper: 0, lower: 0 };
  const audit: Audit = { violations: [], causeCounts, maxDailyRatio: 1, maxDurationRatio: 1 };
  const longestPasses = new Map<CardId, number>();
  let reviewCount = 0;
  let lastTime = Number.NaN;
  let previousProbe: number[] | undefined;

  const probeNewCard = (): void => {
    if (reviewCount < 1000) return;
    const options = { retentionPolicy, learner: scheduler.learner };
    // Every probe starts at the same hour, so that its steps fall within one day.
    const nextNoon = (getDayIndex(lastTime) + 1.5) * DAY;
    const probe = PROBE_HISTORIES.flatMap((ratings) =>
      getOnTimeIntervals(ratings, options, nextNoon),
    );
    if (previousProbe)
      audit.maxDailyRatio = Math.max(audit.maxDailyRatio, getMaxRatio(probe, previousProbe));
    previousProbe = probe;
  };

  for (const review of reviews) {
    const { cardId, time, rating } = review;
    const card = scheduler.card(cardId);
    if (card?.lastReview === time) continue;
    if (getDayIndex(time) !== getDayIndex(lastTime)) probeNewCard();
    const check = (property: string, holds: boolean): void => {
      if (!holds) audit.violations.push(`${property}: card ${cardId} at ${time}`);
    };
    const intervals = previewIntervals(scheduler, review);
    const [, hard, good, easy] = intervals;
    const elapsedDays = card ? (time - card.lastReview) / DAY : 0;
    const longestPass = Math.max(longestPasses.get(cardId) ?? 0, elapsedDays);
    const upper = 14 + 4 * longestPass + TOLERANCE;
    check("upper bound", good <= upper && hard <= upper / 2 && easy <= 1.5 * upper);
    const defaults = previewIntervals(
      new Scheduler({ retentionPolicy, cards: card ? [card] : [] }),
      review,
    );
    check("learner bound", getMaxRatio(intervals, defaults) <= 3);
    check("order of ratings", isAscending(intervals));
    check(
      "spacing of ratings",
      good < 7 || (hard <= 0.85 * good + TOLERANCE && easy >= 1.15 * good - TOLERANCE),
    );
    const [shorter, longer] = [0.91 + (reviewCount % 9) / 100, 0.89 - (reviewCount % 40) / 100].map(
      (retention) => previewIntervals(scheduler, review, Math.min(retention, 0.99)),
    );
    check(
      "order of retentions",
      intervals.every((days, i) => isAscending([shorter[i], days, longer[i]])),
    );
    if (card && getDayIndex(time) > getDayIndex(card.lastReview)) {
      const waitedDays = Math.min(elapsedDays, getIntervalDays(card));
      const lower = Math.max(1.2 * waitedDays, waitedDays + 1, elapsedDays / 8);
      check("lower bound", good >= lower - TOLERANCE);
      const isNear = (days: number): boolean => Math.abs(good / days - 1) < 0.01;
      if (good < 1.02) causeCounts.oneDay++;
      else if (isNear(lower)) causeCounts.lower++;
      else if (isNear(14 + 3.5 * longestPass)) causeCounts.upper++;
      else causeCounts[isNear(3 * defaults[2]) || isNear(defaults[2] / 3) ? "learner" : "model"]++;
    }
    const durationRatio = compareDurations(
      { retentionPolicy, learner: scheduler.learner },
      card,
      review,
    );
    audit.maxDurationRatio = Math.max(audit.maxDurationRatio, durationRatio);

    check(
      "preview equals review",
      getIntervalDays(scheduler.review(review)) === intervals[rating - 1],
    );
    const recalls = [999, 30, 2, 1, 0.5, 0.03, 0.01, 0].map((days) =>
      scheduler.recall(cardId, time + days * DAY),
    );
    check("recall never rises", isAscending(recalls));
    longestPasses.set(cardId, rating === 1 ? 0 : longestPass);
    [reviewCount, lastTime] = [reviewCount + 1, time];
  }
  probeNewCard();
  if (audit.maxDailyRatio > 1.5)
    audit.violations.push(`one day changed an interval ${audit.maxDailyRatio} times`);
  if (audit.maxDurationRatio > 1.3)
    audit.violations.push(`one duration changed an interval ${audit.maxDurationRatio} times`);
  return audit;
}
