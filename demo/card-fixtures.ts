// Seeded decks for the demo and the benchmarks, and equivalent predictions through ebisu-js.

import { predictRecall } from "ebisu-js";
import type * as Library from "ebisu-wasm";
import { type Atom, type Family, split3 } from "ebisu-wasm";
import { createRandom } from "../toolkit/data/random";

export interface CardSet<Model> {
  models: Model[];
  lastReviews: Float64Array;
}

/** Last reviews lie in [−TIME_SPAN_HOURS, 0], and query times in [0, TIME_SPAN_HOURS]. */
const TIME_SPAN_HOURS = 1000;

/** Returns a function that yields a seeded, uniformly random query time on each call. */
export function createTimeSampler(): () => number {
  const random = createRandom(7);
  return () => TIME_SPAN_HOURS * random();
}

/**
 * Generates distinct cards: initial halflives of 2 to 2,000 hours, then two random quizzes each.
 */
export function generateCards<Model>(
  family: Family<Model>,
  initModel: (halflife: number, random: () => number) => Model,
  cardCount: number,
  seed = cardCount,
): CardSet<Model> {
  const random = createRandom(seed);
  const halflives = Array.from({ length: cardCount }, () => 2 * 1000 ** random());
  let models = halflives.map((halflife) => initModel(halflife, random));
  for (let quiz = 0; quiz < 2; quiz++) {
    const results = halflives.map(() => (random() < 0.8 ? 1 : 0));
    const elapsed = halflives.map((halflife) => halflife * (0.1 + 2 * random()));
    models = family.updateRecallBatch(models, results, 1, elapsed);
  }
  return { models, lastReviews: Float64Array.from(halflives, () => -TIME_SPAN_HOURS * random()) };
}

export function buildDeck<Model>(
  library: Pick<typeof Library, "Deck">,
  family: Family<Model>,
  { models, lastReviews }: CardSet<Model>,
): Library.Deck<Model> {
  const deck = new library.Deck(family);
  for (let i = 0; i < models.length; i++) deck.set(i, models[i], lastReviews[i]);
  return deck;
}

export interface FamilyFixture<Model> {
  family: Family<Model>;
  initModel(halflife: number, random: () => number): Model;
  /** Converts `cards` for ebisu-js, and returns a function that predicts all of them into `out`. */
  createPeerPredictor(cards: CardSet<Model>): (now: number, out: Float64Array) => Float64Array;
}

export const warpElapsed = (atom: Atom, elapsed: number): number =>
  atom[2] * Math.log2(1 + elapsed / atom[2]);

export const split3Fixture: FamilyFixture<Library.Split3Model> = {
  family: split3,
  initModel: (halflife) => split3.initModel({ halflife }),
  createPeerPredictor({ models, lastReviews }) {
    const atoms = models.map((model) => model.map(([, a, b, t]): Atom => [a, b, t]));
    return (now, out) => {
      for (let i = 0; i < out.length; i++) {
        const elapsed = now - lastReviews[i];
        const cardAtoms = atoms[i];
        out[i] =
          models[i][0][0] * predictRecall(cardAtoms[0], elapsed, true) +
          models[i][1][0] * predictRecall(cardAtoms[1], elapsed, true) +
          models[i][2][0] * predictRecall(cardAtoms[2], warpElapsed(cardAtoms[2], elapsed), true);
      }
      return out;
    };
  },
};
