// The per-review inputs of the published methods.

import { gatherRows } from "../data/columns";
import type { Dataset } from "../evaluation/dataset";
import { computeFsrsStates } from "../evaluation/fsrs/replay";
import { FSRS7 } from "../evaluation/fsrs/versions";
import { countPreviousReviews } from "../evaluation/hlr/traces";

/**
 * One column per covariate. R, S and D are from FSRS-7, and `days` is in calendar days. All four
 * are 0 at a first review.
 */
export type Covariates = Record<
  "seconds" | "G" | "previousG" | "reps" | "agains" | "days" | "R" | "S" | "D",
  Float64Array
>;

export function selectCovariateRows(covariates: Covariates, rows: Int32Array): Covariates {
  return Object.fromEntries(
    Object.entries(covariates).map(([name, column]) => [name, gatherRows(column, rows)]),
  ) as Covariates;
}

/** Computes the covariates of `rows` with the FSRS-7 `weights`. */
export function computeCovariates(
  data: Dataset,
  weights: readonly number[],
  rows: Int32Array,
): Covariates {
  const { previous } = data;
  const { rating, duration } = data.log.columns;
  const { recall, stability, difficulty } = computeFsrsStates(FSRS7, weights, data, rows);
  const createColumn = (getValue: (row: number) => number): Float64Array =>
    new Float64Array(rows).map(getValue);
  const createRepeatColumn = (getValue: (row: number) => number): Float64Array =>
    createColumn((row) => (previous[row] < 0 ? 0 : getValue(row)));
  const createCountColumn = (predicate: (row: number) => boolean): Float64Array =>
    gatherRows(countPreviousReviews(data, predicate), rows);
  return {
    seconds: createColumn((row) => duration[row] / 1000),
    G: createColumn((row) => rating[row]),
    previousG: createRepeatColumn((row) => rating[previous[row]]),
    reps: createCountColumn(() => true),
    agains: createCountColumn((row) => rating[row] === 1),
    days: createRepeatColumn((row) => data.daysSince(row)),
    R: recall,
    S: stability,
    D: difficulty,
  };
}
