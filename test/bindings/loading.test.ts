import { readFileSync } from "node:fs";
import { Deck, ensemble, split3, v2 } from "ebisu-wasm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { computeVectorChecksum } from "../../bindings/deck/checksum";
import { createRandom } from "../../toolkit/data/random";
import { expectClose, families, sampleLogUniform } from "../support/models";

const flattenModels = (models) =>
  Float64Array.from(
    models.flat().flatMap((atom) => (typeof atom === "object" ? Object.values(atom) : atom)),
  );

describe.each(families)("a $name deck loaded in bulk", ({ family, sampleModel }) => {
  const random = createRandom(1);
  const baseModel = sampleModel(random, 1, 4);
  const modelGenerators = {
    "distinct models": () => sampleModel(random, 0.3, 30),
    "one shape": () => family.rescaleHalflife(baseModel, sampleLogUniform(random, 1e-3, 1e3)),
    "extreme times": () => family.rescaleHalflife(baseModel, sampleLogUniform(random, 1e-40, 1e40)),
    "a uniform first block": (i) => (i < 700 ? baseModel : sampleModel(random, 1, 4)),
  };

  describe.each(Object.entries(modelGenerators))("with %s", (_, generateModel) => {
    test.each([0, 1, 3, 512, 1301])("matches a deck of %d cards built by set", (cardCount) => {
      const ids = Array.from({ length: cardCount }, (_, i) => (i % 3 ? `card ${i}` : i));
      const models = ids.map((_, i) => generateModel(i));
      const lastReviews = ids.map(() => -1000 * random());
      const expected = new Deck(family);
      for (const [i, id] of ids.entries()) expected.set(id, models[i], lastReviews[i]);
      const decks = [
        Deck.from(family, { ids, models, lastReviews }),
        Deck.fromBytes(expected.toBytes()),
      ];
      if (models.every((model) => model.length === models[0].length))
        decks.push(Deck.from(family, { ids, models: flattenModels(models), lastReviews }));
      const ranking = expected.rank(5);
      for (const deck of decks) {
        expect(deck.weakest(5, 7)).toEqual(ranking.slice(0, 7));
        expect(deck.rank(5)).toEqual(ranking);
        expectClose(
          [...deck.predictRecall(5, new Float32Array(cardCount))],
          [...expected.predictRecall(5)],
          1e-5,
          1,
        );
      }
      const newModel = sampleModel(random, 1, 9);
      for (const deck of [expected, ...decks]) {
        for (let i = 0; i < 300; i++) deck.set(`new ${i}`, newModel, i);
        deck.update("new 0", 1, 1, 9).delete(0);
      }
      for (const deck of decks)
        expect(JSON.stringify([...deck])).toBe(JSON.stringify([...expected]));
    });
  });
});

test.each(["v2", "powerLaw", "split3", "ensemble"])(
  "a format 1 %s deck converts to format 2",
  (name) => {
    const deck = Deck.fromBytes(readFileSync(`test/fixtures/v1/deck-${name}.bin`));
    expect(deck.size).toBeGreaterThan(0);
    expect(deck.toBytes()[4]).toBe(2);
    expect([...Deck.fromBytes(deck.toBytes())]).toEqual([...deck]);
  },
);

test("any id round-trips, whether decoded singly or in bulk", async () => {
  const characters = fc.constantFrom(
    "\ud800",
    "\udc00",
    '"',
    "\\",
    ",",
    "]",
    "\0",
    "\ufeff",
    "é",
    "1",
  );
  const idArbitrary = fc.oneof(
    fc.string({ unit: characters }),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((id) => id + 0),
  );
  await fc.assert(
    fc.property(fc.uniqueArray(idArbitrary), (ids) => {
      const models = ids.map(() => [2, 2, 1]);
      for (const [index, id] of ids.entries()) {
        const lastReviews = ids.map((_, i) => (i === index ? 0 : 1));
        const deck = Deck.fromBytes(Deck.from(v2, { ids, models, lastReviews }).toBytes());
        expect(deck.weakest(2, 1)[0].id).toBe(id);
        expect(deck.get(id).lastReview).toBe(0);
        expect(deck.ids).toEqual(ids);
      }
    }),
    { numRuns: 40 },
  );
});

test("a loaded deck does not alias its input", () => {
  const cards = {
    ids: ["a", "b"],
    models: Float64Array.of(2, 2, 5, 3, 3, 7),
    lastReviews: Float64Array.of(1, 2),
  };
  const deck = Deck.from(v2, cards);
  const bytes = Buffer.from(deck.toBytes());
  const restoredDeck = Deck.fromBytes(bytes);
  for (const list of [bytes, ...Object.values(cards)]) list.fill(0);
  const expected = [
    ["a", { model: [2, 2, 5], lastReview: 1 }],
    ["b", { model: [3, 3, 7], lastReview: 2 }],
  ];
  expect([[...deck], [...restoredDeck]]).toEqual([expected, expected]);
});

describe("Deck.from", () => {
  const validCards = { ids: ["a", "b"], models: Float64Array.of(2, 2, 5, 3, 3, 7), lastReviews: 0 };

  test.each([
    [{ ids: ["a", "a"] }, /duplicate id "a" at ids\[0\] and ids\[1\]/],
    [{ ids: [0, -0] }, /duplicate id 0/],
    [{ ids: ["a", null] }, /ids\[1\] must be/],
    [{ ids: "ab" }, /ids must be an array/],
    [{ models: new Float64Array(5) }, /models must have length 6/],
    [{ models: new Float32Array(6) }, /models must be an array or a Float64Array/],
    [{ models: Float64Array.of(2, 2, 5, 3, Number.NaN, 7) }, /beta.*NaN.*models\[1\]/],
    [
      {
        models: [
          [2, 2, 5],
          [2, 2, 0],
        ],
      },
      /time.*models\[1\]/,
    ],
    [{ lastReviews: [0] }, /lastReviews must have length 2/],
    [{ lastReviews: [0, "1"] }, /lastReviews\[1\]/],
    [{ lastReviews: Float64Array.of(0, Infinity) }, /lastReviews\[1\]/],
    [{ lastReview: 0 }, /"lastReview" is not an option/],
  ])("rejects %o", (changes, message) => {
    expect(() => Deck.from(v2, { ...validCards, ...changes })).toThrow(message);
  });

  test.each([
    [split3, split3.initModel({ halflife: 1 })],
    [ensemble, ensemble.initModel({ firstHalflife: 1 })],
  ])("rejects an invalid number anywhere in a flat array", (family, model) => {
    const models = flattenModels([model, model, model]);
    for (const index of models.keys()) {
      for (const value of index % 4 ? [0, Number.NaN, Infinity] : [0.01, Number.NaN]) {
        const cards = { ids: [0, 1, 2], models: models.with(index, value), lastReviews: 0 };
        expect(() => Deck.from(family, cards)).toThrow(
          `models[${Math.floor((3 * index) / models.length)}]`,
        );
      }
    }
  });

  test("checks ids that differ only in the middle, and so have one hash", () => {
    const ids = Array.from({ length: 300 }, (_, i) => `prefix-${1000 + i}-suffix`);
    const cards = { ids, models: ids.map(() => [2, 2, 5]), lastReviews: 0 };
    expect(Deck.from(v2, cards).ids).toEqual(ids);
    expect(() => Deck.from(v2, { ...cards, ids: ids.with(299, ids[7]) })).toThrow(
      /duplicate id .* at ids\[7\] and ids\[299\]/,
    );
  });

  test("accepts a getter that calls the library", () => {
    const reentrantModel = Object.defineProperty([3, 3, 0], 2, {
      get: () => v2.predictRecall([9, 9, 9], 1) && 7,
    });
    const deck = Deck.from(v2, { ...validCards, models: [[2, 2, 5], reentrantModel] });
    expect([...deck]).toEqual([...Deck.from(v2, validCards)]);
  });
});

describe("format 2", () => {
  const bytes = new Deck(v2).set("a", [2, 3, 24], 1.5).set("b", [4, 4, 1], -2).toBytes();

  /** Replaces `oldBytes` with `newBytes`, and corrects the checksum. */
  function replaceBytes(oldBytes, newBytes) {
    const copy = Buffer.from(bytes);
    copy.set(newBytes, copy.lastIndexOf(oldBytes));
    copy.writeUInt32LE(computeVectorChecksum(copy.subarray(12), copy.length), 8);
    return copy;
  }
  const encodeDouble = (value) => Buffer.from(Float64Array.of(value).buffer);

  test("matches its fixture", () => {
    expect(bytes).toEqual(new Uint8Array(readFileSync("test/fixtures/deck-format2.bin")));
  });

  test("rejects any bit flip, truncation or padding", () => {
    for (let bit = 0; bit < 8 * bytes.length; bit++)
      expect(() =>
        Deck.fromBytes(bytes.with(bit >> 3, bytes[bit >> 3] ^ (1 << (bit & 7)))),
      ).toThrow(RangeError);
    for (const length of bytes.keys())
      expect(() => Deck.fromBytes(bytes.subarray(0, length))).toThrow(RangeError);
    expect(() => Deck.fromBytes(Uint8Array.of(...bytes, 0))).toThrow(/checksum/);
  });

  test("rejects invalid content that has a correct checksum", () => {
    expect(() => Deck.fromBytes(replaceBytes(encodeDouble(24), encodeDouble(-1)))).toThrow(
      /corrupt.*time/,
    );
    expect(() => Deck.fromBytes(replaceBytes('"size":2', Buffer.from('"size":3')))).toThrow(
      /corrupt/,
    );
    expect(() => Deck.fromBytes(replaceBytes('"b"', Buffer.from('"a"'))).has("a")).toThrow(
      /duplicate id/,
    );
    expect(() => Deck.fromBytes(replaceBytes('"b"', Buffer.from("[1]"))).ids).toThrow(
      /corrupt id block/,
    );
  });
});
