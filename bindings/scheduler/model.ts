// One learner's memory model, on either backend. Times are epoch milliseconds, and intervals are days.

import {
  BASELINE_RECALL,
  DAILY_CHANGE,
  DEFAULT_DAYS,
  FEATURE_COUNT,
  LEARNER,
  LEARNER_LAST_REVIEW,
  LEARNER_LENGTH,
  POSTERIOR_TIME,
  QUERY_FEATURES,
  RECALL,
  WEIGHTS,
} from "../../assembly/scheduler/layout";
import { MemoryState, readStateVector, writeStateVector } from "./memory-state";
import { start } from "./start";

/** @internal */
export { NEW_CARD_PASS_RATE } from "../../assembly/scheduler/gain";

type Module = ReturnType<typeof start>;

/** What a review takes from the learner's running statistics. */
export interface ReviewContext {
  /** ln duration minus the learner's baseline. */
  durationResidual: number;
  /** The learner's recent failure rate minus its baseline. */
  excessFailureRate: number;
}

/** A card is due at the t, in days, where 1 − recall(t) = e^logScale / (t + offsetDays)^exponent. */
export interface FailureTarget {
  logScale: number;
  offsetDays: number;
  exponent: number;
}

const NEUTRAL_CONTEXT: ReviewContext = { durationResidual: 0, excessFailureRate: 0 };

let module: Module;
let learnerView: Float64Array;
let queryView: Float64Array;
/** The model whose weights and learner are in the module's buffer. */
let activeModel: RecallModel | undefined;

export class RecallModel {
  /** The learner vector while another model is active. */
  private readonly inactiveLearner: Float64Array;

  /** `weights` must not change afterwards. */
  constructor(
    private readonly weights: Float64Array,
    learner: Float64Array,
  ) {
    this.inactiveLearner = learner.slice();
  }

  /** The learner vector. The view is valid until another model is used. */
  get learner(): Float64Array {
    return activeModel === this ? learnerView : this.inactiveLearner;
  }

  /** The time of the learner's latest review. */
  get lastReview(): number {
    return this.learner[LEARNER_LAST_REVIEW];
  }

  /** The recall probability, including the session effect. */
  predictRecall(memory: MemoryState, time: number): number {
    return this.loadFeatures(memory).computeMetric(RECALL, time);
  }

  /** The recall probability without the session effect. */
  predictBaselineRecall(memory: MemoryState, time: number): number {
    return this.loadFeatures(memory).computeMetric(BASELINE_RECALL, time);
  }

  /** The baseline recall one day after `time` minus that at `time`. */
  predictDailyChange(memory: MemoryState, time: number): number {
    return this.loadFeatures(memory).computeMetric(DAILY_CHANGE, time);
  }

  /** The expected increase of recall at `exam` from a review at `time`. */
  predictGain(memory: MemoryState, time: number, dayStart: number, exam: number): number {
    return this.loadState(memory).computeGain(time, dayStart, exam);
  }

  /** The features of a review at `time`, in an array that the next call overwrites. */
  computeQueryFeatures(memory: MemoryState, time: number): Float64Array {
    this.loadFeatures(memory).computeQueryFeatures(time);
    return queryView;
  }

  /**
   * The days to `target` for the default learner and for this one. The second is searched within
   * `maxFactor` of the first, and the first from `minDays` to `maxDays`.
   */
  solveIntervals(
    memory: MemoryState,
    { logScale, offsetDays, exponent }: FailureTarget,
    minDays: number,
    maxDays: number,
    maxFactor: number,
  ): { defaultDays: number; learnerDays: number } {
    const learnerDays = this.loadState(memory).solveIntervals(
      logScale,
      offsetDays,
      exponent,
      minDays,
      maxDays,
      maxFactor,
    );
    return { defaultDays: module.buffer[DEFAULT_DAYS], learnerDays };
  }

  /** Returns the state after a review, in `out`. The learner does not change. */
  applyReview(
    memory: MemoryState,
    time: number,
    rating: number,
    isLaterDay: boolean,
    context: ReviewContext = NEUTRAL_CONTEXT,
    out: MemoryState = new MemoryState(),
  ): MemoryState {
    this.loadState(memory).applyRating(time, rating, isLaterDay);
    module.applyReviewContext(context.durationResidual, context.excessFailureRate, isLaterDay);
    module.roundState();
    return readStateVector(module.buffer, out);
  }

  /** The context of a review of `duration` milliseconds, or NaN, that has not been recorded yet. */
  getReviewContext(duration: number): ReviewContext {
    return {
      durationResidual: this.activate().computeDurationResidual(duration),
      excessFailureRate: module.getExcessFailureRate(),
    };
  }

  /** Updates the posterior on a review that was shown at `shownAt`. Returns the log-odds predicted before. */
  updatePosterior(memory: MemoryState, shownAt: number, time: number, isPass: boolean): number {
    const logOdds = this.loadFeatures(memory).computeQueryFeatures(shownAt);
    module.updatePosterior(time, isPass ? 1 : 0);
    return logOdds;
  }

  /** Moves the weights that intervals use toward the posterior, for one review on `day`. */
  smoothWeights(day: number): void {
    this.activate().smoothWeights(day);
  }

  updateStatistics(time: number, rating: number, duration: number): void {
    this.activate().updateStatistics(time, rating, duration);
  }

  /** Lowers the learner's timestamps to `time`, after a review under clock skew. */
  rewindTo(time: number): void {
    const { learner } = this;
    for (const slot of [LEARNER_LAST_REVIEW, POSTERIOR_TIME])
      learner[slot] = Math.min(learner[slot], time);
  }

  /** @internal Returns the module, with this learner and the card's curve and features in its buffer. */
  loadFeatures(memory: MemoryState): Module {
    this.loadState(memory).computeFeatures();
    return module;
  }

  private loadState(memory: MemoryState): Module {
    writeStateVector(memory, this.activate().buffer);
    return module;
  }

  /** @internal Returns the module, with this learner in its buffer. */
  activate(): Module {
    if (activeModel === this) return module;
    if (activeModel === undefined) {
      module = start();
      queryView = module.buffer.subarray(QUERY_FEATURES, QUERY_FEATURES + FEATURE_COUNT);
      learnerView = module.buffer.subarray(LEARNER, LEARNER + LEARNER_LENGTH);
    }
    activeModel?.inactiveLearner.set(learnerView);
    if (activeModel?.weights !== this.weights) module.buffer.set(this.weights, WEIGHTS);
    learnerView.set(this.inactiveLearner);
    activeModel = this;
    return module;
  }
}
