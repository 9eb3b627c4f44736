// The network's training examples: card histories, with loss terms on the states along them.

import { F_CURVE, F_STRENGTH } from "../../../assembly/scheduler/layout";

export interface TrainingReview {
  time: number;
  rating: number;
  isLaterDay: boolean;
  /** Functions of the state after this review. */
  lossTerms: LossTerm[];
}

export type History = TrainingReview[];

/**
 * A loss on the log-odds slope · (the curve's at `days`) + strength · (the curve's at 30 days) +
 * offset.
 */
export abstract class LossTerm {
  // `setCoefficients` sets these.
  slope = 0.5;
  strength = 0.5;
  offset = 0.5;

  constructor(readonly days: number) {}

  /** The loss's derivative in the log-odds. */
  abstract getDerivative(logOdds: number): number;
}

/** Sets the coefficients of `term` from the learner's `weights` and the review's `features`. */
export function setCoefficients(
  term: Omit<LossTerm, "days" | "getDerivative">,
  weights: ArrayLike<number>,
  features: ArrayLike<number>,
): void {
  term.slope = weights[F_CURVE];
  term.strength = weights[F_STRENGTH];
  term.offset = -term.slope * features[F_CURVE] - term.strength * features[F_STRENGTH];
  for (let i = 0; i < features.length; i++) term.offset += weights[i] * features[i];
}
