// A block of cards, one at a time. index.ts is the WebAssembly twin.

import { buffer, floats } from "../buffer";
import { computeFeatures } from "../features";
import { computeGain } from "../gain";
import { solveIntervals } from "../interval";
import {
  BASELINE_RECALL,
  BLOCK,
  BLOCK_RESULTS,
  CARD_FEATURE_COUNT,
  COLUMN_STRIDE,
  CURVE,
  CURVE_COLUMN,
  CURVE_LENGTH,
  FEATURES,
  FLOAT_COLUMNS,
  IS_LATER_DAY,
  LAST_REVIEW,
  PASS_THRESHOLD,
  TARGET_EXPONENT,
  TARGET_LOG_SCALE,
  TARGET_OFFSET_DAYS,
} from "../layout";
import { computeMetric } from "../recall";
import { applyRating, applyReviewContext } from "../state";

/**
 * Copies `count` columns of `card` from `firstColumn` to `destination`, and its last review time.
 */
function unpackCard(card: number, firstColumn: number, count: number, destination: number): void {
  const firstIndex = FLOAT_COLUMNS + COLUMN_STRIDE * firstColumn + card;
  for (let i = 0; i < count; i++) buffer[destination + i] = floats[firstIndex + COLUMN_STRIDE * i];
  buffer[LAST_REVIEW] = buffer[BLOCK + card];
}

export function computeBlockGains(
  count: number,
  time: number,
  dayStart: number,
  exam: number,
): void {
  for (let card = 0; card < count; card++) {
    unpackCard(card, 0, LAST_REVIEW, 0);
    floats[2 * BLOCK_RESULTS + card] = computeGain(time, dayStart, exam);
  }
}

export function computeBlockStateMetric(metric: number, count: number, time: number): void {
  for (let card = 0; card < count; card++) {
    unpackCard(card, 0, LAST_REVIEW, 0);
    computeFeatures();
    floats[2 * BLOCK_RESULTS + card] = computeMetric(metric, time);
  }
}

export function simulateBlockReviews(count: number): void {
  for (let card = 0; card < count; card++) {
    unpackCard(card, 0, LAST_REVIEW, 0);
    computeFeatures();
    const recall = computeMetric(BASELINE_RECALL, 0);
    const isLaterDay = floats[FLOAT_COLUMNS + COLUMN_STRIDE * IS_LATER_DAY + card] > 0;
    applyRating(
      0,
      recall > floats[FLOAT_COLUMNS + COLUMN_STRIDE * PASS_THRESHOLD + card] ? 3 : 1,
      isLaterDay,
    );
    applyReviewContext(0, 0, isLaterDay);
    for (let slot = 0; slot < LAST_REVIEW; slot++)
      floats[FLOAT_COLUMNS + COLUMN_STRIDE * slot + card] = buffer[slot];
    floats[2 * BLOCK_RESULTS + card] = recall;
  }
}

export function solveBlockIntervals(
  count: number,
  minDays: number,
  maxDays: number,
  maxFactor: number,
): void {
  for (let card = 0; card < count; card++) {
    unpackCard(card, 0, LAST_REVIEW, 0);
    floats[2 * BLOCK_RESULTS + card] = solveIntervals(
      floats[FLOAT_COLUMNS + COLUMN_STRIDE * TARGET_LOG_SCALE + card],
      floats[FLOAT_COLUMNS + COLUMN_STRIDE * TARGET_OFFSET_DAYS + card],
      floats[FLOAT_COLUMNS + COLUMN_STRIDE * TARGET_EXPONENT + card],
      minDays,
      maxDays,
      maxFactor,
    );
  }
}

export function computeBlockMetric(metric: number, count: number, time: number): void {
  for (let card = 0; card < count; card++) {
    unpackCard(card, 0, CARD_FEATURE_COUNT, FEATURES);
    unpackCard(card, CURVE_COLUMN, CURVE_LENGTH, CURVE);
    floats[2 * BLOCK_RESULTS + card] = computeMetric(metric, time);
  }
}
