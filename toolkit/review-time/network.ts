// The 4-32-16-8-1 SiLU network that maps a review's covariates to log seconds.

import { logit, sigmoid } from "../learning/logistic";
import type { Covariates } from "./covariates";

export const LAYER_WIDTHS = [4, 32, 16, 8, 1];
export const INPUT_COUNT = LAYER_WIDTHS[0];
const LAYER_COUNT = LAYER_WIDTHS.length - 1;

/** For each layer: each unit's bias, and then its weights. */
export type Network = ArrayLike<number>[];

/**
 * Returns a row-major matrix of ln(1 + D), ln(1 + S), logit R and G, each approximately
 * standardised.
 */
export function buildNetworkInputs({ D, S, R, G }: Covariates): Float32Array {
  const inputs = new Float32Array(INPUT_COUNT * G.length);
  for (let i = 0; i < G.length; i++) {
    inputs[INPUT_COUNT * i] = 2 * (Math.log1p(D[i]) - 1.8);
    inputs[INPUT_COUNT * i + 1] = (Math.log1p(S[i]) - 2.5) / 2;
    inputs[INPUT_COUNT * i + 2] = (logit(R[i]) - 2.5) / 2;
    inputs[INPUT_COUNT * i + 3] = G[i] - 2.5;
  }
  return inputs;
}

/** The forward pass of one row, with its activations cached for backpropagation. */
export class NetworkPass {
  readonly outputs = LAYER_WIDTHS.map((width) => new Float64Array(width));
  private readonly activationDerivatives = LAYER_WIDTHS.map((width) => new Float64Array(width));
  private readonly outputGradients = LAYER_WIDTHS.map((width) => new Float64Array(width));

  constructor(private readonly layers: Float64Array[]) {}

  forward(inputs: Float32Array, row: number): number {
    for (let j = 0; j < INPUT_COUNT; j++) this.outputs[0][j] = inputs[INPUT_COUNT * row + j];
    for (let layer = 0; layer < LAYER_COUNT; layer++) {
      const [weights, layerInputs, layerOutputs] = [
        this.layers[layer],
        this.outputs[layer],
        this.outputs[layer + 1],
      ];
      for (let unit = 0, offset = 0; unit < layerOutputs.length; unit++) {
        let sum = weights[offset++];
        for (let j = 0; j < layerInputs.length; j++) sum += weights[offset++] * layerInputs[j];
        const gate = layer === LAYER_COUNT - 1 ? 1 : sigmoid(sum);
        layerOutputs[unit] = sum * gate;
        this.activationDerivatives[layer + 1][unit] = gate * (1 + sum * (1 - gate));
      }
    }
    return this.outputs[LAYER_COUNT][0];
  }

  /**
   * Accumulates into `gradients`, given the derivative `lossGradient` of the loss with respect to
   * the last forward output.
   */
  backward(lossGradient: number, gradients: Float64Array[]): void {
    this.outputGradients[LAYER_COUNT][0] = lossGradient;
    for (let layer = LAYER_COUNT - 1; layer >= 0; layer--) {
      const [weights, gradient, layerInputs] = [
        this.layers[layer],
        gradients[layer],
        this.outputs[layer],
      ];
      const inputGradients = this.outputGradients[layer].fill(0);
      for (let unit = 0, offset = 0; unit < LAYER_WIDTHS[layer + 1]; unit++) {
        const delta =
          this.outputGradients[layer + 1][unit] * this.activationDerivatives[layer + 1][unit];
        gradient[offset++] += delta;
        for (let j = 0; j < layerInputs.length; j++, offset++) {
          gradient[offset] += delta * layerInputs[j];
          inputGradients[j] += delta * weights[offset];
        }
      }
    }
  }
}

export function getOutputLayer(network: Network): number[] {
  return Array.from(network[LAYER_COUNT - 1]);
}

/**
 * Returns the output layer's design matrix: a column of ones, then one per unit of the last hidden
 * layer.
 */
export function computeHiddenColumns(network: Network, inputs: Float32Array): Float64Array[] {
  const pass = new NetworkPass(network.map((layer) => Float64Array.from(layer)));
  const hiddenOutputs = pass.outputs[LAYER_COUNT - 1];
  const columns = getOutputLayer(network).map(() =>
    new Float64Array(inputs.length / INPUT_COUNT).fill(1),
  );
  for (let row = 0; row < columns[0].length; row++) {
    pass.forward(inputs, row);
    for (let j = 0; j < hiddenOutputs.length; j++) columns[j + 1][row] = hiddenOutputs[j];
  }
  return columns;
}
