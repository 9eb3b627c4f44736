import { clamp } from "../../bindings/math/scalar";

export { clamp, sigmoid } from "../../bindings/math/scalar";

/** Probabilities are clipped to [ε, 1 − ε] before they are scored or converted to logits. */
export const PROBABILITY_EPSILON = 1e-6;

export function logit(probability: number): number {
  const clipped = clamp(probability, PROBABILITY_EPSILON, 1 - PROBABILITY_EPSILON);
  return Math.log(clipped / (1 - clipped));
}
