// A quiz's likelihood as a function of r, the recall at the time of the quiz:
//   r^passCount · (intercept + slope · r)                     with no failures,
//   r^passCount · (intercept + slope · (1 − r)^failureCount)  otherwise.
// Only a noisy quiz has an intercept. Intercept and slope are non-negative, so sums never cancel.

/** A sentinel for the default q0, 1 − q1. */
export const DEFAULT_Q0: number = -1.0;

// The parameters from the last call of `setLikelihood`.
export let passCount: number = 0.0;
export let failureCount: number = 0.0;
export let intercept: number = 0.0;
export let slope: number = 0.0;

export function setLikelihood(successes: number, total: number, q0: number): void {
  passCount = successes;
  failureCount = total - successes;
  intercept = 0.0;
  slope = failureCount > 0.0 ? 1.0 : 0.0;
  if (total === 1.0) setNoisyLikelihood(successes, q0);
}

function setNoisyLikelihood(successes: number, q0: number): void {
  // The likelihood given that the fact was recalled is `successes`, for both a pass and a failure.
  const isPass = successes > 0.5;
  const likelihoodIfForgotten = q0 === DEFAULT_Q0 ? 1.0 - successes : isPass ? q0 : 1.0 - q0;
  // A result with zero likelihood under q0 = 1 is treated as its limit, a noiseless failure.
  const isCertain = successes === 0.0 || likelihoodIfForgotten === 0.0;
  passCount = isCertain && successes > 0.0 ? 1.0 : 0.0;
  failureCount = successes === 0.0 || successes < likelihoodIfForgotten ? 1.0 : 0.0;
  intercept = isCertain ? 0.0 : Math.min(successes, likelihoodIfForgotten);
  slope = isCertain ? failureCount : Math.abs(successes - likelihoodIfForgotten);
}

/** Returns true if the quiz has only noiseless passes, so the posterior is a Beta distribution. */
/** @inline */
export function isConjugate(): boolean {
  return slope === 0.0;
}

/**
 * Returns true above one failure, where the closed form of the posterior's moments suffers
 * cancellation.
 */
/** @inline */
export function hasMultipleFailures(): boolean {
  return failureCount > 1.0;
}
