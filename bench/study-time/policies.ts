// The scheduling policies under comparison.

import { Scheduler, type SchedulerOptions } from "ebisu-wasm";
import { DAY } from "../../toolkit/reviews/review";
import { createClippedFsrs6, createFsrs7 } from "./fsrs";
import type { Profile } from "./profile";
import type { ScheduleReview, SimulatedMemory } from "./simulation";

export const REFERENCE_RETENTION = 0.9;

/** The per-card policy's interval is scale × I^INTERVAL_EXPONENT × exp(DIFFICULTY_SLOPE × (D − 5)). */
const INTERVAL_EXPONENT = 0.7;
const DIFFICULTY_SLOPE = 0.06;
/** At `REFERENCE_RETENTION` and D = 5, the per-card policy maps this value of I to itself. */
const FIXED_POINT_DAYS = 30;

export interface Policy {
  name: string;
  /** Returns a scheduler with no cards. A higher `retention` gives shorter intervals. */
  create(profile: Profile, retention: number): ScheduleReview;
}

function createEbisuScheduler(options: SchedulerOptions<number>): ScheduleReview {
  const scheduler = new Scheduler<number>(options);
  return (cardId, time, rating) => scheduler.review({ cardId, time, rating }).due;
}

/** Rounds the result of `computeInterval` to an integer number of days, with a minimum of 1. */
function createFsrsScheduler<State>(
  model: SimulatedMemory<State>,
  computeInterval: (state: State) => number,
  { roundsElapsedDays = false } = {},
): ScheduleReview {
  const states: State[] = [];
  const lastReviews: number[] = [];
  return (cardId, time, rating) => {
    const days = (time - (lastReviews[cardId] ?? time)) / DAY;
    const elapsedDays = roundsElapsedDays ? Math.round(days) : days;
    states[cardId] = model.step({ memoryState: states[cardId] ?? null, elapsedDays, rating });
    lastReviews[cardId] = time;
    return time + DAY * Math.max(Math.round(computeInterval(states[cardId])), 1);
  };
}

const computeFailureOdds = (retention: number): number => (1 - retention) / retention;

export const BASELINE_POLICY: Policy = {
  name: "FSRS-6, fitted",
  create({ fsrs6Weights }, retention) {
    const model = createClippedFsrs6(fsrs6Weights);
    return createFsrsScheduler(model, (state) => model.nextInterval(state, retention), {
      roundsElapsedDays: true,
    });
  },
};

export const POLICIES: readonly Policy[] = [
  {
    name: "ebisu-wasm, not fitted, adaptive",
    create: (_, retention) => createEbisuScheduler({ retention, retentionPolicy: "adaptive" }),
  },
  {
    name: "ebisu-wasm, not fitted, fixed",
    create: (_, retention) => createEbisuScheduler({ retention, retentionPolicy: "fixed" }),
  },
  BASELINE_POLICY,
  {
    name: "FSRS-7, fitted, fixed retention",
    create({ fsrs7Weights }, retention) {
      const model = createFsrs7(fsrs7Weights);
      return createFsrsScheduler(model, (state) => model.nextInterval(state, retention));
    },
  },
  {
    name: "FSRS-7, fitted, tuned retention per card",
    // I is always the interval at `REFERENCE_RETENTION`. `retention` only parameterizes the scale.
    create({ fsrs7Weights }, retention) {
      const model = createFsrs7(fsrs7Weights);
      const oddsRatio = computeFailureOdds(retention) / computeFailureOdds(REFERENCE_RETENTION);
      const scale = oddsRatio * FIXED_POINT_DAYS ** (1 - INTERVAL_EXPONENT);
      return createFsrsScheduler(
        model,
        (state) =>
          scale *
          model.nextInterval(state, REFERENCE_RETENTION) ** INTERVAL_EXPONENT *
          Math.exp(DIFFICULTY_SLOPE * (state.difficulty - 5)),
      );
    },
  },
];
