import { combineColumns } from "../../learning/linear";
import { sigmoid } from "../../learning/logistic";
import { minimizeLogLoss } from "../../learning/optimizer";
import type { Dataset } from "../dataset";
import { addCurveDueFlags } from "../due-cost";
import { createHalflifeModel, fitHlr, type HlrModel, type TraceModel } from "../hlr/regression";
import { buildTraces } from "../hlr/traces";
import type { MemoryModel } from "../memory-model";
import { createParametricModel } from "./parametric";

function predictTraces(data: Dataset, model: TraceModel): Float64Array {
  const traces = buildTraces(data);
  return traces.recall.map((_, row) => model.recall(traces, row));
}

export function createRuleModel(name: string, rule: TraceModel): MemoryModel {
  return addCurveDueFlags({ name, predict: (data) => predictTraces(data, rule) });
}

export const hlrModel: MemoryModel<HlrModel> = addCurveDueFlags<HlrModel>({
  name: "hlr",
  fit: (training) => fitHlr(buildTraces(training)),
  predict: predictTraces,
});

/** The HLR curve and features without item weights, fitted by log loss like the other models. */
export const hlrFittedModel: MemoryModel<number[]> = createParametricModel(
  "hlr",
  true,
  [5, 0, 0].map((mean) => ({ mean, standardDeviation: 2, min: -50, max: 50 })),
  (data) => {
    const traces = buildTraces(data);
    const features = buildLogisticFeatures(data).slice(0, 3);
    return (weights) => {
      const scores = combineColumns(features, weights, data.scored.length);
      const model = createHalflifeModel((_, row) => scores[row]);
      return scores.map((_, row) => model.recall(traces, row));
    };
  },
);

function buildLogisticFeatures(data: Dataset): Float64Array[] {
  const { right, wrong, days } = buildTraces(data);
  const transformCount = (count: number): number => Math.sqrt(1 + count);
  return [days.map(() => 1), right.map(transformCount), wrong.map(transformCount), days];
}

export const logisticModel: MemoryModel<number[]> = addCurveDueFlags<number[]>({
  name: "logistic",
  fit(training) {
    const priors = [3, 1, 1, 0.01].map((standardDeviation) => ({
      mean: 0,
      standardDeviation,
      min: -50,
      max: 50,
    }));
    return minimizeLogLoss({
      priors,
      outcomes: training.outcomes,
      model: buildLogisticFeatures(training),
    });
  },
  predict: (data, weights) =>
    combineColumns(buildLogisticFeatures(data), weights, data.scored.length).map(sigmoid),
});

/**
 * Predicts the mean pass rate. The prediction is constant, so cards are always due or never due.
 */
export const averageModel: MemoryModel<number> = addCurveDueFlags<number>({
  name: "average",
  // Pseudocounts of ½ pass and ½ failure keep the estimate strictly between 0 and 1.
  fit: ({ outcomes }) =>
    outcomes.reduce((sum, outcome) => sum + outcome, 0.5) / (outcomes.length + 1),
  predict: ({ outcomes }, mean) => outcomes.map(() => mean),
});
