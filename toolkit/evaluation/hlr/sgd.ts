// The paper's stochastic gradient descent.

import { createPermutation, createRandom } from "../../data/random";
import { BIAS_INDEX, ITEM_OFFSET, type Objective, type SparseLinearModel } from "./linear-model";

export interface SgdSettings {
  epochs: number;
  /** Returns the learning rate for `row`, before the decay by each weight's update count. */
  getLearningRate(row: number): number;
}

/** Updates `model.theta` in place. */
export function minimizeBySgd(
  model: SparseLinearModel,
  { rowCount, penalty, computeLoss }: Objective,
  { epochs, getLearningRate }: SgdSettings,
): void {
  const { theta, training } = model;
  const updateCounts = new Float64Array(theta.length);
  const updateWeight = (index: number, gradient: number, rate: number): void => {
    const penaltyGradient = index === BIAS_INDEX ? 0 : penalty * theta[index];
    theta[index] -= (rate / Math.sqrt(1 + updateCounts[index]++)) * (gradient + penaltyGradient);
  };
  const random = createRandom(1);
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const row of createPermutation(rowCount, random)) {
      const { gradient } = computeLoss(model.computeScore(training, row), row);
      const features = model.computeFeatures(training, row);
      const rate = getLearningRate(row);
      for (let j = 0; j < model.denseCount; j++) updateWeight(j, gradient * features[j], rate);
      if (model.usesItems) updateWeight(ITEM_OFFSET + training.item[row], gradient, rate);
    }
  }
}
