import { Deck, v2 } from "ebisu-wasm";
import { createFsrs6, createFsrs7, fitFsrs } from "ebisu-wasm/fsrs";
import { checkFSRS6Parameters, FSRS6_DEFAULT_WEIGHTS, FSRS6Model } from "ts-fsrs/models/fsrs-6";
import { checkFSRS7Parameters, FSRS7_DEFAULT_WEIGHTS, FSRS7Model } from "ts-fsrs/models/fsrs-7";
import { describe, expect, test, vi } from "vitest";
import { createRandom } from "../../toolkit/data/random";
import { FSRS6, FSRS7 } from "../../toolkit/evaluation/fsrs/versions";
import { expectClose, sampleLogUniform } from "../support/models";

const DAY = 864e5;

// The entry point has no pure build, so block its module's instantiation to test the fallback.
if (process.env.BACKEND === "pure") {
  const compileModule = vi.spyOn(WebAssembly, "Module").mockImplementation(function blockModule() {
    throw new WebAssembly.CompileError("blocked");
  });
  createFsrs6().predictRecall({ stability: 1, difficulty: 5 }, 1);
  expect(compileModule).toHaveBeenCalledOnce();
  compileModule.mockRestore();
}

describe.each([
  {
    version: 6,
    createFamily: createFsrs6,
    ReferenceModel: FSRS6Model,
    defaultWeights: FSRS6_DEFAULT_WEIGHTS,
    checkWeights: checkFSRS6Parameters,
    ranges: FSRS6.weights,
  },
  {
    version: 7,
    createFamily: createFsrs7,
    ReferenceModel: FSRS7Model,
    defaultWeights: FSRS7_DEFAULT_WEIGHTS,
    checkWeights: checkFSRS7Parameters,
    ranges: FSRS7.weights,
  },
])(
  "FSRS-$version",
  ({ version, createFamily, ReferenceModel, defaultWeights, checkWeights, ranges }) => {
    const random = createRandom(version);
    const createReference = (weights) =>
      ReferenceModel.create({ config: { weights, enableShortTerm: true, numRelearningSteps: 1 } });
    const models = Array.from({ length: 1501 }, () => ({
      stability: sampleLogUniform(random, 1e-3, 36500),
      difficulty: 1 + 9 * random(),
      ...(version === 7 && { stabilityFast: sampleLogUniform(random, 1e-4, 36500) }),
    }));
    const ids = models.map((_, i) => `card ${i}`);
    const elapsedDays = models.map(() => sampleLogUniform(random, 1e-5, 1e5));
    const lastReviews = elapsedDays.map((days) => -days);
    /** Replaces the weights of the forgetting curve. */
    const withCurveWeights = (getWeight) =>
      ranges.map(([weight, min, max], j) =>
        j < (version === 6 ? 20 : 23) ? weight : getWeight(min, max),
      );

    describe.each([
      ["default", undefined],
      ["minimum", withCurveWeights((min) => min)],
      ["maximum", withCurveWeights((_, max) => max)],
    ])("with %s curve weights", (_, weights) => {
      const family = createFamily(weights);
      const deck = Deck.from(family, { ids, models, lastReviews });

      test("predicts as ts-fsrs does", () => {
        const reference = createReference(weights ?? defaultWeights);
        const recalls = [...deck.predictRecall(0)];
        // ts-fsrs rounds to 8 decimals.
        expectClose(
          recalls,
          models.map((model, i) => reference.forgettingCurve(model, elapsedDays[i])),
          2e-8,
          1,
        );
        expect([...family.predictRecallBatch(models, elapsedDays)]).toEqual(recalls);
        expect(models.map((model, i) => family.predictRecall(model, elapsedDays[i]))).toEqual(
          recalls,
        );
      });

      test.each([-1e6, -3, 0, 40, 4e7, 1e12, 1e300])("estimates and selects at day %d", (now) => {
        expectClose(
          [...deck.predictRecall(now, new Float32Array(deck.size))],
          [...deck.predictRecall(now)],
          1e-6,
          1,
        );
        const ranking = deck.rank(now);
        expect(deck.weakest(now, 20)).toEqual(ranking.slice(0, 20));
        const { recall } = ranking[50];
        expect(deck.below(now, recall)).toEqual(ranking.filter((card) => card.recall < recall));
      });

      test.each([0, 1, 4e7])("estimates a deck large enough for a table, at day %d", (now) => {
        const largeIds = Array.from({ length: 33_001 }, (_, i) => i);
        const largeDeck = Deck.from(family, {
          ids: largeIds,
          models: largeIds.map((i) => models[i % models.length]),
          lastReviews: largeIds.map((i) => (i === 0 ? now : -sampleLogUniform(random, 1e-5, 1e3))),
        });
        const estimates = largeDeck.predictRecall(now, new Float32Array(largeDeck.size));
        const recalls = largeDeck.predictRecall(now);
        const errors = recalls.map((recall, i) => Math.abs(estimates[i] - recall));
        expect(Math.max(...errors)).toBeLessThan(1e-6);
        if (version === 6) expect(estimates[0]).toBe(1);
        expect(largeDeck.weakest(now, 20)).toEqual(largeDeck.rank(now).slice(0, 20));
      });

      test.each([0.3, 0.9, 0.999])("inverts its curve at recall %d", (recall) => {
        const days = models.map((model) => family.modelToPercentileDecay(model, recall));
        expectClose(
          [...family.predictRecallBatch(models, days)],
          days.map(() => recall),
          1e-10,
        );
        expect([...deck.dueTimes(recall)]).toEqual(
          days.map((decayDays, i) => decayDays + lastReviews[i]),
        );
      });
    });

    const family = createFamily();

    test("stores the same cards through set, a flat array and bytes", () => {
      const expected = new Deck(family);
      for (const [i, id] of ids.entries()) expected.set(id, models[i], lastReviews[i]);
      const flatModels = Float64Array.from(models.flatMap(Object.values));
      const decks = [
        Deck.from(family, { ids, models: flatModels, lastReviews }),
        Deck.fromBytes(expected.toBytes(), family),
      ];
      for (const deck of [expected, ...decks]) deck.set("new", models[0], -9).delete(ids[3]);
      expect(expected.get(ids[7])).toEqual({ model: models[7], lastReview: lastReviews[7] });
      for (const deck of decks) {
        expect([...deck]).toEqual([...expected]);
        expect(deck.weakest(3, 20)).toEqual(expected.rank(3).slice(0, 20));
      }
    });

    const reviews = Array.from({ length: 300 }, (_, cardId) => {
      let time = 1e12;
      return Array.from({ length: 1 + (cardId % 16) }, () => {
        time += Math.round(sampleLogUniform(random, 6e4, 3e10));
        return { cardId, time, rating: 1 + Math.floor(4 * random()) };
      });
    }).flat();

    test("replays reviews as ts-fsrs does", () => {
      const reference = createReference(defaultWeights);
      const toDays = (days) => (version === 6 ? Math.floor(days) : days);
      const expected = new Map();
      for (const { cardId, time, rating } of reviews) {
        const card = expected.get(cardId);
        const days = card ? toDays(time / DAY) - toDays(card.lastReview) : 0;
        const model = reference.step({
          memoryState: card?.model ?? null,
          rating,
          elapsedDays: days,
        });
        expected.set(cardId, { model, lastReview: time / DAY });
      }
      const cards = family.replay(reviews, { dayStart: 0 });
      expect(cards.size).toBe(expected.size);
      for (const [cardId, { model, lastReview }] of expected) {
        expect(cards.get(cardId).lastReview).toBe(lastReview);
        for (const field of Object.keys(models[0]))
          expectClose([cards.get(cardId).model[field]], [model[field]], 1e-4);
      }
      expect(family.replay([]).size).toBe(0);
    });

    test("fits weights that ts-fsrs accepts", async () => {
      const weights = await fitFsrs(reviews.slice(0, 400), { version });
      expect(weights).not.toEqual(family.weights);
      expect(() => checkWeights(weights)).not.toThrow();
      expect(createFamily(weights).weights).toEqual(weights);
    });

    test("rejects invalid input, and leaves the deck unchanged", async () => {
      const deck = new Deck(family).set("a", models[0], 0);
      const bytes = deck.toBytes();
      expect(() => deck.set("b", { stability: 0, difficulty: 5 }, 0)).toThrow(/stability/);
      expect(() => deck.set("a", { stability: 1 }, 0)).toThrow(/difficulty/);
      expect(() => deck.update("a", 1, 1, 1)).toThrow(/do not support quiz updates/);
      expect(deck.toBytes()).toEqual(bytes);
      expect(() => Deck.fromBytes(bytes)).toThrow(/fsrs\d deck, but family is undefined/);
      expect(() => Deck.fromBytes(bytes, v2)).toThrow(/family is v2/);
      const flatModels = new Float64Array(version - 4).fill(11);
      expect(() => Deck.from(family, { ids: [1], models: flatModels, lastReviews: 0 })).toThrow(
        /difficulty.*models\[0\]/,
      );
      expect(() => family.predictRecallBatch([models[0], null], 1)).toThrow(/models\[1\]/);
      expect(() => createFamily([1])).toThrow(/weights must have length/);
      expect(() => createFamily(family.weights.with(4, 11))).toThrow(/weights\[4\]/);
      await expect(fitFsrs(reviews, { version: 5 })).rejects.toThrow(/version/);
    });
  },
);

test.each([createFsrs6, createFsrs7])(
  "deleting a card changes no other card's recall",
  (createFamily) => {
    const random = createRandom(8);
    const ids = Array.from({ length: 600 }, (_, id) => id);
    const models = ids.map(() => ({
      stability: sampleLogUniform(random, 0.1, 1000),
      difficulty: 1 + 9 * random(),
    }));
    const deck = Deck.from(createFamily(), { ids, models, lastReviews: ids.map(() => 0) });
    const expected = deck.rank(30).filter(({ id }) => id % 3 !== 0);
    for (const id of ids) if (id % 3 === 0) deck.delete(id);
    expect(deck.rank(30)).toEqual(expected);
  },
);
