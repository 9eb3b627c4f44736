// The stored form of the state that all of a learner's cards share.

import { checkBetween, isBetween } from "../../../bindings/checks/values";
import {
  copyPosterior,
  createLearnerVector,
  getStatistic,
  PosteriorView,
  type StatisticName,
  setStatistic,
} from "../../../bindings/scheduler/learner-vector";
import { checkNumbers, checkVersion } from "../../data/stored";
import { checkTime } from "../../reviews/checks";
import { type Parameters, VERSION } from "./parameters";
import { type Belief, checkWeights, deserializePosterior, serializePosterior } from "./posterior";

/** Plain JSON, under 4 kB. Store it whole. */
export interface LearnerState {
  version: number;
  lastReview: number;
  /** Identifies the fit that the posterior started from. */
  stamp: number;
  belief: Belief;
  /** The weights that intervals use. */
  smoothedWeights: number[];
  /** Review counts and moving averages. */
  statistics: number[];
}

export interface Learner {
  vector: Float64Array;
  stamp: number;
}

/** The stored order of the statistics, and the range of each. */
const STATISTICS: readonly (readonly [name: StatisticName, min: number, max: number])[] = [
  ["reviewCount", 0, 1e15],
  ["timedReviewCount", 0, 1e15],
  ["sessionReviewCount", 0, 1e15],
  ["baselineLogSeconds", -50, 50],
  ["baselineFailureRate", -50, 50],
  ["baselineLogPosition", -50, 50],
  ["fastExcessFailureRate", -50, 50],
  ["slowExcessFailureRate", -50, 50],
  ["smoothingDay", -1e6, 1e6],
  ["smoothingDistance", 0, 50],
];

export function serializeLearner({ vector, stamp }: Learner): LearnerState {
  return {
    version: VERSION,
    lastReview: getStatistic(vector, "lastReview"),
    stamp,
    belief: serializePosterior(vector),
    smoothedWeights: Array.from(new PosteriorView(vector).smoothedWeights),
    statistics: STATISTICS.map(([name]) => getStatistic(vector, name)),
  };
}

/** `parameters` from a newer fit replace the stored posterior, since they cover the same reviews. */
export function deserializeLearner(stored: LearnerState, parameters: Parameters): Learner {
  checkVersion("learner", stored, VERSION);
  const vector = createLearnerVector();
  deserializePosterior("learner.belief", stored.belief, vector);
  new PosteriorView(vector).smoothedWeights.set(
    checkWeights("learner.smoothedWeights", stored.smoothedWeights),
  );
  setStatistic(vector, "lastReview", checkTime("learner.lastReview", stored.lastReview));
  const values = checkNumbers("learner.statistics", stored.statistics, STATISTICS.length);
  STATISTICS.forEach(([name, min, max], i) => {
    if (!isBetween(values[i], min, max))
      checkBetween(`learner.statistics[${i}]`, values[i], min, max);
    setStatistic(vector, name, values[i]);
  });
  const stamp = checkBetween("learner.stamp", stored.stamp, -1e6, 1e6);
  if (parameters.stamp === 0 || parameters.stamp === stamp) return { vector, stamp };
  copyPosterior(parameters.learner, vector);
  return { vector, stamp: parameters.stamp };
}
