// Times the library against its peers, after checking that their results agree.

import { updateRecall } from "ebisu-js";
import * as wasm from "ebisu-wasm";
import { createFsrs6 } from "ebisu-wasm/fsrs";
import * as pure from "ebisu-wasm/pure";
import { FSRS6Model } from "ts-fsrs/models/fsrs-6";
import { createRandom } from "../../toolkit/data/random";
import { buildDeck, createTimeSampler, generateCards, split3Fixture } from "../card-fixtures";
import type { ProgressCallback } from "../formatting/progress";
import { formatInteger } from "../formatting/text";

export interface BenchmarkResult {
  title: string;
  /** The mean time to process every card once. The peer is last. */
  timings: { name: string; milliseconds: number }[];
}

interface Benchmark {
  title: string;
  /** The maximum relative difference between the implementations' results. */
  tolerance: number;
  /** Each maps a time in [0, 1000] to one number per card. */
  implementations: [name: string, run: (time: number) => ArrayLike<number>][];
}

const PREDICTION_COUNT = 100_000;
const UPDATE_COUNT = 5000;
const MIN_DURATION_MS = 500;

const getBackendName = (): string => (wasm.backend() === "wasm" ? "WebAssembly" : "Fallback");

function createPredictionBenchmark(): Benchmark {
  const cards = generateCards(wasm.split3, split3Fixture.initModel, PREDICTION_COUNT);
  const out = new Float64Array(PREDICTION_COUNT);
  const [wasmDeck, pureDeck] = [wasm, pure].map((library) =>
    buildDeck(library, library.split3, cards),
  );
  const predictWithPeer = split3Fixture.createPeerPredictor(cards);
  return {
    title: `Predict ${formatInteger(PREDICTION_COUNT)} split3 cards`,
    tolerance: 1e-8,
    implementations: [
      [getBackendName(), (time) => wasmDeck.predictRecall(time, out)],
      ["Pure backend", (time) => pureDeck.predictRecall(time, out)],
      ["ebisu-js", (time) => predictWithPeer(time, out)],
    ],
  };
}

function createUpdateBenchmark(): Benchmark {
  const random = createRandom(UPDATE_COUNT);
  const models = Array.from({ length: UPDATE_COUNT }, (): wasm.Atom => {
    const alphaBeta = 2 + 4 * random();
    return [alphaBeta, alphaBeta, 100 * 20 ** random()];
  });
  const successes = models.map(() => Number(random() < 0.8));
  const getElapsed = (time: number): number => 50 + time / 2;
  const getHalflife = (model: wasm.Atom): number => model[2];
  const createUpdater = (family: typeof wasm.v2) => (time: number) =>
    family.updateRecallBatch(models, successes, 1, getElapsed(time)).map(getHalflife);
  return {
    title: `Update ${formatInteger(UPDATE_COUNT)} v2 cards`,
    // ebisu-js finds the halflife with a less precise search.
    tolerance: 1e-3,
    implementations: [
      [getBackendName(), createUpdater(wasm.v2)],
      ["Pure backend", createUpdater(pure.v2)],
      [
        "ebisu-js",
        (time) =>
          models.map((model, i) =>
            getHalflife(updateRecall([...model], successes[i], 1, getElapsed(time))),
          ),
      ],
    ],
  };
}

function createFsrsBenchmark(): Benchmark {
  const random = createRandom(PREDICTION_COUNT);
  const models = Array.from({ length: PREDICTION_COUNT }, () => ({
    stability: 0.1 * 1e4 ** random(),
    difficulty: 1 + 9 * random(),
  }));
  const lastReviews = Float64Array.from(models, ({ stability }) => -stability * random());
  const family = createFsrs6();
  const deck = wasm.Deck.from(family, { ids: [...models.keys()], models, lastReviews });
  const peer = FSRS6Model.create({
    config: { weights: [...family.weights], enableShortTerm: true, numRelearningSteps: 1 },
  });
  const out = new Float64Array(PREDICTION_COUNT);
  const predictWithPeer = (time: number): Float64Array => {
    for (let i = 0; i < out.length; i++)
      out[i] = peer.forgettingCurve(models[i], time - lastReviews[i]);
    return out;
  };
  return {
    title: `Predict ${formatInteger(PREDICTION_COUNT)} FSRS-6 cards`,
    // ts-fsrs rounds to 8 decimals.
    tolerance: 1e-7,
    implementations: [
      [getBackendName(), (time) => deck.predictRecall(time, out)],
      ["ts-fsrs", predictWithPeer],
    ],
  };
}

const BENCHMARK_FACTORIES = [createPredictionBenchmark, createUpdateBenchmark, createFsrsBenchmark];

function measureMeanTime(run: (time: number) => unknown): number {
  const sampleTime = createTimeSampler();
  const start = performance.now();
  let runCount = 0;
  for (; runCount < 3 || performance.now() - start < MIN_DURATION_MS; runCount++) run(sampleTime());
  return (performance.now() - start) / runCount;
}

export function runBenchmark(reportProgress: ProgressCallback): BenchmarkResult[] {
  return BENCHMARK_FACTORIES.map((createBenchmark, index) => {
    reportProgress("Dealing the cards…", index / BENCHMARK_FACTORIES.length);
    const { title, tolerance, implementations } = createBenchmark();
    const expected = Array.from(implementations[0][1](1));
    const timings = implementations.map(([name, run], i) => {
      const fraction = (index + i / implementations.length) / BENCHMARK_FACTORIES.length;
      reportProgress(`${title}: timing ${name}…`, fraction);
      const actual = run(1);
      const card = expected.findIndex((value, j) => !(Math.abs(actual[j] / value - 1) < tolerance));
      if (card >= 0)
        throw new Error(
          `${title}: expected ${expected[card]} from ${name} for card ${card}, got ${actual[card]}`,
        );
      return { name, milliseconds: measureMeanTime(run) };
    });
    return { title, timings };
  });
}
