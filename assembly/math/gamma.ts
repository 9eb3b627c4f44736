// Log-gamma and its differences, in forms that avoid catastrophic cancellation.

import { log, log1p } from "./log";

export const HALF_LOG_TWO_PI: number = 0.9189385332046728;

/** At or above this argument, seven terms of Stirling's series have an error under 3e-17. */
const STIRLING_THRESHOLD: number = 10.0;

// B(2k) / (2k (2k − 1)), for the Bernoulli numbers B.
const S1: number = 1.0 / 12.0;
const S2: number = -1.0 / 360.0;
const S3: number = 1.0 / 1260.0;
const S4: number = -1.0 / 1680.0;
const S5: number = 1.0 / 1188.0;
const S6: number = -691.0 / 360360.0;
const S7: number = 1.0 / 156.0;

/** S(y + d) − S(y), where S is Stirling's series, by a divided difference in u = 1/y. */
/** @inline */
function computeStirlingIncrement(y: number, d: number): number {
  const u = 1.0 / y;
  const v = 1.0 / (y + d);
  const uSquared = u * u;
  const vSquared = v * v;
  const p6 = S6 + uSquared * S7;
  const p5 = S5 + uSquared * p6;
  const p4 = S4 + uSquared * p5;
  const p3 = S3 + uSquared * p4;
  const p2 = S2 + uSquared * p3;
  const slope =
    p2 + vSquared * (p3 + vSquared * (p4 + vSquared * (p5 + vSquared * (p6 + vSquared * S7))));
  return -d * v * u * (S1 + uSquared * p2 + v * (u + v) * slope);
}

/** ln Γ(a + d) − ln Γ(a), for a > 0 and 0 ≤ d ≤ 1e20 (any d from a = 10 up). */
export function computeLogGammaIncrement(a: number, d: number): number {
  // The recurrence Γ(y + 1) = y Γ(y) increments y; excess / base is Π(1 + d/y) − 1.
  let y = a;
  let base = 1.0;
  let excess = 0.0;
  while (y < STIRLING_THRESHOLD) {
    excess = excess * (y + d) + base * d;
    base *= y;
    y += 1.0;
  }
  const leadingTerms = (y - 0.5) * log1p(d / y) + d * (log(y + d) - 1.0);
  return leadingTerms + computeStirlingIncrement(y, d) - log1p(excess / base);
}

/** ln Γ(x) for x > 0. */
export function logGamma(x: number): number {
  if (x >= STIRLING_THRESHOLD) {
    // S tends to 0 at infinity, so S(x) = S(x) − S(x + 1e40) to double precision.
    const series = x < 1e17 ? -computeStirlingIncrement(x, 1e40) : 0.0;
    return (x - 0.5) * (log(x) - 1.0) + (HALF_LOG_TWO_PI - 0.5 + series);
  }
  if (x < 1.0) return computeLogGammaIncrement(1.0, x) - log(x);
  const integerPart = Math.floor(x);
  let factorial = 1.0;
  for (let k = 2.0; k < integerPart; k += 1.0) factorial *= k;
  return log(factorial) + computeLogGammaIncrement(integerPart, x - integerPart);
}

/** ln B(a, b) for a, b > 0. */
export function logBeta(a: number, b: number): number {
  const minArgument = Math.min(a, b);
  const maxArgument = Math.max(a, b);
  if (maxArgument < STIRLING_THRESHOLD) return logGamma(a) + logGamma(b) - logGamma(a + b);
  if (minArgument < 1e17)
    return logGamma(minArgument) - computeLogGammaIncrement(maxArgument, minArgument);
  // Stirling's leading terms, arranged so that none overflows.
  const entropyTerm =
    (maxArgument + 0.5) * log1p(minArgument / maxArgument) +
    minArgument * log1p(maxArgument / minArgument);
  return HALF_LOG_TWO_PI - 0.5 * log(minArgument) - entropyTerm;
}

/** ln B(a + x, b) − ln B(a, b), accurate to a few ulps for any magnitude of x. */
export function computeLogBetaIncrement(a: number, b: number, x: number): number {
  // The result is symmetric in b and x.
  const minArgument = Math.min(b, x);
  const maxArgument = Math.max(b, x);
  const scale = 1.0 / (a + minArgument + maxArgument);
  const crossTerm = minArgument * (maxArgument * scale);
  // Each increment of y factors out 1 + b x / (y (y + b + x)).
  let y = a;
  let base = 1.0;
  let excess = 0.0;
  while (y < STIRLING_THRESHOLD) {
    const factor = y * ((y + minArgument + maxArgument) * scale);
    excess = excess * (factor + crossTerm) + base * crossTerm;
    base *= factor;
    y += 1.0;
  }
  const leadingTerms =
    (y - 0.5) * log1p((minArgument / y) * (maxArgument / (y + minArgument + maxArgument))) -
    maxArgument * log1p(minArgument / (y + maxArgument)) -
    minArgument * log1p(maxArgument / (y + minArgument));
  const series =
    computeStirlingIncrement(y, minArgument) -
    computeStirlingIncrement(y + maxArgument, minArgument);
  return leadingTerms + series - log1p(excess / base);
}
