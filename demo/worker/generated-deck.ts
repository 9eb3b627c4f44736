// Generates the stored bytes of a deck of synthetic cards.

import { Deck, split3 } from "ebisu-wasm";
import { generateCards, split3Fixture } from "../card-fixtures";
import type { ProgressCallback } from "../formatting/progress";
import { formatCount } from "../formatting/text";

const CHUNK_SIZE = 20_000;

/** Every card's last review is before `now`, which is in hours. */
export function generateDeck(size: number, now: number, reportProgress: ProgressCallback): Blob {
  const deck = new Deck(split3);
  while (deck.size < size) {
    reportProgress(`Generating ${formatCount(size, "card")}…`, deck.size / size);
    const chunkSize = Math.min(CHUNK_SIZE, size - deck.size);
    const { models, lastReviews } = generateCards(
      split3,
      split3Fixture.initModel,
      chunkSize,
      deck.size,
    );
    for (let i = 0; i < chunkSize; i++) deck.set(deck.size + 1, models[i], now + lastReviews[i]);
  }
  return new Blob([deck.toBytes()]);
}
