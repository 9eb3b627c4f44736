// The sequence model after the embedding lookup: a projection, a causal transformer encoder, an
// LSTM.
// Every jax-js call consumes its arguments, so a value that is used again is passed as `.ref`.

import type * as JaxModule from "@jax-js/jax";
import type { Architecture } from "./architecture";

export type Jax = typeof JaxModule;
export type Tensor = JaxModule.numpy.Array;

const HEAD_COUNT = 4;

/** `inputs` is batch × window × features. Returns batch × window log-odds. */
export function computeLogits(
  { numpy: np, nn }: Jax,
  { window, width, layers }: Architecture,
  weights: Tensor[],
  inputs: Tensor,
): Tensor {
  const [batchSize] = inputs.shape;
  const rowCount = batchSize * window;
  let weightIndex = 0;
  const applyDense = (x: Tensor): Tensor =>
    np.matmul(x, weights[weightIndex++]).add(weights[weightIndex++]);
  const applyLayerNorm = (x: Tensor): Tensor => {
    const centred = x.ref.sub(x.mean(-1, { keepdims: true }));
    return centred.ref.div(np.sqrt(np.square(centred).mean(-1, { keepdims: true }).add(1e-5)));
  };

  const applyAttention = (x: Tensor): Tensor => {
    const splitHeads = (tensor: Tensor): Tensor =>
      tensor.reshape([batchSize, window, HEAD_COUNT, width / HEAD_COUNT]).transpose([0, 2, 1, 3]);
    const [query, key, value] = [x.ref, x.ref, x].map((tensor) => splitHeads(applyDense(tensor)));
    const causalMask = new Float32Array(window * window).map((_, i) =>
      i % window > Math.floor(i / window) ? -1e9 : 0,
    );
    const scores = np.matmul(query, key.transpose([0, 1, 3, 2])).mul(Math.sqrt(HEAD_COUNT / width));
    const attentionWeights = nn.softmax(
      scores.add(np.array(causalMask, { shape: [window, window], device: "wasm" })),
    );
    return applyDense(
      np.matmul(attentionWeights, value).transpose([0, 2, 1, 3]).reshape([rowCount, width]),
    );
  };

  const applyLstm = (x: Tensor): Tensor => {
    const gates = [x.ref, x.ref, x.ref, x].map((tensor) => ({
      steps: np.split(applyDense(tensor).reshape([batchSize, window * width]), window, 1),
      recurrent: weights[weightIndex++],
    }));
    const outputs: Tensor[] = [];
    let cell = np.zeros([batchSize, width], { device: "wasm" });
    for (let step = 0; step < window; step++) {
      const [input, forget, output, candidate] = gates.map(({ steps, recurrent }) =>
        step === 0 ? steps[0] : steps[step].add(np.matmul(outputs[step - 1].ref, recurrent.ref)),
      );
      cell = nn
        .sigmoid(forget.add(1))
        .mul(cell)
        .add(nn.sigmoid(input).mul(np.tanh(candidate)));
      outputs.push(nn.sigmoid(output).mul(np.tanh(cell.ref)));
    }
    for (const tensor of [cell, ...gates.map(({ recurrent }) => recurrent)]) tensor.dispose();
    return np.concatenate(outputs, 1).reshape([rowCount, width]);
  };

  const projected = applyDense(inputs.reshape([rowCount, -1]));
  let x = projected.ref;
  for (let layer = 0; layer < layers; layer++) {
    x = x.ref.add(applyAttention(applyLayerNorm(x)));
    x = x.ref.add(applyDense(nn.relu(applyDense(applyLayerNorm(x)))));
  }
  const concatenated = np.concatenate([applyLstm(applyLayerNorm(x)), projected], 1);
  return applyDense(nn.relu(applyDense(concatenated))).reshape([batchSize, window]);
}
