// The order of the cards within a day.

import { predictDailyChanges, predictGains, SCORE_ERROR } from "../../../bindings/scheduler/blocks";
import { MemoryState } from "../../../bindings/scheduler/memory-state";
import type { RecallModel } from "../../../bindings/scheduler/model";
import { DAY } from "../../reviews/review";
import type { PackedCard } from "../storage/card";
import type { CardStore } from "./card-store";
import { selectLowest } from "./ranking";

type PrioritizedCard = Pick<PackedCard, "id" | "noteId" | "phase" | "memory">;

/** A priority, lowest first: exactly for one card, and within 2 · SCORE_ERROR for many that are not new. */
export interface Priority {
  computeExact(memory: MemoryState): number;
  approximate(cards: readonly PrioritizedCard[]): Float32Array;
}

/** Cards that lose most recall by tomorrow come first. If they are in a `store`, its columns are used. */
export function prioritizeByLoss(model: RecallModel, time: number, store?: CardStore): Priority {
  return {
    computeExact: (memory) => (memory.isNew ? 0 : model.predictDailyChange(memory, time)),
    approximate: (cards) =>
      store?.predictDailyChanges(cards, time) ?? predictDailyChanges(model, cards, time),
  };
}

/** The weight of a later review's gain. Without it, weak cards are reviewed too early, and strong ones never. */
const DEFERRAL_WEIGHT = 0.5;

/** Cards whose review adds most to recall at `exam` come first, net of what a review halfway there would add. */
export function prioritizeByGain(
  model: RecallModel,
  time: number,
  dayStart: number,
  exam: number,
): Priority {
  const laterTime = time + Math.max((exam - time) / 2, DAY);
  const weight = laterTime < exam ? DEFERRAL_WEIGHT : 0;
  return {
    computeExact: (memory) =>
      (weight && weight * model.predictGain(memory, laterTime, laterTime, exam)) -
      model.predictGain(memory, time, dayStart, exam),
    approximate(cards) {
      const reviews = [{ time, dayStart }];
      if (weight > 0) reviews.push({ time: laterTime, dayStart: laterTime });
      const [gains, laterGains = gains] = predictGains(model, cards, reviews, exam);
      return gains.map((gain, i) => weight * laterGains[i] - gain);
    },
  };
}

/** The first `count` of `cards` by `priority`. */
export function selectByPriority<Card extends PrioritizedCard>(
  cards: Card[],
  priority: Priority,
  count: number,
  separatesSiblings: boolean,
): Card[] {
  const selected = selectLowest(
    {
      size: cards.length,
      score: (i) => ({ card: cards[i], score: priority.computeExact(cards[i].memory) }),
      prefilter() {
        const keys = priority.approximate(cards);
        const newCardKey = priority.computeExact(new MemoryState());
        for (let i = 0; i < cards.length; i++) if (cards[i].phase === "new") keys[i] = newCardKey;
        return { keys, getMinScore: (key) => key - 2 * SCORE_ERROR };
      },
      separatesSiblings,
    },
    count,
  );
  return selected.map(({ card }) => card);
}
