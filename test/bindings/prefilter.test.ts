import { Deck, split3, v2 } from "ebisu-wasm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../toolkit/data/random";
import { families, sampleLogUniform } from "../support/models";

const rngArbitrary = fc.integer().map(createRandom);

describe.each(families)("a deck of $name", ({ family, sampleModel }) => {
  /** Generators of [model, lastReview], which may derive the model from the deck's `baseModel`. */
  const cardGenerators = {
    "typical shapes": (random) => [
      sampleModel(random, 0.9, 6),
      -sampleLogUniform(random, 0.01, 1e4),
    ],
    "extreme shapes": (random) => [
      sampleModel(random, 1e-18, 1e18),
      -sampleLogUniform(random, 1e-30, 1e30),
    ],
    "large shapes": (random) => [
      sampleModel(random, 1e3, 1e7),
      -sampleLogUniform(random, 0.01, 1e4),
    ],
    "times outside the float32 range": (random, baseModel) => {
      const timeScale = sampleLogUniform(random, 1e-60, 1e60);
      return [
        family.rescaleHalflife(baseModel, timeScale),
        -timeScale * sampleLogUniform(random, 0.01, 1e4),
      ];
    },
    "a uniform shape": (random, baseModel) => [
      family.rescaleHalflife(baseModel, sampleLogUniform(random, 1e-3, 10)),
      -sampleLogUniform(random, 0.01, 1e4),
    ],
    "many ties": (random, baseModel) => [baseModel, -Math.floor(4 * random())],
    "near ties": (random, baseModel) => [baseModel, -100 * (1 + 1e-7 * random())],
    "descending recall": (_, baseModel, id) => [baseModel, -id],
  };

  function createDeck(random, generateCard, cardCount) {
    const [deck, baseModel] = [new Deck(family), sampleModel(random, 1, 4)];
    for (let id = 0; id < cardCount; id++) deck.set(id, ...generateCard(random, baseModel, id));
    return deck;
  }

  const assertForDecks = (generateCard, checkProperty) =>
    fc.assert(
      fc.property(rngArbitrary, fc.constantFrom(3, 513, 2500, 8200), (random, cardCount) => {
        const deck = createDeck(random, generateCard, cardCount);
        for (const now of [-50, 0, sampleLogUniform(random, 0.1, 1e6)])
          checkProperty(deck, now, random);
      }),
      { numRuns: 5 },
    );

  test.each(Object.entries(cardGenerators))(
    "with %s returns a prefix of rank from weakest and below",
    async (_, generateCard) => {
      await assertForDecks(generateCard, (deck, now, random) => {
        const ranking = deck.rank(now);
        const k = Math.min(Math.floor(sampleLogUniform(random, 1, 150)), deck.size - 1);
        expect(deck.weakest(now, k)).toEqual(ranking.slice(0, k));
        const { recall } = ranking[k];
        expect(deck.below(now, recall)).toEqual(ranking.filter((card) => card.recall < recall));
      });
    },
  );

  test.each(Object.entries(cardGenerators))(
    "with %s fills a Float32Array to within 1e-5",
    async (_, generateCard) => {
      await assertForDecks(generateCard, (deck, now) => {
        const approximateRecalls = deck.predictRecall(
          now,
          new Float32Array(deck.size).fill(Number.NaN),
        );
        const exceedsTolerance = (recall, i) =>
          !(Math.abs(approximateRecalls[i] - recall) < 1e-5 && approximateRecalls[i] <= 1);
        expect(deck.predictRecall(now).findIndex(exceedsTolerance)).toBe(-1);
      });
    },
  );
});

test.each([true, false])(
  "float32 recall has an error under 6e-6 for all shapes, with α = β %s",
  (isBalanced) => {
    const [deck, random] = [new Deck(v2), createRandom(1)];
    for (let id = 0; id < 200_000; id++) {
      const alpha = id % 2 ? sampleLogUniform(random, 0.85, 8) : sampleLogUniform(random, 1, 1e18);
      deck.set(
        id,
        [alpha, isBalanced || id % 3 ? alpha : (alpha + 2.6) * random() ** 0.3, 1],
        -sampleLogUniform(random, 1e-4, 1e4),
      );
    }
    const approximateRecalls = deck.predictRecall(0, new Float32Array(deck.size));
    const errors = deck
      .predictRecall(0)
      .map((recall, i) => Math.abs(approximateRecalls[i] - recall));
    expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(6e-6);
  },
);

test("float32 recall is exactly 1 at elapsed 0, and only deck.size elements are written", () => {
  const model = split3.initModel({ halflife: 24 });
  const out = new Float32Array(4);
  const recalls = new Deck(split3).set("a", model, 5).set("b", model, 9).predictRecall(5, out);
  expect([[...recalls], [...out]]).toEqual([
    [1, 1],
    [1, 1, 0, 0],
  ]);
  const batch = split3.predictRecallBatch([model], 30, out);
  expect(batch).toEqual(Float32Array.of(split3.predictRecall(model, 30)));
  expect(() => new Deck(v2).predictRecall(0, new Int32Array(1))).toThrow(/Float32Array/);
  expect(() => new Deck(v2).dueTimes(0.5, out)).toThrow(/Float64Array/);
});

test("results are unchanged after eviction from the shared-curve cache", () => {
  const decks = Array.from({ length: 6 }, (_, shape) => {
    const deck = new Deck(split3);
    for (let id = 0; id < 8192; id++)
      deck.set(id, split3.initModel({ halflife: 1 + id, alphaBeta: 1 + shape / 2 }), 0);
    return deck;
  });
  const queryDecks = (now) =>
    decks.map((deck) => [
      deck.weakest(now, 3),
      deck.predictRecall(now, new Float32Array(deck.size))[7],
    ]);
  const expected = queryDecks(90);
  queryDecks(9e4);
  expect(queryDecks(90)).toEqual(expected);
});
