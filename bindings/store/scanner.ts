import { BLOCK_SIZE } from "../../assembly/runtime/layout";
import type { Column } from "./column";

/** Streams columns through a scratch buffer. Uniform columns are written only once. */
export class BlockScanner<Buffer extends Float64Array | Float32Array = Float64Array> {
  private readonly varyingColumns: Column[] = [];

  constructor(
    readonly scratchBuffer: Buffer,
    columns: Column[],
    cardCount: number,
  ) {
    for (const column of columns) {
      const { offset } = column;
      if (column.isUniform)
        scratchBuffer.fill(column.get(0), offset, offset + Math.min(cardCount, BLOCK_SIZE));
      else this.varyingColumns.push(column);
    }
  }

  loadBlock(blockIndex: number): void {
    for (const column of this.varyingColumns) column.loadBlock(this.scratchBuffer, blockIndex);
  }

  /** Gathers the cards at the first `rowCount` `indices`. */
  loadIndices(indices: Int32Array, rowCount: number): void {
    for (const column of this.varyingColumns) column.gather(this.scratchBuffer, indices, rowCount);
  }
}
