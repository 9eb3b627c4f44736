// Wraps the tree builder of assembly/trees, passing rows and trees through its buffer.

import * as pureModule from "../../assembly/trees/index";
import {
  BUFFER_LENGTH,
  FEATURE_MASK,
  LEAF_VALUES,
  SPLIT_BINS,
  SPLIT_FEATURES,
} from "../../assembly/trees/layout";
import wasmHex from "../../build/out/trees.wasm";
import { instantiateModule } from "../runtime/wasm";

/** The arrays are views of the buffer, and the next `growTree` call overwrites them. */
export interface TrainedTree {
  features: Float64Array;
  bins: Float64Array;
  leaves: Float64Array;
  /** The summed loss of the validation rows. */
  loss: number;
}

export class TreeBuilder {
  private readonly numerics: typeof pureModule;

  constructor(
    labels: Float64Array,
    private readonly featureCount: number,
    getBin: (row: number, feature: number) => number,
  ) {
    const initInstance = (numerics: typeof pureModule): typeof pureModule => {
      numerics.allocateDataset(labels.length, featureCount);
      return numerics;
    };
    // One instance per builder, so that its memory is garbage-collected with the builder.
    this.numerics =
      instantiateModule(wasmHex, "buffer", BUFFER_LENGTH, initInstance) ?? initInstance(pureModule);
    const { buffer } = this.numerics;
    const rowsPerBatch = Math.floor(BUFFER_LENGTH / (featureCount + 1));
    for (let start = 0; start < labels.length; start += rowsPerBatch) {
      const end = Math.min(start + rowsPerBatch, labels.length);
      for (let row = start, offset = 0; row < end; row++) {
        for (let feature = 0; feature < featureCount; feature++)
          buffer[offset++] = getBin(row, feature);
        buffer[offset++] = labels[row];
      }
      this.numerics.addRows(end - start);
    }
  }

  resetScores(logOdds: number): void {
    this.numerics.resetScores(logOdds);
  }

  /**
   * Trains a tree on the first `trainingRowCount` rows. `sampleFeature` is called once per feature,
   * and returns true to allow it.
   */
  growTree(
    trainingRowCount: number,
    depth: number,
    learningRate: number,
    sampleFeature: () => boolean,
  ): TrainedTree {
    const { buffer } = this.numerics;
    for (let feature = 0; feature < this.featureCount; feature++)
      buffer[FEATURE_MASK + feature] = Number(sampleFeature());
    const splitCount = (1 << depth) - 1;
    return {
      loss: this.numerics.growTree(trainingRowCount, depth, learningRate),
      features: buffer.subarray(SPLIT_FEATURES, SPLIT_FEATURES + splitCount),
      bins: buffer.subarray(SPLIT_BINS, SPLIT_BINS + splitCount),
      leaves: buffer.subarray(LEAF_VALUES, LEAF_VALUES + splitCount + 1),
    };
  }
}
