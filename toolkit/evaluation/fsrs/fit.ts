// Fits FSRS to a learner by log loss, with a prior around the published weights.

import { clamp, logit } from "../../learning/logistic";
import { minimizeLogLoss, type Prior } from "../../learning/optimizer";
import type { Dataset } from "../dataset";
import { createFsrsReplayer } from "./replay";
import type { FsrsVersion } from "./versions";

/** The initial stabilities span orders of magnitude, so they are fitted in log space. */
const INITIAL_STABILITY_COUNT = 4;
/** A fit stops when an iteration reduces the mean log loss by less than this. */
const LOSS_TOLERANCE = 1e-4;

/**
 * The official optimizer's weight ¼ + ¾ x³ for a review at relative position x = `fraction` in the
 * log, scaled to a mean of 1.
 */
const computeRecencyWeight = (fraction: number): number => (4 + 12 * fraction ** 3) / 7;

const toParameter = (weight: number, j: number): number =>
  j < INITIAL_STABILITY_COUNT ? Math.log(weight) : weight;

function createPriors({ weights, priorDeviations }: FsrsVersion): Prior[] {
  return weights.map((range, j) => {
    const [mean, min, max] = range.map((weight) => toParameter(weight, j));
    const standardDeviation =
      j < INITIAL_STABILITY_COUNT
        ? priorDeviations.logStability
        : priorDeviations.rangeFraction * (max - min);
    return { mean, standardDeviation, min, max };
  });
}

function toWeights(
  { weights: ranges, monotonicIndices }: FsrsVersion,
  parameters: readonly number[],
): number[] {
  const weights = parameters.map((value, j) =>
    j < INITIAL_STABILITY_COUNT ? clamp(Math.exp(value), ranges[j][1], ranges[j][2]) : value,
  );
  for (const j of monotonicIndices) weights[j] = Math.max(weights[j], weights[j - 1]);
  return weights;
}

/** Fits weights to `training` within the published bounds. `start` is an optional initial point. */
export function fitFsrs(version: FsrsVersion, training: Dataset, start?: number[]): number[] {
  const replay = createFsrsReplayer(version, training);
  const { outcomes } = training;
  const computeLogOdds = (parameters: readonly number[]): Float64Array =>
    replay(toWeights(version, parameters)).map(logit);
  const weights = outcomes.map((_, i) => computeRecencyWeight((i + 0.5) / outcomes.length));
  const searchOptions = {
    start: start?.map(toParameter),
    tolerance: LOSS_TOLERANCE * outcomes.length,
  };
  return toWeights(
    version,
    minimizeLogLoss(
      { priors: createPriors(version), outcomes, weights, model: computeLogOdds },
      searchOptions,
    ),
  );
}
