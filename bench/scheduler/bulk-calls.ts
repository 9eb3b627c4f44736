// Times the scheduler's bulk operations against a loop over ts-fsrs.

import { type Review, Scheduler } from "ebisu-wasm";
import { createEmptyCard, DefaultScheduler, fsrs } from "ts-fsrs";
import { FSRS7_DEFAULT_WEIGHTS, FSRS7Model } from "ts-fsrs/models/fsrs-7";
import { createRandom } from "../../toolkit/data/random";
import { DAY, MINUTE } from "../../toolkit/reviews/review";
import { measureOnce, printHeader, printRow } from "../harness";

type Task = (time: number) => unknown;

const T0 = Date.UTC(2025, 0, 1, 12);
const CARD_COUNT = 100_000;
const NANOSECONDS_PER_MS = 1e6;
const PREVIEW_CARD_COUNT = 2000;
const fsrs7 = FSRS7Model.create({ config: { weights: [...FSRS7_DEFAULT_WEIGHTS] } });
const peerScheduler = await DefaultScheduler();

/** Generates one to five reviews per card before T0, at intervals from an hour to a year. */
function generateHistories(): Review[][] {
  const random = createRandom(CARD_COUNT);
  return Array.from({ length: CARD_COUNT }, (_, cardId) => {
    let time = T0;
    return Array.from({ length: 1 + Math.floor(5 * random()) }, (): Review => {
      time -= Math.round(60 * MINUTE * 8760 ** random());
      return { cardId, time, rating: random() < 0.15 ? 1 : 3 };
    }).reverse();
  });
}

/**
 * Returns the mean milliseconds of `callCount` calls, whose time arguments are `timeStep` apart.
 */
function measureMeanTime(task: Task, callCount: number, from = T0, timeStep = 3 * DAY): number {
  const start = performance.now();
  for (let call = 0; call < callCount; call++) task(from + call * timeStep);
  return (performance.now() - start) / callCount;
}

function createPeerScan(histories: Review[][]): Task {
  const cards = histories.map((reviews) => {
    let state = fsrs7.step({ memoryState: null, elapsedDays: 0, rating: reviews[0].rating });
    reviews.slice(1).forEach(({ time, rating }, i) => {
      state = fsrs7.step({
        memoryState: state,
        elapsedDays: (time - reviews[i].time) / DAY,
        rating,
      });
    });
    return { state, lastReview: reviews[reviews.length - 1].time };
  });
  const out = new Float64Array(CARD_COUNT);
  return (time) => {
    for (let i = 0; i < CARD_COUNT; i++)
      out[i] = fsrs7.forgettingCurve(cards[i].state, (time - cards[i].lastReview) / DAY);
  };
}

/**
 * Milliseconds for `preview` and the legacy `repeat`, extrapolated from PREVIEW_CARD_COUNT cards.
 */
function measurePeerPreviews(histories: Review[][]): number[] {
  const sampledHistories = histories
    .slice(0, PREVIEW_CARD_COUNT)
    .map((reviews) => reviews.map(({ time, rating }) => ({ now: new Date(time), grade: rating })));
  const legacyScheduler = fsrs();
  const legacyCards = sampledHistories.map((history) =>
    history.reduce(
      (card, { now, grade }) => legacyScheduler.next(card, now, grade).card,
      createEmptyCard(history[0].now),
    ),
  );
  const cards = sampledHistories.map((history) =>
    history.reduce(
      (card, review) => peerScheduler.review({ card, ...review }).card,
      peerScheduler.newCard({ now: history[0].now }),
    ),
  );
  const previews: Task[] = [
    (time) => cards.map((card) => [...peerScheduler.preview({ card, now: new Date(time) })].length),
    (time) => legacyCards.map((card) => legacyScheduler.repeat(card, new Date(time))[3].card.reps),
  ];
  return previews.map((task) => (measureMeanTime(task, 8) * CARD_COUNT) / PREVIEW_CARD_COUNT);
}

function printTimes(name: string, subjectTime: number, peerTime: number): void {
  printRow(name, subjectTime.toFixed(2), peerTime.toFixed(1), (peerTime / subjectTime).toFixed(1));
}

export function benchmarkBulkCalls(): void {
  const histories = generateHistories();
  const reviews = histories.flat();
  const [scheduler, firstCallTime] = measureOnce(NANOSECONDS_PER_MS, () => {
    const scheduler = new Scheduler().replay(reviews);
    scheduler.weakest(T0, 20);
    return scheduler;
  });
  const [scanWithPeer, peerFirstCallTime] = measureOnce(NANOSECONDS_PER_MS, () => {
    const scan = createPeerScan(histories);
    scan(T0);
    return scan;
  });
  const out = new Float32Array(CARD_COUNT);
  const reviewWeakest: Task = (time) =>
    scheduler.review({ cardId: scheduler.weakest(time, 20)[0].id, time, rating: 3 });
  printHeader("Call", "Milliseconds", "FSRS-7's curve", "Ratio");
  printTimes("`replay` and the first `weakest(time, 20)`", firstCallTime, peerFirstCallTime);
  const printComparison = (
    name: string,
    task: Task,
    callCount: number,
    from?: number,
    timeStep?: number,
  ): void => {
    const [subjectTime, peerTime] = [task, scanWithPeer].map((candidate) =>
      measureMeanTime(candidate, callCount, from, timeStep),
    );
    printTimes(name, subjectTime, peerTime);
  };
  printComparison("`weakest(time, 20)` and `review`, the next 8, days apart", reviewWeakest, 8);
  printComparison("The same, the next 200, seconds apart", reviewWeakest, 200, T0 + 30 * DAY, 9000);
  printComparison(
    "`predictRecall`",
    (time) => scheduler.predictRecall(time, out),
    50,
    T0 + 31 * DAY,
  );

  console.log();
  printHeader("Call", "Milliseconds", "Ratio to `preview`", "To the older `repeat`");
  const previews = measurePeerPreviews(histories);
  const [from, exam] = [T0 + 31 * DAY, T0 + 60 * DAY];
  const queues = {
    "200 due cards": { limit: 200 },
    "all due cards": {},
    "200 for an exam": { limit: 200, exam },
    "all for an exam": { exam },
  };
  for (const [name, options] of Object.entries(queues)) {
    const subjectTime = measureMeanTime((time) => scheduler.queue(time, options), 8, from);
    printRow(
      `\`queue\`, ${name}`,
      subjectTime.toFixed(0),
      ...previews.map((peerTime) => (peerTime / subjectTime).toFixed(0)),
    );
  }
  const forecasts = { "30 days": {}, "200 a day for an exam": { reviewsPerDay: 200, exam } };
  for (const [name, options] of Object.entries(forecasts)) {
    printRow(
      `\`forecast\`, ${name}`,
      measureMeanTime(() => scheduler.forecast({ from, ...options }), 1).toFixed(0),
      "",
      "",
    );
  }
}
