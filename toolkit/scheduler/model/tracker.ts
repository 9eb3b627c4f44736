// Updates the learner's model on reviews. It sets no due dates.

import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import { RecallModel } from "../../../bindings/scheduler/model";
import type { Calendar } from "../../reviews/calendar";
import { computeQuestionTime } from "../../reviews/review";
import type { Parameters } from "./parameters";
import { isInSpans } from "./spans";

/** A review as the learner's model sees it. */
export interface Observation {
  time: number;
  day: number;
  grade: number;
  /** Milliseconds, or NaN. */
  duration: number;
  isLaterDay: boolean;
  /** True if the card's state is only an estimate, so that the outcome says little about the learner. */
  isEstimate: boolean;
  /** True if the learner's last review had a future timestamp, which this one replaces. */
  rewindsClock: boolean;
}

export class Tracker {
  readonly model: RecallModel;

  constructor(
    readonly parameters: Parameters,
    public calendar: Calendar,
    learner: Float64Array = parameters.learner,
  ) {
    this.model = new RecallModel(parameters.weights, learner);
  }

  isLaterDay(memory: MemoryState, time: number): boolean {
    const { calendar } = this;
    return !memory.isNew && calendar.getDayIndex(time) > calendar.getDayIndex(memory.lastReview);
  }

  /**
   * Updates the learner on a review of a card whose state before it is `memory`. Returns the
   * predicted log-odds if the review updated the posterior, and otherwise NaN.
   */
  observe(memory: MemoryState, observation: Observation): number {
    const { model } = this;
    const { time, grade, duration } = observation;
    let logOdds = Number.NaN;
    if (observation.rewindsClock) model.rewindTo(time);
    if (!observation.isEstimate && !isInSpans(this.parameters.spans, time)) {
      if (observation.isLaterDay) {
        const shownAt = computeQuestionTime(time, duration, model.lastReview);
        logOdds = model.updatePosterior(memory, shownAt, time, grade > 1);
      }
      model.smoothWeights(observation.day);
    }
    model.updateStatistics(time, grade, duration);
    return logOdds;
  }

  /** `observe` for reviews in time order, which also updates `memory` in place. */
  track(
    memory: MemoryState,
    time: number,
    grade: number,
    duration: number,
    isEstimate = false,
  ): number {
    const context = this.model.getReviewContext(duration);
    const day = this.calendar.getDayIndex(time);
    const isLaterDay = this.isLaterDay(memory, time);
    const logOdds = this.observe(memory, {
      time,
      day,
      grade,
      duration,
      isLaterDay,
      isEstimate,
      rewindsClock: false,
    });
    this.model.applyReview(memory, time, grade, isLaterDay, context, memory);
    return logOdds;
  }
}
