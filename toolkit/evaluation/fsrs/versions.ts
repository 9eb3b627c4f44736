// The published weights of FSRS, and their bounds.

import type { FsrsKernel } from "../../../bindings/fsrs/replay";

export interface FsrsVersion {
  name: string;
  kernel: FsrsKernel;
  /** Whether elapsed time is measured in integer calendar days. */
  usesCalendarDays: boolean;
  /** The first four are the initial stabilities, one per rating. */
  weights: readonly (readonly [published: number, min: number, max: number])[];
  /** Indices j with the constraint weights[j] ≥ weights[j − 1]. */
  monotonicIndices: readonly number[];
  /**
   * Standard deviations of the prior around the published weights, tuned per version on public
   * logs.
   */
  priorDeviations: { logStability: number; rangeFraction: number };
}

export const FSRS6: FsrsVersion = {
  name: "fsrs6",
  kernel: "replayFsrs6",
  usesCalendarDays: true,
  // biome-ignore format: one line for each group of weights
  weights: [
    [0.212, 0.001, 100], [1.2931, 0.001, 100], [2.3065, 0.001, 100], [8.2956, 0.001, 100],
    // Difficulty
    [6.4133, 1, 10], [0.8334, 0.001, 4], [3.0194, 0.001, 4], [0.001, 0.001, 0.75],
    // Stability after a pass
    [1.8722, 0, 4.5], [0.1666, 0, 0.8], [0.796, 0.001, 3.5],
    // Stability after a lapse
    [1.4835, 0.001, 5], [0.0614, 0.001, 0.25], [0.2629, 0.001, 0.9], [1.6483, 0, 4],
    // Hard penalty and Easy bonus
    [0.6014, 0, 1], [1.8729, 1, 6],
    // Same-day stability
    [0.5425, 0, 2], [0.0912, 0, 2], [0.0658, 0.01, 0.8],
    // Forgetting curve decay
    [0.1542, 0.1, 0.8],
  ],
  monotonicIndices: [],
  priorDeviations: { logStability: 1.2, rangeFraction: 0.1 },
};

export const FSRS7: FsrsVersion = {
  name: "fsrs7",
  kernel: "replayFsrs7",
  usesCalendarDays: false,
  // biome-ignore format: one line for each group of weights
  weights: [
    [0.1104, 1e-4, 50], [2.2395, 1e-4, 100], [3.9221, 1e-4, 100], [11.7841, 1e-4, 100],
    // Difficulty
    [6.1686, 1, 10], [0.6457, 0.001, 4], [3.6807, 0.1, 4],
    // Slow stability: pass, lapse, Hard penalty and Easy bonus
    [1.9795, 0, 4], [0, 0, 1.2], [1.3826, 0.3, 3],
    [0.7024, 0.01, 1.5], [0.5999, 0.1, 1], [0.8146, 0, 3.5], [0.6398, 0, 1], [1, 1, 7],
    // Fast stability, in the same order
    [1.3207, 0, 4], [0.6707, 0, 2], [3.8668, 0.5, 6],
    [0.4416, 0.001, 1.5], [0.0934, 0.001, 1], [1.8631, 0, 5], [0.6162, 0, 1], [1.0869, 1, 7],
    // Decays and bases of the two forgetting curves
    [0.1567, 0.01, 0.25], [0.0801, 0.01, 0.95], [0.2421, 0.2, 0.85], [0.9464, 0.5, 0.99],
    // Mixture weights of the two curves
    [0.1433, 0.01, 1], [0.7145, 0.1, 1], [0, 0, 0.9], [0.5667, 0.1, 1.1], [0.3734, 0, 1],
    // Effect of difficulty on the slow curve's rate, and of stability on the fast curve's shape
    [0.5333, 0, 0.6], [0.3048, 0, 0.6],
  ],
  monotonicIndices: [1, 2, 3, 26],
  priorDeviations: { logStability: 0.7, rangeFraction: 0.08 },
};
