// Benchmark decks, and ebisu-js predictors for the families other than split3.

import { predictRecall } from "ebisu-js";
import type * as Library from "ebisu-wasm";
import { type Atom, ensemble, powerLaw, split3, v2 } from "ebisu-wasm";
import { type CardSet, type FamilyFixture, warpElapsed } from "../demo/cards";
import { seededRandom } from "../toolkit/data/random";

/**
 * Returns a function that yields a seeded, uniformly random time in [0, 720] hours on each call.
 */
export function createRandomClock(): () => number {
  const random = seededRandom(7);
  return () => 720 * random();
}

/**
 * Generates distinct cards: initial halflives of 3 to 10,000 hours, then two random quizzes each.
 * At time 0, the elapsed time is 0.01 to 5 initial halflives. Both ranges are log-uniform.
 */
export function generateLogUniformCards<Model>(
  { family, initModel }: Pick<FamilyFixture<Model>, "family" | "initModel">,
  cardCount: number,
  seed = cardCount,
): CardSet<Model> {
  const random = seededRandom(seed);
  const sampleLogUniform = (low: number, high: number): number => low * (high / low) ** random();
  const halflives = Array.from({ length: cardCount }, () => sampleLogUniform(3, 10_000));
  const sampleElapsedTimes = (): number[] =>
    halflives.map((halflife) => halflife * sampleLogUniform(0.01, 5));
  let models = halflives.map((halflife) => initModel(halflife, random));
  for (let quiz = 0; quiz < 2; quiz++) {
    const results = halflives.map(() => (random() < 0.8 ? 1 : 0));
    models = family.updateRecallBatch(models, results, 1, sampleElapsedTimes());
  }
  return { models, lastReviews: Float64Array.from(sampleElapsedTimes(), (elapsed) => -elapsed) };
}

export const v2Fixture: FamilyFixture<Atom> = {
  family: v2,
  initModel: (halflife) => v2.defaultModel(halflife),
  createPeerPredictor:
    ({ models, lastReviews }) =>
    (now, out) => {
      for (let i = 0; i < out.length; i++) {
        out[i] = predictRecall(models[i], now - lastReviews[i], true);
      }
      return out;
    },
};

export const powerLawFixture: FamilyFixture<Atom> = {
  family: powerLaw,
  initModel: (halflife) => powerLaw.initModel({ halflife }),
  createPeerPredictor:
    ({ models, lastReviews }) =>
    (now, out) => {
      for (let i = 0; i < out.length; i++) {
        out[i] = predictRecall(models[i], warpElapsed(models[i], now - lastReviews[i]), true);
      }
      return out;
    },
};

export const ensembleFixture: FamilyFixture<Library.EnsembleModel> = {
  family: ensemble,
  initModel: (firstHalflife) => ensemble.initModel({ firstHalflife }),
  createPeerPredictor({ models, lastReviews }) {
    const atoms = models.map((model) => model.map((a): Atom => [a.alpha, a.beta, a.time]));
    const weights = models.map((model) => model.map((atom) => 2 ** atom.log2weight));
    return (now, out) => {
      for (let i = 0; i < out.length; i++) {
        let sum = 0;
        for (let j = 0; j < atoms[i].length; j++) {
          sum += weights[i][j] * predictRecall(atoms[i][j], now - lastReviews[i], true);
        }
        out[i] = sum;
      }
      return out;
    };
  },
};

/**
 * Returns a split3 model with random weights, shape and time scales, so no two share a parameter.
 */
export function initRandomSplit3(halflife: number, random: () => number): Library.Split3Model {
  return split3.initModel({
    halflife,
    alphaBeta: 1.1 + 4 * random(),
    w1: 0.2 + 0.2 * random(),
    w2: 0.2 + 0.2 * random(),
    scale2: 2 + 8 * random(),
    longTermHalflife: 1e4 + 1e5 * random(),
  });
}
