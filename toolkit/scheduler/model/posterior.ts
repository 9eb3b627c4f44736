// The stored form of the posterior over a learner's weights.

import {
  checkBetween,
  checkInteger,
  checkObject,
  isBetween,
  throwTypeError,
} from "../../../bindings/checks/values";
import { FEATURES } from "../../../bindings/scheduler/features";
import { FEATURE_COUNT, PosteriorView } from "../../../bindings/scheduler/learner-vector";
import { decodeLatin1, encodeLatin1 } from "../../data/latin1";
import { checkNumbers } from "../../data/stored";
import { checkTime } from "../../reviews/checks";

/** A Gaussian posterior over the feature weights. */
export interface Belief {
  weights: number[];
  /** The lower triangle, row by row, as little-endian 32-bit floats in base64. */
  covariance: string;
  /** The time of its last update. */
  time: number;
  /** The number of reviews that it covers. */
  reviewCount: number;
}

const TRIANGLE_BYTES = 2 * FEATURE_COUNT * (FEATURE_COUNT + 1);
const MAX_WEIGHT = 20;
const MAX_VARIANCE = 100;

export function serializePosterior(learner: Float64Array): Belief {
  const { means, covariance, time, reviewCount } = new PosteriorView(learner);
  const triangle = new Float32Array(TRIANGLE_BYTES / 4);
  for (let row = 0, index = 0; row < FEATURE_COUNT; row++) {
    for (let column = 0; column <= row; column++)
      triangle[index++] = covariance[row * FEATURE_COUNT + column];
  }
  return {
    weights: Array.from(means),
    covariance: btoa(decodeLatin1(new Uint8Array(triangle.buffer), 0, TRIANGLE_BYTES)),
    time,
    reviewCount,
  };
}

function decodeTriangle(name: string, text: string): Float32Array {
  const hasLength = typeof text === "string" && text.length === (TRIANGLE_BYTES / 3) * 4;
  if (!hasLength || /[^A-Za-z0-9+/]/.test(text))
    throwTypeError(name, text, `${TRIANGLE_BYTES} bytes in base64`);
  const bytes = new Uint8Array(TRIANGLE_BYTES);
  encodeLatin1(atob(text), bytes);
  return new Float32Array(bytes.buffer);
}

/** Returns a copy of `stored`, a weight for each feature, after checking each against its range. */
export function checkWeights(name: string, stored: number[]): number[] {
  const weights = checkNumbers(name, stored, FEATURE_COUNT, MAX_WEIGHT);
  for (const { slot, range } of Object.values(FEATURES)) {
    if (!isBetween(weights[slot], range[0], range[1]))
      checkBetween(`${name}[${slot}]`, weights[slot], ...range);
  }
  return weights;
}

/** Checks `stored` and writes it into `learner`. The smoothed weights are set to its means. */
export function deserializePosterior(name: string, stored: Belief, learner: Float64Array): void {
  checkObject(name, stored);
  const posterior = new PosteriorView(learner);
  const { means, covariance, smoothedWeights } = posterior;
  means.set(checkWeights(`${name}.weights`, stored.weights));
  smoothedWeights.set(means);
  posterior.time = checkTime(`${name}.time`, stored.time);
  posterior.reviewCount = checkInteger(`${name}.reviewCount`, stored.reviewCount, 0, 1e15);
  const triangle = decodeTriangle(`${name}.covariance`, stored.covariance);
  for (let row = 0, rowStart = 0; row < FEATURE_COUNT; rowStart += ++row) {
    const variance = triangle[rowStart + row];
    for (let column = row; column >= 0; column--) {
      const value = triangle[rowStart + column];
      covariance[row * FEATURE_COUNT + column] = covariance[column * FEATURE_COUNT + row] = value;
      // The Cauchy–Schwarz inequality, with a tolerance for rounding.
      const maxSquare = variance * covariance[column * (FEATURE_COUNT + 1)] * 1.01 + 1e-6;
      if (variance > -1e-6 && variance <= MAX_VARIANCE && value * value <= maxSquare) continue;
      throw new RangeError(`${name}.covariance is corrupt: entry (${row}, ${column}) is ${value}`);
    }
  }
}
