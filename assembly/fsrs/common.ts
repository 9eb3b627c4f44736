// Formulas common to FSRS-6 and FSRS-7. Weights are indexed as in the published algorithm.

import { clamp } from "../math/scalar";
import { allocateDoubles, Doubles, Int } from "../runtime/host";
import { BUFFER_LENGTH, WEIGHTS } from "./layout";

export const buffer: Doubles = /* @__PURE__ */ allocateDoubles(BUFFER_LENGTH);

export const MAX_STABILITY: number = 36500.0;

/** @inline */
export function w(index: Int): number {
  return buffer[WEIGHTS + index];
}

/** (1 + scale · days)^(−decay). */
/** @inline */
export function evaluatePowerCurve(scale: number, decay: number, days: number): number {
  return Math.exp(-decay * Math.log(1.0 + scale * days));
}

/** Returns the difficulty after a first review with `rating`, before clamping to [1, 10]. */
export function computeInitialDifficulty(rating: Int): number {
  return w(4) - Math.exp(w(5) * (rating - 1)) + 1.0;
}

/**
 * Adds `step` to `difficulty`, damped near 10, then interpolates toward `targetDifficulty` by
 * `reversionRate`.
 */
/** @inline */
export function computeNextDifficulty(
  difficulty: number,
  step: number,
  reversionRate: number,
  targetDifficulty: number,
): number {
  return clamp(
    reversionRate * targetDifficulty +
      (1.0 - reversionRate) * (difficulty + (step * (10.0 - difficulty)) / 9.0),
    1.0,
    10.0,
  );
}
