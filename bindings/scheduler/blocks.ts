// Evaluates many cards in single precision, a block at a time: see assembly/scheduler/layout.ts.
// The results for a new card are undefined.

import { asFloats } from "../../assembly/runtime/host";
import {
  BASELINE_RECALL,
  BLOCK,
  BLOCK_RESULTS,
  COLUMN_STRIDE,
  DAILY_CHANGE,
  FLOAT_COLUMNS,
  IS_LATER_DAY,
  LAST_REVIEW,
  PASS_THRESHOLD,
  TARGET_EXPONENT,
  TARGET_LOG_SCALE,
  TARGET_OFFSET_DAYS,
} from "../../assembly/scheduler/layout";
import { MemoryState, readStateVector, writeStateVector } from "./memory-state";
import type { FailureTarget, RecallModel } from "./model";

/** The error bound of a recall or a gain: 100 times the largest error measured. */
export const SCORE_ERROR = 3e-5;
/** Fewer cards than a block holds, so that the copies of their states stay in the cache. */
const BATCH_SIZE = 128;

/** `memory` is read once for each call, so it may be decoded on access. */
interface Card {
  readonly memory: MemoryState;
}

/** Writes `memory` as the block's card at `index`, with its last review relative to `origin`. */
function writeState(
  buffer: Float64Array,
  floats: Float32Array,
  index: number,
  memory: MemoryState,
  origin: number,
): void {
  writeStateVector(memory, buffer);
  const offset = FLOAT_COLUMNS + index;
  for (let slot = 0; slot < LAST_REVIEW; slot++)
    floats[offset + COLUMN_STRIDE * slot] = buffer[slot];
  buffer[BLOCK + index] = buffer[LAST_REVIEW] - origin;
}

/** Returns the results of each of `kernels` for all `cards`. */
function mapStateBlocks(
  buffer: Float64Array,
  cards: readonly Card[],
  kernels: ((count: number) => void)[],
): Float32Array[] {
  const floats = asFloats(buffer);
  const results = kernels.map(() => new Float32Array(cards.length));
  for (let start = 0; start < cards.length; start += BATCH_SIZE) {
    const memories = cards.slice(start, start + BATCH_SIZE).map(({ memory }) => memory);
    const count = memories.length;
    kernels.forEach((runKernel, kernelIndex) => {
      for (let i = 0; i < count; i++) writeState(buffer, floats, i, memories[i], 0);
      runKernel(count);
      results[kernelIndex].set(
        floats.subarray(2 * BLOCK_RESULTS, 2 * BLOCK_RESULTS + count),
        start,
      );
    });
  }
  return results;
}

/** For each of `reviews`, `model.predictGain` for each of `cards`. */
export function predictGains(
  model: RecallModel,
  cards: readonly Card[],
  reviews: { time: number; dayStart: number }[],
  exam: number,
): Float32Array[] {
  const { buffer, computeBlockGains } = model.activate();
  const kernels = reviews.map(
    ({ time, dayStart }) =>
      (count: number) =>
        computeBlockGains(count, time, dayStart, exam),
  );
  return mapStateBlocks(buffer, cards, kernels);
}

function computeMetrics(
  model: RecallModel,
  cards: readonly Card[],
  metric: number,
  time: number,
): Float32Array {
  const { buffer, computeBlockStateMetric } = model.activate();
  return mapStateBlocks(buffer, cards, [
    (count) => computeBlockStateMetric(metric, count, time),
  ])[0];
}

/** `model.predictDailyChange` for each of `cards`. */
export function predictDailyChanges(
  model: RecallModel,
  cards: readonly Card[],
  time: number,
): Float32Array {
  return computeMetrics(model, cards, DAILY_CHANGE, time);
}

/** `model.predictBaselineRecall` for each of `cards`. */
export function predictBaselineRecalls(
  model: RecallModel,
  cards: readonly Card[],
  time: number,
): Float32Array {
  return computeMetrics(model, cards, BASELINE_RECALL, time);
}

export interface TrialReview {
  readonly card: Card;
  readonly time: number;
  readonly isLaterDay: boolean;
  /** The rating is Good if the card's recall exceeds this, and otherwise Again. */
  readonly passThreshold: number;
}

export interface TrialOutcome {
  /** The baseline recall before the review. */
  recall: number;
  /** The state after it, and the `learnerDays` of `model.solveIntervals` for that state, within 1%. */
  memory: MemoryState;
  learnerDays: number;
}

/** `model.applyReview`, without its rounding, and `model.solveIntervals` for each of `reviews`. `getTarget` must not use a model. */
export function simulateReviews<Review extends TrialReview>(
  model: RecallModel,
  reviews: readonly Review[],
  getTarget: (review: Review, memory: MemoryState) => FailureTarget,
  minDays: number,
  maxDays: number,
  maxFactor: number,
): TrialOutcome[] {
  const { buffer, simulateBlockReviews, solveBlockIntervals } = model.activate();
  const floats = asFloats(buffer);
  const outcomes: TrialOutcome[] = [];
  for (let start = 0; start < reviews.length; start += BATCH_SIZE) {
    const count = Math.min(reviews.length - start, BATCH_SIZE);
    for (let i = 0; i < count; i++) {
      const { card, time, isLaterDay, passThreshold } = reviews[start + i];
      writeState(buffer, floats, i, card.memory, time);
      floats[FLOAT_COLUMNS + COLUMN_STRIDE * IS_LATER_DAY + i] = Number(isLaterDay);
      floats[FLOAT_COLUMNS + COLUMN_STRIDE * PASS_THRESHOLD + i] = passThreshold;
    }
    simulateBlockReviews(count);
    for (let i = 0; i < count; i++) {
      const offset = FLOAT_COLUMNS + i;
      for (let slot = 0; slot < LAST_REVIEW; slot++)
        buffer[slot] = floats[offset + COLUMN_STRIDE * slot];
      buffer[LAST_REVIEW] = reviews[start + i].time;
      const memory = readStateVector(buffer, new MemoryState());
      const { logScale, offsetDays, exponent } = getTarget(reviews[start + i], memory);
      floats[offset + COLUMN_STRIDE * TARGET_LOG_SCALE] = logScale;
      floats[offset + COLUMN_STRIDE * TARGET_OFFSET_DAYS] = offsetDays;
      floats[offset + COLUMN_STRIDE * TARGET_EXPONENT] = exponent;
      outcomes.push({ recall: floats[2 * BLOCK_RESULTS + i], memory, learnerDays: Number.NaN });
    }
    solveBlockIntervals(count, minDays, maxDays, maxFactor);
    for (let i = 0; i < count; i++) outcomes[start + i].learnerDays = floats[2 * BLOCK_RESULTS + i];
  }
  return outcomes;
}
