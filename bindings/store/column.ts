import { BLOCK_BITS, BLOCK_SIZE } from "../../assembly/runtime/layout";

const MIN_CHUNK_LENGTH = 8;

export type Chunk = Float64Array | Float32Array;

/**
 * One field of every card. No storage is allocated while all cards have the same value, or while
 * the column equals `aliasedColumn` (β usually equals α). Otherwise it is stored in one chunk per
 * block.
 */
export class Column {
  protected chunks: Chunk[] | undefined;

  constructor(
    /** The column's offset in the scratch buffer. */
    readonly offset: number,
    protected constantValue = 0,
    protected aliasedColumn: Column | undefined = undefined,
    readonly isFloat32 = false,
  ) {}

  /** Whether all cards have the same value. */
  get isUniform(): boolean {
    return (this.aliasedColumn ?? this).chunks === undefined;
  }

  /** The value common to all cards, or NaN if the column is not uniform. */
  get uniformValue(): number {
    return this.isUniform ? this.get(0) : Number.NaN;
  }

  get isAlias(): boolean {
    return this.aliasedColumn !== undefined;
  }

  get(index: number): number {
    const { chunks, constantValue } = this.aliasedColumn ?? this;
    return chunks === undefined
      ? constantValue
      : chunks[index >> BLOCK_BITS][index & (BLOCK_SIZE - 1)];
  }

  /**
   * Sets the value at `index`. `cardCount` includes that card, even if new. Set `aliasedColumn`
   * before its alias.
   */
  set(index: number, value: number, cardCount: number): void {
    if (this.aliasedColumn !== undefined) {
      if (this.aliasedColumn.get(index) === value) return;
      this.detachAlias(this.aliasedColumn);
    }
    if (cardCount === 1) {
      this.chunks = undefined;
      this.constantValue = value;
    } else if (this.chunks !== undefined || value !== this.constantValue) {
      this.chunks ??= this.materializeChunks(cardCount);
      this.ensureChunkCapacity(this.chunks, index)[index & (BLOCK_SIZE - 1)] = value;
    }
  }

  /** Copies the cards at the first `rowCount` `indices` into `scratchBuffer`. */
  gather(scratchBuffer: Chunk, indices: Int32Array, rowCount: number): void {
    const { offset } = this;
    const { chunks, constantValue } = this.aliasedColumn ?? this;
    if (chunks === undefined) {
      scratchBuffer.fill(constantValue, offset, offset + rowCount);
      return;
    }
    for (let row = 0; row < rowCount; row++) {
      const index = indices[row];
      scratchBuffer[offset + row] = chunks[index >> BLOCK_BITS][index & (BLOCK_SIZE - 1)];
    }
  }

  /** Frees the last chunk if it is unused at `cardCount` cards, retaining one spare chunk. */
  shrink(cardCount: number): void {
    if (this.chunks !== undefined && (this.chunks.length - 2) * BLOCK_SIZE >= cardCount)
      this.chunks.pop();
  }

  /** Copies block `blockIndex` into `scratchBuffer`. The column must not be uniform. */
  loadBlock(scratchBuffer: Chunk, blockIndex: number): void {
    scratchBuffer.set(((this.aliasedColumn ?? this).chunks as Chunk[])[blockIndex], this.offset);
  }

  protected detachAlias({ constantValue, chunks }: Column): void {
    this.constantValue = constantValue;
    this.chunks = chunks?.map((chunk) => chunk.slice());
    this.aliasedColumn = undefined;
  }

  protected createChunk(length: number): Chunk {
    return this.isFloat32 ? new Float32Array(length) : new Float64Array(length);
  }

  protected materializeChunks(cardCount: number): Chunk[] {
    const length = Math.min(Math.max(cardCount, MIN_CHUNK_LENGTH), BLOCK_SIZE);
    const createFilledChunk = (): Chunk => this.createChunk(length).fill(this.constantValue);
    return Array.from({ length: Math.ceil(cardCount / BLOCK_SIZE) }, createFilledChunk);
  }

  private ensureChunkCapacity(chunks: Chunk[], index: number): Chunk {
    const blockIndex = index >> BLOCK_BITS;
    if (blockIndex === chunks.length) {
      chunks.push(this.createChunk(BLOCK_SIZE));
    } else if (blockIndex === 0 && index === chunks[0].length) {
      const resizedChunk = this.createChunk(Math.min(2 * index, BLOCK_SIZE));
      resizedChunk.set(chunks[0]);
      chunks[0] = resizedChunk;
    }
    return chunks[blockIndex];
  }
}
