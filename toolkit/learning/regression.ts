// Linear regression for review durations, by absolute or squared error.

import { buildNormalEquations } from "../../bindings/regression/normal-equations";
import { combineColumns, solveRidge } from "./linear";

export type Loss = "absolute" | "squared";

export interface RegressionOptions {
  loss: Loss;
  /** The L2 penalty on each coefficient's distance from `prior`, which defaults to 0. */
  ridge: readonly number[];
  prior?: readonly number[];
  /** The weight of each row. Default 1. */
  weights?: Float64Array;
}

const MAX_ITERATIONS = 25;
/**
 * Absolute errors are floored at this fraction of their mean, which keeps the row weights finite.
 */
const SMOOTHING = 0.003;

/** Absolute error is minimised by iteratively reweighted least squares. */
export function fitLinear(
  columns: readonly Float64Array[],
  targets: Float64Array,
  { loss, ridge, prior, weights }: RegressionOptions,
): number[] {
  const { length } = targets;
  const [rowWeights, weightedTargets] = [new Float64Array(length), new Float64Array(length)];
  let coefficients: number[] = [];
  let lastError = Infinity;
  const errors = new Float64Array(length).fill(1);
  for (
    let iteration = 0, minError = 0;
    iteration < (loss === "absolute" ? MAX_ITERATIONS : 1);
    iteration++
  ) {
    for (let i = 0; i < length; i++) {
      rowWeights[i] = (weights === undefined ? 1 : weights[i]) / Math.max(errors[i], minError);
      weightedTargets[i] = rowWeights[i] * targets[i];
    }
    const { matrix, rightHandSide } = buildNormalEquations(columns, rowWeights, weightedTargets);
    // A small extra ridge keeps the system nonsingular if columns are constant or collinear.
    const penalties = ridge.map((penalty, j) => penalty + 1e-10 * matrix[j][j] + 1e-12);
    coefficients = solveRidge(
      matrix,
      penalties,
      rightHandSide.map((sum, j) => sum + ridge[j] * (prior?.[j] ?? 0)),
    );
    const fittedValues = combineColumns(columns, coefficients, length);
    let meanError = 0;
    for (let i = 0; i < length; i++) {
      errors[i] = Math.abs(targets[i] - fittedValues[i]);
      meanError += errors[i] / length;
    }
    if (meanError < 1e-12 || Math.abs(lastError - meanError) < 1e-5 * meanError) break;
    [lastError, minError] = [meanError, SMOOTHING * meanError];
  }
  return coefficients;
}
