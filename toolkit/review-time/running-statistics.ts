// Moving averages of log review durations: per learner, per review type and per card.

import type { CardId } from "../../bindings/checks/ids";
import { clamp } from "../learning/logistic";
import { MINUTE } from "../reviews/review";
import type { Question } from "../scheduler/queries/question";
import { DRIFT_THRESHOLD, DriftAdjustedAverage, MovingAverage } from "./averages";

/**
 * `logDuration` averages raw log durations. Each effect averages residuals, after the other effects
 * are subtracted.
 */
export class CardStatistics {
  readonly logDuration = new DriftAdjustedAverage(0.7);
  readonly effect = new MovingAverage(0.8, 1);
  readonly laterDayEffect = new MovingAverage(0.7, 0.7);
  readonly failedEffect = new MovingAverage(0.8, 1);
  readonly passedEffect = new MovingAverage(0.8, 1);
  readonly outlierRate = new MovingAverage(0.7, 0.5);
  lastEffect = 0;
  lapseCount = 0;

  /** `index` is the card's position in order of first appearance. */
  constructor(readonly index: number) {}
}

/**
 * Statistics of one review type (first, same-day or later-day), for one rating or for ANY_RATING.
 */
class ReviewTypeStatistics {
  readonly logDuration = new DriftAdjustedAverage(0.82);
  readonly effect = new MovingAverage(0.98, 4);
}

export const ANY_RATING = 0;
/** Log durations are relative to 7 seconds, which is therefore the prediction before any review. */
export const REFERENCE_DURATION_MS = 7000;
const SESSION_TIMEOUT_MS = 30 * MINUTE;
/** One review's contribution to an effect is clamped to this magnitude, to limit outliers. */
const MAX_EFFECT = 1.5;

const createSession = () => ({ reviewCount: 0, effect: new MovingAverage(0.98, 2) });
const EMPTY_SESSION = createSession();

export class RunningStatistics {
  /** The running mean log duration, to which the regression adds an offset. */
  readonly baseline = new MovingAverage(0.99, 0.1);
  readonly longTermMean = new MovingAverage(0.999, 0.1);
  readonly shortTermMean = new MovingAverage(0.6);
  readonly mediumTermMean = new MovingAverage(0.95);
  /** Residual averages over the last few reviews, and over about the last 12. */
  readonly shortTermEffect = new MovingAverage(0.7, 0.3);
  readonly mediumTermEffect = new MovingAverage(0.93, 0.3);
  /** The mean absolute residual after all effects are subtracted. */
  readonly meanAbsoluteResidual = new MovingAverage(0.97, 1);
  /** The fraction of timed reviews whose duration is too long to use. */
  readonly outlierRate = new MovingAverage(0.95, 2);
  readonly ratingEffects = Array.from({ length: 5 }, () => new MovingAverage(0.995, 5));
  readonly cardsInOrder: CardStatistics[] = [];
  lastReview = { time: -Infinity, rating: ANY_RATING, isOutlier: false };
  private session = createSession();
  private readonly cards = new Map<CardId, CardStatistics>();
  private readonly reviewTypes = [0, 1, 2].map(() =>
    this.ratingEffects.map(() => new ReviewTypeStatistics()),
  );

  getCardStatistics({ card }: Question): CardStatistics | undefined {
    return card && this.cards.get(card.cardId);
  }

  getTypeStatistics({ card, isLaterDay }: Question, rating: number): ReviewTypeStatistics {
    return this.reviewTypes[card ? 1 + Number(isLaterDay) : 0][rating];
  }

  getSession(time: number): typeof EMPTY_SESSION {
    return time - this.lastReview.time > SESSION_TIMEOUT_MS ? EMPTY_SESSION : this.session;
  }

  /** `logDuration` is NaN for an untimed review, and Infinity for a duration too long to use. */
  observe(
    cardId: CardId,
    question: Question,
    time: number,
    rating: number,
    logDuration: number,
  ): void {
    const card = this.cards.getOrInsertComputed(cardId, () => new CardStatistics(this.cards.size));
    this.cardsInOrder[card.index] = card;
    if (this.getSession(question.time) === EMPTY_SESSION) this.session = createSession();
    this.session.reviewCount++;
    if (rating === 1) card.lapseCount++;
    const isOutlier = logDuration === Infinity;
    this.lastReview = { time, rating, isOutlier };
    if (Number.isNaN(logDuration)) return;
    this.outlierRate.add(Number(isOutlier));
    card.outlierRate.add(Number(isOutlier));
    if (!isOutlier) this.addDuration(card, question, rating, logDuration);
  }

  /**
   * Decomposes the deviation from the baseline into context, card and review type effects. Each is
   * updated with its partial residual.
   */
  private addDuration(
    card: CardStatistics,
    question: Question,
    rating: number,
    logDuration: number,
  ): void {
    const [typeStatistics, anyRatingStatistics] = [
      this.getTypeStatistics(question, rating),
      this.getTypeStatistics(question, ANY_RATING),
    ];
    const deviation = clamp(logDuration - this.baseline.value, -2.5, 2.5);
    const contextEffect = 0.6 * this.shortTermEffect.value + 0.3 * this.mediumTermEffect.value;
    const cardEffect = 0.6 * card.effect.value;
    const typeEffect = typeStatistics.effect.value;

    const cardResidual = clamp(
      deviation - contextEffect - 0.7 * typeEffect,
      -MAX_EFFECT,
      MAX_EFFECT,
    );
    card.effect.add(cardResidual);
    (rating === 1 ? card.failedEffect : card.passedEffect).add(cardResidual);
    if (question.isLaterDay) card.laterDayEffect.add(cardResidual);
    card.lastEffect = cardResidual;

    const contextResidual = clamp(deviation - cardEffect - typeEffect, -MAX_EFFECT, MAX_EFFECT);
    this.shortTermEffect.add(contextResidual);
    this.mediumTermEffect.add(contextResidual);
    this.session.effect.add(contextResidual);

    const typeResidual = deviation - contextEffect - cardEffect;
    typeStatistics.effect.add(typeResidual);
    anyRatingStatistics.effect.add(typeResidual);
    this.ratingEffects[rating].add(typeResidual);
    this.meanAbsoluteResidual.add(Math.abs(typeResidual - typeEffect));

    for (const average of [
      this.baseline,
      this.longTermMean,
      this.shortTermMean,
      this.mediumTermMean,
    ])
      average.add(logDuration);
    // After a sustained shift, update the baseline twice, which doubles its adaptation rate.
    if (Math.abs(this.mediumTermMean.value - this.baseline.value) > DRIFT_THRESHOLD)
      this.baseline.add(logDuration);
    for (const { logDuration: average } of [card, typeStatistics, anyRatingStatistics])
      average.add(logDuration, this.baseline.value);
  }
}
