// Builds the normal equations of weighted least squares, by blocks of rows.

import * as pureModule from "../../assembly/regression/index";
import {
  BLOCK_SIZE,
  BUFFER_LENGTH,
  COLUMN_STRIDE,
  DESIGN_MATRIX,
  MAX_COLUMN_COUNT,
  NORMAL_SUMS,
  ROW_TARGETS,
  ROW_WEIGHTS,
} from "../../assembly/regression/layout";
import wasmHex from "../../build/out/regression.wasm";
import { checkInteger } from "../checks/values";
import { instantiateModule } from "../runtime/wasm";

let numerics: typeof pureModule | undefined;

export interface NormalEquations {
  /** Xᵀ diag(weights) X. */
  matrix: number[][];
  /** Xᵀ targets. */
  rightHandSide: number[];
}

export function buildNormalEquations(
  columns: readonly Float64Array[],
  weights: Float64Array,
  targets: Float64Array,
): NormalEquations {
  checkInteger("columns.length", columns.length, 0, MAX_COLUMN_COUNT);
  numerics ??= instantiateModule<typeof pureModule>(wasmHex, "buffer", BUFFER_LENGTH) ?? {
    ...pureModule,
  };
  const { buffer } = numerics;
  const getRowOffset = (j: number): number => NORMAL_SUMS + (j * (j + 3)) / 2;
  buffer.fill(0, NORMAL_SUMS, getRowOffset(columns.length));
  for (let start = 0; start < weights.length; start += BLOCK_SIZE) {
    if (start + BLOCK_SIZE > weights.length)
      buffer.fill(0, 0, DESIGN_MATRIX + columns.length * COLUMN_STRIDE);
    buffer.set(weights.subarray(start, start + BLOCK_SIZE), ROW_WEIGHTS);
    buffer.set(targets.subarray(start, start + BLOCK_SIZE), ROW_TARGETS);
    columns.forEach((column, j) => {
      buffer.set(column.subarray(start, start + BLOCK_SIZE), DESIGN_MATRIX + j * COLUMN_STRIDE);
    });
    numerics.addNormalSums(columns.length);
  }
  return {
    matrix: columns.map((_, j) =>
      columns.map((_, k) => buffer[getRowOffset(Math.max(j, k)) + Math.min(j, k)]),
    ),
    rightHandSide: columns.map((_, j) => buffer[getRowOffset(j) + j + 1]),
  };
}
