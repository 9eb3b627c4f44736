// A trained sequence model, and its predictions.

import {
  getWeightShapes,
  type SequencePredictor,
  type SequenceWeights,
  type TokenWindow,
} from "./architecture";
import { computeLogits, type Jax, type Tensor } from "./graph";
import { embedToken, INPUT_COUNT } from "./tokens";

export const BATCH_SIZE = 32;

export async function loadJax(): Promise<Jax> {
  const jax = await import("@jax-js/jax").catch((cause) => {
    throw new Error(
      "the sequence model requires the optional dependency @jax-js/jax: run npm install @jax-js/jax",
      {
        cause,
      },
    );
  });
  await jax.init("wasm");
  return jax;
}

/** Converts `inputs` and the weight matrices to tensors, in that order. */
export function toTensors(
  { numpy: np }: Jax,
  weights: SequenceWeights,
  inputs: Float32Array,
): Tensor[] {
  const shapes = [
    [inputs.length / weights.window / INPUT_COUNT, weights.window, INPUT_COUNT],
    ...getWeightShapes(weights, INPUT_COUNT),
  ];
  return [inputs, ...weights.matrices].map((values, i) =>
    np.array(values as Float32Array<ArrayBuffer>, { shape: shapes[i], device: "wasm" }),
  );
}

/** Embeds `windows`, zero-padded to the model's window length and to `batchSize`. */
export function embedWindows(
  { window, tables }: SequenceWeights,
  windows: readonly TokenWindow[],
  batchSize: number,
): Float32Array {
  const inputs = new Float32Array(batchSize * window * INPUT_COUNT);
  windows.forEach((tokens, i) => {
    for (let step = 0; step < tokens.length; step++)
      embedToken(inputs, (i * window + step) * INPUT_COUNT, tokens[step], tables);
  });
  return inputs;
}

/**
 * Returns the start of the window that predicts the interaction at `position`. The stride is
 * `window` / 4, so adjacent positions share a forward pass and still match single predictions.
 */
function getWindowStart(position: number, window: number): number {
  const stride = window / 4;
  return Math.max(stride * (Math.floor(position / stride) + 1) - window, 0);
}

export class SequenceModel implements SequencePredictor {
  private readonly forward: (tensors: Tensor[]) => Tensor;

  constructor(
    private readonly jax: Jax,
    readonly weights: SequenceWeights,
  ) {
    this.forward = jax.jit(([inputs, ...matrices]: Tensor[]) =>
      computeLogits(jax, weights, matrices, inputs),
    );
  }

  /**
   * Yields the windows that cover the last `count` tokens, each with the offset of its first
   * output.
   */
  private *generateWindows(
    tokens: TokenWindow,
    firstPosition: number,
    count: number,
  ): Generator<[TokenWindow, number]> {
    const { window } = this.weights;
    for (let from = tokens.length - count; from < tokens.length;) {
      const start = getWindowStart(firstPosition + from, window) - firstPosition;
      const end = Math.min(start + window, tokens.length);
      yield [tokens.slice(start, end), from - start];
      from = end;
    }
  }

  predict(
    learners: readonly { tokens: TokenWindow; firstPosition: number; count: number }[],
  ): number[][] {
    const results = learners.map((): number[] => []);
    const jobs = learners.flatMap(({ tokens, firstPosition, count }, learner) =>
      Array.from(this.generateWindows(tokens, firstPosition, count), ([window, from]) => ({
        learner,
        window,
        from,
      })),
    );
    // Use only two batch sizes, since each size is compiled on first use.
    const batchSize = jobs.length === 1 ? 1 : BATCH_SIZE;
    for (let batchStart = 0; batchStart < jobs.length; batchStart += batchSize) {
      const batch = jobs.slice(batchStart, batchStart + batchSize);
      const inputs = embedWindows(
        this.weights,
        batch.map(({ window }) => window),
        batchSize,
      );
      const output = this.forward(toTensors(this.jax, this.weights, inputs)).dataSync();
      batch.forEach(({ learner, window, from }, i) => {
        const start = i * this.weights.window;
        results[learner].push(...output.subarray(start + from, start + window.length));
      });
    }
    return results;
  }
}
