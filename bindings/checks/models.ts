// Validation of model parameters and quiz arguments.

import { DEFAULT_Q0 } from "../../assembly/models/likelihood";
import { MAX_SHAPE, MAX_TIME, MIN_SHAPE, MIN_TIME } from "../../assembly/models/limits";
import { checkBetween, checkInteger, isBetween, throwNumberError } from "./values";

const MAX_TRIALS = 1_000_000;
export const MAX_INSTANT = 1e300;

export function isShape(value: unknown): value is number {
  return isBetween(value, MIN_SHAPE, MAX_SHAPE);
}

export function isHalflife(value: unknown): value is number {
  return isBetween(value, MIN_TIME, MAX_TIME);
}

export function checkShape(name: string, value: unknown): number {
  return isShape(value)
    ? value
    : throwNumberError(name, value, "a positive number (1e-18 to 1e18)");
}

export function checkHalflife(name: string, value: unknown): number {
  if (isHalflife(value)) return value;
  return throwNumberError(name, value, "a positive number (1e-200 to 1e200)");
}

/** Validates a timestamp, bounded so that the difference of any two is finite. */
export function checkInstant(name: string, value: unknown): number {
  if (isBetween(value, -MAX_INSTANT, MAX_INSTANT)) return value;
  return throwNumberError(name, value, "a finite number");
}

/** Validates an elapsed time, and clamps a negative `value` to 0. */
export function checkElapsed(name: string, value: unknown): number {
  if (!isBetween(value, -Number.MAX_VALUE, Number.MAX_VALUE)) {
    throwNumberError(name, value, "a finite number");
  }
  return value > 0 ? value : 0;
}

export { DEFAULT_Q0 };

/** Validates a quiz. Returns `q0`, or DEFAULT_Q0 if it is null or undefined. */
export function checkQuiz(successes: unknown, total: unknown, q0: unknown): number {
  if (total === 1) checkBetween("successes", successes, 0, 1);
  else checkInteger("successes", successes, 0, checkInteger("total", total, 1, MAX_TRIALS));
  return q0 === undefined || q0 === null ? DEFAULT_Q0 : checkBetween("q0", q0, 0, 1);
}
