// The curves and features of a scheduler's cards, as columns for the SIMD recall kernel.

import { asFloats } from "../../assembly/runtime/host";
import {
  BLOCK,
  BLOCK_CARD_COUNT,
  BLOCK_RESULTS,
  CARD_FEATURE_COUNT,
  COLUMN_STRIDE,
  CURVE,
  CURVE_COLUMN,
  CURVE_LENGTH,
  DAILY_CHANGE,
  FEATURE_COUNT,
  FEATURES,
  FLOAT_COLUMNS,
  LOG_ODDS,
  RECALL,
} from "../../assembly/scheduler/layout";
import { Column } from "../store/column";
import { BlockScanner } from "../store/scanner";
import type { MemoryState } from "./memory-state";
import type { RecallModel } from "./model";

export class FeatureColumns {
  private size = 0;
  private readonly lastReviews = new Column(BLOCK);
  /** In the order of the module's buffer: the curve, and then the features. */
  private readonly floatColumns = Array.from(
    { length: CURVE_LENGTH + CARD_FEATURE_COUNT },
    (_, i) => new Column(FLOAT_COLUMNS + COLUMN_STRIDE * (CURVE_COLUMN + i), 0, undefined, true),
  );
  /** The largest magnitude that any feature has had. */
  private maxFeature = 0;
  private scratchBuffer = new Float32Array(0);

  constructor(private readonly model: RecallModel) {}

  /** `row` must not exceed the number of rows so far. */
  set(row: number, memory: MemoryState): void {
    const { buffer } = this.model.loadFeatures(memory);
    this.size = Math.max(this.size, row + 1);
    this.lastReviews.set(row, memory.lastReview, this.size);
    for (let i = 0; i < this.floatColumns.length; i++)
      this.floatColumns[i].set(row, buffer[CURVE + i], this.size);
    for (let i = 0; i < CARD_FEATURE_COUNT; i++)
      this.maxFeature = Math.max(this.maxFeature, Math.abs(buffer[FEATURES + i]));
  }

  /** Fills `out` with the recall at `time` of the first `out.length` rows. */
  predictRecall(time: number, out: Float32Array): void {
    this.computeMetric(RECALL, time, out);
  }

  /** `model.predictDailyChange` of the first `rowCount` rows, within SCORE_ERROR. */
  predictDailyChanges(time: number, rowCount: number): Float32Array {
    const changes = new Float32Array(rowCount);
    this.computeMetric(DAILY_CHANGE, time, changes);
    return changes;
  }

  /**
   * The log-odds at `time` of the first `rowCount` rows, in an array that the next call reuses, and
   * their error bound: see assembly/scheduler/block/recall.ts.
   */
  predictLogOdds(time: number, rowCount: number): { logOdds: Float32Array; maxError: number } {
    if (this.scratchBuffer.length < rowCount)
      this.scratchBuffer = new Float32Array(Math.ceil(1.25 * rowCount));
    const logOdds = this.scratchBuffer.subarray(0, rowCount);
    this.computeMetric(LOG_ODDS, time, logOdds);
    const { learner } = this.model;
    let weightSum = 1;
    for (let i = 0; i < FEATURE_COUNT; i++) weightSum += Math.abs(learner[i]);
    return { logOdds, maxError: 1.5e-6 * weightSum * (16 + this.maxFeature) };
  }

  private computeMetric(metric: number, time: number, out: Float32Array): void {
    const { buffer, computeBlockMetric } = this.model.activate();
    const floats = asFloats(buffer);
    const timeScanner = new BlockScanner(buffer, [this.lastReviews], out.length);
    const floatScanner = new BlockScanner(floats, this.floatColumns, out.length);
    for (let start = 0; start < out.length; start += BLOCK_CARD_COUNT) {
      const count = Math.min(out.length - start, BLOCK_CARD_COUNT);
      timeScanner.loadBlock(start / BLOCK_CARD_COUNT);
      floatScanner.loadBlock(start / BLOCK_CARD_COUNT);
      computeBlockMetric(metric, count, time);
      out.set(floats.subarray(2 * BLOCK_RESULTS, 2 * BLOCK_RESULTS + count), start);
    }
  }
}
