// Aggregates learner profiles, with equal weight per learner.

import { computeMean } from "../data/statistics";
import { formatFixed, type Table } from "../data/table";
import type { Bin } from "../learning/losses";
import { formatLearnerTable, getTopModels } from "./comparison/learner-table";
import { averageScores, compareLearners, groupByModel } from "./comparison/multi-learner";
import { MIN_REVIEWS, type Verdict } from "./comparison/result";
import { type Score, sortByLogLoss } from "./evaluate";
import type { LearnerProfile, ModelProfile } from "./profile";

/** Merges the bins in `entries` that have the same key, weighted by count. */
function poolBins(entries: [number, Bin][]): [number, Bin][] {
  return [...new Set(entries.map(([key]) => key))].map((key) => {
    const bins = entries.filter(([binKey]) => binKey === key).map(([, bin]) => bin);
    const counts = bins.map(({ count }) => count);
    const poolField = (field: "predicted" | "observed"): number =>
      computeMean(
        bins.map((bin) => bin[field]),
        counts,
      );
    return [
      key,
      {
        count: counts.reduce((a, b) => a + b),
        predicted: poolField("predicted"),
        observed: poolField("observed"),
      },
    ];
  });
}

export interface EvaluationSummary {
  /** In ascending order of log loss if `isRanked`, and otherwise in the requested order. */
  models: ModelProfile[];
  isRanked: boolean;
  verdict: Verdict;
}

export const getReviewCount = ({ scores }: LearnerProfile): number => scores[0].reviews;

function averageProfiles(profiles: ModelProfile[]): ModelProfile {
  const averageField = (field: "cardLosses" | "curve"): number[] =>
    profiles[0][field].map((_, i) => computeMean(profiles.map((profile) => profile[field][i])));
  return {
    ...averageScores(profiles),
    calibration: poolBins(profiles.flatMap(({ calibration }) => calibration)),
    cardLosses: averageField("cardLosses"),
    curve: averageField("curve"),
  };
}

/** Aggregates `profiles`, which must not be empty. */
export function summarizeProfiles(profiles: readonly LearnerProfile[]): EvaluationSummary {
  const scores = profiles.map((profile) => profile.scores);
  const models = groupByModel(scores).map(averageProfiles);
  const isSingleLearner = profiles.length === 1;
  const { verdict } = isSingleLearner ? profiles[0] : compareLearners(scores);
  const isRanked =
    isSingleLearner && models.length > 1
      ? verdict.prediction !== null
      : getReviewCount(profiles[0]) >= MIN_REVIEWS;
  return { models: isRanked ? sortByLogLoss(models) : models, isRanked, verdict };
}

export function buildLearnerTable(
  learners: readonly { name: string; result: LearnerProfile }[],
  { models, verdict }: EvaluationSummary,
): Table {
  const rows = learners.map(({ name, result }) => ({
    name,
    reviewCount: getReviewCount(result),
    ranking: result.verdict.prediction,
    errors: new Map(result.scores.map(({ model, logLoss }) => [model, logLoss])),
  }));
  return formatLearnerTable(
    rows,
    getTopModels(
      verdict.prediction,
      models.map(({ model }) => model),
    ),
    4,
  );
}

export function buildScoreTable(scores: readonly Score[]): Table {
  return [
    ["Model", "Log loss", "Due-date cost", "AUC", "RMSE (bins)", "Focal loss"],
    ...scores.map(({ model, logLoss, dueCost, auc, rmse, focalLoss }) => [
      model,
      formatFixed(logLoss, 4),
      formatFixed(dueCost, 2),
      ...[auc, rmse, focalLoss].map((value) => formatFixed(value, 4)),
    ]),
  ];
}
