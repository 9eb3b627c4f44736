// Times the core over input sizes and distributions, on both backends.
// Usage: npm run bench:scaling

import { execFileSync } from "node:child_process";
import * as wasm from "ebisu-wasm";
import * as pure from "ebisu-wasm/pure";
import { buildDeck, type CardSet, split3Fixture } from "../demo/card-fixtures";
import { createTimeSampler, generateLogUniformCards, initRandomSplit3 } from "./decks";
import { measureWarm, printHeader, printRow } from "./harness";

type Library = typeof wasm;
type Split3Cards = CardSet<wasm.Split3Model>;

const CARD_COUNT = 100_000;
const nextTime = createTimeSampler();
const generateDefaultCards = (size: number): Split3Cards =>
  generateLogUniformCards(split3Fixture, size);

/** Returns nanoseconds per item, formatted as "WebAssembly / pure". */
function measureBackends(
  itemCount: number,
  createTask: (library: Library) => () => unknown,
): string {
  const times = measureWarm(itemCount, [wasm, pure].map(createTask), 0.3);
  return times.map((time) => time.toFixed(time < 100 ? 1 : 0)).join(" / ");
}

function benchmarkDeck(name: string, cards: Split3Cards): void {
  const size = cards.models.length;
  const out = new Float64Array(size);
  const floats = new Float32Array(size);
  const decks = new Map(
    [wasm, pure].map((library) => [library, buildDeck(library, library.split3, cards)]),
  );
  const measureDecks = (task: (deck: wasm.Deck<wasm.Split3Model>) => unknown): string =>
    measureBackends(size, (library) => {
      const deck = decks.get(library) as wasm.Deck<wasm.Split3Model>;
      return () => task(deck);
    });
  printRow(
    name,
    measureBackends(size, (library) => () => buildDeck(library, library.split3, cards)),
    measureDecks((deck) => deck.predictRecall(nextTime(), out)),
    measureDecks((deck) => deck.predictRecall(nextTime(), floats)),
    measureDecks((deck) => deck.order(nextTime())),
    measureDecks((deck) => deck.weakest(nextTime(), 20)),
  );
}

console.log("Nanoseconds a card, WebAssembly / pure.\n");
printHeader("split3 deck", "build", "predictRecall", "into floats", "order", "weakest");
for (const size of [10, 1000, CARD_COUNT, 1_000_000])
  benchmarkDeck(size.toLocaleString("en"), generateDefaultCards(size));
benchmarkDeck(
  "no shared weight or shape",
  generateLogUniformCards({ family: wasm.split3, initModel: initRandomSplit3 }, CARD_COUNT),
);
const initialModel = wasm.split3.initModel({ halflife: 24 });
benchmarkDeck("identical new cards", {
  models: Array(CARD_COUNT).fill(initialModel),
  lastReviews: new Float64Array(CARD_COUNT),
});
const baseCards = generateDefaultCards(CARD_COUNT);
benchmarkDeck("ten years overdue", {
  ...baseCards,
  lastReviews: baseCards.lastReviews.map((t) => t - 9e4),
});

const { models, lastReviews } = generateDefaultCards(10_000);
const elapsed = lastReviews.map((time) => -time);
const quizzes = models.map((_, id) => ({ id, successes: id % 5 ? 1 : 0, total: 1, now: 0 }));
const createDeck = (library: Library): wasm.Deck<wasm.Split3Model> =>
  buildDeck(library, library.split3, { models, lastReviews });
const taskFactories: Record<string, (library: Library) => () => unknown> = {
  predictRecall: (library) => () =>
    models.map((m, i) => library.split3.predictRecall(m, elapsed[i])),
  predictRecallBatch: (library) => () => library.split3.predictRecallBatch(models, elapsed),
  "updateRecallBatch, a pass": (library) => () =>
    library.split3.updateRecallBatch(models, 1, 1, elapsed),
  "updateRecallBatch, a failure": (library) => () =>
    library.split3.updateRecallBatch(models, 0, 1, elapsed),
  "updateRecallBatch, 2 of 5": (library) => () =>
    library.split3.updateRecallBatch(models, 2, 5, elapsed),
  "building and deck.updateBatch": (library) => () => createDeck(library).updateBatch(quizzes),
  "deck.dueTimes": (library) => {
    const deck = createDeck(library);
    return () => deck.dueTimes(0.9);
  },
  "deck.toBytes and fromBytes": (library) => {
    const deck = createDeck(library);
    return () => library.Deck.fromBytes(deck.toBytes());
  },
  "math.logGammaBatch": (library) => () => library.math.logGammaBatch(elapsed),
  "math.logBetaBatch": (library) => () => library.math.logBetaBatch(elapsed, 3),
};
console.log();
printHeader("10,000 split3 models", "ns each");
for (const [name, createTask] of Object.entries(taskFactories))
  printRow(name, measureBackends(models.length, createTask));

const firstCallTimes = ["ebisu-wasm", "ebisu-wasm/pure"].map((entry) => {
  const source = `import { v2 } from "${entry}";
    const start = performance.now();
    v2.predictRecall([2, 2, 1], 1);
    process.stdout.write((performance.now() - start).toFixed(1));`;
  return execFileSync(process.execPath, ["--input-type=module", "-e", source]);
});
console.log(`\nFirst call after import: ${firstCallTimes.join(" / ")} ms`);
