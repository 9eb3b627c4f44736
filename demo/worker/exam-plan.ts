// One plan for an exam. Its queue and its forecast use the same limit and the same exam time.

import { type Forecast, Scheduler, type Timer } from "ebisu-wasm";
import { type Day, getDayStart, MS_PER_DAY } from "../formatting/days";
import { computeSum } from "../formatting/statistics";
import { type CardSelection, createSelection } from "./card-selection";
import { type DeckSnapshot, getStudyDayStart, parseState } from "./snapshots";

export interface ExamQuery {
  day: Day;
  cardsPerDay: number;
}

export interface Strategy {
  expectedRecallCount: number;
  /** Per study day, from today to the day before the exam. */
  dailyCardCounts: number[];
  /** Undefined for a log with no durations. */
  totalMinutes: number | undefined;
}

export interface ExamPlan {
  query: ExamQuery;
  cardCount: number;
  /** The cards already reviewed today, which count against `query.cardsPerDay`. */
  reviewedTodayCount: number;
  /** The first day of `forExam`. */
  todayCards: CardSelection;
  forExam: Strategy;
  byDueDate: Strategy;
  noStudyRecallCount: number;
}

const toStrategy = ({ remembered, cards, minutes }: Forecast): Strategy => ({
  expectedRecallCount: remembered,
  dailyCardCounts: cards,
  totalMinutes: minutes && computeSum(minutes),
});

export async function planExam(
  deck: DeckSnapshot,
  query: ExamQuery,
  clock: Timer | undefined,
): Promise<ExamPlan> {
  const { now } = deck;
  const state = await parseState(deck);
  const scheduler = Scheduler.fromJSON(state, { now: () => now });
  // A forecast without `exam` is evaluated at the end of a study day, so align the exam with that.
  const exam = scheduler.endOfDay(Math.max(getDayStart(query.day) - MS_PER_DAY / 2, now)) + 1;
  const dailyLimit = { reviewsPerDay: query.cardsPerDay };
  const options = { ...dailyLimit, clock, from: now };
  const [forExam] = scheduler.forecast({ ...options, exam });
  const [byDueDate] = scheduler.forecast({ ...options, days: forExam.cards.length });
  const dayStart = getStudyDayStart(scheduler, now);
  return {
    query,
    cardCount: forExam.size,
    reviewedTodayCount: state.cards.filter(({ lastReview }) => lastReview >= dayStart).length,
    todayCards: createSelection(scheduler.queue(now, { ...dailyLimit, exam }), deck.hasAnkiIds),
    forExam: toStrategy(forExam),
    byDueDate: toStrategy(byDueDate),
    noStudyRecallCount: computeSum(scheduler.predictRecall(exam)),
  };
}
