// The prior over a new learner's weights, and the filter's process model.

import {
  F_BIAS,
  FEATURE_COUNT,
  PERSISTENT_FEATURE_COUNT,
  STANDARD_DEVIATIONS,
} from "../../../assembly/scheduler/layout";
import { FEATURE_NAMES, FEATURES, type FeatureName } from "../../../bindings/scheduler/features";
import {
  createLearnerVector,
  PosteriorView,
  setStatistic,
} from "../../../bindings/scheduler/learner-vector";
import { type Dynamics, packWeights } from "../../../bindings/scheduler/shared-weights";
import { computeMean } from "../../../toolkit/data/statistics";
import { NEVER } from "../../../toolkit/reviews/review";
import type { TrainingLearner } from "./learners";

/** Halving or doubling any one of these changes log loss by about 0.0001. */
export const DYNAMICS: Dynamics = {
  wander: 4e-6,
  driftDays: 50,
  driftReviews: 5000,
  formDays: 0.1,
  formReviews: 60,
  formSpread: 0.3,
  driftSpread: 0.5,
  youthDriftSpread: 0.4,
  gapDriftSpread: 0.25,
  ageDriftSpread: 0.25,
};

/** These features are not inputs of the network, so their prior means are estimated. The others are fixed. */
const ESTIMATED_FEATURES: FeatureName[] = [
  "meanPace",
  "youngPace",
  "passPace",
  "laterPace",
  "slumpMet",
  "slump",
];
/** A sign-constrained weight starts this far inside its range, so that it can move either way. */
const RANGE_MARGIN = 0.1;
/** Posterior means vary less than the learners' true weights, so these are added to their variance. */
const EXTRA_VARIANCE = 0.01;
const EXTRA_BIAS_VARIANCE = 0.3;
/**
 * A new learner starts this far below the median one, until their reviews correct it. The learner bound
 * is centred on these weights, and a weak learner needs its range more than a strong one, whose
 * intervals the upper bound sets.
 */
const DEFAULT_LEARNER_SHIFTS = { bias: -0.2, youth: -0.15 };

function getInitialMean(name: FeatureName): number {
  if (name === "bias") return 2;
  if (name === "slope") return 0.85;
  if (name === "gap") return 0.2;
  const [min, max] = FEATURES[name].range;
  return RANGE_MARGIN * Math.sign(min + max);
}

export class Prior {
  /** The learners' mean weights minus the prior means. */
  readonly shift = new Float64Array(FEATURE_COUNT);
  private readonly means = new Float64Array(FEATURE_COUNT);
  private readonly variances = new Float64Array(FEATURE_COUNT);

  constructor() {
    for (const name of FEATURE_NAMES) this.means[FEATURES[name].slot] = getInitialMean(name);
  }

  /** One step of expectation-maximization, from the learners' last filter runs. */
  update(learners: readonly TrainingLearner[]): void {
    for (const name of FEATURE_NAMES) {
      const { slot } = FEATURES[name];
      const weights = learners.map(({ meanWeights }) => meanWeights[slot]);
      const mean = computeMean(weights);
      if (ESTIMATED_FEATURES.includes(name)) this.means[slot] = mean;
      this.shift[slot] = mean - this.means[slot];
      this.variances[slot] = computeMean(weights.map((weight) => (weight - mean) ** 2));
    }
  }

  /** The learner vector of the default learner. */
  createDefaultLearner(): Float64Array {
    const learner = this.createLearner(0);
    const { means, covariance } = new PosteriorView(learner);
    for (const [name, shift] of Object.entries(DEFAULT_LEARNER_SHIFTS)) {
      const { slot } = FEATURES[name as FeatureName];
      means[slot] += shift;
      covariance[slot * (FEATURE_COUNT + 1)] += shift ** 2;
    }
    return learner;
  }

  /** The learner vector at the prior means, with `addedVariance` on each persistent weight. */
  createLearner(addedVariance: number): Float64Array {
    const learner = createLearnerVector();
    const posterior = new PosteriorView(learner);
    posterior.time = NEVER;
    setStatistic(learner, "lastReview", NEVER);
    posterior.means.set(this.means);
    const deviations = packWeights([], DYNAMICS).subarray(STANDARD_DEVIATIONS);
    for (let slot = 0; slot < FEATURE_COUNT; slot++) {
      const extraVariance =
        addedVariance + (slot === F_BIAS ? EXTRA_BIAS_VARIANCE : EXTRA_VARIANCE);
      posterior.covariance[slot * (FEATURE_COUNT + 1)] =
        slot < PERSISTENT_FEATURE_COUNT
          ? this.variances[slot] + extraVariance
          : deviations[slot - PERSISTENT_FEATURE_COUNT] ** 2;
    }
    return learner;
  }
}
