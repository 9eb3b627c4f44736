// Rejects positional arguments that other Ebisu libraries define and a family does not implement.

import { describeValue } from "./values";

/**
 * Accepts `true`, which requests a probability as in `v2`. Also accepts any non-boolean, because an
 * array method passes an index or an array in this position.
 */
export function checkExactFlag(familyName: string, exact: unknown): void {
  if (exact !== false) return;
  throw new TypeError(
    `exact must be true or omitted, but is false: ${familyName}.predictRecall always returns a probability, and has no logDomain argument`,
  );
}

/** Throws a TypeError if any of `extraArguments`, which follow q0, is not null or undefined. */
export function rejectUpdateArguments(functionName: string, extraArguments: unknown[]): void {
  const value = extraArguments.find((argument) => argument !== undefined && argument !== null);
  if (value === undefined) return;
  throw new TypeError(
    `${functionName} takes no argument after q0, but got ${describeValue(value)}; rebalance and tback need v2.updateRecall, and updateThreshold and weightThreshold need ensemble.updateRecall`,
  );
}
