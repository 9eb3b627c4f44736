// Benchmarks of the core against its peers. Each runs in a new process or page, so that first calls
// are cold, and because ebisu-js has an unbounded cache. Results are verified after the timing.
// A first-call time includes building or loading the deck, and nothing calls the timed code before it.

import * as ebisu from "ebisu-js";
import * as wasm from "ebisu-wasm";
import * as pure from "ebisu-wasm/pure";
import * as fsrs from "ts-fsrs/models/fsrs-6";
import { buildDeck, type CardSet, type FamilyFixture } from "../demo/card-fixtures";
import { batchBenchmarks } from "./batches";
import {
  createTimeSampler,
  ensembleFixture,
  generateLogUniformCards,
  powerLawFixture,
  split3Fixture,
  v2Fixture,
} from "./decks";
import { assertClose, measureOnce, measureWarm } from "./harness";
import { loadingBenchmarks } from "./loading";
import { type BenchmarkResult, createResult } from "./result";

export type { BenchmarkResult };

type Split3Cards = CardSet<wasm.Split3Model>;
type Predictor = (now: number, out: Float64Array) => unknown;

const CARD_COUNT = 100_000;
const SINGLE_MODEL_COUNT = 4000;
const nextTime = createTimeSampler();
const out = new Float64Array(CARD_COUNT);
const generateSplit3Cards = (cardCount: number): Split3Cards =>
  generateLogUniformCards(split3Fixture, cardCount);
const getRecalls = (cards: { recall: number }[]): number[] => cards.map((card) => card.recall);

const FSRS_WEIGHTS = fsrs.FSRS6_DEFAULT_WEIGHTS;

const getStabilities = ({ models }: Split3Cards): Float64Array =>
  Float64Array.from(models, (model) => model[0][3] / 24);

/**
 * One factory for each public FSRS-6 API of ts-fsrs. Each converts the cards, keeping their
 * halflives and elapsed times, and returns a predictor.
 */
const FSRS_PREDICTOR_FACTORIES = {
  FSRS6Model(cards: Split3Cards): Predictor {
    const { lastReviews } = cards;
    const states = cards.models.map((model) => ({ stability: model[0][3] / 24, difficulty: 5 }));
    const config = { weights: FSRS_WEIGHTS, enableShortTerm: true, numRelearningSteps: 1 };
    const model = fsrs.FSRS6Model.create({ config });
    return (time, output) => {
      for (let i = 0; i < output.length; i++)
        output[i] = model.forgettingCurve(states[i], (time - lastReviews[i]) / 24);
    };
  },
  FSRS6Algorithm(cards: Split3Cards): Predictor {
    const [{ lastReviews }, stabilities] = [cards, getStabilities(cards)];
    const algorithm = new fsrs.FSRS6Algorithm([...FSRS_WEIGHTS], true, fsrs.FSRS6_MODEL_BOUNDS);
    return (time, output) => {
      for (let i = 0; i < output.length; i++)
        output[i] = algorithm.forgetting_curve((time - lastReviews[i]) / 24, stabilities[i]);
    };
  },
  forgettingCurve(cards: Split3Cards): Predictor {
    const [{ lastReviews }, stabilities] = [cards, getStabilities(cards)];
    return (time, output) => {
      for (let i = 0; i < output.length; i++)
        output[i] = fsrs.forgettingCurve(
          FSRS_WEIGHTS[20],
          (time - lastReviews[i]) / 24,
          stabilities[i],
        );
    };
  },
};

type DeckSource = "set" | "fromBytes";

function assertWeakest(deck: wasm.Deck<wasm.Split3Model>, cards: Split3Cards): void {
  const recalls = new Float64Array(cards.models.length);
  const predictWithPeer = split3Fixture.createPeerPredictor(cards);
  for (const time of [500, 3]) {
    const expected = predictWithPeer(time, recalls).toSorted().subarray(0, 20);
    assertClose("weakest", getRecalls(deck.weakest(time, 20)), expected, 1e-6);
  }
  for (const createPredictor of Object.values(FSRS_PREDICTOR_FACTORIES)) {
    createPredictor(cards)(cards.lastReviews[0] + cards.models[0][0][3], recalls);
    assertClose("ts-fsrs", [recalls[0]], [0.9], 1e-6);
  }
}

/**
 * Times loading the deck from `source` plus the first `weakest`, against each peer's conversion of
 * `cards` plus its first prediction. The ts-fsrs APIs would warm each other up, so only
 * `FSRS6Model` is timed, whose first call is the fastest at 100,000 cards.
 */
function benchmarkFirstWeakest(
  name: string,
  cards: Split3Cards,
  source: DeckSource,
  targetRatios: number[] = [],
): BenchmarkResult[] {
  const cardCount = cards.models.length;
  const time = nextTime();
  const bytes = source === "fromBytes" && buildDeck(pure, pure.split3, cards).toBytes();
  const [deck, subjectTime] = measureOnce(cardCount, () => {
    const deck = bytes
      ? (wasm.Deck.fromBytes(bytes) as wasm.Deck<wasm.Split3Model>)
      : buildDeck(wasm, wasm.split3, cards);
    deck.weakest(time, 20);
    return deck;
  });
  const [ebisuTime, fsrsTime] = [
    split3Fixture.createPeerPredictor,
    FSRS_PREDICTOR_FACTORIES.FSRS6Model,
  ].map(
    (createPredictor) =>
      measureOnce(cardCount, () => createPredictor(cards)(time, new Float64Array(cardCount)))[1],
  );
  assertWeakest(deck, cards);
  const label = `weakest, ${name}, \`${source}\` and the first call`;
  return [
    createResult(label, "ebisu-js, predicting only", [subjectTime, ebisuTime], targetRatios[0]),
    createResult(label, "ts-fsrs, `FSRS6Model`", [subjectTime, fsrsTime], targetRatios[1]),
  ];
}

function benchmarkWeakest(
  name: string,
  cards: Split3Cards,
  targetRatios: number[] = [],
): BenchmarkResult[] {
  const firstCallResults = benchmarkFirstWeakest(name, cards, "set", targetRatios);
  const cardCount = cards.models.length;
  const recalls = new Float64Array(cardCount);
  const deck = buildDeck(wasm, wasm.split3, cards);
  const peerTasks = [split3Fixture.createPeerPredictor, ...Object.values(FSRS_PREDICTOR_FACTORIES)]
    .map((createPredictor) => createPredictor(cards))
    .map((predict) => () => predict(nextTime(), recalls));
  const [subjectTime, ebisuTime, ...fsrsTimes] = measureWarm(cardCount, [
    () => deck.weakest(nextTime(), 20),
    ...peerTasks,
  ]);
  assertWeakest(deck, cards);
  const label = `weakest, ${name}, warm`;
  return [
    ...firstCallResults,
    createResult(label, "ebisu-js, predicting only", [subjectTime, ebisuTime], targetRatios[0]),
    createResult(
      label,
      "ts-fsrs, its fastest",
      [subjectTime, Math.min(...fsrsTimes)],
      targetRatios[1],
    ),
  ];
}

function benchmarkPrediction<Model>(
  name: string,
  family: wasm.Family<Model>,
  fixture: FamilyFixture<Model>,
  cards: CardSet<Model>,
  targetRatios: number[] = [],
): BenchmarkResult[] {
  const cardCount = cards.models.length;
  const [doubles, floats] = [new Float64Array(cardCount), new Float32Array(cardCount)];
  const time = nextTime();
  const [deck, firstCallTime] = measureOnce(cardCount, () => {
    const deck = buildDeck(wasm, family, cards);
    deck.predictRecall(time, new Float64Array(cardCount));
    return deck;
  });
  const [predictWithPeer, peerFirstCallTime] = measureOnce(cardCount, () => {
    const predict = fixture.createPeerPredictor(cards);
    predict(time, new Float64Array(cardCount));
    return predict;
  });
  const [float64Time, float32Time, peerTime] = measureWarm(cardCount, [
    () => deck.predictRecall(nextTime(), doubles),
    () => deck.predictRecall(nextTime(), floats),
    () => predictWithPeer(nextTime(), doubles),
  ]);
  assertClose(name, deck.predictRecall(500), predictWithPeer(500, doubles), 1e-6);
  const addOne = (recalls: Iterable<number>): number[] => Array.from(recalls, (x) => 1 + x);
  assertClose(name, addOne(deck.predictRecall(500, floats)), addOne(doubles), 5e-6);
  const label = `predictRecall, ${name}`;
  return [
    createResult(`${label}, \`set\` and the first call`, "ebisu-js", [
      firstCallTime,
      peerFirstCallTime,
    ]),
    createResult(label, "ebisu-js", [float64Time, peerTime], targetRatios[0]),
    createResult(`${label}, into floats`, "ebisu-js", [float32Time, peerTime], targetRatios[1]),
  ];
}

function benchmarkPure(): BenchmarkResult[] {
  if (pure.backend() !== "pure")
    throw new Error(`expected backend "pure", got "${pure.backend()}"`);
  const cards = generateSplit3Cards(CARD_COUNT);
  const deck = buildDeck(pure, pure.split3, cards);
  const predictWithPeer = split3Fixture.createPeerPredictor(cards);
  const [batchTime, weakestTime, peerTime] = measureWarm(CARD_COUNT, [
    () => deck.predictRecall(nextTime(), out),
    () => deck.weakest(nextTime(), 20),
    () => predictWithPeer(nextTime(), out),
  ]);
  assertClose("pure", deck.predictRecall(500), predictWithPeer(500, out), 1e-8);
  return [
    createResult("pure backend, predictRecall, split3", "ebisu-js", [batchTime, peerTime], 10),
    createResult("pure backend, weakest, split3", "ebisu-js, predicting only", [
      weakestTime,
      peerTime,
    ]),
  ];
}

function benchmarkRank(): BenchmarkResult[] {
  const cards = generateSplit3Cards(CARD_COUNT);
  const deck = buildDeck(wasm, wasm.split3, cards);
  const predictWithPeer = split3Fixture.createPeerPredictor(cards);
  const rankWithPeer = (time: number): { id: number; recall: number }[] => {
    const recalls = predictWithPeer(time, out);
    const ranked = cards.models.map((_, id) => ({ id, recall: recalls[id] }));
    return ranked.sort((a, b) => a.recall - b.recall);
  };
  const [rankTime, orderTime, peerTime] = measureWarm(CARD_COUNT, [
    () => deck.rank(nextTime()),
    () => deck.order(nextTime()),
    () => rankWithPeer(nextTime()),
  ]);
  const expected = getRecalls(rankWithPeer(500));
  assertClose("rank", getRecalls(deck.rank(500)), expected, 1e-8);
  assertClose(
    "order",
    Array.from(deck.order(500), (i) => out[i]),
    expected,
    1e-8,
  );
  return [
    createResult("rank, split3", "ebisu-js and `sort`", [rankTime, peerTime], 25),
    createResult("order, split3", "ebisu-js and `sort`", [orderTime, peerTime]),
  ];
}

/**
 * Makes one call per model. Repeating the same arguments favours ebisu-js, whose cache then stops
 * growing.
 */
type SingleCalls = (library: typeof ebisu, models: wasm.Atom[], elapsedTimes: Float64Array) => void;

function benchmarkSingleCalls(
  name: string,
  runCalls: SingleCalls,
  targetRatio?: number,
): BenchmarkResult[] {
  const { models, lastReviews } = generateLogUniformCards(v2Fixture, SINGLE_MODEL_COUNT);
  const elapsedTimes = lastReviews.map((time) => -time);
  const libraries = [wasm.v2 as typeof ebisu, { ...ebisu }];
  const tasks = libraries.map((library) => () => runCalls(library, models, elapsedTimes));
  const times = measureWarm(SINGLE_MODEL_COUNT, tasks);
  const [actual, expected] = libraries.map((library) => {
    runCalls(library, models, elapsedTimes);
    return out.slice(0, SINGLE_MODEL_COUNT);
  });
  // The root search of ebisu-js has a tolerance of 1e-4.
  assertClose(name, actual, expected, 1e-2);
  return [createResult(`one v2.${name}`, "ebisu-js", times, targetRatio)];
}

/** Times building a million-card deck plus the first `call`, and then later calls, in milliseconds. */
function benchmarkMillionCards<Output>(
  name: string,
  output: Output,
  call: (deck: wasm.Deck<wasm.Split3Model>, output: Output) => unknown,
): BenchmarkResult[] {
  const cards = generateSplit3Cards(1e6);
  // Over 1e6 items, nanoseconds per item equal total milliseconds.
  const [deck, firstCallTime] = measureOnce(1e6, () => {
    const deck = buildDeck(wasm, wasm.split3, cards);
    call(deck, output);
    return deck;
  });
  const task = (): unknown => call(deck, output);
  const earlyTimes = Array.from({ length: 19 }, () => measureOnce(1e6, task)[1]);
  return Object.entries({
    "`set` and the first call": firstCallTime,
    "the slowest of calls 2 to 20": Math.max(...earlyTimes),
    warm: measureWarm(1e6, [task])[0],
  }).map(([label, subjectTime]) => ({
    label: `a million cards, ms: ${name}, ${label}`,
    subjectTime,
  }));
}

const benchmarkFamily = <Model>(
  name: string,
  family: wasm.Family<Model>,
  fixture: FamilyFixture<Model>,
  cardCount: number,
  targetRatios?: number[],
) =>
  benchmarkPrediction(
    name,
    family,
    fixture,
    generateLogUniformCards(fixture, cardCount),
    targetRatios,
  );

const WEAKEST_TARGET_RATIOS = [300, 12];

const benchmarks: Record<string, () => BenchmarkResult[]> = {
  weakest: () => benchmarkWeakest("split3", generateSplit3Cards(CARD_COUNT), WEAKEST_TARGET_RATIOS),
  "weakest from bytes": () =>
    benchmarkFirstWeakest(
      "split3",
      generateSplit3Cards(CARD_COUNT),
      "fromBytes",
      WEAKEST_TARGET_RATIOS,
    ),
  "small weakest": () => benchmarkWeakest("1,000 split3 cards", generateSplit3Cards(1000)),
  "small weakest from bytes": () =>
    benchmarkFirstWeakest("1,000 split3 cards", generateSplit3Cards(1000), "fromBytes"),
  split3: () => benchmarkFamily("split3", wasm.split3, split3Fixture, CARD_COUNT, [70, 180]),
  "small split3": () =>
    benchmarkFamily("1,000 split3 cards", wasm.split3, split3Fixture, 1000, [55]),
  v2: () => benchmarkFamily("v2", wasm.v2, v2Fixture, CARD_COUNT, [55]),
  powerLaw: () => benchmarkFamily("powerLaw", wasm.powerLaw, powerLawFixture, CARD_COUNT),
  ensemble: () => benchmarkFamily("ensemble", wasm.ensemble, ensembleFixture, CARD_COUNT),
  pure: benchmarkPure,
  rank: benchmarkRank,
  ...batchBenchmarks,
  ...loadingBenchmarks,
  "single prediction": () =>
    benchmarkSingleCalls(
      "predictRecall",
      (library, models, elapsedTimes) => {
        for (let i = 0; i < models.length; i++)
          out[i] = library.predictRecall(models[i], elapsedTimes[i], true);
      },
      5,
    ),
  "single log": () =>
    benchmarkSingleCalls("predictRecall, as a log", (library, models, elapsedTimes) => {
      for (let i = 0; i < models.length; i++)
        out[i] = library.predictRecall(models[i], elapsedTimes[i]);
    }),
  "single update": () =>
    benchmarkSingleCalls(
      "updateRecall",
      (library, models, elapsedTimes) => {
        for (let i = 0; i < models.length; i++)
          out[i] = library.updateRecall(models[i], i % 5 ? 1 : 0, 1, elapsedTimes[i])[2];
      },
      35,
    ),
  "single decay": () =>
    benchmarkSingleCalls(
      "modelToPercentileDecay",
      (library, models) => {
        for (let i = 0; i < models.length; i++)
          out[i] = library.modelToPercentileDecay(models[i], 0.5 + i / 9000);
      },
      25,
    ),
  "million weakest": () =>
    benchmarkMillionCards("the 20 weakest", undefined, (deck) => deck.weakest(nextTime(), 20)),
  "million floats": () =>
    benchmarkMillionCards("every prediction into floats", new Float32Array(1e6), (deck, output) =>
      deck.predictRecall(nextTime(), output),
    ),
  "million doubles": () =>
    benchmarkMillionCards("every prediction", new Float64Array(1e6), (deck, output) =>
      deck.predictRecall(nextTime(), output),
    ),
};

export const BENCHMARK_NAMES = Object.keys(benchmarks);

/** A benchmark name, or a JSON-serializable benchmark of `kind` on the cards of a log. */
export type BenchmarkSpec =
  | string
  | { kind: "weakest" | "split3"; name: string; models: wasm.Split3Model[]; lastReviews: number[] };

function runSpec(spec: BenchmarkSpec): BenchmarkResult[] {
  if (typeof spec === "string") return benchmarks[spec]();
  const cards = { models: spec.models, lastReviews: Float64Array.from(spec.lastReviews) };
  if (spec.kind === "weakest") return benchmarkWeakest(spec.name, cards);
  return benchmarkPrediction(spec.name, wasm.split3, split3Fixture, cards);
}

export function runBenchmark(spec: BenchmarkSpec): BenchmarkResult[] {
  const results = runSpec(spec);
  // Checked last, since `backend()` instantiates the module, which a first-call time must include.
  if (wasm.backend() !== "wasm")
    throw new Error(
      `expected backend "wasm", got "${wasm.backend()}": WebAssembly SIMD is unavailable`,
    );
  return results;
}
