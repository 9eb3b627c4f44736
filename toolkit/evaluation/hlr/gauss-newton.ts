// Levenberg–Marquardt for the sparse linear model. Each row has one item, so the items' block of
// the Hessian is diagonal, and its Schur complement gives a step in time linear in the row count.

import { solveRidge } from "../../learning/linear";
import { BIAS_INDEX, ITEM_OFFSET, type Objective, type SparseLinearModel } from "./linear-model";

const MAX_ITERATIONS = 500;
/** The search stops when a step changes the loss per row by less than this, relative to 1 + loss. */
const LOSS_TOLERANCE = 1e-7;
/** Keeps the system positive definite where every row is clipped and the penalty is 0. */
const MIN_DAMPING = 1e-9;

interface QuadraticModel {
  loss: number;
  gradient: Float64Array;
  /** The penalty's Hessian and the items' block, which are both diagonal. */
  diagonal: Float64Array;
  /** The Hessian's columns for the dense weights, without the penalty. */
  denseColumns: Float64Array[];
}

function buildQuadraticModel(model: SparseLinearModel, objective: Objective): QuadraticModel {
  const { theta, training, denseCount, usesItems } = model;
  const { rowCount, penalty, computeLoss } = objective;
  const gradient = new Float64Array(theta.length);
  const diagonal = new Float64Array(theta.length);
  const denseColumns = Array.from({ length: denseCount }, () => new Float64Array(theta.length));
  let loss = 0;
  const addPenalty = (index: number, weight: number): void => {
    loss += (weight * theta[index] ** 2) / 2;
    gradient[index] += weight * theta[index];
    diagonal[index] += weight;
  };
  for (let j = 0; j < denseCount; j++) if (j !== BIAS_INDEX) addPenalty(j, penalty * rowCount);
  for (let row = 0; row < rowCount; row++) {
    const rowLoss = computeLoss(model.computeScore(training, row), row);
    const itemIndex = ITEM_OFFSET + training.item[row];
    loss += rowLoss.value;
    if (usesItems) addPenalty(itemIndex, penalty);
    if (rowLoss.isClipped) continue;
    const features = model.computeFeatures(training, row);
    for (let j = 0; j < denseCount; j++) {
      const weightedFeature = rowLoss.curvature * features[j];
      gradient[j] += rowLoss.gradient * features[j];
      for (let k = 0; k < denseCount; k++) denseColumns[j][k] += weightedFeature * features[k];
      if (usesItems) denseColumns[j][itemIndex] += weightedFeature;
    }
    if (!usesItems) continue;
    gradient[itemIndex] += rowLoss.gradient;
    diagonal[itemIndex] += rowLoss.curvature;
  }
  return { loss, gradient, diagonal, denseColumns };
}

/** Solves (H + `damping` I) x = gradient. The step is −x. */
function solveDampedSystem(
  { gradient, diagonal, denseColumns }: QuadraticModel,
  damping: number,
): Float64Array {
  const dampedDiagonal = diagonal.map((value) => value + damping);
  const eliminateItems = (j: number, vector: Float64Array): number => {
    let value = vector[j];
    for (let i = ITEM_OFFSET; i < vector.length; i++)
      value -= (denseColumns[j][i] * vector[i]) / dampedDiagonal[i];
    return value;
  };
  const denseSolution = solveRidge(
    denseColumns.map((_, j) => denseColumns.map((column) => eliminateItems(j, column))),
    denseColumns.map((_, j) => dampedDiagonal[j]),
    denseColumns.map((_, j) => eliminateItems(j, gradient)),
  );
  return gradient.map((value, i) => {
    if (i < ITEM_OFFSET) return denseSolution[i] ?? 0;
    const coupling = denseSolution.reduce((sum, x, j) => sum + x * denseColumns[j][i], 0);
    return (value - coupling) / dampedDiagonal[i];
  });
}

/** Moves `model.theta` to a local minimum of `objective`. No step increases the loss. */
export function minimizeByGaussNewton(model: SparseLinearModel, objective: Objective): void {
  const { theta } = model;
  let current = buildQuadraticModel(model, objective);
  let damping = 1;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const previousTheta = theta.slice();
    const solution = solveDampedSystem(current, damping);
    for (let i = 0; i < theta.length; i++) theta[i] -= solution[i];
    const next = buildQuadraticModel(model, objective);
    const improvement = current.loss - next.loss;
    if (improvement >= 0) {
      current = next;
      damping = Math.max(damping / 3, MIN_DAMPING);
    } else {
      theta.set(previousTheta);
      damping *= 8;
    }
    if (Math.abs(improvement) <= LOSS_TOLERANCE * (objective.rowCount + current.loss)) return;
  }
}
