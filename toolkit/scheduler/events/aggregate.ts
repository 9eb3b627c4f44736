import type { CardId } from "../../../bindings/checks/ids";
import { MemoryState } from "../../../bindings/scheduler/memory-state";
import type { Rating } from "../../reviews/review";

/** A card is "new" until its first review or after a reset, and "learning" or "relearning" at a step. */
export type Phase = "new" | "learning" | "review" | "relearning";

const NEW_MEMORY = /* @__PURE__ */ new MemoryState();

/** The state of a card: the result of folding its events. The defaults are those of no events. */
export class CardAggregate {
  /** False before the first event and after a removal. */
  exists = false;
  isRemoved = false;
  /** Replaced on each review, and never mutated. */
  memory: MemoryState = NEW_MEMORY;
  /** True from an import to its first later-day review. */
  isEstimate = false;
  due = 0;
  /** True if `due` was set by hand after the last review. */
  isDueManual = false;
  /** True too while the card does not exist, so that it counts in no query. */
  suspended = true;
  /** See intervals/steps.ts. */
  step = 0;
  /** True until the card first leaves its steps. */
  isLearning = true;
  /** The start of the day after the one on which the card is buried, if it is. */
  buriedUntil: number | undefined = undefined;
  /** As pressed, whereas `memory` has the grade. */
  lastRating: Rating = 1;
  /** The day index of the last review. */
  lastDay = 0;
  /** See `PassRecord` in intervals/bounds.ts. */
  longestPassDays = 0;
  confirmedDays = 0;
  /** A hash of the events that `memory` depends on. */
  digest = 0;
  deckId: CardId | undefined = undefined;
  noteId: CardId | undefined = undefined;
  /** The override that was given with the last review. */
  retention: number | undefined = undefined;

  get lastReview(): number {
    return this.memory.lastReview;
  }

  get phase(): Phase {
    if (this.memory.isNew) return "new";
    if (this.step === 0) return "review";
    return this.step > 0 || this.isLearning ? "learning" : "relearning";
  }
}
