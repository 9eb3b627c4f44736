// Benchmarks of batch updates, decay times, plain-model predictions and the special functions.
// Results are verified after the timing.

import betaln from "@stdlib/math-base-special-betaln";
import gammaln from "@stdlib/math-base-special-gammaln";
import * as ebisu from "ebisu-js";
import * as wasm from "ebisu-wasm";
import * as pure from "ebisu-wasm/pure";
import type { CardSet, FamilyFixture } from "../demo/card-fixtures";
import { createRandom } from "../toolkit/data/random";
import {
  ensembleFixture,
  generateLogUniformCards,
  powerLawFixture,
  split3Fixture,
  v2Fixture,
} from "./decks";
import { assertClose, computeMedian, measureOnce, measureWarm } from "./harness";
import { type BenchmarkResult, createResult } from "./result";

const CARD_COUNT = 100_000;
/** ebisu-js updates only this many cards, since its cache grows with every call. */
const PEER_CARD_COUNT = 4000;
const UPDATE_ROUND_COUNT = 7;
const out = new Float64Array(CARD_COUNT);

const FIXTURES = {
  v2: v2Fixture,
  split3: split3Fixture,
  powerLaw: powerLawFixture,
  ensemble: ensembleFixture,
} as Record<string, FamilyFixture<unknown>>;

const formatId = (index: number): string => `card ${index}`;

function setCards<Model>(deck: wasm.Deck<Model>, cards: CardSet<Model>): wasm.Deck<Model> {
  for (const [i, model] of cards.models.entries())
    deck.set(formatId(i), model, cards.lastReviews[i]);
  return deck;
}

/** One quiz for each card within an hour of time 0, with 85% passes, in a shuffled order. */
function generateQuizzes() {
  const random = createRandom(3);
  const keys = Float64Array.from({ length: CARD_COUNT }, random);
  const indices = Int32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b]);
  const successes = keys.map(() => Number(random() < 0.85));
  return { indices, successes, total: 1, now: keys.map((_, i) => i / CARD_COUNT) };
}

/**
 * Returns each update's median nanoseconds per card. An update changes its deck, so `cards` are
 * set again before each timed call.
 */
function measureUpdates<Model>(
  cards: CardSet<Model>,
  updates: [wasm.Deck<Model>, (deck: wasm.Deck<Model>) => unknown][],
): number[] {
  const rounds = Array.from({ length: UPDATE_ROUND_COUNT }, () =>
    updates.map(([deck, update]) => {
      setCards(deck, cards);
      return measureOnce(CARD_COUNT, () => update(deck))[1];
    }),
  );
  return updates.map((_, i) => computeMedian(rounds.map((times) => times[i])));
}

function benchmarkV2Updates(): BenchmarkResult[] {
  const cards = generateLogUniformCards(v2Fixture, CARD_COUNT);
  const quizzes = generateQuizzes();
  const { indices, successes, now } = quizzes;
  const quizList = Array.from(indices, (index, i) => ({
    id: formatId(index),
    successes: successes[i],
    total: 1,
    now: now[i],
  }));
  const decks = [new wasm.Deck(wasm.v2), new wasm.Deck(wasm.v2)];
  const [indexTime, batchTime] = measureUpdates(cards, [
    [decks[0], (deck) => deck.updateByIndex(quizzes)],
    [decks[1], (deck) => deck.updateBatch(quizList)],
  ]);
  const expected = new Float64Array(PEER_CARD_COUNT);
  const [peerTime] = measureWarm(PEER_CARD_COUNT, [
    () => {
      for (let i = 0; i < PEER_CARD_COUNT; i++) {
        const elapsed = now[i] - cards.lastReviews[indices[i]];
        expected[i] = ebisu.updateRecall(cards.models[indices[i]], successes[i], 1, elapsed)[2];
      }
    },
  ]);
  for (const deck of decks) {
    const halflives = expected.map((_, i) => deck.get(quizList[i].id)?.model[2] ?? Number.NaN);
    // The root search of ebisu-js has a tolerance of 1e-4.
    assertClose("v2 updates", halflives, expected, 1e-2);
  }
  return [
    createResult("updateByIndex, v2", "ebisu-js", [indexTime, peerTime], 100),
    createResult("updateBatch, v2", "ebisu-js", [batchTime, peerTime], 30),
  ];
}

function benchmarkBackends(name: string): BenchmarkResult[] {
  const cards = generateLogUniformCards(FIXTURES[name], CARD_COUNT);
  const quizzes = generateQuizzes();
  const decks = [wasm, pure].map((library) => new library.Deck(Reflect.get(library, name)));
  const updateTimes = measureUpdates(
    cards,
    decks.map((deck) => [deck, () => deck.updateByIndex(quizzes)]),
  );
  const dueTimes = measureWarm(
    CARD_COUNT,
    decks.map((deck) => () => deck.dueTimes(0.9, out)),
  );
  assertClose(name, decks[0].dueTimes(0.9), decks[1].dueTimes(0.9), 1e-8);
  return [
    createResult(`updateByIndex, ${name}`, "the pure backend", updateTimes, 3),
    createResult(`dueTimes, ${name}`, "the pure backend", dueTimes, 3),
  ];
}

function benchmarkPlainModels(name: string, targetRatio: number): BenchmarkResult[] {
  const cards = generateLogUniformCards(FIXTURES[name], CARD_COUNT);
  const family: wasm.Family<unknown> = Reflect.get(wasm, name);
  const models = cards.models as object[];
  const elapsed = cards.lastReviews.map((time) => -time);
  const predictWithPeer = FIXTURES[name].createPeerPredictor(cards);
  const times = measureWarm(CARD_COUNT, [
    () => family.predictRecallBatch(models, elapsed, out),
    () => predictWithPeer(0, out),
  ]);
  assertClose(name, family.predictRecallBatch(models, elapsed), predictWithPeer(0, out), 1e-6);
  return [createResult(`predictRecallBatch, ${name}`, "ebisu-js", times, targetRatio)];
}

/** Uniform arguments put half of the sums a + b past the table, and log-uniform ones 1 in 90. */
function benchmarkSpecialFunctions(): BenchmarkResult[] {
  const random = createRandom(5);
  const samplers = {
    "log-uniform": () => 0.1 * 1e4 ** random(),
    uniform: () => 0.1 + 999.9 * random(),
  };
  const expected = new Float64Array(CARD_COUNT);
  return Object.entries(samplers).flatMap(([name, sample]) => {
    const [a, b] = [out.map(sample), out.map(sample)];
    const compare = (label: string, targetRatio: number, tasks: (() => unknown)[]) => {
      const times = measureWarm(CARD_COUNT, tasks);
      const addMargin = (x: number): number => 1 + Math.abs(x);
      assertClose(label, out.map(addMargin), expected.map(addMargin), 1e-11);
      return createResult(`${label}, ${name} from 0.1 to 1,000`, "stdlib", times, targetRatio);
    };
    return [
      compare("logGammaBatch", 8, [
        () => wasm.math.logGammaBatch(a, out),
        () => {
          for (let i = 0; i < CARD_COUNT; i++) expected[i] = gammaln(a[i]);
        },
      ]),
      compare("logBetaBatch", 15, [
        () => wasm.math.logBetaBatch(a, b, out),
        () => {
          for (let i = 0; i < CARD_COUNT; i++) expected[i] = betaln(a[i], b[i]);
        },
      ]),
    ];
  });
}

export const batchBenchmarks: Record<string, () => BenchmarkResult[]> = {
  "plain split3": () => benchmarkPlainModels("split3", 12),
  "plain v2": () => benchmarkPlainModels("v2", 18),
  "v2 updates": benchmarkV2Updates,
  ...Object.fromEntries(
    Object.keys(FIXTURES).map((name) => [`backends ${name}`, () => benchmarkBackends(name)]),
  ),
  "special functions": benchmarkSpecialFunctions,
};
