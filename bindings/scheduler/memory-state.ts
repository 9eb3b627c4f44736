import * as slots from "../../assembly/scheduler/layout";

/** @internal */
export { LATENT_BOUND } from "../../assembly/scheduler/network";

/** The model's state of one card. The default values are those of a new card. */
export class MemoryState {
  /** The logs of the three terms of the halflives, in days. */
  logFast = 0;
  logMiddle = 0;
  logSlow = 0;
  /** Shifts weight to the slower atoms. */
  ease = 0;
  /** The longest elapsed time that ended in a pass. */
  maxPassedDays = 0;
  /** The elapsed time before the last day with a review. */
  lastElapsedDays = 0;
  /** The sum of all elapsed times. */
  ageDays = 0;
  /** Moving fractions of the days that began with Hard or Again, and with Easy. */
  hardFraction = 0;
  easyFraction = 0;
  /** Averages of ln duration minus the learner's baseline: of all reviews, passes, and later-day passes. */
  meanDurationResidual = 0;
  passDurationResidual = 0;
  laterDurationResidual = 0;
  /** The moving average of the learner's excess failure rate at this card's reviews. */
  meanExcessFailureRate = 0;
  /** 0 for a new card. */
  firstRating = 0;
  /** The first rating on the last day with a review. */
  dayRating = 0;
  lastRating = 0;
  /** The days after the first that began with a pass, and with a failure. */
  passCount = 0;
  lapseCount = 0;
  reviewCount = 0;
  /** Epoch milliseconds. */
  lastReview = 0;

  get isNew(): boolean {
    return this.firstRating === 0;
  }
}

/** @internal Copies `memory` to the state vector at the start of `buffer`. */
export function writeStateVector(memory: MemoryState, buffer: Float64Array): void {
  buffer[slots.LOG_FAST] = memory.logFast;
  buffer[slots.LOG_MIDDLE] = memory.logMiddle;
  buffer[slots.LOG_SLOW] = memory.logSlow;
  buffer[slots.EASE] = memory.ease;
  buffer[slots.MAX_PASSED_DAYS] = memory.maxPassedDays;
  buffer[slots.LAST_ELAPSED_DAYS] = memory.lastElapsedDays;
  buffer[slots.AGE_DAYS] = memory.ageDays;
  buffer[slots.HARD_FRACTION] = memory.hardFraction;
  buffer[slots.EASY_FRACTION] = memory.easyFraction;
  buffer[slots.MEAN_DURATION_RESIDUAL] = memory.meanDurationResidual;
  buffer[slots.PASS_DURATION_RESIDUAL] = memory.passDurationResidual;
  buffer[slots.LATER_DURATION_RESIDUAL] = memory.laterDurationResidual;
  buffer[slots.MEAN_EXCESS_FAILURE_RATE] = memory.meanExcessFailureRate;
  buffer[slots.FIRST_RATING] = memory.firstRating;
  buffer[slots.DAY_RATING] = memory.dayRating;
  buffer[slots.LAST_RATING] = memory.lastRating;
  buffer[slots.PASS_COUNT] = memory.passCount;
  buffer[slots.LAPSE_COUNT] = memory.lapseCount;
  buffer[slots.REVIEW_COUNT] = memory.reviewCount;
  buffer[slots.LAST_REVIEW] = memory.lastReview;
}

/** @internal The inverse of `writeStateVector`. */
export function readStateVector(buffer: Float64Array, memory: MemoryState): MemoryState {
  memory.logFast = buffer[slots.LOG_FAST];
  memory.logMiddle = buffer[slots.LOG_MIDDLE];
  memory.logSlow = buffer[slots.LOG_SLOW];
  memory.ease = buffer[slots.EASE];
  memory.maxPassedDays = buffer[slots.MAX_PASSED_DAYS];
  memory.lastElapsedDays = buffer[slots.LAST_ELAPSED_DAYS];
  memory.ageDays = buffer[slots.AGE_DAYS];
  memory.hardFraction = buffer[slots.HARD_FRACTION];
  memory.easyFraction = buffer[slots.EASY_FRACTION];
  memory.meanDurationResidual = buffer[slots.MEAN_DURATION_RESIDUAL];
  memory.passDurationResidual = buffer[slots.PASS_DURATION_RESIDUAL];
  memory.laterDurationResidual = buffer[slots.LATER_DURATION_RESIDUAL];
  memory.meanExcessFailureRate = buffer[slots.MEAN_EXCESS_FAILURE_RATE];
  memory.firstRating = buffer[slots.FIRST_RATING] | 0;
  memory.dayRating = buffer[slots.DAY_RATING] | 0;
  memory.lastRating = buffer[slots.LAST_RATING] | 0;
  memory.passCount = buffer[slots.PASS_COUNT] | 0;
  memory.lapseCount = buffer[slots.LAPSE_COUNT] | 0;
  memory.reviewCount = buffer[slots.REVIEW_COUNT] | 0;
  memory.lastReview = buffer[slots.LAST_REVIEW];
  return memory;
}
