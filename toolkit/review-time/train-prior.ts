// Trains the initial coefficients of the log_duration method: one median regression over many
// learners.

import { GrowingColumns } from "../data/columns";
import type { Dataset } from "../evaluation/dataset";
import { fitLinear } from "../learning/regression";
import type { Parameters } from "../scheduler/model/parameters";
import { createDurationFilter } from "./durations";
import { FeatureExtractor } from "./feature-extractor";
import { FEATURES, UNRATED_FEATURES } from "./features";

/** Coefficients by feature name. */
export type PredictorPrior = Record<"rated" | "unrated", Record<string, number>>;

/** The approximate row limit per learner, so that no learner dominates the fit. */
const MAX_ROWS_PER_LEARNER = 4000;
const RIDGE_PENALTY = 100;

export function trainPredictorPrior(
  learners: readonly Dataset[],
  parameters: Parameters,
): PredictorPrior {
  const table = new GrowingColumns(FEATURES.length + 1, Infinity);
  for (const { log, calendar } of learners) {
    const stride = Math.ceil(log.length / MAX_ROWS_PER_LEARNER);
    let exampleCount = 0;
    new FeatureExtractor(calendar, parameters, createDurationFilter(log)).replay(
      log,
      Infinity,
      (features, target) => {
        if (target < Infinity && exampleCount++ % stride === 0) table.add([target, ...features]);
      },
    );
  }
  const [targets, ...columns] = table.columns;
  const fitCoefficients = (names: readonly string[]): Record<string, number> => {
    const coefficients = fitLinear(columns.slice(0, names.length), targets, {
      loss: "absolute",
      ridge: names.map(() => RIDGE_PENALTY),
    });
    return Object.fromEntries(names.map((name, j) => [name, Number(coefficients[j].toFixed(3))]));
  };
  return { rated: fitCoefficients(FEATURES), unrated: fitCoefficients(UNRATED_FEATURES) };
}
