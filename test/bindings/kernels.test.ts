// Holds the batch kernels to the scalar code and to the oracle.

import * as library from "ebisu-wasm";
import { Deck, math, split3, v2 } from "ebisu-wasm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../toolkit/data/random";
import { BATCH_PATHS } from "../oracle/batch-paths";
import { computeRelativeError } from "../oracle/check";
import extremes from "../oracle/extremes.json";
import reported from "../oracle/reported.json";
import vectors from "../oracle/vectors.json";
import { expectClose, families, sampleLogUniform } from "../support/models";

const assertProperty = (checkProperty) =>
  fc.assert(fc.property(fc.integer().map(createRandom), checkProperty));
const sampleList = (random, sample) => Array.from({ length: 1 + 24 * random() }, sample);

test.each(Object.entries(BATCH_PATHS))("the oracle's cases hold through %s", (_, createPath) => {
  const path = createPath(library);
  const cases = [...vectors, ...reported, ...extremes].filter(path.accepts);
  expect(cases.length).toBeGreaterThan(700);
  expect(
    cases.filter((reference) => !(computeRelativeError(path.library, reference) <= reference.tol)),
  ).toEqual([]);
});

function sampleQuiz(random) {
  const quizzes = [
    [1, 1],
    [0, 1],
    [random(), 1],
    [Math.round(random()), 1, Math.round(4 * random()) / 4],
    [Math.round(3 * random()), 3],
  ];
  const [successes, total, q0] = quizzes[Math.floor(random() * quizzes.length)];
  return { successes, total, q0, now: random() < 0.05 ? 0 : sampleLogUniform(random, 0.01, 1e5) };
}

const getColumns = (quizzes) =>
  ["successes", "total", "now", "q0"].map((key) => quizzes.map((quiz) => quiz[key]));

describe.each(families)("$name", ({ family, sampleModel }) => {
  const sampleModels = (random) =>
    sampleList(random, () =>
      random() < 0.8 ? sampleModel(random, 0.5, 30) : sampleModel(random, 0.005, 1e4),
    );

  test("a batch update agrees with single calls, and does not depend on the other cards", () => {
    assertProperty((random) => {
      const models = sampleModels(random);
      const quizzes = models.map(() => sampleQuiz(random));
      const actual = family.updateRecallBatch(models, ...getColumns(quizzes));
      for (const [i, { successes, total, now, q0 }] of quizzes.entries()) {
        const expected = family.updateRecall(models[i], successes, total, now, q0);
        expectClose(actual[i], expected, 2e-10, 1e-3);
        expect(family.updateRecallBatch([models[i]], successes, total, now, q0)).toEqual([
          actual[i],
        ]);
      }
    });
  });

  test("batch decay times agree with single calls, and do not depend on the other cards", () => {
    assertProperty((random) => {
      const models = sampleModels(random);
      const recall = [0.5, 0.9, 0.001 + 0.998 * random()][Math.floor(3 * random())];
      const actual = [...family.modelToPercentileDecayBatch(models, recall)];
      const expected = models.map((model) => family.modelToPercentileDecay(model, recall));
      expectClose(actual, expected, 1e-12);
      expect(models.map((model) => family.modelToPercentileDecayBatch([model], recall)[0])).toEqual(
        actual,
      );
    });
  });

  test.each([
    [1, 5],
    [40, 900],
    [3000, 50],
    [1500, 3000],
  ])("updateByIndex on %d cards equals %d sequential updates", (cardCount, quizCount) => {
    const random = createRandom(cardCount);
    const [actual, expected] = [new Deck(family), new Deck(family)];
    const sharedModel = sampleModel(random, 2, 2);
    for (let i = 0; i < cardCount; i++) {
      const model = cardCount < 100 ? sharedModel : sampleModel(random, 1, 9);
      for (const deck of [actual, expected]) deck.set(`card ${i}`, model, 0);
    }
    const quizzes = Array.from({ length: quizCount }, () => sampleQuiz(random));
    const indices = quizzes.map(() => Math.floor(cardCount * random()));
    for (const [i, { successes, total, now, q0 }] of quizzes.entries())
      expected.update(`card ${indices[i]}`, successes, total, now, q0);
    const [successes, total, now, q0] = getColumns(quizzes);
    actual.updateByIndex({ indices, successes, total, now, q0 });
    expect([...actual]).toEqual([...expected]);
    expect(actual.weakest(2e5, 5)).toEqual(expected.rank(2e5).slice(0, 5));
  });
});

test.each([
  [RangeError, /index.*2.*indices\[1\]/, { indices: [0, 2] }],
  [RangeError, /index.*0.5/, { indices: [0, 0.5] }],
  [TypeError, /index.*"1"/, { indices: [0, "1"] }],
  [TypeError, /indices/, { indices: 0 }],
  [RangeError, /successes.*indices\[1\]/, { successes: [1, 2] }],
  [RangeError, /now.*length 1/, { now: [1] }],
  [RangeError, /now.*NaN/, { now: [1, Number.NaN] }],
  [RangeError, /q0/, { q0: 2 }],
  [TypeError, /"qo" is not an option/, { qo: 0.2 }],
])("updateByIndex applies nothing after invalid input %#", (errorType, message, fields) => {
  const deck = new Deck(v2).set("a", [2, 2, 5], 0).set("b", [3, 3, 5], 0);
  const cards = [...deck];
  const update = () =>
    deck.updateByIndex({ indices: [0, 1], successes: 1, total: 1, now: 9, ...fields });
  expect(update).toThrow(errorType);
  expect(update).toThrow(message);
  expect([...deck.updateByIndex({ indices: [], successes: 1, total: 1, now: 9 })]).toEqual(cards);
});

test.each([1, 2, 3, 515])("a batch of %d reports an invalid number at any index", (length) => {
  const model = split3.initModel({ halflife: 24 });
  for (const index of [0, length >> 1, length - 1]) {
    for (const value of [Number.NaN, -1, Infinity, "2"]) {
      for (const field of [0, 1, 2, 3]) {
        const models = Array(length)
          .fill(model)
          .with(index, model.with(2, model[2].with(field, value)));
        expect(() => split3.predictRecallBatch(models, 1)).toThrow(`models[${index}]`);
      }
      if (typeof value !== "number") continue;
      const values = new Float64Array(length).fill(1).with(index, value);
      expect(() => math.logGammaBatch(values)).toThrow(`x[${index}]`);
      if (value !== -1)
        expect(() => split3.predictRecallBatch(Array(length).fill(model), values)).toThrow(
          `models[${index}]`,
        );
    }
  }
});

test("a batch large enough for shared curves agrees with single predictions", () => {
  const random = createRandom(1);
  const overrides = { 700: { w1: 0.2 }, 1500: { alphaBeta: 2 } };
  const models = Array.from({ length: 8193 }, (_, i) =>
    split3.initModel({ halflife: sampleLogUniform(random, 1, 1e4), ...overrides[i] }),
  );
  const elapsed = models.map((_, i) => (i % 9 ? sampleLogUniform(random, 1e-3, 1e10) : 0));
  expectClose(
    [...split3.predictRecallBatch(models, elapsed)],
    models.map((model, i) => split3.predictRecall(model, elapsed[i])),
    1e-11,
  );
});

test("batch log-gamma and log-Beta agree with single calls over their whole range", () => {
  assertProperty((random) => {
    const sampleArgument = () =>
      random() < 0.7 ? sampleLogUniform(random, 1e-5, 1e18) : 10 ** (620 * random() - 320);
    const a = Float64Array.from(sampleList(random, sampleArgument));
    const b = a.map(sampleArgument);
    expectClose(math.logGammaBatch(a), a.map(math.logGamma), 1e-14, 1);
    expectClose(
      math.logBetaBatch(a, b),
      a.map((x, i) => math.logBeta(x, b[i])),
      5e-12,
      1,
    );
  });
});

test("the oracle's log-gamma and log-Beta cases hold in batches, to the table's absolute error", () => {
  for (const { fn, args, want } of vectors) {
    const [a, b] = args as number[];
    if (fn === "math.logGamma") expectClose(math.logGammaBatch([a]), want, 1e-14, 1);
    if (fn === "math.logBeta") expectClose(math.logBetaBatch([a], b), want, 5e-12, 1);
  }
});
