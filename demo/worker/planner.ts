// The forecast jobs of one worker. Its only state is the learner's duration predictor.

import { fitReviewTime } from "ebisu-wasm/review-time";
import { type ExamPlan, type ExamQuery, planExam } from "./exam-plan";
import { type DeckSnapshot, iterateReviews, type LogSnapshot } from "./snapshots";
import { tryFit } from "./try-fit";
import { forecastWorkload, type Workload, type WorkloadQuery } from "./workload";

export interface Planner {
  forecastWorkload(deck: DeckSnapshot, query: WorkloadQuery): Promise<Workload>;
  planExam(deck: DeckSnapshot, query: ExamQuery): Promise<ExamPlan>;
}

export async function loadPlanner(log: LogSnapshot): Promise<Planner> {
  const { value: clock } = await tryFit(fitReviewTime(iterateReviews(log), log.calendar));
  return {
    forecastWorkload: (deck, query) => forecastWorkload(deck, query, clock),
    planExam: (deck, query) => planExam(deck, query, clock),
  };
}
