import { Int } from "../runtime/host";
import { exp } from "./exp";
import { log } from "./log";

const MIN_LOG_X: number = -744.0;
const MAX_LOG_X: number = 709.78;

/**
 * Returns the x > 0 at which a positive, increasing `f` equals `target`, or 0 or Infinity if the
 * root is not representable. Uses the secant method on ln f against ln x, where the curves are
 * nearly linear, and bisects whenever a step leaves the bracket or fails to shrink. `slope` is an
 * initial estimate of d ln f / d ln x.
 */
export function solveIncreasing(
  f: (x: number) => number,
  target: number,
  initialX: number,
  slope: number,
): number {
  let lowerBound = -Infinity;
  let upperBound = Infinity;
  let x = Math.min(Math.max(initialX, 1e-300), 1e300);
  let logX = log(x);
  let lastResidual = 0.0;
  let lastStep = 1.0;
  let secondLastStep = Infinity;
  for (let iteration: Int = 0; iteration < 200; iteration++) {
    const residual = log(f(x) / target);
    if (Math.abs(residual) < 3e-16) break;
    let step =
      iteration === 0 ? -residual / slope : (residual * lastStep) / (lastResidual - residual);
    // A secant step leaves an error of about the product of the last two steps.
    if (Math.abs(step * lastStep) < 1e-13 && Math.abs(step) + Math.abs(residual) < 1e-7) {
      return x + x * (step + 0.5 * step * step);
    }
    if (residual > 0.0) upperBound = logX;
    else lowerBound = logX;
    if (lowerBound >= MAX_LOG_X) return Infinity;
    if (upperBound <= MIN_LOG_X) return 0.0;
    const isInBracket = logX + step > lowerBound && logX + step < upperBound;
    if (upperBound - lowerBound === Infinity) {
      if (!isInBracket) step = (residual > 0.0 ? -2.0 : 2.0) * Math.abs(lastStep);
    } else if (!isInBracket || Math.abs(step) > 0.5 * Math.abs(secondLastStep)) {
      step = 0.5 * (lowerBound + upperBound) - logX;
    }
    const nextLogX = Math.min(Math.max(logX + step, MIN_LOG_X), MAX_LOG_X);
    if (nextLogX === logX) break;
    secondLastStep = iteration === 0 ? Infinity : lastStep;
    lastStep = nextLogX - logX;
    lastResidual = residual;
    logX = nextLogX;
    x = exp(logX);
  }
  return x;
}
