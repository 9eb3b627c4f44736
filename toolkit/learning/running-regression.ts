// Online median regression: a Kalman filter with clipped errors.

import { clamp } from "./logistic";

// The initial variance of each coefficient, its process variance per row, and the observation
// variance.
const PRIOR_VARIANCE = 0.004;
const DRIFT_VARIANCE = 5e-7;
const ERROR_VARIANCE = 0.4;
/** Errors are clipped to this magnitude, so the fit converges to the median. */
const ERROR_CLIP = 0.25;
const MAX_INNOVATION = 0.7;

/** The constants are tuned for log-duration targets and features of about unit scale. */
export class RunningRegression {
  readonly coefficients: Float64Array;
  /** The lower triangle, in row-major order. */
  private readonly covariance: Float64Array;
  private readonly crossCovariance: Float64Array;

  constructor(prior: readonly number[]) {
    const { length } = prior;
    this.coefficients = Float64Array.from(prior);
    this.crossCovariance = new Float64Array(length);
    this.covariance = new Float64Array((length * (length + 1)) / 2);
    for (let j = 0; j < length; j++) this.covariance[(j * (j + 3)) / 2] = PRIOR_VARIANCE;
  }

  /** Returns the dot product of the coefficients with the first `coefficients.length` features. */
  predict(features: Float64Array): number {
    const { coefficients } = this;
    let sum = 0;
    for (let j = 0; j < coefficients.length; j++) sum += coefficients[j] * features[j];
    return sum;
  }

  update(features: Float64Array, target: number): void {
    const { coefficients, covariance, crossCovariance } = this;
    const { length } = coefficients;
    // crossCovariance = covariance · features
    for (let j = 0, offset = 0; j < length; j++) {
      const feature = features[j];
      let sum = 0;
      for (let k = 0; k < j; k++, offset++) {
        sum += covariance[offset] * features[k];
        crossCovariance[k] += covariance[offset] * feature;
      }
      crossCovariance[j] = sum + covariance[offset++] * feature;
    }
    let variance = ERROR_VARIANCE;
    for (let j = 0; j < length; j++) variance += crossCovariance[j] * features[j];
    const innovation =
      MAX_INNOVATION * clamp((target - this.predict(features)) / ERROR_CLIP, -1, 1);
    for (let j = 0, offset = 0; j < length; j++) {
      const kalmanGain = crossCovariance[j] / variance;
      coefficients[j] += kalmanGain * innovation;
      for (let k = 0; k <= j; k++) covariance[offset++] -= kalmanGain * crossCovariance[k];
      covariance[offset - 1] += DRIFT_VARIANCE;
    }
  }
}
