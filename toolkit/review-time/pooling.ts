// Aggregates one method's scores across learners, with equal weight per learner.

import { computeMean, computeNonNullMean } from "../data/statistics";
import { addRatios, type TimeErrors, type TimeScore } from "./scores";

const SECONDS_FIELDS = ["trueMean", "predictedMean", "mae", "rmse"] as const;
const PERCENT_FIELDS = ["mape", "within2"] as const;
const SCALE_ITERATIONS = 100;

/** A learner's errors, their `weight` in the mean, and the learner's duration `scale`. */
interface WeightedErrors {
  errors: TimeErrors;
  weight: number;
  scale: number;
}

function averageErrors(entries: readonly WeightedErrors[]): TimeErrors {
  const weights = entries.map(({ weight }) => weight);
  const computeWeightedMean = (getValue: (entry: WeightedErrors) => number): number =>
    computeMean(entries.map(getValue), weights);
  return {
    reviews: entries.reduce((sum, { errors }) => sum + errors.reviews, 0),
    ...Object.fromEntries([
      ...SECONDS_FIELDS.map((field) => [
        field,
        computeWeightedMean(({ errors, scale }) => errors[field] / scale),
      ]),
      ...PERCENT_FIELDS.map((field) => [field, computeWeightedMean(({ errors }) => errors[field])]),
    ]),
  };
}

/** Returns the pooled errors of each bucket, keyed by its lower recall bound. */
function poolBuckets(scores: readonly TimeScore[], scales: number[]): Map<number, TimeErrors> {
  const entries = scores.flatMap(({ buckets, reviews }, i) =>
    buckets.map((errors) => ({ errors, weight: errors.reviews / reviews, scale: scales[i] })),
  );
  const groups = Map.groupBy(entries, ({ errors }) => errors.recall);
  return new Map(Array.from(groups, ([recall, group]) => [recall, averageErrors(group)]));
}

/**
 * Fits mean duration = learner scale × bucket duration by alternating updates, and normalises the
 * scales to a mean of 1. A learner's raw mean would confound low recall with a large scale.
 */
function fitScales(scores: readonly TimeScore[], field: "trueMean" | "predictedMean"): number[] {
  let scales = scores.map((score) => score[field]);
  for (let iteration = 0; iteration < SCALE_ITERATIONS; iteration++) {
    const curve = poolBuckets(scores, scales);
    scales = scores.map(({ [field]: learnerMean, buckets }) => {
      const pooledMeans = buckets.map(({ recall }) => (curve.get(recall) as TimeErrors)[field]);
      return (
        learnerMean /
        computeMean(
          pooledMeans,
          buckets.map(({ reviews }) => reviews),
        )
      );
    });
  }
  const meanScale = computeMean(scales);
  return scales.map((scale) => scale / meanScale);
}

/**
 * Averages `scores`. Bucket durations are normalised to the mean learner scale, so that slow
 * learners do not bias the curve.
 */
export function averageTimeScores(scores: readonly TimeScore[]): TimeScore {
  if (scores.length === 1) return scores[0];
  // Predictions get separate scales, since a method may not model differences between learners.
  const predictedBuckets = poolBuckets(scores, fitScales(scores, "predictedMean"));
  const buckets = Array.from(
    poolBuckets(scores, fitScales(scores, "trueMean")),
    ([recall, errors]) => ({
      recall,
      ...errors,
      predictedMean: (predictedBuckets.get(recall) as TimeErrors).predictedMean,
    }),
  );
  const names = Object.keys(scores[0].correlations) as (keyof TimeScore["correlations"])[];
  const correlations = names.map((name) => [
    name,
    computeNonNullMean(scores.map((score) => score.correlations[name])),
  ]);
  return {
    method: scores[0].method,
    ...averageErrors(scores.map((errors) => ({ errors, weight: 1, scale: 1 }))),
    buckets: addRatios(buckets.sort((a, b) => a.recall - b.recall)),
    correlations: Object.fromEntries(correlations),
  };
}
