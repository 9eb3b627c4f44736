// Compares review-time methods by a bootstrap: over cards for one learner, and over learners for
// several.

import { gatherRows } from "../data/columns";
import { formatCount } from "../data/text";
import { describeRunnerUp, describeSample, formatHeadline } from "../evaluation/comparison/format";
import { rankModels, type Standing, sumByKey } from "../evaluation/comparison/ranking";
import {
  checkSampleSize,
  createInsufficientDataResult,
  createSingleModelResult,
  createTooFewLearnersResult,
  MIN_LEARNERS,
  MIN_REVIEWS,
  type Summary,
} from "../evaluation/comparison/result";
import type { Dataset } from "../evaluation/dataset";
import type { TimeEvaluation } from "./evaluate";
import { averageTimeScores } from "./pooling";
import type { TimeScore } from "./scores";

interface TimeComparison {
  verdict: Summary;
  standing: Standing | null;
}

export interface LearnerTimes extends TimeComparison {
  scores: TimeScore[];
}

export interface TimeSummary extends TimeComparison {
  /**
   * Means over the learners on which each method was scored, in ascending order of MAE if
   * `isRanked`.
   */
  scores: (TimeScore & { learners: number })[];
  isRanked: boolean;
}

function createComparison(
  ranking: Standing | null,
  reviewCount: number,
  samplingUnits: string,
): TimeComparison {
  if (ranking === null) return { standing: ranking, verdict: createSingleModelResult() };
  const explanation = `${describeRunnerUp(ranking, "mean error in seconds (MAE)")}\n${describeSample(reviewCount, samplingUnits)}`;
  return {
    standing: ranking,
    verdict: { headline: formatHeadline(ranking, "review times"), explanation },
  };
}

export function compareTimeMethods(
  { log }: Dataset,
  { rows, predictions, scores }: TimeEvaluation,
): LearnerTimes {
  const cards = gatherRows(log.columns.card, rows);
  const cardCount = new Set(cards).size;
  const sampleSizeError = checkSampleSize(rows.length, cardCount);
  if (sampleSizeError !== undefined)
    return { scores, standing: null, verdict: createInsufficientDataResult(sampleSizeError) };
  const losses = Object.entries(predictions).map(([model, seconds]) => {
    const errors = seconds.map((predicted, i) =>
      Math.abs(predicted - log.columns.duration[rows[i]] / 1000),
    );
    return { model, byUnit: sumByKey(cards, errors) };
  });
  return {
    scores,
    ...createComparison(rankModels(losses), rows.length, formatCount(cardCount, "card")),
  };
}

export const getReviewCount = ({ scores }: LearnerTimes): number => scores[0]?.reviews ?? 0;

export function summarizeTimes(
  learners: readonly LearnerTimes[],
  methods: readonly string[],
): TimeSummary {
  const allScores = learners.flatMap(({ scores }) => scores);
  const scoresByMethod = methods
    .map((method) => allScores.filter((score) => score.method === method))
    .filter(({ length }) => length > 0);
  const eligibleCount = learners.filter((learner) => getReviewCount(learner) >= MIN_REVIEWS).length;
  const isRanked =
    learners.length === 1 && methods.length > 1 ? learners[0].standing !== null : eligibleCount > 0;
  const scores = scoresByMethod.map((methodScores) => ({
    ...averageTimeScores(methodScores),
    learners: methodScores.length,
  }));
  if (isRanked) scores.sort((a, b) => a.mae - b.mae);
  if (learners.length === 1) return { ...learners[0], scores, isRanked };
  if (eligibleCount < MIN_LEARNERS)
    return {
      scores,
      isRanked,
      standing: null,
      verdict: createTooFewLearnersResult(eligibleCount, scores[0]?.method),
    };
  const losses = scoresByMethod
    .filter(({ length }) => length === learners.length)
    .map((methodScores) => ({
      model: methodScores[0].method,
      byUnit: methodScores.map(({ mae }) => mae),
    }));
  const reviewCount = learners.reduce((sum, learner) => sum + getReviewCount(learner), 0);
  return {
    scores,
    isRanked,
    ...createComparison(rankModels(losses), reviewCount, formatCount(learners.length, "learner")),
  };
}
