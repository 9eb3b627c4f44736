import { checkOptionNames } from "../../bindings/checks/values";
import { gatherRows } from "../data/columns";
import { computeMean } from "../data/statistics";
import { auc, binnedRmse, logLoss } from "../learning/losses";
import type { DaySettings } from "../reviews/calendar";
import { DAY, type ReviewInput } from "../reviews/review";
import { createDataset, type Dataset } from "./dataset";
import { computeDueCosts, RETENTIONS } from "./due-cost";
import { computeRatingFocalLogLikelihood } from "./focal";
import { countPreviousReviews } from "./hlr/traces";
import { crossValidate, type HeldOutResult, type MemoryModel } from "./memory-model";
import { resolveModels } from "./models/index";

export interface EvaluateOptions extends DaySettings {
  /** Names of built-in models, or custom models. */
  models?: readonly (string | MemoryModel)[];
}

export interface Score {
  model: string;
  logLoss: number;
  /**
   * The due-date cost: the error of the due dates against the day when recall reaches the
   * retention. Lower is better. Null if the model has no due dates, or no interval is at least two
   * days.
   */
  dueCost: number | null;
  /** Null if the scored reviews all passed, or all failed. */
  auc: number | null;
  /** The RMSE over bins of interval, review count and lapse count. */
  rmse: number;
  /** The mean focal log-likelihood, negated. */
  focalLoss: number;
  /** The number of scored reviews. */
  reviews: number;
}

export interface Evaluation extends HeldOutResult<unknown> {
  model: MemoryModel;
  score: Score;
  /** The focal loss of each prediction. */
  focalLosses: Float64Array;
  /**
   * The due-date cost of each prediction, or NaN where undefined. Empty if the model has no
   * `areDue`.
   */
  dueCosts: Float64Array;
}

export function sortByLogLoss<ScoreType extends Score>(scores: readonly ScoreType[]): ScoreType[] {
  return scores.toSorted((a, b) => a.logLoss - b.logLoss);
}

/**
 * Returns each scored review's bin key. Bins are geometric, with the ratios of the
 * open-spaced-repetition benchmark.
 */
function computeBinKeys(data: Dataset): Float64Array {
  const elapsedDays = data.askedGaps(true, DAY);
  const { rating } = data.log.columns;
  const reviewCounts = countPreviousReviews(data, (row) => elapsedDays[row] >= 0);
  const lapseCounts = countPreviousReviews(
    data,
    (row) => elapsedDays[row] >= 0 && rating[row] === 1,
  );
  const getBinIndex = (value: number, ratio: number): number =>
    value < 1 ? 0 : 1 + Math.floor(Math.log(value) / Math.log(ratio));
  return new Float64Array(data.scored).map(
    (row) =>
      getBinIndex(Math.max(elapsedDays[row], 1), 3.62) +
      100 * getBinIndex(reviewCounts[row] + 2, 1.89) +
      1e4 * getBinIndex(lapseCounts[row], 1.73),
  );
}

export async function* evaluateModels(
  data: Dataset,
  models?: EvaluateOptions["models"],
): AsyncGenerator<Evaluation> {
  const bins = computeBinKeys(data);
  for (const model of resolveModels(models)) {
    const heldOut = await crossValidate(model, data, RETENTIONS);
    const { predictions, areDue } = heldOut;
    const costs = areDue.length > 0 ? computeDueCosts(data, areDue) : new Float64Array(0);
    const validCosts = costs.filter((cost) => cost >= 0);
    const outcomes = data.outcomes.subarray(-predictions.length);
    const ratings = gatherRows(data.log.columns.rating, data.scored.subarray(-predictions.length));
    const focalLosses = predictions.map((p, i) => -computeRatingFocalLogLikelihood(p, ratings[i]));
    const score = {
      model: model.name,
      logLoss: logLoss(predictions, outcomes),
      dueCost: validCosts.length > 0 ? computeMean(validCosts) : null,
      auc: auc(predictions, outcomes),
      rmse: binnedRmse(predictions, outcomes, bins.subarray(-predictions.length)),
      focalLoss: computeMean(focalLosses),
      reviews: predictions.length,
    };
    yield { ...heldOut, model, score, focalLosses, dueCosts: costs };
  }
}

/**
 * Scores models on one learner's `reviews` (times in epoch milliseconds), in ascending order of log
 * loss. Rejects if a review or option is invalid, or if there are too few reviews to score.
 * @example const [best] = await evaluate(log, { models: ["scheduler", "fsrs7"] });
 */
export async function evaluate(
  reviews: Iterable<ReviewInput>,
  options: EvaluateOptions = {},
): Promise<Score[]> {
  checkOptionNames(options, ["models", "dayStart", "timeZone"]);
  const scores: Score[] = [];
  for await (const { score } of evaluateModels(createDataset(reviews, options), options.models))
    scores.push(score);
  return sortByLogLoss(scores);
}
