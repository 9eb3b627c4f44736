import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { Deck, split3, v2 } from "ebisu-wasm";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../toolkit/data/random";
import { expectClose, families, sampleLogUniform } from "../support/models";
import { packageEntry, runModule } from "../support/run";

function computeExpectedRanking(deck, now) {
  const recalls = deck.predictRecall(now);
  return deck.ids.map((id, i) => ({ id, recall: recalls[i] })).sort((a, b) => a.recall - b.recall);
}

test("rank returns a plain object for every card of a large deck", () => {
  const cardCount = 200_001;
  const [deck, random] = [new Deck(v2), createRandom(cardCount)];
  for (let id = 0; id < cardCount; id++) deck.set(id, [3, 3, 24], -Math.ceil(9000 * random()));
  deepStrictEqual(deck.rank(0), computeExpectedRanking(deck, 0));
});

describe.each(families)("a deck of $name", ({ family, sampleModel, predict }) => {
  function createDeck(cardCount, random, maxShape = 30) {
    const deck = new Deck(family);
    for (let i = 0; i < cardCount; i++) {
      deck.set(i % 2 ? i : `card ${i}`, sampleModel(random, 0.3, maxShape), -1000 * random());
    }
    return deck;
  }

  test.each([0, 1, 9, 1537])("of %d cards matches per-card predictions", (cardCount) => {
    const deck = createDeck(cardCount, createRandom(cardCount), 1e4);
    const expected = [...deck].map(([, card]) => predict(card.model, -100 - card.lastReview));
    expectClose(deck.predictRecall(-100), expected, 1e-11);
    const expectedRanking = computeExpectedRanking(deck, -100);
    expect(deck.rank(-100)).toEqual(expectedRanking);
    expect(Array.from(deck.order(-100), (i) => deck.ids[i])).toEqual(
      expectedRanking.map(({ id }) => id),
    );
    expect(deck.weakest(-100, cardCount + 5)).toEqual(expectedRanking);
    expect(deck.below(-100, 0.6)).toEqual(expectedRanking.filter(({ recall }) => recall < 0.6));
  });

  test("with uniform weights and shapes matches per-card predictions", () => {
    const random = createRandom(2);
    for (let shape = 0; shape < 12; shape++) {
      const [deck, baseModel] = [new Deck(family), sampleModel(random, 0.9, 6)];
      for (let id = 0; id < 8193; id++)
        deck.set(
          id,
          family.rescaleHalflife(baseModel, sampleLogUniform(random, 1e-7, 1e4)),
          id % 9 ? -100 : 5,
        );
      const expected = [...deck].map(([, card]) => predict(card.model, -card.lastReview));
      expectClose(deck.predictRecall(0), expected, 1e-11);
      for (const now of [0, 1, 2]) expect(deck.weakest(now, 5)).toEqual(deck.rank(now).slice(0, 5));
    }
  });

  test("returns exact weakest results across time changes and mutations", () => {
    const random = createRandom(3);
    const deck = createDeck(4000, random);
    let now = 0;
    for (let step = 0; step < 120; step++) {
      now = step % 8 ? now + random() : sampleLogUniform(random, 1, 1e5) - 1100;
      const k = 1 + Math.floor(40 * random());
      const weakest = deck.weakest(now, k);
      expect(weakest).toEqual(computeExpectedRanking(deck, now).slice(0, k));
      deck.update(weakest[0].id, step % 2, 1, now);
      deck.delete(deck.ids[Math.floor(random() * deck.size)]);
      deck.set(
        `new ${step % 50}`,
        sampleModel(random, 0.3, 30),
        now - sampleLogUniform(random, 1, 1e6),
      );
    }
  });

  test("matches a reference Map after sets, updates and deletes", () => {
    const random = createRandom(4);
    const [deck, expected] = [new Deck(family), new Map()];
    const baseModel = sampleModel(random, 2, 2);
    for (let step = 0; step < 6000; step++) {
      const id = Math.floor(1500 * random());
      if (random() < (step < 3000 ? 0.1 : 0.8)) {
        expect(deck.delete(id)).toBe(expected.delete(id));
      } else if (expected.has(id) && step > 1000) {
        const { model, lastReview } = expected.get(id);
        const [updatedModel] = family.updateRecallBatch([model], 1, 1, step - lastReview);
        expected.set(id, { model: updatedModel, lastReview: step });
        deck.update(id, 1, 1, step);
      } else {
        const model = step < 1000 ? baseModel : sampleModel(random, 1, 9);
        expected.set(id, { model, lastReview: step });
        deck.set(id, model, step);
      }
    }
    expect(new Map(deck)).toEqual(expected);
  });

  test("gives the same result for updateBatch as for sequential updates", () => {
    const random = createRandom(5);
    const [batchDeck, sequentialDeck] = [0, 1].map(() => createDeck(300, createRandom(6)));
    const quizzes = Array.from({ length: 1300 }, (_, i) => {
      const id = sequentialDeck.ids[Math.floor(300 * random())];
      return { id, successes: Math.round(random()), total: 1, now: i - 500 };
    });
    for (const { id, successes, now } of quizzes) sequentialDeck.update(id, successes, 1, now);
    expect([...batchDeck.updateBatch(quizzes)]).toEqual([...sequentialDeck]);
    expect([...batchDeck.dueTimes(0.9)]).toEqual(
      [...sequentialDeck].map(
        ([, card]) => card.lastReview + family.modelToPercentileDecayBatch([card.model], 0.9)[0],
      ),
    );
  });

  test.each([0, 700])("of %d cards round-trips through toBytes and fromBytes", (cardCount) => {
    const deck = createDeck(cardCount, createRandom(8));
    const restoredDeck = Deck.fromBytes(new Uint8Array([0, ...deck.toBytes()]).subarray(1));
    expect([...restoredDeck]).toEqual([...deck]);
    expect(restoredDeck.rank(5)).toEqual(deck.rank(5));
  });
});

test("identical cards tie in the order of ids", () => {
  const deck = new Deck(split3);
  for (let id = 0; id < 3000; id++) deck.set(id, split3.initModel({ halflife: 24 }), 0);
  for (const now of [-1, 0, 5, 5, 900]) {
    expect(deck.weakest(now, 4).map(({ id }) => id)).toEqual([0, 1, 2, 3]);
    expect(deck.rank(now).map(({ id }) => id)).toEqual(deck.ids);
  }
  deck.update(1, 1, 1, 900).update(2000, 0, 1, 0).delete(2);
  expect(deck.weakest(901, 4).map(({ id }) => id)).toEqual([2000, 0, 2999, 3]);
});

test("an extreme value of now does not affect later queries", () => {
  const deck = new Deck(v2);
  for (let id = 0; id < 2000; id++) deck.set(id, [4, 4, 2000 - id], 0);
  expect([-1e45, 10, 10].map((now) => deck.weakest(now, 1)[0].id)).toEqual([0, 1999, 1999]);
});

test("invalid input leaves the deck unchanged", () => {
  const deck = new Deck(v2).set("a", [2, 2, 5], 0);
  const bytesBefore = deck.toBytes();
  const passedQuiz = { id: "a", successes: 1, total: 1, now: 1 };
  expect(() => deck.set("b", [2, 2, -5], 0)).toThrow(/time/);
  expect(() => deck.set("a", [3, 3, 5], Number.NaN)).toThrow(/lastReview/);
  expect(() => deck.set(null, [3, 3, 5], 0)).toThrow(/id/);
  expect(() => deck.update("a", 2, 1, 1)).toThrow(/successes/);
  expect(() => deck.updateBatch([passedQuiz, { ...passedQuiz, id: "b" }])).toThrow(
    /"b".*quizzes\[1\]/,
  );
  expect(() => deck.weakest(0, -1)).toThrow(/k must/);
  expect(() => deck.predictRecall(0, new Float64Array(0))).toThrow(/out/);
  expect(() => deck.ids.push("c")).toThrow(TypeError);
  expect(deck.toBytes()).toEqual(bytesBefore);
});

describe("Deck.fromBytes", () => {
  const bytes = new Uint8Array(readFileSync("test/fixtures/v1/deck-v2.bin"));

  test("deserializes format version 1", () => {
    expect([...Deck.fromBytes(bytes, v2)]).toEqual([
      ["é", { model: [2, 3, 24], lastReview: 1.5 }],
      [7, { model: [4, 4, 1], lastReview: -2 }],
    ]);
  });

  test("rejects any bit flip or truncation", () => {
    for (let bit = 0; bit < 8 * bytes.length; bit++) {
      const corruptBytes = bytes.with(bit >> 3, bytes[bit >> 3] ^ (1 << (bit & 7)));
      expect(() => Deck.fromBytes(corruptBytes)).toThrow(RangeError);
      expect(() => Deck.fromBytes(bytes.subarray(0, bit >> 3))).toThrow(RangeError);
    }
  });

  test("rejects a newer version or a mismatched family", () => {
    expect(() => Deck.fromBytes(bytes.with(4, 3))).toThrow(/version 3, newer/);
    expect(() => Deck.fromBytes(bytes, split3)).toThrow(/v2 deck/);
  });
});

describe("memory", () => {
  const runMemoryScript = (body) =>
    runModule(
      `import { Deck, split3 } from "${packageEntry}";
      async function measureMemory() {
        for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, 10, gc()));
        const { heapUsed, external } = process.memoryUsage();
        return { all: heapUsed + external, external };
      }
      const createModel = (i, options) => split3.initModel({ halflife: 1 + i, ...options });
      new Deck(split3).set(0, createModel(0), 0).rank(1);
      const baseline = await measureMemory();
      const measureGrowth = async (kind) => (await measureMemory())[kind] - baseline[kind];
      ${body}`,
      ["--expose-gc"],
    );

  test("20,000 decks can coexist, and are garbage-collected when unreferenced", () => {
    const [cardCount, retainedBytes] = runMemoryScript(`
      let decks = Array.from({ length: 20000 }, () => new Deck(split3));
      for (const deck of decks) for (let i = 0; i < 10; i++) deck.set(i, createModel(i), i);
      const cardCount = decks.reduce((sum, deck) => sum + deck.rank(50).length, 0);
      decks = undefined;
      console.log(JSON.stringify([cardCount, await measureGrowth("all")]));`);
    expect(cardCount).toBe(200_000);
    expect(retainedBytes).toBeLessThan(2e6);
  });

  test("predicting a million distinct models leaks no memory", () => {
    const retainedBytes = runMemoryScript(`
      for (let i = 0; i < 1e6; i++) split3.predictRecall(createModel(i, { alphaBeta: 1 + i / 1e6 }), 9);
      console.log(await measureGrowth("all"));`);
    expect(retainedBytes).toBeLessThan(2e6);
  });

  test("a split3 card uses under 128 bytes, even if no two share a weight or shape", () => {
    const bytesPerCard = runMemoryScript(`
      const deck = new Deck(split3);
      for (let i = 0; i < 1e5; i++) {
        const options = { alphaBeta: 1 + i / 1e5, w1: i / 1e6, w2: i / 2e6, longTermHalflife: 1e4 + i };
        deck.set(i, createModel(i, options), -i);
      }
      for (let i = 0; i < 3; i++) deck.weakest(i, 20);
      console.log((await measureGrowth("external")) / deck.size);`);
    expect(bytesPerCard).toBeLessThan(128);
  });
});
