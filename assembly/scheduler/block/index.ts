// A block of cards, four at a time in single precision. These kernels restate the scalar formulas
// of the parent directory, which index.web.ts calls instead.

export { solveBlockIntervals } from "./interval";
export { computeBlockMetric } from "./recall";
export { computeBlockGains, computeBlockStateMetric, simulateBlockReviews } from "./reviews";
