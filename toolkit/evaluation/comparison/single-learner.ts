// Compares models on one learner. The bootstrap resamples cards, since a card's reviews are
// correlated.

import { checkOptionNames, throwTypeError } from "../../../bindings/checks/values";
import { gatherRows } from "../../data/columns";
import { formatCount } from "../../data/text";
import { computeLogLikelihood } from "../../learning/losses";
import type { ReviewInput } from "../../reviews/review";
import { createDataset, type Dataset } from "../dataset";
import {
  type EvaluateOptions,
  type Evaluation,
  evaluateModels,
  type Score,
  sortByLogLoss,
} from "../evaluate";
import { resolveModels } from "../models/index";
import { getUnscorableReason } from "../protocol";
import { rankModels, sumByKey } from "./ranking";
import {
  checkSampleSize,
  createComparisonResult,
  createInsufficientDataResult,
  MIN_REVIEWS,
  type Verdict,
} from "./result";

export interface Comparison {
  /** In ascending order of log loss. */
  scores: Score[];
  verdict: Verdict;
}

export interface CompareOptions extends EvaluateOptions {
  /** Called after each model with the completed `fraction`, from 0 to 1. */
  onProgress?(fraction: number): void;
}

function checkRowSampleSize({ log: { columns } }: Dataset, rows: Int32Array): string | undefined {
  const failureCount = rows.filter((row) => columns.rating[row] === 1).length;
  return checkSampleSize(rows.length, new Set(gatherRows(columns.card, rows)).size, failureCount);
}

export function compareEvaluations(data: Dataset, results: readonly Evaluation[]): Verdict {
  const reviewCount = results[0]?.predictions.length ?? 0;
  const rows = data.scored.subarray(-reviewCount);
  const sampleSizeError = checkRowSampleSize(data, rows);
  if (sampleSizeError !== undefined) return createInsufficientDataResult(sampleSizeError);

  const cards = gatherRows(data.log.columns.card, rows);
  const outcomes = data.outcomes.subarray(-reviewCount);
  const rankByCardLoss = (
    candidates: readonly Evaluation[],
    getLosses: (evaluation: Evaluation) => Float64Array,
  ) =>
    rankModels(
      candidates.map((evaluation) => ({
        model: evaluation.score.model,
        byUnit: sumByKey(cards, getLosses(evaluation)),
      })),
    );
  const resultsWithDueCost = results.filter(({ score }) => score.dueCost !== null);
  const rowsWithDueCost = rows.filter((_, i) => resultsWithDueCost[0]?.dueCosts[i] >= 0);
  return createComparisonResult(
    rankByCardLoss(results, ({ predictions }) =>
      predictions.map((p, i) => -computeLogLikelihood(p, outcomes[i])),
    ),
    checkRowSampleSize(data, rowsWithDueCost) === undefined
      ? rankByCardLoss(resultsWithDueCost, ({ dueCosts }) => dueCosts)
      : null,
    reviewCount,
    formatCount(new Set(cards).size, "card"),
  );
}

/**
 * Returns `evaluate`'s scores and a `verdict`: the best model for this learner, its relative loss
 * reduction, and whether that is statistically significant. A log too short to score yields no
 * scores and the finding "tooLittle". Rejects if a review or option is invalid.
 * @example (await compareModels(log, { models: ["scheduler", "fsrs6:fitted"] })).verdict.headline;
 */
export async function compareModels(
  reviews: Iterable<ReviewInput>,
  options: CompareOptions = {},
): Promise<Comparison> {
  checkOptionNames(options, ["models", "dayStart", "timeZone", "onProgress"]);
  const { onProgress = () => {} } = options;
  if (typeof onProgress !== "function") throwTypeError("onProgress", onProgress, "a function");
  const models = resolveModels(options.models);
  const data = createDataset(reviews, options);
  const unscorableReason = getUnscorableReason(data);
  if (unscorableReason !== undefined)
    return {
      scores: [],
      verdict: createInsufficientDataResult(
        `The log has ${unscorableReason}. A verdict needs ${MIN_REVIEWS} scored reviews.`,
      ),
    };
  const results: Evaluation[] = [];
  for await (const evaluation of evaluateModels(data, models))
    onProgress(results.push(evaluation) / models.length);
  return {
    scores: sortByLogLoss(results.map(({ score }) => score)),
    verdict: compareEvaluations(data, results),
  };
}
