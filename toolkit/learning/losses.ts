import { checkList, checkPerItem } from "../../bindings/checks/lists";
import { checkBetween, isBetween } from "../../bindings/checks/values";
import { computeRanks } from "../data/statistics";
import { clamp, PROBABILITY_EPSILON } from "./logistic";

function checkPairs(predictions: ArrayLike<number>, outcomes: ArrayLike<number>): void {
  checkList("outcomes", outcomes);
  checkPerItem("outcomes", outcomes, checkList("predictions", predictions));
  if (predictions.length === 0) throw new RangeError("predictions must not be empty");
  for (let i = 0; i < predictions.length; i++) {
    if (isBetween(predictions[i], 0, 1) && isBetween(outcomes[i], 0, 1)) continue;
    checkBetween(`predictions[${i}]`, predictions[i], 0, 1);
    checkBetween(`outcomes[${i}]`, outcomes[i], 0, 1);
  }
}

export function computeLogLikelihood(prediction: number, outcome: number): number {
  const p = clamp(prediction, PROBABILITY_EPSILON, 1 - PROBABILITY_EPSILON);
  return (
    (outcome > 0 ? outcome * Math.log(p) : 0) + (outcome < 1 ? (1 - outcome) * Math.log(1 - p) : 0)
  );
}

/**
 * Returns the mean negative log-likelihood of `outcomes`, in nats. Throws a RangeError unless
 * `predictions` and `outcomes` are non-empty, have equal length, and contain values from 0 to 1.
 */
export function logLoss(predictions: ArrayLike<number>, outcomes: ArrayLike<number>): number {
  checkPairs(predictions, outcomes);
  let sum = 0;
  for (let i = 0; i < predictions.length; i++)
    sum -= computeLogLikelihood(predictions[i], outcomes[i]);
  return sum / predictions.length;
}

/**
 * Returns the probability that a pass (an outcome above ½) is ranked above a failure, or null if
 * either class is absent. Throws as `logLoss` does.
 */
export function auc(predictions: ArrayLike<number>, outcomes: ArrayLike<number>): number | null {
  checkPairs(predictions, outcomes);
  const ranks = computeRanks(Float64Array.from(predictions));
  let passCount = 0;
  let rankSum = 0;
  for (let i = 0; i < ranks.length; i++) {
    if (outcomes[i] <= 0.5) continue;
    passCount++;
    rankSum += ranks[i];
  }
  const pairCount = passCount * (ranks.length - passCount);
  return pairCount === 0 ? null : (rankSum - (passCount * (passCount - 1)) / 2) / pairCount;
}

export interface Bin {
  count: number;
  predicted: number;
  observed: number;
}

/** Returns the mean prediction and outcome of each bin, in ascending order of bin key. */
export function computeBinMeans(
  predictions: ArrayLike<number>,
  outcomes: ArrayLike<number>,
  bins: ArrayLike<number>,
): Map<number, Bin> {
  const meansByBin = new Map<number, Bin>();
  for (let i = 0; i < predictions.length; i++) {
    const bin = meansByBin.get(bins[i]) ?? { count: 0, predicted: 0, observed: 0 };
    if (bin.count++ === 0) meansByBin.set(bins[i], bin);
    bin.predicted += (predictions[i] - bin.predicted) / bin.count;
    bin.observed += (outcomes[i] - bin.observed) / bin.count;
  }
  return new Map([...meansByBin].sort(([a], [b]) => a - b));
}

/**
 * The RMSE of each bin's mean prediction against its mean outcome, weighted by its size. `bins` has
 * each prediction's bin. Throws as `logLoss` does.
 * @example binnedRmse(predictions, outcomes, predictions.map((p) => Math.floor(10 * p)));
 */
export function binnedRmse(
  predictions: ArrayLike<number>,
  outcomes: ArrayLike<number>,
  bins: ArrayLike<number>,
): number {
  checkPairs(predictions, outcomes);
  checkList("bins", bins);
  checkPerItem("bins", bins, predictions.length);
  let sum = 0;
  for (const { count, predicted, observed } of computeBinMeans(
    predictions,
    outcomes,
    bins,
  ).values()) {
    sum += count * (predicted - observed) ** 2;
  }
  return Math.sqrt(sum / predictions.length);
}
