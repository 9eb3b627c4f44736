// Whole jobs, from the caller's data to the result, and FSRS decks. Every deck has 100,000 cards with
// string ids and wide halflives. Results are verified after the timing.

import { predictRecall } from "ebisu-js";
import { Deck, type Split3Model, split3 } from "ebisu-wasm";
import { createFsrs6, createFsrs7 } from "ebisu-wasm/fsrs";
import * as pure from "ebisu-wasm/pure";
import { FSRS6_DEFAULT_WEIGHTS, FSRS6Model } from "ts-fsrs/models/fsrs-6";
import { FSRS7_DEFAULT_WEIGHTS, FSRS7Model } from "ts-fsrs/models/fsrs-7";
import { warpElapsed } from "../demo/card-fixtures";
import { createRandom } from "../toolkit/data/random";
import { createTimeSampler, generateLogUniformCards, split3Fixture } from "./decks";
import { assertClose, measureOnce, measureWarm } from "./harness";
import type { BenchmarkResult } from "./result";

const CARD_COUNT = 100_000;
const RESULT_COUNT = 20;
const nextTime = createTimeSampler();

/** The ids are parsed from JSON, as from an app's storage, so they are flat strings. */
const createIds = (): string[] =>
  JSON.parse(JSON.stringify(Array.from({ length: CARD_COUNT }, (_, i) => `card-${i}`)));

interface StoredCard {
  id: string;
  model: Split3Model;
  lastReview: number;
}

/** Predicts every card with ebisu-js. The peer is not charged for selecting the weakest. */
function predictWithPeer(cards: StoredCard[], now: number): Float64Array {
  const recalls = new Float64Array(cards.length);
  for (let i = 0; i < cards.length; i++) {
    const elapsed = now - cards[i].lastReview;
    for (let j = 0; j < 3; j++) {
      const values = cards[i].model[j];
      const atom: pure.Atom = [values[1], values[2], values[3]];
      recalls[i] +=
        values[0] * predictRecall(atom, j < 2 ? elapsed : warpElapsed(atom, elapsed), true);
    }
  }
  return recalls;
}

function benchmarkLoading(source: "bytes" | "flat array" | "models"): BenchmarkResult[] {
  const { models, lastReviews } = generateLogUniformCards(split3Fixture, CARD_COUNT);
  const ids = createIds();
  const cards = ids.map((id, i) => ({ id, model: models[i], lastReview: lastReviews[i] }));
  const isStored = source === "bytes";
  const json = isStored ? JSON.stringify(cards) : "";
  const bytes = isStored && pure.Deck.from(pure.split3, { ids, models, lastReviews }).toBytes();
  const columns = {
    ids,
    models: source === "flat array" ? new Float64Array(models.flat(2)) : models,
    lastReviews,
  };
  const runSubject = (now: number): pure.RankedCard[] =>
    (bytes ? Deck.fromBytes(bytes, split3) : Deck.from(split3, columns)).weakest(now, RESULT_COUNT);
  const runPeer = (now: number): Float64Array =>
    predictWithPeer(isStored ? JSON.parse(json) : cards, now);

  const now = nextTime();
  const [weakest, firstTime] = measureOnce(CARD_COUNT, () => runSubject(now));
  const [recalls, firstPeerTime] = measureOnce(CARD_COUNT, () => runPeer(now));
  const [subjectTime, peerTime] = measureWarm(CARD_COUNT, [
    () => runSubject(nextTime()),
    () => runPeer(nextTime()),
  ]);
  const actual = weakest.map(({ recall }) => recall);
  assertClose("weakest", actual, recalls.toSorted().subarray(0, RESULT_COUNT), 1e-6);
  assertClose(
    "weakest ids",
    actual,
    weakest.map(({ id }) => recalls[ids.indexOf(id as string)]),
    1e-6,
  );

  const label = isStored
    ? "`Deck.fromBytes`, then `weakest`"
    : `\`Deck.from\` ${source}, then \`weakest\``;
  const peerName = isStored ? "`JSON.parse` and ebisu-js" : "ebisu-js";
  const targetRatio = { bytes: 40, "flat array": 15, models: undefined }[source];
  return [
    { label, subjectTime, peerName, peerTime, targetRatio },
    { label: `${label}, first call`, subjectTime: firstTime, peerName, peerTime: firstPeerTime },
  ];
}

function benchmarkFsrs(version: 6 | 7): BenchmarkResult[] {
  const random = createRandom(version);
  const sampleLogUniform = (low: number, high: number): number => low * (high / low) ** random();
  const models = Array.from({ length: CARD_COUNT }, () => {
    const stability = sampleLogUniform(0.1, 3000);
    return {
      stability,
      difficulty: 1 + 9 * random(),
      stabilityFast: stability * sampleLogUniform(0.01, 1),
    };
  });
  const lastReviews = Float64Array.from(
    models,
    ({ stability }) => -stability * sampleLogUniform(0.01, 5),
  );
  const family = version === 6 ? createFsrs6() : createFsrs7();
  const columns = { ids: createIds(), models, lastReviews };
  const deck = Deck.from(family, columns);
  const config = { enableShortTerm: true, numRelearningSteps: 1 };
  const peer =
    version === 6
      ? FSRS6Model.create({ config: { ...config, weights: FSRS6_DEFAULT_WEIGHTS } })
      : FSRS7Model.create({ config: { ...config, weights: FSRS7_DEFAULT_WEIGHTS } });
  const [floats, expected] = [new Float32Array(CARD_COUNT), new Float64Array(CARD_COUNT)];
  const runPeer = (now: number): void => {
    for (let i = 0; i < CARD_COUNT; i++)
      expected[i] = peer.forgettingCurve(models[i], now - lastReviews[i]);
  };
  const nextDay = (): number => nextTime() / 24;
  const subjects: [label: string, task: () => unknown, targetRatio?: number][] = [
    ["deck, into floats", () => deck.predictRecall(nextDay(), floats), version === 6 ? 20 : 40],
    ["deck, `weakest`", () => deck.weakest(nextDay(), RESULT_COUNT)],
    [
      "`Deck.from` models, then `weakest`",
      () => Deck.from(family, columns).weakest(nextDay(), RESULT_COUNT),
    ],
  ];
  const [peerTime, ...times] = measureWarm(
    CARD_COUNT,
    [() => runPeer(nextDay()), ...subjects.map(([, task]) => task)],
    0.6,
  );
  runPeer(3);
  assertClose("FSRS", deck.predictRecall(3, floats), expected, 1e-5);
  return subjects.map(([label, , targetRatio], i) => ({
    label: `FSRS-${version} ${label}`,
    subjectTime: times[i],
    peerName: "ts-fsrs, `forgettingCurve`",
    peerTime,
    targetRatio,
  }));
}

export const loadingBenchmarks: Record<string, () => BenchmarkResult[]> = {
  "load bytes": () => benchmarkLoading("bytes"),
  "load flat array": () => benchmarkLoading("flat array"),
  "load models": () => benchmarkLoading("models"),
  fsrs6: () => benchmarkFsrs(6),
  fsrs7: () => benchmarkFsrs(7),
};
