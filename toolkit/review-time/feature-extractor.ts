// Tracks one learner's reviews, and computes the log_duration features of each question.

import type { CardId } from "../../bindings/checks/ids";
import { MemoryState } from "../../bindings/scheduler/memory-state";
import type { Calendar } from "../reviews/calendar";
import type { ReviewLog } from "../reviews/log";
import { computeQuestionTime } from "../reviews/review";
import type { Parameters } from "../scheduler/model/parameters";
import { Tracker } from "../scheduler/model/tracker";
import { createQuestion, type Question } from "../scheduler/queries/question";
import { FEATURES, writeFeatures } from "./features";
import { REFERENCE_DURATION_MS, RunningStatistics } from "./running-statistics";

/**
 * Receives a timed review before it is recorded. `target` is its log duration minus the running
 * mean, or Infinity if the duration is too long to use.
 */
export type ExampleCallback = (features: Float64Array, target: number, duration: number) => void;

const NEW_MEMORY = new MemoryState();

export class FeatureExtractor {
  private readonly tracker: Tracker;
  private readonly memories = new Map<CardId, MemoryState>();
  private readonly statistics = new RunningStatistics();
  private readonly features = new Float64Array(FEATURES.length);

  constructor(
    calendar: Calendar,
    parameters: Parameters,
    private readonly isUsable: (duration: number) => boolean,
  ) {
    this.tracker = new Tracker(parameters, calendar);
  }

  /** Converts `logOffset`, relative to the running mean log duration, to milliseconds. */
  toDuration(logOffset: number): number {
    return REFERENCE_DURATION_MS * Math.exp(this.statistics.baseline.value + logOffset);
  }

  createQuestion(cardId: CardId, time: number): Question {
    const { tracker } = this;
    const memory = this.memories.get(cardId) ?? NEW_MEMORY;
    const recall = memory.isNew ? 0 : tracker.model.predictRecall(memory, time);
    return createQuestion(cardId, memory, time, recall, tracker.isLaterDay(memory, time));
  }

  /** Returns a shared buffer, which the next call overwrites. */
  extractFeatures(question: Question, rating: number, includeContext: boolean): Float64Array {
    writeFeatures(this.features, this.statistics, question, rating, includeContext);
    return this.features;
  }

  observe(
    cardId: CardId,
    time: number,
    rating: number,
    duration: number,
    onExample?: ExampleCallback,
  ): void {
    const { tracker, statistics } = this;
    const question = this.createQuestion(
      cardId,
      computeQuestionTime(time, duration, tracker.model.lastReview),
    );
    let logDuration = Number.NaN;
    if (duration > 0) {
      logDuration = this.isUsable(duration) ? Math.log(duration / REFERENCE_DURATION_MS) : Infinity;
      onExample?.(
        this.extractFeatures(question, rating, true),
        logDuration - statistics.baseline.value,
        duration,
      );
    }
    statistics.observe(cardId, question, time, rating, logDuration);
    tracker.track(
      this.memories.getOrInsertComputed(cardId, () => new MemoryState()),
      time,
      rating,
      duration,
    );
  }

  /**
   * Observes the log. Calls `onExample` for each timed review, starting at the oldest of the last
   * `maxExamples` usable ones.
   */
  replay(
    { columns, cardIds, length }: ReviewLog,
    maxExamples: number,
    onExample: ExampleCallback,
  ): void {
    const { card, time, rating, duration } = columns;
    let firstExampleRow = length;
    for (let remainingCount = maxExamples; remainingCount > 0 && firstExampleRow > 0;)
      if (this.isUsable(duration[--firstExampleRow])) remainingCount--;
    for (let row = 0; row < length; row++)
      this.observe(
        cardIds[card[row]],
        time[row],
        rating[row],
        duration[row],
        row < firstExampleRow ? undefined : onExample,
      );
  }
}
