// Estimates the state of a card before its first logged review, from that review's row.

import { clamp } from "../../../bindings/math/scalar";
import { type InitialState, MAX_INTERVAL_DAYS } from "../../reviews/metadata";

/** The scheduling columns of a revlog row. Intervals are days if positive, and seconds if negative. */
export interface RowSchedule {
  factor: number;
  lastInterval: number;
  interval: number;
}

/** A smaller nonzero `factor` is FSRS's difficulty, mapped from 1–10 to 100–1100. */
const MIN_EASE_FACTOR = 1300;
const DEFAULT_EASE = 2.5;

function decodeFactor(factor: number): Pick<InitialState, "ease" | "difficulty"> {
  if (factor >= MIN_EASE_FACTOR) return { ease: Math.min(factor / 1000, 100) };
  return factor > 0 ? { difficulty: clamp(1 + (9 * (factor - 100)) / 1000, 1, 10) } : {};
}

/** Returns undefined if the row has no interval in days, and so shows no earlier learning. */
export function estimateInitialState(
  firstReview: number,
  { factor, lastInterval, interval }: RowSchedule,
): InitialState | undefined {
  const strength = decodeFactor(factor);
  // After a relearning step, only the next interval reflects the card's strength.
  const days = lastInterval > 0 ? lastInterval : interval / (strength.ease ?? DEFAULT_EASE);
  if (!(days >= 1)) return undefined;
  return { firstReview, intervalDays: Math.min(days, MAX_INTERVAL_DAYS), ...strength };
}
