// Simulates 21 days of 40 reviews before an exam, from the end of each log, under three policies.

import { type CardId, Scheduler } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import { createRandom } from "../../toolkit/data/random";
import { computeMean } from "../../toolkit/data/statistics";
import { DAY, HOUR } from "../../toolkit/reviews/review";
import { printHeader, printRow } from "../harness";
import type { Learner } from "./learner";

const [DAY_COUNT, REVIEWS_PER_DAY, RUN_COUNT] = [21, 40, 3];

type QueuePolicy = (scheduler: Scheduler, time: number, exam: number) => CardId[];

const POLICIES: Record<string, QueuePolicy> = {
  "No reviews": () => [],
  "Due order": (scheduler) =>
    scheduler
      .due(9e12)
      .slice(0, REVIEWS_PER_DAY)
      .map(({ cardId }) => cardId),
  "Weakest first": (scheduler, time) =>
    scheduler.weakest(time, REVIEWS_PER_DAY).map(({ id }) => id),
  "Exam queue": (scheduler, time, exam) => scheduler.queue(time, { limit: REVIEWS_PER_DAY, exam }),
};

/**
 * Samples ratings from the fitted model. `parameters.spans` covers these days, so it is not updated
 * by them.
 */
function simulateExamRecall(
  scheduler: Scheduler,
  from: number,
  policy: QueuePolicy,
  seed: number,
): number {
  const random = createRandom(seed);
  const exam = from + DAY_COUNT * DAY;
  for (let time = from; time < exam; time += DAY) {
    for (const cardId of policy(scheduler, time, exam)) {
      const rating = random() < scheduler.recall(cardId, time) ? 3 : 1;
      const { due } = scheduler.review({ cardId, time, rating });
      if (rating === 1) scheduler.review({ cardId, time: due, rating: 3 });
    }
  }
  return computeMean(scheduler.weakest(exam, scheduler.size).map(({ recall }) => recall));
}

export async function benchmarkQueues(learners: readonly Learner[]): Promise<void> {
  printHeader("Log", "Cards", ...Object.keys(POLICIES));
  const rows: number[][] = [];
  for (const { name, dataset } of learners) {
    const parameters = await fit(dataset.log);
    const scheduler = new Scheduler({ parameters }).replay(dataset.log);
    const from = scheduler.endOfDay(scheduler.learner.lastReview) + 8 * HOUR;
    const state = scheduler.toJSON();
    state.parameters.spans = [[from, from + DAY_COUNT * DAY]];
    const runSimulation = (policy: QueuePolicy, seed: number): number =>
      simulateExamRecall(Scheduler.fromJSON(state), from, policy, seed);
    rows.push(
      Object.values(POLICIES).map((policy) =>
        computeMean(Array.from({ length: RUN_COUNT }, (_, seed) => runSimulation(policy, seed))),
      ),
    );
    printRow(name, scheduler.size, ...rows[rows.length - 1].map((recall) => recall.toFixed(4)));
  }
  printRow("Mean", "", ...rows[0].map((_, j) => computeMean(rows.map((row) => row[j])).toFixed(4)));
  console.log(
    `\nThe exam queue is best for ${rows.filter((row) => row[3] === Math.max(...row)).length} of ${rows.length}.`,
  );
}
