// The sequence model's architecture. The public types are declared here, so they do not depend on
// @jax-js/jax.

import { checkInteger, checkObject, throwNumberError } from "../../../bindings/checks/values";

export interface Architecture {
  /** The context length, in interactions. Must be a multiple of 4. */
  window: number;
  /** The hidden size. Must be a multiple of 4. */
  width: number;
  layers: number;
}

export interface SequenceWeights extends Architecture {
  /** One embedding table per categorical field. */
  tables: Float32Array[];
  /** In the order of `getWeightShapes`. */
  matrices: Float32Array[];
}

/** Consecutive tokens of one learner, at most `window` long. */
export type TokenWindow = readonly ArrayLike<number>[];

export interface SequencePredictor {
  readonly weights: SequenceWeights;
  /**
   * Returns, for each learner, the log-odds of the last `count` of `tokens`. `firstPosition` is the
   * history index of `tokens[0]`.
   */
  predict(
    learners: readonly { tokens: TokenWindow; firstPosition: number; count: number }[],
  ): number[][];
}

export function checkArchitecture(architecture: Architecture): Architecture {
  checkObject("sequence", architecture);
  const { window, width, layers } = architecture;
  for (const [name, value] of Object.entries({ window, width })) {
    if (checkInteger(name, value, 4, 256) % 4 !== 0)
      throwNumberError(name, value, "a multiple of 4");
  }
  return { window, width, layers: checkInteger("layers", layers, 1, 8) };
}

/**
 * Returns [rows, columns] of each weight matrix, in the order that `computeLogits` reads them. A
 * one-row matrix is a bias.
 */
export function getWeightShapes(
  { width, layers }: Architecture,
  inputCount: number,
): [number, number][] {
  const getDenseShapes = (inputSize: number, outputSize: number): [number, number][] => [
    [inputSize, outputSize],
    [1, outputSize],
  ];
  const squareShapes = getDenseShapes(width, width);
  const encoderLayerShapes = [
    ...squareShapes,
    ...squareShapes,
    ...squareShapes,
    ...squareShapes,
    ...getDenseShapes(width, 2 * width),
    ...getDenseShapes(2 * width, width),
  ];
  const lstmShapes = [0, 1, 2, 3].flatMap((): [number, number][] => [
    ...squareShapes,
    [width, width],
  ]);
  return [
    ...getDenseShapes(inputCount, width),
    ...Array(layers).fill(encoderLayerShapes).flat(),
    ...lstmShapes,
    ...getDenseShapes(2 * width, width),
    ...getDenseShapes(width, 1),
  ];
}
