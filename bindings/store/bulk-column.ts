import { BLOCK_BITS, BLOCK_SIZE } from "../../assembly/runtime/layout";
import { type Chunk, Column } from "./column";

/** The exports that a store needs from its numerics module. */
export interface StoreModule {
  readonly scratchBuffer: Float64Array;
  areColumnsEqual(offset: number, otherOffset: number, rowCount: number): boolean;
  copyStrided(offset: number, sourceOffset: number, stride: number, rowCount: number): void;
  isColumnInRange(offset: number, rowCount: number, min: number, max: number): boolean;
  updateChecksum(): void;
}

/** A column that also stores many rows of the scratch buffer at once. */
export class BulkColumn extends Column {
  /**
   * Appends `rowCount` rows of the scratch buffer to a column of `start` cards, a multiple of the
   * block size, that will grow to `finalCount` cards. Append to `aliasedColumn` before its alias.
   */
  appendBlock(module: StoreModule, start: number, rowCount: number, finalCount: number): void {
    const { scratchBuffer } = module;
    const { offset } = this;
    const chunks = this.getChunksForRows(module, rowCount, start);
    if (chunks === undefined) return;
    if (chunks.length * BLOCK_SIZE <= start) {
      // One allocation for the remaining blocks is faster than one for each.
      const length =
        finalCount < BLOCK_SIZE
          ? finalCount
          : Math.ceil((finalCount - start) / BLOCK_SIZE) * BLOCK_SIZE;
      const values = this.createChunk(length);
      for (let i = 0; i < length; i += BLOCK_SIZE) chunks.push(values.subarray(i, i + BLOCK_SIZE));
    }
    chunks[start >> BLOCK_BITS].set(scratchBuffer.subarray(offset, offset + rowCount));
  }

  /** The inverse of `gather`, in a column of `cardCount` cards. Scatter `aliasedColumn` first. */
  scatter(module: StoreModule, indices: Int32Array, rowCount: number, cardCount: number): void {
    const chunks = this.getChunksForRows(module, rowCount, cardCount);
    if (chunks === undefined) return;
    const { offset } = this;
    const { scratchBuffer } = module;
    for (let row = 0; row < rowCount; row++) {
      const index = indices[row];
      chunks[index >> BLOCK_BITS][index & (BLOCK_SIZE - 1)] = scratchBuffer[offset + row];
    }
  }

  /**
   * Returns the chunks of `cardCount` cards, or undefined if the scratch buffer's first `rowCount`
   * rows need no storage.
   */
  private getChunksForRows(
    module: StoreModule,
    rowCount: number,
    cardCount: number,
  ): Chunk[] | undefined {
    const { offset, aliasedColumn } = this;
    if (aliasedColumn !== undefined) {
      if (module.areColumnsEqual(offset, aliasedColumn.offset, rowCount)) return undefined;
      this.detachAlias(aliasedColumn);
    }
    if (cardCount === 0) {
      this.chunks = undefined;
      this.constantValue = module.scratchBuffer[offset];
    }
    const { constantValue } = this;
    if (
      this.chunks === undefined &&
      !module.isColumnInRange(offset, rowCount, constantValue, constantValue)
    )
      this.chunks = this.materializeChunks(cardCount);
    return this.chunks;
  }
}
