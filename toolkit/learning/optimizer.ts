// Bounded Levenberg–Marquardt on log loss, with a normal prior on each parameter.
// For a logistic regression it reduces to Newton's method.

import { buildNormalEquations } from "../../bindings/regression/normal-equations";
import { combineColumns, solveRidge } from "./linear";
import { clamp } from "./logistic";

export interface Prior {
  mean: number;
  standardDeviation: number;
  min: number;
  max: number;
}

export interface Problem {
  priors: readonly Prior[];
  /** The outcome of each row, from 0 to 1. */
  outcomes: Float64Array;
  /** The weight of each row. Default 1. */
  weights?: Float64Array;
  /**
   * The rows' log-odds as a function of the parameters, or the design matrix columns of a linear
   * model.
   */
  model: ((parameters: readonly number[]) => Float64Array) | readonly Float64Array[];
}

export interface SearchOptions {
  start?: readonly number[];
  maxIterations?: number;
  /** Stop once an iteration improves the log-likelihood by less than this. */
  tolerance?: number;
}

interface Point {
  parameters: number[];
  logOdds: Float64Array;
  /**
   * Per row: the negated first derivative and the second derivative of the loss with respect to the
   * log-odds.
   */
  residuals: Float64Array;
  curvatures: Float64Array;
  loss: number;
}

function computeLogOdds({ model, outcomes }: Problem, parameters: readonly number[]): Float64Array {
  return typeof model === "function"
    ? model(parameters)
    : combineColumns(model, parameters, outcomes.length);
}

/** Writes the point's `residuals` and `curvatures`, and returns the total weighted log loss. */
function scoreRows(
  { outcomes, weights }: Problem,
  { logOdds, residuals, curvatures }: Point,
): number {
  let loss = 0;
  for (let i = 0; i < outcomes.length; i++) {
    const z = logOdds[i];
    const weight = weights === undefined ? 1 : weights[i];
    const maxProbability = 1 / (1 + Math.exp(-Math.abs(z)));
    loss += weight * (Math.max(z, 0) - Math.log(maxProbability) - outcomes[i] * z);
    residuals[i] = weight * (outcomes[i] - (z > 0 ? maxProbability : 1 - maxProbability));
    curvatures[i] = weight * maxProbability * (1 - maxProbability);
  }
  return loss;
}

function evaluatePoint(problem: Problem, candidate: readonly number[]): Point {
  const { priors, outcomes } = problem;
  const parameters = priors.map(({ min, max }, j) => clamp(candidate[j], min, max));
  const point = {
    parameters,
    logOdds: computeLogOdds(problem, parameters),
    residuals: new Float64Array(outcomes.length),
    curvatures: new Float64Array(outcomes.length),
    loss: priors.reduce(
      (sum, { mean, standardDeviation }, j) =>
        sum + ((parameters[j] - mean) / standardDeviation) ** 2 / 2,
      0,
    ),
  };
  point.loss += scoreRows(problem, point);
  return point;
}

function computeJacobian(
  problem: Problem,
  { parameters, logOdds }: Point,
): readonly Float64Array[] {
  if (typeof problem.model !== "function") return problem.model;
  return problem.priors.map(({ standardDeviation, max }, j) => {
    const step =
      (parameters[j] + 1e-4 * standardDeviation > max ? -1e-4 : 1e-4) * standardDeviation;
    const derivatives = computeLogOdds(problem, parameters.with(j, parameters[j] + step));
    for (let i = 0; i < derivatives.length; i++)
      derivatives[i] = (derivatives[i] - logOdds[i]) / step;
    return derivatives;
  });
}

/** Returns a function from the damping to the parameters after one step from `point`. */
function linearize(problem: Problem, point: Point): (damping: number) => number[] {
  const { priors } = problem;
  const { residuals, curvatures } = point;
  const { matrix, rightHandSide } = buildNormalEquations(
    computeJacobian(problem, point),
    curvatures,
    residuals,
  );
  const negativeGradient = priors.map(
    ({ mean, standardDeviation }, j) =>
      rightHandSide[j] - (point.parameters[j] - mean) / standardDeviation ** 2,
  );
  // A parameter is fixed if it is at a bound and the descent direction points outside it.
  const isAtBound = priors.map(
    ({ min, max }, j) => point.parameters[j] === (negativeGradient[j] > 0 ? max : min),
  );
  return (damping) => {
    const ridge = priors.map(({ standardDeviation }, j) =>
      isAtBound[j] ? 1e100 : (1 + damping) / standardDeviation ** 2,
    );
    return solveRidge(matrix, ridge, negativeGradient).map((step, j) => point.parameters[j] + step);
  };
}

export function minimizeLogLoss(
  problem: Problem,
  { start, maxIterations = 30, tolerance = 0.01 }: SearchOptions = {},
): number[] {
  let point = evaluatePoint(problem, start ?? problem.priors.map(({ mean }) => mean));
  let damping = 0;
  for (let iteration = 0; iteration < maxIterations; iteration++) {
    const computeStep = linearize(problem, point);
    let nextPoint = evaluatePoint(problem, computeStep(damping));
    while (!(nextPoint.loss <= point.loss)) {
      damping = 8 * damping + 4;
      if (damping > 1e7) return point.parameters;
      nextPoint = evaluatePoint(problem, computeStep(damping));
    }
    const improvement = point.loss - nextPoint.loss;
    point = nextPoint;
    damping /= 6;
    if (improvement < tolerance) break;
  }
  return point.parameters;
}
