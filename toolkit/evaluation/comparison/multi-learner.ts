// Compares models across learners by a bootstrap over learners, with equal weight per learner.

import { checkList } from "../../../bindings/checks/lists";
import { checkBetween, checkObject } from "../../../bindings/checks/values";
import { computeMean, computeNonNullMean } from "../../data/statistics";
import { formatCount } from "../../data/text";
import { type Score, sortByLogLoss } from "../evaluate";
import { rankModels, type Standing } from "./ranking";
import {
  createComparisonResult,
  createTooFewLearnersResult,
  MIN_LEARNERS,
  MIN_REVIEWS,
} from "./result";
import type { Comparison } from "./single-learner";

export interface LearnersComparison extends Comparison {
  /** The number of learners included in the means. */
  learners: number;
}

/**
 * Returns the learners with at least MIN_REVIEWS scored reviews or, if there are none, those with
 * at least one.
 */
export function selectEligibleLearners<Learner>(
  learners: readonly Learner[],
  getReviewCount: (learner: Learner) => number,
): Learner[] {
  const eligibleLearners = learners.filter((learner) => getReviewCount(learner) >= MIN_REVIEWS);
  return eligibleLearners.length > 0
    ? eligibleLearners
    : learners.filter((learner) => getReviewCount(learner) > 0);
}

/** Transposes per-learner scores to per-model scores. */
export function groupByModel<ScoreType extends Score>(
  learners: readonly (readonly ScoreType[])[],
): ScoreType[][] {
  const groups = [...Map.groupBy(learners.flat(), ({ model }) => model).values()];
  const mismatchedGroup = groups.find(({ length }) => length !== learners.length);
  if (mismatchedGroup === undefined) return groups;
  throw new RangeError(
    `learners must each have one score per model, but ${mismatchedGroup[0].model} has ${mismatchedGroup.length} for ${learners.length} learners`,
  );
}

export function averageScores(scores: readonly Score[]): Score {
  const averageMetric = (metric: "logLoss" | "rmse" | "focalLoss"): number =>
    computeMean(scores.map((score) => score[metric]));
  return {
    model: scores[0].model,
    logLoss: averageMetric("logLoss"),
    dueCost: computeNonNullMean(scores.map(({ dueCost }) => dueCost)),
    auc: computeNonNullMean(scores.map(({ auc }) => auc)),
    rmse: averageMetric("rmse"),
    focalLoss: averageMetric("focalLoss"),
    reviews: scores.reduce((sum, { reviews }) => sum + reviews, 0),
  };
}

/**
 * Ranks the models that have `metric`, on the learners for which it is non-null in all of those
 * models.
 */
function rankByMetric(metric: "logLoss" | "dueCost", models: Score[][]): Standing | null {
  const modelsWithMetric = models.filter((scores) =>
    scores.some((score) => score[metric] !== null),
  );
  const isDefinedForAll = (_: Score, i: number): boolean =>
    modelsWithMetric.every((modelScores) => modelScores[i][metric] !== null);
  const losses = modelsWithMetric.map((scores) => ({
    model: scores[0].model,
    byUnit: scores.filter(isDefinedForAll).map((score) => score[metric] as number),
  }));
  return losses[0]?.byUnit.length >= MIN_LEARNERS ? rankModels(losses) : null;
}

function checkScores(learners: readonly (readonly Score[])[]): void {
  checkList("learners", learners);
  learners.forEach((scores, i) => {
    checkList(`learners[${i}]`, scores);
    scores.forEach((score, j) => {
      const name = `learners[${i}][${j}]`;
      checkObject(name, score);
      for (const metric of ["logLoss", "reviews"] as const)
        checkBetween(`${name}.${metric}`, score[metric], 0, Number.MAX_VALUE);
      if (score.dueCost !== null) checkBetween(`${name}.dueCost`, score.dueCost, 0, 100);
    });
  });
}

/**
 * Averages the scores of `learners`, and tests which model is best for their population. Logs with
 * under 100 scored reviews are excluded. Throws unless all learners have scores for the same models.
 * @example compareLearners(await Promise.all(logs.map((log) => evaluate(log)))).verdict.headline;
 */
export function compareLearners(learners: readonly (readonly Score[])[]): LearnersComparison {
  checkScores(learners);
  const getReviewCount = (scores: readonly Score[]): number => scores[0]?.reviews ?? 0;
  const includedLearners = selectEligibleLearners(learners, getReviewCount);
  const models = groupByModel(includedLearners);
  const scores = sortByLogLoss(models.map(averageScores));
  const eligibleCount = includedLearners.filter(
    (learnerScores) => getReviewCount(learnerScores) >= MIN_REVIEWS,
  ).length;
  const verdict =
    eligibleCount < MIN_LEARNERS
      ? createTooFewLearnersResult(eligibleCount, scores[0]?.model)
      : createComparisonResult(
          rankByMetric("logLoss", models),
          rankByMetric("dueCost", models),
          scores[0].reviews,
          formatCount(includedLearners.length, "learner"),
        );
  return { scores, verdict, learners: includedLearners.length };
}
