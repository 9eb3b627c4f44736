// Named views of a learner vector, whose slot order is private to this directory.

import { asFloats } from "../../assembly/runtime/host";
import * as slots from "../../assembly/scheduler/layout";

/** @internal */
export { FEATURE_COUNT } from "../../assembly/scheduler/layout";

/** The Gaussian posterior over the feature weights, and the smoothed weights that intervals use. */
export class PosteriorView {
  readonly means: Float64Array;
  /** FEATURE_COUNT rows. */
  readonly covariance: Float32Array;
  readonly smoothedWeights: Float64Array;

  constructor(private readonly learner: Float64Array) {
    this.means = learner.subarray(0, slots.FEATURE_COUNT);
    this.covariance = asFloats(learner.subarray(slots.COVARIANCE, slots.POSTERIOR_TIME));
    this.smoothedWeights = learner.subarray(slots.SMOOTHED_WEIGHTS, slots.POSTERIOR_LENGTH);
  }

  /** The time of the last update. */
  get time(): number {
    return this.learner[slots.POSTERIOR_TIME];
  }

  set time(time: number) {
    this.learner[slots.POSTERIOR_TIME] = time;
  }

  get reviewCount(): number {
    return this.learner[slots.POSTERIOR_REVIEW_COUNT];
  }

  set reviewCount(count: number) {
    this.learner[slots.POSTERIOR_REVIEW_COUNT] = count;
  }
}

const STATISTIC_SLOTS = {
  lastReview: slots.LEARNER_LAST_REVIEW,
  reviewCount: slots.LEARNER_REVIEW_COUNT,
  timedReviewCount: slots.TIMED_REVIEW_COUNT,
  sessionReviewCount: slots.SESSION_REVIEW_COUNT,
  baselineLogSeconds: slots.BASELINE_LOG_SECONDS,
  baselineFailureRate: slots.BASELINE_FAILURE_RATE,
  baselineLogPosition: slots.BASELINE_LOG_POSITION,
  fastExcessFailureRate: slots.FAST_EXCESS_FAILURE_RATE,
  slowExcessFailureRate: slots.SLOW_EXCESS_FAILURE_RATE,
  smoothingDay: slots.SMOOTHING_DAY,
  smoothingDistance: slots.SMOOTHING_DISTANCE,
};

/** The running statistics of assembly/scheduler/statistics.ts and smoothing.ts. */
export type StatisticName = keyof typeof STATISTIC_SLOTS;

export function getStatistic(learner: Float64Array, name: StatisticName): number {
  return learner[STATISTIC_SLOTS[name]];
}

export function setStatistic(learner: Float64Array, name: StatisticName, value: number): void {
  learner[STATISTIC_SLOTS[name]] = value;
}

export function createLearnerVector(): Float64Array {
  return new Float64Array(slots.LEARNER_LENGTH);
}

export function copyPosterior(source: Float64Array, destination: Float64Array): void {
  destination.set(source.subarray(0, slots.POSTERIOR_LENGTH));
}
