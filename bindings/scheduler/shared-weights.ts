// The parameters that all learners share, packed for the module.

import * as slots from "../../assembly/scheduler/layout";
import { FEATURES } from "./features";

/** @internal */
export { NETWORK_LENGTH } from "../../assembly/scheduler/layout";

/** The Kalman filter's process model. A `…Spread` is the stationary standard deviation of a mean-reverting weight. */
export interface Dynamics {
  /** The variance that each persistent weight gains per review. */
  wander: number;
  /** The drift weights and the session weight decay by a factor of e in this many days, or reviews. */
  driftDays: number;
  driftReviews: number;
  formDays: number;
  formReviews: number;
  formSpread: number;
  driftSpread: number;
  youthDriftSpread: number;
  gapDriftSpread: number;
  ageDriftSpread: number;
}

/** `defaultWeights` are the feature weights of the default learner. */
export function packWeights(
  network: ArrayLike<number>,
  dynamics: Dynamics,
  defaultWeights: ArrayLike<number> = [],
): Float64Array {
  const weights = new Float64Array(slots.WEIGHTS_LENGTH);
  weights.set(network);
  weights.set(defaultWeights, slots.DEFAULT_WEIGHTS);
  weights[slots.PROCESS_VARIANCE] = dynamics.wander;
  weights[slots.DRIFT_DAYS] = dynamics.driftDays;
  weights[slots.DRIFT_REVIEWS] = dynamics.driftReviews;
  weights[slots.SESSION_DAYS] = dynamics.formDays;
  weights[slots.SESSION_REVIEWS] = dynamics.formReviews;
  for (const [name, { slot, range }] of Object.entries(FEATURES)) {
    [weights[slots.MIN_WEIGHTS + slot], weights[slots.MAX_WEIGHTS + slot]] = range;
    if (slot < slots.PERSISTENT_FEATURE_COUNT) continue;
    weights[slots.STANDARD_DEVIATIONS + slot - slots.PERSISTENT_FEATURE_COUNT] =
      dynamics[`${name}Spread` as keyof Dynamics];
  }
  return weights;
}
