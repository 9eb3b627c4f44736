// Replays a review log through an Ebisu family, with one numerics call per review number of a
// block of cards.

import {
  BLOCK_SIZE,
  ELAPSED,
  LAST_REVIEW,
  QUIZ_Q0,
  QUIZ_SUCCESSES,
  QUIZ_TIME,
  QUIZ_TOTAL,
  RESULT,
} from "../../assembly/runtime/layout";
import { getNumerics } from "../runtime/backend";
import type { Storable } from "./family";
import { Q0_BY_RATING, SUCCESSES_BY_RATING, TOTAL_BY_RATING } from "./ratings";

/** Reviews grouped by card and sorted by time, with times in hours. */
export interface Histories {
  /** The reviews of card c are at indices [starts[c], starts[c + 1]). */
  starts: Int32Array;
  hours: Float64Array;
  rating: Uint8Array;
  /** Binomial quiz results that override those derived from `rating`. */
  sessions?: { successes: Float64Array; total: Float64Array };
}

export interface ReplayOutputs<Model> {
  /**
   * Per review, the elapsed hours at which to predict before the quiz; NaN to skip the prediction.
   */
  queryHours?: Float64Array;
  predictions?: Float64Array;
  /** Called with each card's final model and last review time. */
  onCard?(card: number, model: Model, lastReview: number): void;
}

/**
 * A card's first review selects `initialModels[rating − 1]`. Each later review is applied as a
 * quiz.
 */
export function replayFamily<Model>(
  { codec }: Storable<Model>,
  initialModels: readonly Model[],
  { starts, hours, rating, sessions }: Histories,
  { queryHours, predictions, onCard }: ReplayOutputs<Model>,
): void {
  const core = getNumerics();
  const { scratchBuffer } = core;
  const countReviews = (card: number): number => starts[card + 1] - starts[card];

  /** Applies review `reviewNumber` of the first `rowCount` `cards`. */
  function applyReviews(cards: number[], rowCount: number, reviewNumber: number): void {
    for (let row = 0; row < rowCount; row++) {
      const i = starts[cards[row]] + reviewNumber;
      scratchBuffer[QUIZ_TIME + row] = hours[i];
      scratchBuffer[QUIZ_SUCCESSES + row] =
        sessions?.successes[i] ?? SUCCESSES_BY_RATING[rating[i]];
      scratchBuffer[QUIZ_TOTAL + row] = sessions?.total[i] ?? TOTAL_BY_RATING[rating[i]];
      scratchBuffer[QUIZ_Q0 + row] = Q0_BY_RATING[rating[i]];
      if (queryHours) scratchBuffer[ELAPSED + row] = Math.max(queryHours[i] || 0, 0);
    }
    core.applyQuizzes(codec.kind, rowCount, queryHours !== undefined);
    for (let row = 0; queryHours && predictions && row < rowCount; row++) {
      const i = starts[cards[row]] + reviewNumber;
      predictions[i] = queryHours[i] >= 0 ? scratchBuffer[RESULT + row] : Number.NaN;
    }
  }

  for (let firstCard = 0; firstCard < starts.length - 1; firstCard += BLOCK_SIZE) {
    const cardCount = Math.min(BLOCK_SIZE, starts.length - 1 - firstCard);
    // With the longest histories first, the cards that have any given review are the first rows.
    const cards = Array.from({ length: cardCount }, (_, i) => firstCard + i).sort(
      (a, b) => countReviews(b) - countReviews(a),
    );
    for (let row = 0; row < cardCount; row++) {
      codec.write(initialModels[rating[starts[cards[row]]] - 1], scratchBuffer, row);
      scratchBuffer[LAST_REVIEW + row] = hours[starts[cards[row]]];
    }
    let rowCount = cardCount;
    for (let reviewNumber = 1; reviewNumber < countReviews(cards[0]); reviewNumber++) {
      while (countReviews(cards[rowCount - 1]) <= reviewNumber) rowCount--;
      applyReviews(cards, rowCount, reviewNumber);
    }
    if (onCard === undefined) continue;
    // Read all models first, because `onCard` may overwrite the scratch buffer.
    const models = new Array<Model>(cardCount);
    for (const [row, card] of cards.entries())
      models[card - firstCard] = codec.read(scratchBuffer, row);
    for (const [i, model] of models.entries())
      onCard(firstCard + i, model, hours[starts[firstCard + i + 1] - 1]);
  }
}
