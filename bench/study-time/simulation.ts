// Simulates a learner who follows a policy's due dates, with outcomes sampled from a memory model.

import { createRandom } from "../../toolkit/data/random";
import { DAY, HOUR, MINUTE, type Rating } from "../../toolkit/reviews/review";
import type { Profile, ReviewKind } from "./profile";

/** Five years. One card is added on each day, so a card's id is the index of its first day. */
const DAY_COUNT = 1825;
/** 04:00 UTC, the scheduler's default day boundary. */
const FIRST_DAY_START = Date.UTC(2025, 0, 1, 4);
const SESSION_OFFSET = 8 * HOUR;
const REVIEW_SPACING = 10_000;
const LEARNING_STEP = 10 * MINUTE;
/** The three-point Gauss-Legendre rule on [0, 1]. */
const QUADRATURE = [
  { node: 0.5 - Math.sqrt(0.15), weight: 5 / 18 },
  { node: 0.5, weight: 4 / 9 },
  { node: 0.5 + Math.sqrt(0.15), weight: 5 / 18 },
];

/** The subset of a ts-fsrs model that the simulation calls. A new card's `memoryState` is null. */
export interface SimulatedMemory<State> {
  step(review: { memoryState: State | null; elapsedDays: number; rating: Rating }): State;
  forgettingCurve(state: State, elapsedDays: number): number;
}

/** Records a review and returns the card's due time. Times are in epoch milliseconds. */
export type ScheduleReview = (cardId: number, time: number, rating: Rating) => number;

export interface SimulationResult {
  studySeconds: number;
  /** The recall probability, averaged over all cards and all times after their first reviews. */
  meanRecall: number;
  /** The fraction of due reviews that passed. */
  passRate: number;
}

interface SimulatedCard<State> {
  id: number;
  /** Seeded by `id`, so that a card's nth review uses the same random numbers under every policy. */
  random: () => number;
  state: State | null;
  lastReview: number;
  due: number;
}

function sampleRating(probabilities: readonly number[], uniform: number): Rating {
  let cumulativeProbability = 0;
  for (const rating of [1, 2, 3] as const) {
    cumulativeProbability += probabilities[rating - 1];
    if (uniform < cumulativeProbability) return rating;
  }
  return 4;
}

/** Integrates over [0, `days`] with t = days × u², since the curve is steepest near t = 0. */
function integrateCurve<State>(memory: SimulatedMemory<State>, state: State, days: number): number {
  let integral = 0;
  for (const { node, weight } of QUADRATURE)
    integral += weight * 2 * days * node * memory.forgettingCurve(state, days * node ** 2);
  return integral;
}

export function simulateStudy<State>(
  profile: Profile,
  memory: SimulatedMemory<State>,
  scheduleReview: ScheduleReview,
): SimulationResult {
  type Card = SimulatedCard<State>;
  const counts: Record<ReviewKind, number> = { new: 0, pass: 0, lapse: 0 };

  const sampleReview = (card: Card, time: number): [ReviewKind, Rating] => {
    const [recallUniform, ratingUniform] = [card.random(), card.random()];
    if (card.state === null) return ["new", sampleRating(profile.firstRatings, ratingUniform)];
    return recallUniform < memory.forgettingCurve(card.state, (time - card.lastReview) / DAY)
      ? ["pass", sampleRating(profile.passRatings, ratingUniform)]
      : ["lapse", 1];
  };

  const applyReview = (card: Card, time: number, rating: Rating): void => {
    const elapsedDays = card.state === null ? 0 : (time - card.lastReview) / DAY;
    card.state = memory.step({ memoryState: card.state, elapsedDays, rating });
    card.lastReview = time;
    card.due = scheduleReview(card.id, time, rating);
  };

  /** A lapse, or a first rating below Easy, adds one Good after `LEARNING_STEP`. */
  const runSession = (cards: readonly Card[], startTime: number): void => {
    let time = startTime;
    const learningCards: Card[] = [];
    for (const card of cards) {
      time += REVIEW_SPACING;
      const [kind, rating] = sampleReview(card, time);
      counts[kind]++;
      applyReview(card, time, rating);
      if (kind !== "pass" && rating !== 4) learningCards.push(card);
    }
    for (const card of learningCards) {
      time = Math.max(time + REVIEW_SPACING, card.lastReview + LEARNING_STEP);
      applyReview(card, time, 3);
    }
  };

  const cardsByDueDay = Array.from({ length: DAY_COUNT }, (): Card[] => []);
  let recallIntegral = 0;
  for (const [day, cards] of cardsByDueDay.entries()) {
    cards.push({ id: day, random: createRandom(day), state: null, lastReview: 0, due: 0 });
    runSession(cards, FIRST_DAY_START + day * DAY + SESSION_OFFSET);
    for (const card of cards) {
      const dueDay = Math.max(Math.floor((card.due - FIRST_DAY_START) / DAY), day + 1);
      const days = Math.min(dueDay, DAY_COUNT) - day;
      recallIntegral += integrateCurve(memory, card.state as State, days);
      if (dueDay < DAY_COUNT) cardsByDueDay[dueDay].push(card);
    }
  }
  const { seconds } = profile;
  const cardDayCount = (DAY_COUNT * (DAY_COUNT + 1)) / 2;
  return {
    studySeconds:
      counts.new * seconds.new + counts.pass * seconds.pass + counts.lapse * seconds.lapse,
    meanRecall: recallIntegral / cardDayCount,
    passRate: counts.pass / (counts.pass + counts.lapse),
  };
}
