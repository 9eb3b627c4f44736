import type * as pureModule from "../../assembly/scheduler/index";
import {
  applyRating,
  applyReviewContext,
  buffer,
  computeBlockGains,
  computeBlockMetric,
  computeBlockStateMetric,
  computeDurationResidual,
  computeFeatures,
  computeGain,
  computeMetric,
  computeQueryFeatures,
  getExcessFailureRate,
  roundState,
  simulateBlockReviews,
  smoothWeights,
  solveBlockIntervals,
  solveIntervals,
  updatePosterior,
  updateStatistics,
} from "../../assembly/scheduler/index";

/** The exports of assembly/scheduler/index.ts, from either backend. */
export type SchedulerModule = typeof pureModule;

/** Lists the exports by name, since a namespace object is a side effect that bundlers must keep. */
export function createPureModule(): SchedulerModule {
  return {
    applyRating,
    applyReviewContext,
    buffer,
    computeBlockGains,
    computeBlockMetric,
    computeBlockStateMetric,
    computeDurationResidual,
    computeFeatures,
    computeGain,
    computeMetric,
    computeQueryFeatures,
    getExcessFailureRate,
    roundState,
    simulateBlockReviews,
    smoothWeights,
    solveBlockIntervals,
    solveIntervals,
    updatePosterior,
    updateStatistics,
  };
}
