// Reports each fitted learner's on-time intervals, and the pass rate of a simulated learner.

import { Scheduler, type SchedulerOptions } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import { getOnTimeIntervals, simulatePassRate } from "../../test/support/schedules";
import { computeMean, computeSpearman } from "../../toolkit/data/statistics";
import type { Dataset } from "../../toolkit/evaluation/dataset";
import { DAY } from "../../toolkit/reviews/review";
import { buildTrainingItems, createFsrs6, optimizeFsrs } from "../fsrs-peer";
import { printHeader, printRow } from "../harness";
import { type Learner, RETENTION_POLICIES } from "./learner";

const FIVE_GOODS = "33333";

const formatIntervals = (days: number[]): string =>
  days.map((interval) => Number(interval.toPrecision(3))).join(", ");

/** Returns the intervals, in days, of five on-time Goods at retention 0.9. */
function computeFsrsIntervals(weights: number[]): number[] {
  const model = createFsrs6(weights);
  let memoryState: ReturnType<typeof model.step> | null = null;
  let elapsedDays = 0;
  return Array.from(FIVE_GOODS, () => {
    memoryState = model.step({ memoryState, elapsedDays, rating: 3 });
    elapsedDays = model.nextInterval(memoryState, 0.9);
    return elapsedDays;
  });
}

/** Returns the retentions whose forecast does not exceed the previous one's in reviews and recall. */
function findNonMonotonicRetentions({ log }: Dataset, options: SchedulerOptions): number[] {
  const forecasts = new Scheduler(options).replay(log).forecast({
    from: log.columns.time[log.length - 1] + DAY,
    days: 365,
    retentions: [0.7, 0.8, 0.85, 0.9, 0.95, 0.97],
  });
  return forecasts
    .slice(1)
    .filter(
      ({ reviews, finalRecall }, i) =>
        computeMean(reviews) <= computeMean(forecasts[i].reviews) ||
        finalRecall <= forecasts[i].finalRecall,
    )
    .map(({ retention }) => retention);
}

export async function benchmarkSchedules(learners: readonly Learner[]): Promise<void> {
  const defaultIntervals = formatIntervals(getOnTimeIntervals(FIVE_GOODS));
  console.log(`Goods on time, by default: ${defaultIntervals} days\n`);
  printHeader("Log", "Goods on time, days", "FSRS-6's", "Retentions with a non-monotonic forecast");
  const subjectThirdIntervals = new Float64Array(learners.length);
  const peerThirdIntervals = new Float64Array(learners.length);
  for (const [i, { name, dataset }] of learners.entries()) {
    const parameters = await fit(dataset.log);
    const intervals = getOnTimeIntervals(FIVE_GOODS, { parameters });
    const peerIntervals = computeFsrsIntervals(await optimizeFsrs(buildTrainingItems(dataset)));
    subjectThirdIntervals[i] = intervals[2];
    peerThirdIntervals[i] = peerIntervals[2];
    printRow(
      name,
      formatIntervals(intervals),
      formatIntervals(peerIntervals),
      findNonMonotonicRetentions(dataset, { parameters }).join(", "),
    );
  }
  const correlation = computeSpearman(subjectThirdIntervals, peerThirdIntervals);
  const ties = Map.groupBy(subjectThirdIntervals, (days) => days);
  const maxTieCount = Math.max(...ties.values().map(({ length }) => length));
  console.log(
    `\nThe third interval's rank correlation with FSRS-6's is ${correlation?.toFixed(2)}; at most ${maxTieCount} learners share one.`,
  );
}

export function benchmarkClosedLoop(): void {
  printHeader("Policy", "Retention", "Passed, forgetting as FSRS-7 says", "Three times as fast");
  for (const retentionPolicy of RETENTION_POLICIES) {
    for (const retention of [0.8, 0.9]) {
      const passRates = [1, 3].map((forgettingSpeed) =>
        simulatePassRate({ retention, retentionPolicy }, forgettingSpeed),
      );
      printRow(retentionPolicy, retention, ...passRates.map((passRate) => passRate.toFixed(3)));
    }
  }
}
