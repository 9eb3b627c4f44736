// Accumulates the normal equations of weighted least squares by blocks of rows. Compiled as a
// separate module.

import { allocateDoubles, Doubles, dot, Int } from "../runtime/host";
import {
  BLOCK_SIZE,
  BUFFER_LENGTH,
  COLUMN_STRIDE,
  DESIGN_MATRIX,
  NORMAL_SUMS,
  ROW_TARGETS,
  ROW_WEIGHTS,
  WEIGHTED_COLUMN,
} from "./layout";

export const buffer: Doubles = /* @__PURE__ */ allocateDoubles(BUFFER_LENGTH);

/**
 * Returns the dot product of two columns, summed in chunks of 32 to shorten the dependency chain.
 */
function dotColumns(firstOffset: Int, secondOffset: Int): number {
  let sum: number = 0.0;
  for (let i: Int = 0; i < BLOCK_SIZE; i += 32)
    sum += dot(buffer, firstOffset + i, secondOffset + i, 32);
  return sum;
}

/**
 * For each DESIGN column j, adds to NORMAL_SUMS its weighted products with columns 0 to j, and
 * then its unweighted product with ROW_TARGETS. Unused rows must be zero.
 */
export function addNormalSums(columnCount: Int): void {
  let sumIndex: Int = NORMAL_SUMS;
  for (let j: Int = 0; j < columnCount; j++) {
    const columnOffset = DESIGN_MATRIX + j * COLUMN_STRIDE;
    for (let i: Int = 0; i < BLOCK_SIZE; i++)
      buffer[WEIGHTED_COLUMN + i] = buffer[ROW_WEIGHTS + i] * buffer[columnOffset + i];
    for (let k: Int = 0; k <= j; k++, sumIndex++)
      buffer[sumIndex] =
        buffer[sumIndex] + dotColumns(WEIGHTED_COLUMN, DESIGN_MATRIX + k * COLUMN_STRIDE);
    buffer[sumIndex] = buffer[sumIndex] + dotColumns(ROW_TARGETS, columnOffset);
    sumIndex++;
  }
}
