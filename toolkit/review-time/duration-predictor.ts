// The log_duration method: a median regression of log duration relative to the learner's running
// mean.

import type { CardId } from "../../bindings/checks/ids";
import { checkOptionNames } from "../../bindings/checks/values";
import { clamp } from "../learning/logistic";
import { RunningRegression } from "../learning/running-regression";
import { toLog } from "../reviews/builder";
import { type Calendar, type DaySettings, resolveCalendar } from "../reviews/calendar";
import { checkCardId, checkRating, checkReview, checkTime } from "../reviews/checks";
import type { ReviewLog } from "../reviews/log";
import type { Instant, Rating, ReviewInput } from "../reviews/review";
import { getDefaultParameters, type Parameters } from "../scheduler/model/parameters";
import type { Question, Timer } from "../scheduler/queries/question";
import { SETTING_NAMES } from "../scheduler/settings";
import { MovingAverage } from "./averages";
import { createDurationFilter, isTimed } from "./durations";
import { type ExampleCallback, FeatureExtractor } from "./feature-extractor";
import { FEATURES, UNRATED_FEATURES } from "./features";
import bundledPrior from "./prior.json";
import { ANY_RATING } from "./running-statistics";
import type { PredictorPrior } from "./train-prior";

export interface TimeQuery {
  cardId: CardId;
  /** The time at which the question is shown. */
  time: Instant;
  rating?: Rating;
}

export interface ReviewClock extends Timer {
  /**
   * Returns the predicted median duration in milliseconds, which is more accurate if `query.rating`
   * is set. Throws for an invalid `query`.
   */
  predict(query: TimeQuery): number;
  /** Updates the model with `review`. Throws a RangeError or TypeError if it is invalid. */
  observe(review: ReviewInput): void;
  /** The fitted coefficients for queries with a rating, by feature name. */
  readonly weights: Record<string, number>;
}

/** Parameters pretrained on other learners. Each defaults to the bundled value. */
export interface PredictorOptions {
  parameters?: Parameters;
  prior?: PredictorPrior;
}

/** The coefficients follow a random walk, so older reviews have negligible influence on them. */
const MAX_TRAINING_REVIEWS = 5000;
const MAX_LOG_OFFSET = 5;

export class DurationPredictor implements ReviewClock {
  private readonly extractor: FeatureExtractor;
  private readonly ratedRegression: RunningRegression;
  private readonly unratedRegression: RunningRegression;
  /**
   * Durations are right-skewed. The ratio of these two averages converts a predicted median to a
   * mean.
   */
  private readonly meanObserved = new MovingAverage(0.9995);
  private readonly meanPredicted = new MovingAverage(0.9995);

  constructor(
    log: ReviewLog,
    calendar: Calendar,
    isUsable = createDurationFilter(log),
    { parameters = getDefaultParameters(), prior = bundledPrior }: PredictorOptions = {},
  ) {
    this.ratedRegression = new RunningRegression(FEATURES.map((name) => prior.rated[name]));
    this.unratedRegression = new RunningRegression(
      UNRATED_FEATURES.map((name) => prior.unrated[name]),
    );
    this.extractor = new FeatureExtractor(calendar, parameters, isUsable);
    this.extractor.replay(log, MAX_TRAINING_REVIEWS, this.trainOnExample);
  }

  get weights(): Record<string, number> {
    return Object.fromEntries(
      FEATURES.map((name, j) => [name, this.ratedRegression.coefficients[j]]),
    );
  }

  predict(query: TimeQuery): number {
    const question = this.extractor.createQuestion(
      checkCardId(query),
      checkTime("time", query.time),
    );
    const { rating = null } = query;
    if (rating === null)
      return this.predictMedian(
        this.unratedRegression,
        this.extractor.extractFeatures(question, ANY_RATING, true),
      );
    return this.predictMedian(
      this.ratedRegression,
      this.extractor.extractFeatures(question, checkRating(rating), true),
    );
  }

  observe(review: ReviewInput): void {
    const { cardId, time, rating, duration } = checkReview(review);
    this.extractor.observe(cardId, time, rating, duration, this.trainOnExample);
  }

  meanDuration(question: Question): number {
    const medianDuration = this.predictMedian(
      this.unratedRegression,
      this.extractor.extractFeatures(question, ANY_RATING, false),
    );
    return (medianDuration * this.meanObserved.value) / this.meanPredicted.value;
  }

  private predictMedian(regression: RunningRegression, features: Float64Array): number {
    return this.extractor.toDuration(
      clamp(regression.predict(features), -MAX_LOG_OFFSET, MAX_LOG_OFFSET),
    );
  }

  private readonly trainOnExample: ExampleCallback = (features, target, duration) => {
    if (!isTimed(duration)) return;
    this.meanObserved.add(duration);
    this.meanPredicted.add(this.predictMedian(this.unratedRegression, features));
    if (target === Infinity) return;
    this.ratedRegression.update(features, target);
    this.unratedRegression.update(features, target);
  };
}

/**
 * Fits a duration predictor to `reviews`. Times and durations are milliseconds. Rejects if a review
 * or option is invalid, or if no review has a duration.
 * @example (await fitReviewTime(log)).predict({ cardId: 7, time: Date.now() });
 */
export async function fitReviewTime(
  reviews: Iterable<ReviewInput>,
  options: DaySettings = {},
): Promise<ReviewClock> {
  checkOptionNames(options, SETTING_NAMES);
  const log = toLog(reviews);
  return new DurationPredictor(log, resolveCalendar(log, options));
}
