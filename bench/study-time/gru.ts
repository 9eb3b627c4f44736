// A simulated memory that is independent of FSRS: a gated recurrent unit (GRU) over a card's reviews.
//
// The weights file is a JSON object. H is `hiddenSize`, E is the length of an embedding, and each
// matrix is a flat array in row-major order.
//
//   embeddings                   E numbers per learner, keyed by log file name without extension
//   inputWeights, inputBias      3H × (6 + E), and 3H
//   hiddenWeights, hiddenBias    3H × H, and 3H
//   outputWeights, outputBias    9 × (H + E), and 9
//
// The 3H rows are the reset gate, the update gate and the candidate state, as in PyTorch. The input
// is ln(t + 0.001) / 4 and ln(1 + t) / 3 for t elapsed days, the one-hot rating, and the embedding.
// The output layer maps the hidden state and the embedding to vectors a, b and c of length 3:
//
//   recall(t) = Σ softmax(a)ᵢ × (1 + t / exp(3 bᵢ))^−(0.15 + 0.85 sigmoid(cᵢ))

import { readFileSync } from "node:fs";
import type { SimulatedMemory } from "./simulation";

const REVIEW_FEATURE_COUNT = 6;
const CURVE_COUNT = 3;

type LayerName = "input" | "hidden" | "output";

type GruWeights = Record<`${LayerName}${"Weights" | "Bias"}`, number[]> & {
  hiddenSize: number;
  embeddings: Record<string, number[]>;
};

interface GruState {
  hidden: number[];
  components: { weight: number; scaleDays: number; exponent: number }[];
}

const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export function readGruWeights(path: string): GruWeights {
  const weights = JSON.parse(readFileSync(path, "utf8"));
  if (!Number.isInteger(weights?.hiddenSize) || !weights.embeddings)
    throw new TypeError(`${path} must have an integer hiddenSize and an embeddings object`);
  return weights;
}

function toVector(name: string, values: number[] | undefined, length: number): Float64Array {
  if (values?.length === length && values.every(Number.isFinite)) return Float64Array.from(values);
  throw new RangeError(`${name} must be ${length} finite numbers, got ${values?.length} values`);
}

/**
 * Returns an affine layer of `inputLength` inputs followed by `constantInputs`, which are folded
 * into the bias. Each call overwrites the previous call's result.
 */
function createAffineLayer(
  weights: GruWeights,
  name: LayerName,
  [outputLength, inputLength]: [number, number],
  constantInputs: readonly number[] = [],
): (input: readonly number[]) => Float64Array {
  const stride = inputLength + constantInputs.length;
  const matrix = toVector(`${name}Weights`, weights[`${name}Weights`], outputLength * stride);
  const computeDotProduct = (vector: readonly number[], offset: number): number => {
    let sum = 0;
    for (let i = 0; i < vector.length; i++) sum += matrix[offset + i] * vector[i];
    return sum;
  };
  const bias = toVector(`${name}Bias`, weights[`${name}Bias`], outputLength).map(
    (value, row) => value + computeDotProduct(constantInputs, row * stride + inputLength),
  );
  const result = new Float64Array(outputLength);
  return (input) => {
    for (let row = 0; row < outputLength; row++)
      result[row] = bias[row] + computeDotProduct(input, row * stride);
    return result;
  };
}

function decodeComponents(output: Float64Array): GruState["components"] {
  const masses = [output[0], output[1], output[2]].map(Math.exp);
  const totalMass = masses.reduce((sum, mass) => sum + mass);
  return masses.map((mass, i) => ({
    weight: mass / totalMass,
    scaleDays: Math.exp(3 * output[CURVE_COUNT + i]),
    exponent: 0.15 + 0.85 * sigmoid(output[2 * CURVE_COUNT + i]),
  }));
}

export function createGruMemory(
  weights: GruWeights,
  learnerName: string,
): SimulatedMemory<GruState> {
  const { hiddenSize: size, embeddings } = weights;
  if (!Object.hasOwn(embeddings, learnerName))
    throw new RangeError(`the GRU's embeddings have no entry for learner "${learnerName}"`);
  const embedding = embeddings[learnerName];
  const inputLayer = createAffineLayer(
    weights,
    "input",
    [3 * size, REVIEW_FEATURE_COUNT],
    embedding,
  );
  const hiddenLayer = createAffineLayer(weights, "hidden", [3 * size, size]);
  const outputLayer = createAffineLayer(weights, "output", [3 * CURVE_COUNT, size], embedding);
  const zeroState = new Array<number>(size).fill(0);
  return {
    step({ memoryState, elapsedDays, rating }) {
      const features = [Math.log(elapsedDays + 0.001) / 4, Math.log1p(elapsedDays) / 3, 0, 0, 0, 0];
      features[rating + 1] = 1;
      const hidden = (memoryState?.hidden ?? zeroState).slice();
      const inputTerms = inputLayer(features);
      const hiddenTerms = hiddenLayer(hidden);
      for (let unit = 0; unit < size; unit++) {
        const [updateRow, candidateRow] = [size + unit, 2 * size + unit];
        const resetGate = sigmoid(inputTerms[unit] + hiddenTerms[unit]);
        const updateGate = sigmoid(inputTerms[updateRow] + hiddenTerms[updateRow]);
        const candidate = Math.tanh(
          inputTerms[candidateRow] + resetGate * hiddenTerms[candidateRow],
        );
        hidden[unit] = candidate + updateGate * (hidden[unit] - candidate);
      }
      return { hidden, components: decodeComponents(outputLayer(hidden)) };
    },
    forgettingCurve({ components }, elapsedDays) {
      let recall = 0;
      for (const { weight, scaleDays, exponent } of components)
        recall += weight / (1 + elapsedDays / scaleDays) ** exponent;
      return recall;
    },
  };
}
