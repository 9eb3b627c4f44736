// Operations on the first `rowCount` ≥ 1 rows of the scratch buffer's columns.

import { Int } from "./host";
import { areRangesEqual, copyStridedRange, isRangeUniform, isRangeWithin } from "./ranges";
import { scratchBuffer } from "./scratch-buffer";

export function isColumnInRange(offset: Int, rowCount: Int, min: number, max: number): boolean {
  return isRangeWithin(scratchBuffer, offset, rowCount, min, max);
}

export function copyStrided(offset: Int, sourceOffset: Int, stride: Int, rowCount: Int): void {
  copyStridedRange(scratchBuffer, offset, sourceOffset, stride, rowCount);
}

export function areColumnsEqual(offset: Int, otherOffset: Int, rowCount: Int): boolean {
  return areRangesEqual(scratchBuffer, offset, otherOffset, rowCount);
}

/** @inline */
export function isColumnUniform(offset: Int, rowCount: Int): boolean {
  return rowCount === 1 || isRangeUniform(scratchBuffer, offset, rowCount);
}
