// Figures about cards for an app to display.

import { type CardId, compareIds } from "../../../bindings/checks/ids";
import { sigmoid } from "../../../bindings/math/scalar";
import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import type { RecallModel } from "../../../bindings/scheduler/model";
import { DAY } from "../../reviews/review";
import type { PackedCard } from "../storage/card";

export interface CardStats {
  /** The days from the last review until recall falls to 0.9, at most 1,000,000. It is 0 for a new card. */
  stability: number;
  /** From 1 to 10. It rises with lapses and Hard, and falls with Easy and passes. */
  difficulty: number;
}

const MIN_STABILITY = 1e-6;
const MAX_STABILITY = 1e6;

/** Bisection in ln t, to a relative error of 1e-6. */
function findStability(model: RecallModel, memory: MemoryState): number {
  let [low, high] = [MIN_STABILITY, MAX_STABILITY];
  while (high > low * (1 + 1e-6)) {
    const days = Math.sqrt(low * high);
    if (model.predictBaselineRecall(memory, memory.lastReview + days * DAY) > 0.9) low = days;
    else high = days;
  }
  return low;
}

/** @internal */
export function computeCardStats(model: RecallModel, memory: MemoryState): CardStats {
  const { ease, lapseCount, hardFraction, easyFraction } = memory;
  // A display scale only: the scheduler does not read it.
  const logOdds = 0.4 * (Math.log(1 + lapseCount) - ease) + 1.5 * (hardFraction - easyFraction);
  return {
    stability: memory.isNew ? 0 : findStability(model, memory),
    difficulty: 1 + 9 * sigmoid(logOdds),
  };
}

/** @internal Most lapses first, and then fewest reviews. */
export function findLeeches(cards: readonly PackedCard[], minLapses: number): CardId[] {
  return cards
    .filter(({ lapses }) => lapses >= minLapses)
    .sort((a, b) => b.lapses - a.lapses || a.reviews - b.reviews || compareIds(a.id, b.id))
    .map(({ id }) => id);
}
