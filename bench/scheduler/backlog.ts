// Simulates a return after 30 days away, from the end of each log, with a daily limit on reviews.

import { type CardId, Scheduler, type SchedulerState } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import { createRandom } from "../../toolkit/data/random";
import { computeMean } from "../../toolkit/data/statistics";
import { DAY, HOUR } from "../../toolkit/reviews/review";
import { printHeader, printRow } from "../harness";
import type { Learner } from "./learner";

const [AWAY_DAYS, STUDY_DAYS, RUN_COUNT] = [30, 30, 2];

type Postpone = (scheduler: Scheduler, time: number, reviewsPerDay: number) => void;

const METHODS: Record<string, Postpone> = {
  "Every card by 30 days": (scheduler, time) => {
    for (const { cardId, due } of scheduler.exportCards())
      scheduler.setDue(cardId, due + AWAY_DAYS * DAY, time);
  },
  "`spreadBacklog`": (scheduler, time, reviewsPerDay) =>
    scheduler.spreadBacklog(time, { reviewsPerDay }),
};

type SelectCards = (scheduler: Scheduler, time: number, limit: number) => CardId[];

/** The cards that the learner reviews each day. */
const STUDY_MODES: Record<string, SelectCards> = {
  "Every due card": (scheduler, time) => scheduler.queue(time),
  "`queue`, up to the limit": (scheduler, time, limit) => scheduler.queue(time, { limit }),
  "Earliest first, up to the limit": (scheduler, time, limit) =>
    scheduler
      .due(scheduler.endOfDay(time))
      .slice(0, limit)
      .map(({ cardId }) => cardId),
};

/** Returns the final mean recall, and the number of scheduled reviews. */
function simulateReturn(
  state: SchedulerState,
  from: number,
  reviewsPerDay: number,
  postpone: Postpone,
  selectCards: SelectCards,
  seed: number,
): number[] {
  const scheduler = Scheduler.fromJSON(state);
  const random = createRandom(seed);
  const end = from + STUDY_DAYS * DAY;
  postpone(scheduler, from - HOUR, reviewsPerDay);
  const reviewCard = (cardId: CardId, time: number): void => {
    const rating = random() < scheduler.recall(cardId, time) ? 3 : 1;
    const { due } = scheduler.review({ cardId, time, rating });
    if (rating === 1) scheduler.review({ cardId, time: due, rating: 3 });
  };
  let reviewCount = 0;
  for (let time = from; time < end; time += DAY) {
    const cards = selectCards(scheduler, time, reviewsPerDay);
    for (const cardId of cards) reviewCard(cardId, time);
    reviewCount += cards.length;
  }
  return [computeMean(Array.from(scheduler.predictRecall(end))), reviewCount];
}

const averageRows = (rows: number[][]): number[] =>
  rows[0].map((_, column) => computeMean(rows.map((row) => row[column])));

export async function benchmarkBacklog(learners: readonly Learner[]): Promise<void> {
  const rowsByMode = Object.values(STUDY_MODES).map((): number[][] => []);
  for (const { dataset } of learners) {
    const scheduler = new Scheduler({ parameters: await fit(dataset.log) }).replay(dataset.log);
    const from = scheduler.endOfDay(scheduler.learner.lastReview) + 8 * HOUR + AWAY_DAYS * DAY;
    const state = scheduler.toJSON();
    // The simulated reviews do not update the model that generates them.
    state.parameters.spans = [[from, from + STUDY_DAYS * DAY]];
    const reviewsPerDay = Math.max(Math.ceil(scheduler.due(from).length / STUDY_DAYS), 1);
    Object.values(STUDY_MODES).forEach((selectCards, modeIndex) => {
      const simulateMethod = (postpone: Postpone): number[] =>
        averageRows(
          Array.from({ length: RUN_COUNT }, (_, seed) =>
            simulateReturn(state, from, reviewsPerDay, postpone, selectCards, seed),
          ),
        );
      rowsByMode[modeIndex].push(Object.values(METHODS).flatMap(simulateMethod));
    });
  }
  printHeader("Daily study", ...Object.keys(METHODS), "Logs where `spreadBacklog` is higher");
  Object.keys(STUDY_MODES).forEach((mode, modeIndex) => {
    const rows = rowsByMode[modeIndex];
    const means = averageRows(rows);
    printRow(
      mode,
      ...[0, 2].map((i) => `${means[i].toFixed(4)} (${Math.round(means[i + 1])})`),
      `${rows.filter((row) => row[2] > row[0]).length} of ${rows.length}`,
    );
  });
}
