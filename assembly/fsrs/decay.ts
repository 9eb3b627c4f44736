// The inverse of the forgetting curves. FSRS-7's is solved for ln days, so that nothing overflows.

import { Int } from "../runtime/host";
import { RESULT } from "../runtime/layout";
import { FAST_DECAY, FAST_SCALE, FAST_WEIGHT, SLOW_SCALE } from "./card-layout";
import { getSlowDecay } from "./cards";
import { buffer } from "./common";
import { MIN_RECALL, RECALL_RANGE } from "./fsrs7";

const MAX_ITERATIONS: Int = 100;
const LOG_DAYS_TOLERANCE: number = 1e-11;

/** ln(1 + e^x). */
function softplus(x: number): number {
  return Math.max(x, 0.0) + Math.log1p(Math.exp(-Math.abs(x)));
}

/** ln(e^y − 1), for a positive `y`. */
function invertSoftplus(y: number): number {
  return y + Math.log(-Math.expm1(-y));
}

/** Returns the days at which the weighted mean of the two curves of `row` equals `target`. */
function solveMixture(row: Int, target: number): number {
  if (target >= 1.0) return 0.0;
  if (target <= 0.0) return Infinity;
  const slowDecay = getSlowDecay(7);
  const fastDecay = buffer[FAST_DECAY + row];
  const fastWeight = buffer[FAST_WEIGHT + row];
  const logSlowScale = Math.log(buffer[SLOW_SCALE + row]);
  const logFastScale = Math.log(buffer[FAST_SCALE + row]);
  // The roots of the two curves bracket that of their mean.
  const slowRoot = invertSoftplus(-Math.log(target) / slowDecay) - logSlowScale;
  const fastRoot = invertSoftplus(-Math.log(target) / fastDecay) - logFastScale;
  let low = Math.min(slowRoot, fastRoot);
  let high = Math.max(slowRoot, fastRoot);
  let logDays = slowRoot;
  for (let iteration: Int = 0; iteration < MAX_ITERATIONS; iteration++) {
    const slowLog = softplus(logDays + logSlowScale);
    const fastLog = softplus(logDays + logFastScale);
    const slowTerm = (1.0 - fastWeight) * Math.exp(-slowDecay * slowLog);
    const fastTerm = fastWeight * Math.exp(-fastDecay * fastLog);
    const residual = slowTerm + fastTerm - target;
    if (residual > 0.0) low = logDays;
    else high = logDays;
    const slope =
      slowTerm * slowDecay * Math.expm1(-slowLog) + fastTerm * fastDecay * Math.expm1(-fastLog);
    const newtonPoint = logDays - residual / slope;
    if (Math.abs(newtonPoint - logDays) < LOG_DAYS_TOLERANCE) return Math.exp(newtonPoint);
    if (high - low < LOG_DAYS_TOLERANCE) break;
    logDays = newtonPoint > low && newtonPoint < high ? newtonPoint : 0.5 * (low + high);
  }
  return Math.exp(logDays);
}

/** Sets RESULT to the elapsed days at which each prepared row's recall falls to `recall`. */
export function computeDecayDays(version: Int, rowCount: Int, recall: number): void {
  const scaledDays = Math.expm1(-Math.log(recall) / getSlowDecay(version));
  for (let row: Int = 0; row < rowCount; row++) {
    buffer[RESULT + row] =
      version === 6
        ? scaledDays / buffer[SLOW_SCALE + row]
        : solveMixture(row, (recall - MIN_RECALL) / RECALL_RANGE);
  }
}
