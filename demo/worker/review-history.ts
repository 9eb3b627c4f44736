// One card's reviews, and its recall curves between and after them.

import type { CardId, Review, Scheduler, SchedulerOptions } from "ebisu-wasm";
import type { ReviewLog } from "ebisu-wasm/logs";
import { MS_PER_DAY } from "../formatting/days";
import type { Point } from "../formatting/recall";
import { replayIncrementally } from "./replay";

export interface ReviewHistory {
  /** The reviews up to the query time. */
  reviews: Review[];
  /** From the last review to the query time. The final point equals the row's `recall`. */
  sinceLastReview: Point[];
  futurePoints: Point[];
}

const MIN_PROJECTION_MS = 30 * MS_PER_DAY;

/** Samples recall over [`from`, `to`] with cubic spacing, since the curve is steepest at `from`. */
function sampleRecallCurve(scheduler: Scheduler, id: CardId, from: number, to: number): Point[] {
  return Array.from({ length: 25 }, (_, i) => {
    const time = to - (1 - (i / 24) ** 3) * (to - from);
    return [time, scheduler.recall(id, time)];
  });
}

function getCardReviews(log: ReviewLog, id: CardId): Review[] {
  return Iterator.from(log)
    .filter(({ cardId }) => cardId === id)
    .toArray();
}

/** `scheduler` must have replayed every review up to `time`. */
export function buildReviewHistory(
  log: ReviewLog,
  id: CardId,
  scheduler: Scheduler,
  time: number,
): ReviewHistory {
  const reviews = getCardReviews(log, id).filter((review) => review.time <= time);
  const projectionMs = Math.max((time - reviews[0].time) / 3, MIN_PROJECTION_MS);
  return {
    reviews,
    sinceLastReview: sampleRecallCurve(scheduler, id, reviews[reviews.length - 1].time, time),
    futurePoints: sampleRecallCurve(scheduler, id, time, time + projectionMs),
  };
}

/**
 * Returns the recall curve from each review of card `id` to the next. A review's update depends on
 * the neighbouring reviews of other cards, so this replays the entire log. Stops early when
 * `shouldContinue` returns false.
 */
export async function computeIntervalCurves(
  log: ReviewLog,
  options: SchedulerOptions,
  id: CardId,
  shouldContinue: () => boolean,
): Promise<Point[][]> {
  const times = getCardReviews(log, id).map(({ time }) => time);
  const curves: Point[][] = [];
  for await (const [scheduler, i] of replayIncrementally(log, options, times.slice(0, -1))) {
    if (!shouldContinue()) break;
    curves.push(sampleRecallCurve(scheduler, id, times[i], times[i + 1]));
  }
  return curves;
}
