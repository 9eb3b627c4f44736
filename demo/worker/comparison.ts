// Compares the scheduler's model with each FSRS version separately, so that both results are known.

import { type Comparison, compareModels, type MemoryModel, models } from "ebisu-wasm/fit";
import { BASELINE_MODELS, SCHEDULER_MODEL } from "../formatting/models";
import { iterateReviews, type LogSnapshot } from "./snapshots";
import { tryFit } from "./try-fit";

/**
 * Caches each fold's results by its review count, for use on one log. Omits `areDue`, which would
 * replay the log 20 times for a cost that the page does not show.
 */
function createCachedModel(model: MemoryModel): MemoryModel {
  const parametersByFold = new Map<number, unknown>();
  const predictionsByFold = new Map<number, ReturnType<MemoryModel["predict"]>>();
  return {
    name: model.name,
    fit: (training, previous) =>
      parametersByFold.getOrInsertComputed(training.log.length, () =>
        model.fit?.(training, previous),
      ),
    predict: (data, parameters) =>
      predictionsByFold.getOrInsertComputed(data.log.length, () => model.predict(data, parameters)),
  };
}

async function compareWithBaselines(
  log: LogSnapshot,
  onProgress: (fraction: number) => void,
): Promise<Comparison[]> {
  const schedulerModel = createCachedModel(models[SCHEDULER_MODEL]);
  const comparisons: Comparison[] = [];
  for (const [i, name] of BASELINE_MODELS.entries()) {
    comparisons.push(
      await compareModels(iterateReviews(log), {
        ...log.calendar,
        models: [schedulerModel, createCachedModel(models[name])],
        onProgress: (fraction) => onProgress((i + fraction) / BASELINE_MODELS.length),
      }),
    );
  }
  return comparisons;
}

/** The `value` has one comparison for each of BASELINE_MODELS. */
export function runComparison(
  log: LogSnapshot,
  onProgress: (fraction: number) => void,
): Promise<{ value?: Comparison[]; reason?: string }> {
  return tryFit(compareWithBaselines(log, onProgress));
}
