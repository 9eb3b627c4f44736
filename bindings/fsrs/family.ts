// The forgetting curve of one FSRS version and set of weights, on plain models.

import { LAST_REVIEW, RESULT } from "../../assembly/runtime/layout";
import {
  appendIndexToError,
  checkList,
  checkPerItem,
  getItem,
  type PerItem,
  type RecallArray,
  resolveOutputArray,
} from "../checks/lists";
import { checkElapsed } from "../checks/models";
import { checkFraction } from "../checks/values";
import { mapBlocks } from "../runtime/blocks";
import type { StoreProvider } from "../store/column-store";
import type { FsrsModel } from "./memory-state";
import { FsrsStore } from "./store";

type Model = Readonly<FsrsModel>;

/** Times are in days. An invalid argument throws a RangeError or TypeError. */
export interface FsrsCurve extends StoreProvider<FsrsModel> {
  /** The probability of recall, `elapsedDays` after the last review. A negative time counts as 0. */
  predictRecall(model: Model, elapsedDays: number): number;
  /** `predictRecall` for many models, with one time for all or one for each. Fills `out` if given. */
  predictRecallBatch(
    models: readonly Model[],
    elapsedDays: PerItem,
    out?: Float64Array,
  ): Float64Array;
  /** Overload that writes single-precision results to `out`. */
  predictRecallBatch(
    models: readonly Model[],
    elapsedDays: PerItem,
    out: Float32Array,
  ): Float32Array;
  /** The elapsed days at which recall falls to `percentile` (default 0.5); Infinity if it never does. */
  modelToPercentileDecay(model: Model, percentile?: number): number;
}

/** Returns the last review times that give `elapsedDays` at time 0. */
function toLastReviews(elapsedDays: PerItem, modelCount: number): Float64Array {
  checkPerItem("elapsedDays", elapsedDays, modelCount);
  const lastReviews = new Float64Array(modelCount);
  let index = 0;
  try {
    for (; index < modelCount; index++)
      lastReviews[index] = -checkElapsed("elapsedDays", getItem(elapsedDays, index));
  } catch (error) {
    throw appendIndexToError(error, "models", index);
  }
  return lastReviews;
}

/** `weights` must be within the version's bounds. */
export function createFsrsCurve(version: 6 | 7, weights: readonly number[]): FsrsCurve {
  const weightArray = Float64Array.from(weights);
  const createStore = (): FsrsStore => new FsrsStore(version, weightArray);
  // An empty store, used only to write models to the scratch buffer.
  const writer = createStore();
  return {
    createStore,

    predictRecall(model, elapsedDays) {
      writer.writeModel(model);
      const { scratchBuffer, prepareCards, predictCards } = writer.getModule();
      scratchBuffer[LAST_REVIEW] = 0;
      prepareCards(version, 1);
      predictCards(version, 1, checkElapsed("elapsedDays", elapsedDays));
      return scratchBuffer[RESULT];
    },

    predictRecallBatch<Out extends RecallArray>(
      models: readonly Model[],
      elapsedDays: PerItem,
      out?: Out,
    ) {
      const lastReviews = toLastReviews(elapsedDays, checkList("models", models));
      const { scratchBuffer, prepareCards, predictCards } = writer.getModule();
      return mapBlocks(
        scratchBuffer,
        resolveOutputArray(out, lastReviews.length, true),
        (start, rowCount) => {
          writer.writeModels(models, start, rowCount);
          scratchBuffer.set(lastReviews.subarray(start, start + rowCount), LAST_REVIEW);
          prepareCards(version, rowCount);
          predictCards(version, rowCount, 0);
        },
      );
    },

    modelToPercentileDecay(model, percentile = 0.5) {
      writer.writeModel(model);
      const { scratchBuffer, prepareCards, computeDecayDays } = writer.getModule();
      prepareCards(version, 1);
      computeDecayDays(version, 1, checkFraction("percentile", percentile));
      return scratchBuffer[RESULT];
    },
  };
}
