import { expect, test } from "vitest";
import { runModule } from "../support/run";

test("a deck at capacity accepts one insertion per deletion, and rejects any other", () => {
  const result = runModule(`
    import { Deck, v2 } from "ebisu-wasm";
    const [deck, model, limit] = [new Deck(v2), [2, 2, 1], 16e6];
    for (let id = 0; id < limit + 8e5; id++) {
      if (id >= limit) deck.delete(id - limit);
      deck.set(id, model, id);
    }
    let errorMessage;
    try { deck.set("more", model, 0); } catch (error) { errorMessage = error.message; }
    console.log(JSON.stringify([deck.size, deck.has(0), deck.get(limit).lastReview, errorMessage]));`);
  expect(result).toEqual([16e6, false, 16e6, "deck size must not exceed 16000000 cards"]);
});
