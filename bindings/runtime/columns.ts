import type { PerItem } from "../checks/lists";

/** The part of the numerics that block writers use. Unlike `Numerics`, it may appear in public types. */
export interface ColumnModule {
  readonly scratchBuffer: Float64Array;
  areRowsValid(kind: number, atomCount: number, rowCount: number): boolean;
  isColumnInRange(offset: number, rowCount: number, min: number, max: number): boolean;
}

/**
 * Copies `rowCount` `values` from `start` to the column at `offset`. Returns false, leaving the
 * column unspecified, unless all are finite numbers of at least `min`.
 */
export function copyColumn(
  core: ColumnModule,
  offset: number,
  values: PerItem,
  start: number,
  rowCount: number,
  min: number,
): boolean {
  const { scratchBuffer } = core;
  if (typeof values === "number") {
    scratchBuffer.fill(values, offset, offset + rowCount);
  } else if (ArrayBuffer.isView(values) && values instanceof Float64Array) {
    scratchBuffer.set(values.subarray(start, start + rowCount), offset);
  } else {
    for (let row = 0; row < rowCount; row++) {
      const value = values[start + row];
      if (typeof value !== "number") return false;
      scratchBuffer[offset + row] = value;
    }
  }
  return core.isColumnInRange(offset, rowCount, min, Number.MAX_VALUE);
}
