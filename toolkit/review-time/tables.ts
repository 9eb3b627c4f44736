import { formatFixed, type Table } from "../data/table";
import { formatLearnerTable, getTopModels } from "../evaluation/comparison/learner-table";
import { BUCKET_WIDTH, type TimeScore } from "./scores";
import { getReviewCount, type LearnerTimes, type TimeSummary } from "./summary";

export function buildTimeTable(scores: readonly TimeScore[]): Table {
  const { truePearson, trueSpearman } = scores[0].correlations;
  return [
    ["Method", "MAE, s", "RMSE, s", "MAPE", "Within 2 s", "Pearson with R", "Spearman with R"],
    ...scores.map(({ method, mae, rmse, mape, within2, correlations }) => [
      method,
      formatFixed(mae, 2),
      formatFixed(rmse, 2),
      ...[mape, within2].map((percentage) => `${formatFixed(percentage, 1)}%`),
      ...[correlations.predictedPearson, correlations.predictedSpearman].map((r) =>
        formatFixed(r, 2),
      ),
    ]),
    ["The true times", "", "", "", "", formatFixed(truePearson, 2), formatFixed(trueSpearman, 2)],
  ];
}

export function buildBucketTable({ buckets }: TimeScore): Table {
  return [
    [
      "Recall",
      "Reviews",
      "True, s",
      "Predicted, s",
      "MAE",
      "RMSE",
      "True ratio",
      "Predicted ratio",
      "Within 2 s",
    ],
    ...buckets.map((bucket) => [
      `${formatFixed(bucket.recall, 2)}-${formatFixed(bucket.recall + BUCKET_WIDTH, 2)}`,
      bucket.reviews,
      ...[
        bucket.trueMean,
        bucket.predictedMean,
        bucket.mae,
        bucket.rmse,
        bucket.trueRatio,
        bucket.predictedRatio,
      ].map((value) => formatFixed(value, 2)),
      `${formatFixed(bucket.within2, 1)}%`,
    ]),
  ];
}

export function buildLearnerTable(
  learners: readonly { name: string; result: LearnerTimes }[],
  { scores, standing }: TimeSummary,
): Table {
  const rows = learners.map(({ name, result }) => ({
    name,
    reviewCount: getReviewCount(result),
    ranking: result.standing,
    errors: new Map(result.scores.map(({ method, mae }) => [method, mae])),
  }));
  return formatLearnerTable(
    rows,
    getTopModels(
      standing,
      scores.map(({ method }) => method),
    ),
    2,
  );
}
