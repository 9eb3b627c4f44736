// Trains the sequence model. jax-js differentiates the graph; the sparse embedding gradients and
// AdamW are computed here.

import { createPermutation, createRandom } from "../../data/random";
import { Adam } from "../../learning/adam";
import { sigmoid } from "../../learning/logistic";
import { logLoss } from "../../learning/losses";
import { createMixer, type MixingOptions } from "../../learning/mixing";
import {
  type Architecture,
  getWeightShapes,
  type SequenceWeights,
  type TokenWindow,
} from "./architecture";
import { computeLogits, type Jax, type Tensor } from "./graph";
import { BATCH_SIZE, embedWindows, SequenceModel, toTensors } from "./model";
import { EMBEDDING_WIDTHS, INPUT_COUNT } from "./tokens";

export interface Sequence {
  tokens: TokenWindow;
  labels: Float64Array;
}

export interface TrainingOptions extends Architecture, MixingOptions {
  epochs: number;
  seed: number;
}

const LEARNING_RATE = 0.002;
const EMBEDDING_LEARNING_RATE = 0.01;
const WEIGHT_DECAY = 0.1;
const WARMUP_FRACTION = 0.05;
/**
 * The fraction of item and skill embeddings masked per step, which also trains the model for unseen
 * ids.
 */
const DROPOUT_RATE = 0.15;

function initializeWeights(
  { window, width, layers }: Architecture,
  categorySizes: number[],
  random: () => number,
): SequenceWeights {
  const createRandomArray = (length: number, scale: number): Float32Array =>
    new Float32Array(length).map(() => scale * (2 * random() - 1));
  const architecture = { window, width, layers };
  return {
    ...architecture,
    tables: categorySizes.map((count, field) =>
      createRandomArray(count * EMBEDDING_WIDTHS[field], field < 2 ? 0.1 : 1),
    ),
    matrices: getWeightShapes(architecture, INPUT_COUNT).map(([rows, columns]) =>
      createRandomArray(rows * columns, rows === 1 ? 0 : Math.sqrt(1 / rows)),
    ),
  };
}

/**
 * Splits `sequences` into shuffled windows that cover each interaction once. The offsets are random
 * per call, so the epochs cover all alignments.
 */
function splitIntoWindows(
  sequences: readonly Sequence[],
  window: number,
  random: () => number,
): Sequence[] {
  const segments = sequences.flatMap(({ tokens, labels }) => {
    const learnerSegments: Sequence[] = [];
    for (
      let start = tokens.length > window ? -Math.floor(window * random()) : 0;
      start < tokens.length;
      start += window
    ) {
      const from = Math.max(start, 0);
      learnerSegments.push({
        tokens: tokens.slice(from, start + window),
        labels: labels.subarray(from, start + window),
      });
    }
    return learnerSegments;
  });
  return Array.from(createPermutation(segments.length, random), (i) => segments[i]);
}

function applyDropout({ tokens }: Sequence, random: () => number): TokenWindow {
  const maskField = (value: number, field: number): number =>
    field < 2 && random() < DROPOUT_RATE ? Infinity : value;
  return tokens.map((token) => Array.from(token, maskField));
}

/** One-hot labels, both 0 where a window is padded. */
function buildLabels(
  batch: readonly Sequence[],
  window: number,
): { positive: Float32Array<ArrayBuffer>; negative: Float32Array<ArrayBuffer> } {
  const [positive, negative] = [0, 1].map(() => new Float32Array(BATCH_SIZE * window));
  batch.forEach(({ labels }, i) => {
    positive.set(labels, i * window);
    negative.set(
      labels.map((label) => 1 - label),
      i * window,
    );
  });
  return { positive, negative };
}

class EmbeddingTrainer {
  private readonly gradients: Float32Array[];
  private readonly optimizers: Adam[];

  constructor(private readonly weights: SequenceWeights) {
    this.gradients = weights.tables.map(({ length }) => new Float32Array(length));
    this.optimizers = weights.tables.map((table) => new Adam(table, WEIGHT_DECAY));
  }

  /** Updates only the embedding rows that `windows` reference. */
  applyGradient(windows: readonly TokenWindow[], inputGradient: Float32Array, rate: number): void {
    let offset = 0;
    EMBEDDING_WIDTHS.forEach((width, field) => {
      const gradient = this.gradients[field];
      const usedOffsets = new Set<number>();
      windows.forEach((tokens, i) => {
        tokens.forEach((token, step) => {
          const [inputOffset, tableOffset] = [
            (i * this.weights.window + step) * INPUT_COUNT + offset,
            token[field] * width,
          ];
          if (tableOffset >= gradient.length) return;
          usedOffsets.add(tableOffset);
          for (let k = 0; k < width; k++)
            gradient[tableOffset + k] += inputGradient[inputOffset + k];
        });
      });
      const optimizer = this.optimizers[field].startStep(rate);
      for (const tableOffset of usedOffsets)
        optimizer.applyGradient(gradient, tableOffset, tableOffset + width);
      offset += width;
    });
  }
}

export function predictSequences(model: SequenceModel, sequences: readonly Sequence[]): number[] {
  return model
    .predict(sequences.map(({ tokens }) => ({ tokens, firstPosition: 0, count: tokens.length })))
    .flat();
}

/** Trains for `settings.epochs`, and returns the checkpoint with the lowest validation loss. */
export async function trainSequence(
  jax: Jax,
  [training, validation]: (readonly Sequence[])[],
  categorySizes: number[],
  settings: TrainingOptions,
  onProgress: (fraction: number) => void,
): Promise<SequenceModel> {
  const { numpy: np, nn } = jax;
  const { window, epochs, seed } = settings;
  const random = createRandom(seed);
  const mixer = createMixer(settings, BATCH_SIZE, seed);
  const weights = initializeWeights(settings, categorySizes, random);
  const model = new SequenceModel(jax, weights);
  const embeddings = new EmbeddingTrainer(weights);
  const optimizers = weights.matrices.map((matrix) => new Adam(matrix, WEIGHT_DECAY));
  const computeGradients = jax.jit(
    jax.grad(([inputs, ...matrices]: Tensor[], positive: Tensor, negative: Tensor) => {
      const z = computeLogits(jax, weights, matrices, inputs).reshape([-1]);
      return nn.softplus(z.ref.neg()).mul(positive).add(nn.softplus(z).mul(negative)).sum();
    }),
  );
  const outcomes = validation.flatMap(({ labels }) => [...labels]);
  let best = { loss: Infinity, weights };

  for (let epoch = 0; epoch < epochs; epoch++) {
    const segments = splitIntoWindows(training, window, random);
    for (let batchStart = 0; batchStart < segments.length; batchStart += BATCH_SIZE) {
      const progress =
        (epoch + Math.min((batchStart + BATCH_SIZE / 2) / segments.length, 0.99)) / epochs;
      const rateFactor = Math.min(
        progress / WARMUP_FRACTION,
        (1 - progress) / (1 - WARMUP_FRACTION),
      );
      const batch = segments.slice(batchStart, batchStart + BATCH_SIZE);
      const windows = batch.map((segment) => applyDropout(segment, random));
      const { inputs, positive, negative } = mixer.mix({
        inputs: embedWindows(weights, windows, BATCH_SIZE),
        ...buildLabels(batch, window),
      });
      const [positiveTensor, negativeTensor] = [positive, negative].map((labels) =>
        np.array(labels, { device: "wasm" }),
      );
      const gradients = computeGradients(
        toTensors(jax, weights, inputs),
        positiveTensor,
        negativeTensor,
      );
      const [inputGradient, ...matrixGradients] = gradients.map(
        (gradient) => gradient.dataSync() as Float32Array,
      );
      embeddings.applyGradient(
        windows,
        mixer.backpropagate(inputGradient),
        rateFactor * EMBEDDING_LEARNING_RATE,
      );
      for (const [i, optimizer] of optimizers.entries())
        optimizer.startStep(rateFactor * LEARNING_RATE).applyGradient(matrixGradients[i]);
      onProgress(progress);
    }
    // Skip validation in the first half of training, while the learning rate is high.
    if (outcomes.length === 0 || 2 * (epoch + 1) < epochs) continue;
    const loss = logLoss(predictSequences(model, validation).map(sigmoid), outcomes);
    if (loss < best.loss) best = { loss, weights: structuredClone(weights) };
  }
  computeGradients.dispose();
  return new SequenceModel(jax, best.weights);
}
