import { Deck, math, split3, v2 } from "ebisu-wasm";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../toolkit/data/random";
import { families } from "../support/models";

const otherModels = Array.from({ length: 600 }, (_, i) => split3.initModel({ halflife: 1 + i }));

/** Returns a deep proxy of `value` that re-enters the library on every property read. */
function createReentrantProxy(value) {
  if (typeof value !== "object") return value;
  return new Proxy(value, {
    get(target, key) {
      split3.updateRecallBatch(otherModels.slice(0, 9), 0, 1, 7);
      math.logBetaBatch([900, 800], 700);
      return createReentrantProxy(target[key]);
    },
  });
}

describe.each(families)("$name, with re-entrant proxy arguments", ({ family, sampleModel }) => {
  const random = createRandom(1);
  const models = otherModels.map(() => sampleModel(random, 1, 9));
  const elapsed = models.map((_, i) => 1 + i);
  const results = models.map((_, i) => i % 2);

  test.each([
    ["predictRecall", [models[0], 5]],
    ["updateRecall", [models[0], 0, 1, 5]],
    ["modelToPercentileDecay", [models[0]]],
    ["rescaleHalflife", [models[0], 2]],
    ["predictRecallBatch", [models, elapsed]],
    ["updateRecallBatch", [models, results, 1, elapsed]],
    ["modelToPercentileDecayBatch", [models]],
  ])("%s returns the same result", (name, args) => {
    const expected = family[name](...args);
    for (const [i, arg] of args.entries()) {
      expect(family[name](...args.with(i, createReentrantProxy(arg)))).toEqual(expected);
    }
  });

  test("a deck stores the same cards", () => {
    const [expected, actual] = [(value) => value, createReentrantProxy].map((wrap) => {
      const deck = new Deck(family).set(0, wrap(models[0]), 0).set(1, wrap(models[1]), 0);
      return [
        ...deck.updateBatch(wrap([0, 1].map((id) => ({ id, successes: 1, total: 1, now: 9 })))),
      ];
    });
    expect(actual).toEqual(expected);
  });
});

test("the special functions accept re-entrant proxy arguments", () => {
  const x = otherModels.map((_, i) => 1 + i);
  expect(math.logGammaBatch(createReentrantProxy(x))).toEqual(math.logGammaBatch(x));
  expect(math.logBetaBatch(x, createReentrantProxy(x))).toEqual(math.logBetaBatch(x, x));
});

test("a getter may add a card to the deck that is reading it", () => {
  const deck = new Deck(v2);
  const model = Object.defineProperty([2, 2, 0], 2, {
    get: () => deck.set("inner", [3, 3, 7], 1) && 24,
  });
  expect([...deck.set("outer", model, 5)]).toEqual([
    ["inner", { model: [3, 3, 7], lastReview: 1 }],
    ["outer", { model: [2, 2, 24], lastReview: 5 }],
  ]);
});

test("a generator may reuse one quiz object", () => {
  const quizzes = [0, 1, 2].map((id) => ({ id, successes: id % 2, total: 1, now: 9 + id }));
  const reusedQuiz = {};
  const [expected, actual] = [
    quizzes,
    quizzes.values().map((quiz) => Object.assign(reusedQuiz, quiz)),
  ].map((quizIterable) => {
    const deck = new Deck(split3);
    for (const { id } of quizzes) deck.set(id, otherModels[id], 0);
    return [...deck.updateBatch(quizIterable)];
  });
  expect(actual).toEqual(expected);
});
