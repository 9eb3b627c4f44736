// Estimates the state of a card whose reviews are unknown.

import { clamp } from "../../../bindings/math/scalar";
import { LATENT_BOUND, MemoryState } from "../../../bindings/scheduler/memory-state";
import type { RecallModel } from "../../../bindings/scheduler/model";
import { DAY, MINUTE } from "../../reviews/review";

export interface HistorySummary
  extends Pick<
    MemoryState,
    "lastReview" | "maxPassedDays" | "reviewCount" | "lapseCount" | "firstRating" | "lastRating"
  > {}

/** The assumed ratio of consecutive intervals. */
export const INTERVAL_GROWTH = 2.5;
const MAX_SIMULATED_LAPSES = 4;

/** The state after a typical history that matches `summary`. */
export function estimateMemory(model: RecallModel, summary: HistorySummary): MemoryState {
  const { lastReview, maxPassedDays, reviewCount, lapseCount, firstRating } = summary;
  const intervals: number[] = [];
  for (
    let days = maxPassedDays;
    days >= 1 && intervals.length < reviewCount - 1;
    days /= INTERVAL_GROWTH
  )
    intervals.unshift(days);
  const memory = new MemoryState();
  const simulateReview = (delay: number, rating: number): void => {
    model.applyReview(memory, memory.lastReview + delay, rating, delay >= DAY, undefined, memory);
  };
  simulateReview(0, firstRating);
  if (firstRating === 1) simulateReview(5 * MINUTE, 3);
  for (let lapse = 0; lapse < Math.min(lapseCount, MAX_SIMULATED_LAPSES); lapse++) {
    simulateReview(2 * DAY, 1);
    simulateReview(5 * MINUTE, 3);
  }
  for (const days of intervals) simulateReview(days * DAY, 3);
  if (summary.lastRating === 1) simulateReview(5 * MINUTE, 1);
  return Object.assign(memory, { lastReview, maxPassedDays, reviewCount, lapseCount });
}

/** Scales all halflives of `memory` by one factor, found by bisection, so that its recall after `days` is `recall`. */
export function scaleToRecall(
  model: RecallModel,
  memory: MemoryState,
  days: number,
  recall: number,
): void {
  const { logFast, logMiddle, logSlow } = memory;
  let shift = 0;
  for (let step = LATENT_BOUND; step > 1e-4; step /= 2) {
    shift +=
      model.predictBaselineRecall(memory, memory.lastReview + days * DAY) > recall ? -step : step;
    memory.logFast = clamp(logFast + shift, -LATENT_BOUND, LATENT_BOUND);
    memory.logMiddle = clamp(logMiddle + shift, -LATENT_BOUND, LATENT_BOUND);
    memory.logSlow = clamp(logSlow + shift, -LATENT_BOUND, LATENT_BOUND);
  }
}
