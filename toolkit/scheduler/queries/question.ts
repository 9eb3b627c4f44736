import type { CardId } from "../../../bindings/checks/ids";
import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import type { Rating } from "../../reviews/review";
import type { CardState } from "../storage/row";

/** A review that is about to be shown. */
export interface Question {
  /** Undefined for a new card. */
  card: Pick<CardState, "cardId" | "lastReview" | "lastRating" | "reviews"> | undefined;
  time: number;
  recall: number;
  isLaterDay: boolean;
}

export interface Timer {
  /** The mean duration of `question` in milliseconds, without session effects. */
  meanDuration(question: Question): number;
}

export function createQuestion(
  cardId: CardId,
  memory: MemoryState,
  time: number,
  recall: number,
  isLaterDay: boolean,
): Question {
  if (memory.isNew) return { card: undefined, time, recall, isLaterDay };
  const card = {
    cardId,
    lastReview: memory.lastReview,
    lastRating: memory.lastRating as Rating,
    reviews: memory.reviewCount,
  };
  return { card, time, recall, isLaterDay };
}
