import { type Review, Scheduler, type SchedulerOptions } from "ebisu-wasm";
import type { ReviewLog } from "ebisu-wasm/logs";

/** Milliseconds of replay after which to yield to the event loop, so that queries can run. */
const TIME_SLICE_MS = 30;

/** The reviews of `log` with each card's initial state, but no later state, such as a suspension. */
export function* iterateHistory(log: ReviewLog): Generator<Review> {
  for (const review of log) {
    const initialState = log.initialStates.get(review.cardId);
    const isFirst = initialState?.firstReview === review.time;
    yield isFirst ? Object.assign(review, { logFacts: { initialState } }) : review;
  }
}

/**
 * Yields one scheduler after replaying up to each of the ascending `times`. Includes inactive
 * cards.
 */
export async function* replayIncrementally(
  log: ReviewLog,
  options: SchedulerOptions,
  times: number[],
): AsyncGenerator<[scheduler: Scheduler, position: number]> {
  const scheduler = new Scheduler(options);
  const reviews = iterateHistory(log);
  let next = reviews.next();
  let lastYieldTime = performance.now();
  for (const [index, time] of times.entries()) {
    const batch = [];
    for (; !next.done && next.value.time <= time; next = reviews.next()) batch.push(next.value);
    if (batch.length > 0) scheduler.replay(batch, () => true);
    yield [scheduler, index];
    if (performance.now() - lastYieldTime < TIME_SLICE_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    lastYieldTime = performance.now();
  }
}
