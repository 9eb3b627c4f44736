// Errors of predicted review times, overall and by 5% bucket of recall.

import { gatherRows, groupRows } from "../data/columns";
import { computeMean, computePearson, computeSpearman } from "../data/statistics";

/** Errors and means are in seconds, except `mape` and `within2`, which are percentages. */
export interface TimeErrors {
  reviews: number;
  trueMean: number;
  predictedMean: number;
  mae: number;
  rmse: number;
  mape: number;
  within2: number;
}

export interface Bucket extends TimeErrors {
  /** The bucket's lower recall bound. */
  recall: number;
  /**
   * `trueMean` and `predictedMean` divided by those of the 0.85 to 0.90 bucket; null if that bucket
   * is empty.
   */
  trueRatio: number | null;
  predictedRatio: number | null;
}

export interface TimeScore extends TimeErrors {
  method: string;
  buckets: Bucket[];
  /**
   * Correlations of bucket recall with the true and the predicted means, weighted by bucket size.
   */
  correlations: Record<
    "truePearson" | "trueSpearman" | "predictedPearson" | "predictedSpearman",
    number | null
  >;
}

type BucketErrors = TimeErrors & { recall: number };

const BUCKET_COUNT = 20;
export const BUCKET_WIDTH = 1 / BUCKET_COUNT;

function computeErrors(actualSeconds: Float64Array, predictions: Float64Array): TimeErrors {
  const errors = predictions.map((predicted, i) => Math.abs(predicted - actualSeconds[i]));
  return {
    reviews: actualSeconds.length,
    trueMean: computeMean(actualSeconds),
    predictedMean: computeMean(predictions),
    mae: computeMean(errors),
    rmse: Math.sqrt(computeMean(errors.map((error) => error * error))),
    mape: 100 * computeMean(errors.map((error, i) => error / actualSeconds[i])),
    within2: 100 * computeMean(errors.map((error) => Number(error <= 2))),
  };
}

export function addRatios(buckets: BucketErrors[]): Bucket[] {
  const referenceBucket = buckets.find(({ recall }) => recall === 0.85);
  return buckets.map((bucket) => ({
    ...bucket,
    trueRatio: referenceBucket ? bucket.trueMean / referenceBucket.trueMean : null,
    predictedRatio: referenceBucket ? bucket.predictedMean / referenceBucket.predictedMean : null,
  }));
}

export function scoreTimes(
  method: string,
  actualSeconds: Float64Array,
  predictions: Float64Array,
  recalls: Float64Array,
): TimeScore {
  const keys = new Int32Array(
    recalls.map((recall) => Math.min(recall * BUCKET_COUNT, BUCKET_COUNT - 1)),
  );
  const { rows, starts } = groupRows(keys, BUCKET_COUNT);
  const buckets = Array.from({ length: BUCKET_COUNT }, (_, key) => {
    const bucketRows = rows.subarray(starts[key], starts[key + 1]);
    return {
      recall: key / BUCKET_COUNT,
      ...computeErrors(gatherRows(actualSeconds, bucketRows), gatherRows(predictions, bucketRows)),
    };
  }).filter(({ reviews }) => reviews > 0);
  const [lowerBounds, sizes, trueMeans, predictedMeans] = (
    ["recall", "reviews", "trueMean", "predictedMean"] as const
  ).map((field) => Float64Array.from(buckets, (bucket) => Number(bucket[field].toPrecision(12))));
  const correlations = {
    truePearson: computePearson(lowerBounds, trueMeans, sizes),
    trueSpearman: computeSpearman(lowerBounds, trueMeans, sizes),
    predictedPearson: computePearson(lowerBounds, predictedMeans, sizes),
    predictedSpearman: computeSpearman(lowerBounds, predictedMeans, sizes),
  };
  return {
    method,
    ...computeErrors(actualSeconds, predictions),
    buckets: addRatios(buckets),
    correlations,
  };
}
