// The whole jobs: for each, our module, the peer's module, and the stored data that each side opens.

import { Deck, Scheduler, split3 } from "ebisu-wasm";
import { createFsrs6 } from "ebisu-wasm/fsrs";
import { createEmptyCard } from "ts-fsrs";
import { createRandom } from "../../toolkit/data/random";
import { DAY } from "../../toolkit/reviews/review";
import { simulateLog } from "../../toolkit/reviews/simulated-log";
import { generateLogUniformCards, split3Fixture } from "../decks";

export interface Job {
  name: string;
  /** Modules whose default export maps the stored data to a result. The two results must be equal. */
  source: string;
  peerSource: string;
  createData(cardCount: number): { bytes: Uint8Array; peerJson: string };
}

const createIds = (cardCount: number): string[] =>
  Array.from({ length: cardCount }, (_, i) => `card-${(i * 7919).toString(36)}`);

/** Keeps the 20 lowest in a sorted array, which costs the peer far less than a full sort. */
const SELECT_WEAKEST = `
  function selectWeakest(cards, predictRecall) {
    const weakest = [];
    for (const card of cards) {
      const recall = predictRecall(card);
      if (weakest.length === 20 && recall >= weakest[19].recall) continue;
      weakest.push({ id: card.id, recall });
      weakest.sort((a, b) => a.recall - b.recall).length = Math.min(weakest.length, 20);
    }
    return weakest.map(({ id }) => id);
  }`;

function createDeckData<Model>(deck: Deck<Model>): ReturnType<Job["createData"]> {
  return {
    bytes: deck.toBytes(),
    peerJson: JSON.stringify(Array.from(deck, ([id, card]) => ({ id, ...card }))),
  };
}

const log = simulateLog({ cards: 1000, days: 365 });
const queueTime = log[log.length - 1].time + DAY;

export const JOBS: Job[] = [
  {
    name: "The 20 weakest of a split3 deck, against ebisu-js",
    source: `import { Deck } from "ebisu-wasm";
      export default (bytes) => Deck.fromBytes(bytes).weakest(100, 20).map(({ id }) => id);`,
    peerSource: `import { predictRecall } from "ebisu-js"; ${SELECT_WEAKEST}
      export default (json) => selectWeakest(JSON.parse(json), ({ model, lastReview }) => {
        let sum = 0;
        for (let i = 0; i < 3; i++) {
          const [weight, alpha, beta, time] = model[i];
          const elapsed = i < 2 ? 100 - lastReview : time * Math.log2(1 + (100 - lastReview) / time);
          sum += weight * predictRecall([alpha, beta, time], elapsed, true);
        }
        return sum;
      });`,
    createData(cardCount) {
      const cards = generateLogUniformCards(split3Fixture, cardCount);
      return createDeckData(Deck.from(split3, { ids: createIds(cardCount), ...cards }));
    },
  },
  {
    name: "The 20 weakest of an FSRS-6 deck, against ts-fsrs",
    source: `import { Deck } from "ebisu-wasm"; import { createFsrs6 } from "ebisu-wasm/fsrs";
      export default (bytes) => Deck.fromBytes(bytes, createFsrs6()).weakest(4, 20).map(({ id }) => id);`,
    peerSource: `import { FSRS6_DEFAULT_WEIGHTS, FSRS6Model } from "ts-fsrs/models/fsrs-6"; ${SELECT_WEAKEST}
      export default (json) => {
        const fsrs = FSRS6Model.create({ config: { weights: [...FSRS6_DEFAULT_WEIGHTS], enableShortTerm: true, numRelearningSteps: 1 } });
        return selectWeakest(JSON.parse(json), ({ model, lastReview }) => fsrs.forgettingCurve(model, 4 - lastReview));
      };`,
    createData(cardCount) {
      const random = createRandom(cardCount);
      const ids = createIds(cardCount);
      const models = ids.map(() => ({
        stability: 0.1 * 1e4 ** random(),
        difficulty: 1 + 9 * random(),
      }));
      const lastReviews = models.map(({ stability }) => -stability * 0.01 * 500 ** random());
      return createDeckData(Deck.from(createFsrs6(), { ids, models, lastReviews }));
    },
  },
  {
    name: "A scheduler's ordered queue, against filtering ts-fsrs cards",
    source: `import { Scheduler } from "ebisu-wasm";
      export default (bytes) => Scheduler.fromBytes(bytes).queue(${queueTime}).length;`,
    peerSource: `export default (json) =>
      JSON.parse(json).filter(({ due }) => Date.parse(due) <= ${new Scheduler().endOfDay(queueTime)}).length;`,
    createData(cardCount) {
      const rows = new Scheduler().replay(log).exportCards();
      const cards = createIds(cardCount).map((cardId, i) => ({ ...rows[i % rows.length], cardId }));
      const random = createRandom(cardCount);
      const peerCards = cards.map(({ cardId, due, lastReview, reviews, lapses }) => ({
        ...createEmptyCard(due),
        id: cardId,
        stability: Number((100 * random()).toFixed(8)),
        difficulty: Number((1 + 9 * random()).toFixed(8)),
        reps: reviews,
        lapses,
        last_review: new Date(lastReview),
      }));
      return { bytes: new Scheduler({ cards }).toBytes(), peerJson: JSON.stringify(peerCards) };
    },
  },
];
