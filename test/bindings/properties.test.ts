import { ensemble, math, v2 } from "ebisu-wasm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../toolkit/data/random";
import { flattenNumbers } from "../oracle/check";
import { expectClose, families, sampleLogUniform } from "../support/models";

const rngArbitrary = fc.integer().map(createRandom);
const sampleElapsed = (random) => (random() < 0.1 ? 0 : sampleLogUniform(random, 1e-12, 1e16));

function sampleQuiz(random) {
  const total = Math.ceil(sampleLogUniform(random, 1, 1000));
  const quizzes = [
    [1, 1],
    [0, 1],
    [random(), 1],
    [Math.round(random()), 1, Math.round(4 * random()) / 4],
    [Math.round(total * random()), total],
  ];
  return quizzes[Math.floor(random() * quizzes.length)];
}

describe.each(families)("$name", ({ family, sampleModel, predict }) => {
  const assertForModels = (minShape, maxShape, checkProperty) =>
    fc.assert(
      fc.property(rngArbitrary, (random) =>
        checkProperty(sampleModel(random, minShape, maxShape), random),
      ),
    );

  test("recall starts at 1, stays in [0, 1] and decreases monotonically", () => {
    assertForModels(0.05, 1e7, (model, random) => {
      const elapsed = sampleElapsed(random);
      const [earlierRecall, laterRecall] = [
        predict(model, elapsed),
        predict(model, elapsed * 1.01),
      ];
      expect([predict(model, 0), predict(model, -5)]).toEqual([1, 1]);
      expect(laterRecall >= 0 && laterRecall <= earlierRecall && earlierRecall <= 1).toBe(true);
    });
  });

  test("a decay time inverts a prediction", () => {
    assertForModels(0.05, 1e7, (model, random) => {
      const recall =
        random() < 0.5
          ? sampleLogUniform(random, 1e-6, 0.9)
          : 1 - sampleLogUniform(random, 1e-9, 0.5);
      const time = family.modelToPercentileDecay(model, recall);
      if (time === Infinity) expect(predict(model, 1e300)).toBeGreaterThan(recall);
      else expectClose(predict(model, time), recall, 1e-10);
    });
  });

  test.each([
    [0.05, 1e7],
    [1e-18, 1e18],
  ])("with shapes from %d to %d, repeated updates return valid models", (minShape, maxShape) => {
    assertForModels(minShape, maxShape, (initialModel, random) => {
      let model = initialModel;
      for (let step = 0; step < 3; step++) {
        const [successes, total, q0] = sampleQuiz(random);
        const frozenModel = Object.freeze(model.map(Object.freeze));
        model = family.updateRecall(frozenModel, successes, total, sampleElapsed(random), q0);
        expect(flattenNumbers(model).every(Number.isFinite)).toBe(true);
        expect(predict(model, sampleElapsed(random))).toBeGreaterThanOrEqual(0);
        expect(family.modelToPercentileDecay(model)).toBeGreaterThanOrEqual(0);
      }
    });
  });

  test("elapsed 0 is the limit from above", () => {
    assertForModels(0.5, 50, (model, random) => {
      const [successes, total] = random() < 0.7 ? [Math.round(random()), 1] : [1, 4];
      const [modelAtZero, modelAtEpsilon] = [0, 1e-13].map((elapsed) =>
        family.updateRecall(model, successes, total, elapsed),
      );
      expectClose(modelAtZero, modelAtEpsilon, 1e-6, 1e-3);
    });
  });

  test("rescaling multiplies the halflife", () => {
    assertForModels(1, 20, (model, random) => {
      const scale = sampleLogUniform(random, 0.1, 10);
      const halflife = family.modelToPercentileDecay(family.rescaleHalflife(model, scale));
      expectClose(halflife, scale * family.modelToPercentileDecay(model), 1e-9);
    });
  });

  test.each([0, 1, 7, 512, 2049])("batches of %d agree with single calls", (batchSize) => {
    const random = createRandom(batchSize);
    const models = Array.from({ length: batchSize }, (_, i) =>
      i % 2 ? sampleModel(random, 1, 30) : sampleModel(random, 0.005, 1e7),
    );
    const elapsed = models.map((_, i) =>
      i % 4 < 2 ? sampleLogUniform(random, 1, 1e4) : sampleElapsed(random),
    );
    const expected = models.map((model, i) => predict(model, elapsed[i]));
    expectClose(family.predictRecallBatch(models, elapsed), expected, 1e-11);
    const results = models.map(() => Math.round(random()));
    expectClose(
      family.updateRecallBatch(models, results, 1, elapsed),
      models.map((model, i) => family.updateRecall(model, results[i], 1, elapsed[i])),
      2e-10,
      1e-3,
    );
    expectClose(
      family.modelToPercentileDecayBatch(models, 0.8),
      models.map((model) => family.modelToPercentileDecay(model, 0.8)),
      1e-12,
    );
  });
});

test("a pass never shortens a halflife, and a failure never lengthens it", () => {
  fc.assert(
    fc.property(rngArbitrary, (random) => {
      const model = families[0].sampleModel(random, 0.05, 1e7);
      const [elapsed, priorHalflife] = [sampleElapsed(random), v2.modelToPercentileDecay(model)];
      const total = Math.ceil(sampleLogUniform(random, 0.1, 1000));
      expect(v2.updateRecall(model, total, total, elapsed)[2] / priorHalflife).toBeGreaterThan(
        1 - 1e-9,
      );
      expect(v2.updateRecall(model, 0, total, elapsed)[2] / priorHalflife).toBeLessThan(1 + 1e-9);
    }),
  );
});

test("the approximate prediction is a weighted sum of exponential decays", () => {
  const model = ensemble.initModel({ firstHalflife: 10, lastHalflife: 20, numAtoms: 2 });
  expectClose(ensemble.predictRecallApprox(model, 20), 0.9 / 4 + 0.1 / 2, 1e-14);
});

test.each([0, 1, 7, 5001])(
  "batch log-gamma and log-Beta of %d agree with single calls",
  (batchSize) => {
    const random = createRandom(batchSize);
    const [a, b] = [0, 1].map(() =>
      Array.from({ length: batchSize }, () => sampleLogUniform(random, 1e-3, 1e4)),
    );
    expectClose(math.logGammaBatch(a), a.map(math.logGamma), 1e-11, 1);
    const expected = a.map((x, i) => math.logBeta(x, b[i]));
    expectClose(math.logBetaBatch(a, b), expected, 1e-11, 1);
  },
);

test("log-Beta is accurate at the limits of the double range", () => {
  expectClose(math.logBeta(1e300, 1e300), -2e300 * Math.LN2, 1e-14);
  expectClose(math.logBeta(1e-300, 1e300), 300 * Math.LN10, 1e-14);
  expectClose(math.logBeta(1, 1.7e308), -Math.log(1.7e308), 1e-14);
});
