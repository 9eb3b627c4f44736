// The paper's benchmark: train on the first 90% of the traces, and score the remaining 10%.

import { checkOptionNames } from "../../../bindings/checks/values";
import { type Histories, replayFamily } from "../../../bindings/families/replay";
import { groupRows } from "../../data/columns";
import { computeMean, computeSpearman } from "../../data/statistics";
import { auc, logLoss } from "../../learning/losses";
import { createInitialModels, FAMILIES } from "../families";
import {
  computeObservedHalflife,
  fitHlr,
  fitTraceLogistic,
  type HlrOptions,
  type ItemWeight,
  leitner,
  pimsleur,
  type TraceModel,
} from "./regression";
import type { Traces } from "./traces";

export interface TraceScore {
  model: string;
  mae: number;
  auc: number | null;
  /** The Spearman correlation of predicted with observed halflives; null if undefined. */
  halflifeCorrelation: number | null;
  logLoss: number;
}

export interface HlrStudy {
  scores: TraceScore[];
  /** The full model's item weights, in ascending order (hardest first). */
  items: ItemWeight[];
}

/**
 * Returns each Ebisu family with its published parameters, treating every session as a binomial
 * quiz.
 */
function createFamilyModels({ days, sessions }: Traces): Record<string, TraceModel> {
  if (sessions === undefined) return {};
  const { rows, starts } = groupRows(sessions.card, sessions.cards);
  // Each card's history gets an extra leading entry, from which its first elapsed time is measured.
  const length = rows.length + sessions.cards;
  const [hours, queryHours, successes, total] = [0, 1, 2, 3].map(() => new Float64Array(length));
  const positions = new Int32Array(rows.length);
  rows.forEach((row, i) => {
    const position = i + sessions.card[row] + 1;
    positions[row] = position;
    queryHours[position] = 24 * days[row];
    hours[position] = hours[position - 1] + queryHours[position];
    successes[position] = sessions.successes[row];
    total[position] = sessions.total[row];
  });
  const histories: Histories = {
    starts: starts.map((start, card) => start + card),
    hours,
    rating: new Uint8Array(length).fill(3),
    sessions: { successes, total },
  };
  const entries = Object.entries(FAMILIES).map(([name, config]): [string, TraceModel] => {
    const predictions = new Float64Array(length);
    replayFamily(config.family, createInitialModels(config), histories, {
      queryHours,
      predictions,
    });
    return [name, { recall: (_, row) => predictions[positions[row]] }];
  });
  return Object.fromEntries(entries);
}

/**
 * Trains half-life regression and its baselines on the first 90% of `traces`, and scores them on
 * the remainder. Throws a RangeError for fewer than 10 traces, and a TypeError for an unknown option.
 * @example studyTraces(reviewTraces(log)).scores;
 */
export function studyTraces(
  traces: Traces,
  trainingOptions: Pick<HlrOptions, "learningRate" | "epochs"> = {},
): HlrStudy {
  checkOptionNames(trainingOptions, ["learningRate", "epochs"]);
  const { length } = traces.recall;
  if (length < 10) throw new RangeError(`traces must have at least 10 rows, but has ${length}`);
  const options = { ...trainingOptions, rows: Math.floor(0.9 * length) };
  const fullModel = fitHlr(traces, options);
  const meanRecall = computeMean(traces.recall.subarray(0, options.rows));
  const models: Record<string, TraceModel> = {
    hlr: fullModel,
    "hlr, no items": fitHlr(traces, { ...options, items: false }),
    "hlr, no h term": fitHlr(traces, { ...options, halflifeTerm: false }),
    "hlr, neither": fitHlr(traces, { ...options, items: false, halflifeTerm: false }),
    leitner,
    pimsleur,
    logistic: fitTraceLogistic(traces, options),
    "logistic, no items": fitTraceLogistic(traces, { ...options, items: false }),
    average: { recall: () => meanRecall },
    ...createFamilyModels(traces),
  };
  const outcomes = traces.recall.subarray(options.rows);
  const mapTestRows = (getValue: (traces: Traces, row: number) => number): Float64Array =>
    outcomes.map((_, i) => getValue(traces, options.rows + i));
  const observedHalflives = mapTestRows(computeObservedHalflife);
  const scores = Object.entries(models).map(([model, { recall, halflife }]) => {
    const predictions = mapTestRows(recall);
    return {
      model,
      mae: computeMean(predictions.map((p, i) => Math.abs(p - outcomes[i]))),
      auc: auc(predictions, outcomes),
      halflifeCorrelation: halflife
        ? computeSpearman(mapTestRows(halflife), observedHalflives)
        : null,
      logLoss: logLoss(predictions, outcomes),
    };
  });
  return { scores, items: fullModel.items };
}
