// The features of the log_duration method. Each predicts an offset from the learner's running mean
// log duration. The feature names are keys of prior.json and of saved weights.

import { createIndexMap } from "../data/id-interner";
import { clamp } from "../learning/logistic";
import { HOUR } from "../reviews/review";
import type { Question } from "../scheduler/queries/question";
import { ANY_RATING, CardStatistics, type RunningStatistics } from "./running-statistics";

/** Features of the recent reviews and the session. In a neutral context, all but the last are 0. */
const CONTEXT_FEATURES = [
  "recentLevel",
  "runLevel",
  "recentPace",
  "runPace",
  "sessionPace",
  "sessionLength",
  "justFailed",
  "justOverlong",
  "kindLevel",
] as const;
export const UNRATED_FEATURES = [
  ...CONTEXT_FEATURES,
  ...(["bias", "level", "longLevel", "scatter", "overlong"] as const),
  ...([
    "cardPace",
    "cardLevel",
    "cardPaceLater",
    "cardLast",
    "cardOverlong",
    "neighbourPace",
  ] as const),
  ...([
    "first",
    "laterDay",
    "forgetting",
    "logGap",
    "logReviews",
    "logLapses",
    "afterAgain",
    "afterHard",
    "afterEasy",
  ] as const),
] as const;
export const FEATURES = [
  ...UNRATED_FEATURES,
  ...([
    "again",
    "hard",
    "easy",
    "againLater",
    "againCardPace",
    "outcomeCardPace",
    "ratingPace",
    "ratedKindPace",
    "ratedKindLevel",
  ] as const),
] as const;

const FEATURE_INDEX = createIndexMap(FEATURES);
const UNSEEN_CARD = new CardStatistics(Number.NaN);
const TYPICAL_SESSION_LENGTH = 30;
const NEIGHBOUR_RADIUS = 4;

/**
 * Returns the inverse-distance weighted mean effect of the cards near `cardIndex`. Cards introduced
 * together have correlated durations.
 */
function computeNeighbourEffect({ cardsInOrder }: RunningStatistics, cardIndex: number): number {
  let [sum, weight] = [0, 1];
  const end = Math.min(cardIndex + NEIGHBOUR_RADIUS + 1, cardsInOrder.length);
  for (
    let neighbourIndex = Math.max(cardIndex - NEIGHBOUR_RADIUS, 0);
    neighbourIndex < end;
    neighbourIndex++
  ) {
    if (neighbourIndex === cardIndex) continue;
    sum += cardsInOrder[neighbourIndex].effect.value / Math.abs(neighbourIndex - cardIndex);
    weight += 1 / Math.abs(neighbourIndex - cardIndex);
  }
  return sum / weight;
}

function writeContextFeatures(
  out: Float64Array,
  statistics: RunningStatistics,
  question: Question,
): void {
  const baseline = statistics.baseline.value;
  const session = statistics.getSession(question.time);
  const typeStatistics = statistics.getTypeStatistics(question, ANY_RATING);
  out[FEATURE_INDEX.recentLevel] = clamp(statistics.shortTermMean.value - baseline, -3, 3);
  out[FEATURE_INDEX.runLevel] = clamp(statistics.mediumTermMean.value - baseline, -3, 3);
  out[FEATURE_INDEX.recentPace] = statistics.shortTermEffect.value;
  out[FEATURE_INDEX.runPace] = statistics.mediumTermEffect.value;
  out[FEATURE_INDEX.sessionPace] = session.effect.value;
  out[FEATURE_INDEX.sessionLength] =
    Math.log((1 + session.reviewCount) / TYPICAL_SESSION_LENGTH) / 2;
  out[FEATURE_INDEX.justFailed] = Number(statistics.lastReview.rating === 1);
  out[FEATURE_INDEX.justOverlong] = Number(statistics.lastReview.isOutlier);
  out[FEATURE_INDEX.kindLevel] = typeStatistics.logDuration.getDeviation(baseline);
}

function writeRatingFeatures(
  out: Float64Array,
  statistics: RunningStatistics,
  question: Question,
  cardStatistics: CardStatistics,
  rating: number,
): void {
  const typeStatistics = statistics.getTypeStatistics(question, rating);
  const isAgain = Number(rating === 1);
  out[FEATURE_INDEX.again] = isAgain;
  out[FEATURE_INDEX.hard] = Number(rating === 2);
  out[FEATURE_INDEX.easy] = Number(rating === 4);
  out[FEATURE_INDEX.againLater] = isAgain * out[FEATURE_INDEX.laterDay];
  out[FEATURE_INDEX.againCardPace] = isAgain * out[FEATURE_INDEX.cardPace];
  out[FEATURE_INDEX.outcomeCardPace] = (
    isAgain ? cardStatistics.failedEffect : cardStatistics.passedEffect
  ).value;
  out[FEATURE_INDEX.ratingPace] = 2 * statistics.ratingEffects[rating].value;
  out[FEATURE_INDEX.ratedKindPace] = 2 * typeStatistics.effect.value;
  out[FEATURE_INDEX.ratedKindLevel] = typeStatistics.logDuration.getDeviation(
    statistics.baseline.value,
  );
}

/**
 * Writes the features to `out`: only the unrated ones if `rating` is ANY_RATING. If
 * `includeContext` is false, the context features are neutral.
 */
export function writeFeatures(
  out: Float64Array,
  statistics: RunningStatistics,
  question: Question,
  rating: number,
  includeContext: boolean,
): void {
  const { card, recall, isLaterDay, time } = question;
  const cardStatistics = statistics.getCardStatistics(question) ?? UNSEEN_CARD;
  const baseline = statistics.baseline.value;
  if (includeContext) writeContextFeatures(out, statistics, question);
  else {
    out.fill(0, 0, CONTEXT_FEATURES.length);
    out[FEATURE_INDEX.kindLevel] = statistics.getTypeStatistics(question, ANY_RATING).effect.value;
  }

  out[FEATURE_INDEX.bias] = 1;
  out[FEATURE_INDEX.level] = clamp(baseline, -1.5, 1.5);
  out[FEATURE_INDEX.longLevel] = clamp(statistics.longTermMean.value - baseline, -0.5, 0.5);
  out[FEATURE_INDEX.scatter] = 2 * statistics.meanAbsoluteResidual.value - 1;
  out[FEATURE_INDEX.overlong] = 3 * statistics.outlierRate.value;

  out[FEATURE_INDEX.cardPace] = 2 * cardStatistics.effect.value;
  out[FEATURE_INDEX.cardLevel] = cardStatistics.logDuration.getDeviation(baseline);
  out[FEATURE_INDEX.cardPaceLater] = cardStatistics.laterDayEffect.value;
  out[FEATURE_INDEX.cardLast] = cardStatistics.lastEffect;
  out[FEATURE_INDEX.cardOverlong] = cardStatistics.outlierRate.value;
  out[FEATURE_INDEX.neighbourPace] =
    2 *
    computeNeighbourEffect(
      statistics,
      cardStatistics === UNSEEN_CARD ? statistics.cardsInOrder.length : cardStatistics.index,
    );

  out[FEATURE_INDEX.first] = card ? 0 : 1;
  out[FEATURE_INDEX.laterDay] = Number(isLaterDay);
  out[FEATURE_INDEX.forgetting] = card ? 3 * (1 - recall) : 0;
  out[FEATURE_INDEX.logGap] = card
    ? Math.log(0.01 + Math.max(time - card.lastReview, 0) / HOUR) / 4
    : 0;
  out[FEATURE_INDEX.logReviews] = Math.log(1 + (card?.reviews ?? 0)) - 1;
  out[FEATURE_INDEX.logLapses] = Math.log(1 + cardStatistics.lapseCount);
  out[FEATURE_INDEX.afterAgain] = Number(card?.lastRating === 1);
  out[FEATURE_INDEX.afterHard] = Number(card?.lastRating === 2);
  out[FEATURE_INDEX.afterEasy] = Number(card?.lastRating === 4);
  if (rating !== ANY_RATING) writeRatingFeatures(out, statistics, question, cardStatistics, rating);
}
