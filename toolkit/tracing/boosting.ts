// Gradient boosting: bins the features, and adds trees with early stopping on held-out rows.

import { TreeBuilder } from "../../bindings/trees/builder";
import { BIN_COUNT } from "../../bindings/trees/limits";
import { createRandom } from "../data/random";
import { computeMean } from "../data/statistics";
import { logit } from "../learning/logistic";
import type { Forest } from "./forest";

export interface Boosting {
  depth: number;
  learningRate: number;
  rounds: number;
  seed: number;
}

const MAX_SAMPLED_ROWS = 20_000;
/** The fraction of the features that each tree may split on. */
const FEATURE_FRACTION = 0.5;
const EARLY_STOPPING_ROUNDS = 30;
/** Exceeds every float32, so a node without a split sends every row left. */
const NO_SPLIT = 1e39;

/** Returns the upper edges of equal-frequency bins of `feature`, padded with NO_SPLIT. */
function computeBinEdges(matrix: Float32Array, featureCount: number, feature: number): number[] {
  const rowCount = matrix.length / featureCount;
  const sampleCount = Math.min(rowCount, MAX_SAMPLED_ROWS);
  const sortedValues = new Float32Array(sampleCount)
    .map((_, i) => matrix[Math.floor((i * rowCount) / sampleCount) * featureCount + feature])
    .sort();
  const distinctValues = [...new Set(sortedValues)];
  const edges =
    distinctValues.length < BIN_COUNT
      ? distinctValues
      : [
          ...new Set(
            Array.from(
              { length: BIN_COUNT - 1 },
              (_, i) => sortedValues[Math.floor(((i + 1) * sampleCount) / BIN_COUNT)],
            ),
          ),
        ];
  return [...edges, ...Array(BIN_COUNT - edges.length).fill(NO_SPLIT)];
}

function findBin(edges: number[], value: number): number {
  let bin = 0;
  for (let step = BIN_COUNT / 2; step >= 1; step >>= 1)
    bin += step * Number(value > edges[bin + step - 1]);
  return bin;
}

export class Booster {
  private readonly builder: TreeBuilder;
  private readonly edges: number[][];

  /** `matrix` is row-major, with one row of features per label. */
  constructor(
    matrix: Float32Array,
    private readonly labels: Float64Array,
  ) {
    const featureCount = matrix.length / labels.length;
    this.edges = Array.from({ length: featureCount }, (_, feature) =>
      computeBinEdges(matrix, featureCount, feature),
    );
    this.builder = new TreeBuilder(labels, featureCount, (row, feature) =>
      findBin(this.edges[feature], matrix[row * featureCount + feature]),
    );
  }

  /**
   * Trains on the first `trainingRowCount` rows. If rows remain, keeps the tree count that
   * minimises their loss.
   */
  train(
    trainingRowCount: number,
    { depth, learningRate, rounds, seed }: Boosting,
    onRound?: (round: number) => void,
  ): Forest {
    const { builder, edges, labels } = this;

    const splitCount = (1 << depth) - 1;
    const random = createRandom(seed);
    const base = logit(
      (computeMean(labels.subarray(0, trainingRowCount)) * trainingRowCount + 1) /
        (trainingRowCount + 2),
    );
    const forest: Forest = { base, depth, features: [], thresholds: [], leaves: [] };
    builder.resetScores(base);
    let [bestLoss, bestRound] = [Infinity, 0];
    for (let round = 1; round <= rounds && round <= bestRound + EARLY_STOPPING_ROUNDS; round++) {
      const tree = builder.growTree(
        trainingRowCount,
        depth,
        learningRate,
        () => random() < FEATURE_FRACTION,
      );
      if (tree.loss <= bestLoss) [bestLoss, bestRound] = [tree.loss, round];
      tree.features.forEach((feature, node) => {
        forest.features.push(feature | 0);
        forest.thresholds.push(edges[feature][tree.bins[node]]);
      });
      forest.leaves.push(...tree.leaves);
      onRound?.(round);
    }
    forest.features.length = forest.thresholds.length = bestRound * splitCount;
    forest.leaves.length = bestRound * (splitCount + 1);
    return forest;
  }
}
