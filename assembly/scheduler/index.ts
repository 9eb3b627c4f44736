// The exports of the scheduler's module.

export {
  computeBlockGains,
  computeBlockMetric,
  computeBlockStateMetric,
  simulateBlockReviews,
  solveBlockIntervals,
} from "./block/index";
export { buffer } from "./buffer";
export { computeFeatures } from "./features";
export { updatePosterior } from "./filter";
export { computeGain } from "./gain";
export { solveIntervals } from "./interval";
export { computeMetric, computeQueryFeatures } from "./recall";
export { smoothWeights } from "./smoothing";
export { applyRating, applyReviewContext, roundState } from "./state";
export { computeDurationResidual, getExcessFailureRate, updateStatistics } from "./statistics";
