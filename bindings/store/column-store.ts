// Columnar storage of cards, with transfer to and from a numerics module's scratch buffer. The
// columns are on the JavaScript heap, so a store is garbage-collected and WebAssembly memory never
// grows.

import { BLOCK_SIZE, LAST_REVIEW } from "../../assembly/runtime/layout";
import { checkInstant, MAX_INSTANT } from "../checks/models";
import { BulkColumn, type StoreModule } from "./bulk-column";
import type { RecallKernel } from "./search";

/** A family that supplies its own store to a `Deck`. */
export interface StoreProvider<Model> {
  /** Internal to this library. */
  createStore(): ColumnStore<Model>;
}

/** A subclass defines the columns, the models and the kernel of one kind of card. */
export abstract class ColumnStore<Model> {
  size = 0;
  readonly lastReviews: BulkColumn = new BulkColumn(LAST_REVIEW);
  /** All columns. A single-precision copy may have the same offset as its source. */
  readonly columns: BulkColumn[] = [this.lastReviews];
  /** The columns that are serialized. The others are derived from them. */
  readonly sourceColumns: BulkColumn[] = [this.lastReviews];

  /** `name` identifies the family in serialized decks. */
  constructor(readonly name: string) {}

  abstract getModule(): StoreModule;
  abstract createKernel(now: number): RecallKernel;
  abstract readModel(row: number): Model;
  /** Validates `model` and writes it to row 0. Does not modify the store. */
  abstract writeModel(model: unknown): void;
  /** Validates `rowCount` of `models` from `start`, and writes them from row 0. */
  abstract writeModels(models: readonly unknown[], start: number, rowCount: number): void;
  /** Computes the derived columns of the model that `writeModel` wrote. */
  abstract prepareModel(): void;
  /**
   * Validates the models in the first `rowCount` rows, and computes their derived columns. `start`
   * is the first row's index in error messages.
   */
  abstract prepareBlock(start: number, rowCount: number): void;
  /**
   * Returns the scratch buffer offsets of a flat model's values. `valueCount` is their expected
   * count, for families in which it varies. Fills the source columns that a flat model omits.
   */
  abstract prepareFlatLayout(valueCount: number): number[];
  /** Adds columns, up to `sourceColumnCount` source columns, in families whose width varies. */
  reserveColumns?(sourceColumnCount: number): void;
  /** Fills `out` with the time at which each card's recall falls to `recall`. */
  computeDueTimes?(recall: number, out: Float64Array): Float64Array;

  /** Stores the prepared row 0 at `index`, or appends it if `index` equals `size`. */
  storeRow(index: number): void {
    const { scratchBuffer } = this.getModule();
    if (index === this.size) this.size++;
    for (const column of this.columns) column.set(index, scratchBuffer[column.offset], this.size);
  }

  /** Copies the source columns of the card at `index` to row 0. */
  loadRow(index: number): void {
    const { scratchBuffer } = this.getModule();
    for (const column of this.sourceColumns) scratchBuffer[column.offset] = column.get(index);
  }

  /** Removes the card at `index` by moving the last card to that index. */
  remove(index: number): void {
    for (const column of this.columns) column.set(index, column.get(this.size - 1), this.size);
    this.size--;
    for (const column of this.columns) column.shrink(this.size);
  }

  /**
   * Fills an empty store with `cardCount` cards. `writeBlock` must write the source columns of
   * `rowCount` cards from `start` to the scratch buffer. Throws for an invalid card.
   */
  load(cardCount: number, writeBlock: (start: number, rowCount: number) => void): void {
    for (let start = 0; start < cardCount; start += BLOCK_SIZE) {
      const rowCount = Math.min(BLOCK_SIZE, cardCount - start);
      writeBlock(start, rowCount);
      const module = this.getModule();
      if (!module.isColumnInRange(LAST_REVIEW, rowCount, -MAX_INSTANT, MAX_INSTANT)) {
        for (let row = 0; row < rowCount; row++)
          checkInstant(`lastReviews[${start + row}]`, module.scratchBuffer[LAST_REVIEW + row]);
      }
      this.prepareBlock(start, rowCount);
      for (const column of this.columns) column.appendBlock(module, start, rowCount, cardCount);
      this.size += rowCount;
    }
  }

  /** Writes `rowCount` records of the row-major `values`, from record `start`, to `offsets`. */
  writeRecords(values: Float64Array, offsets: number[], start: number, rowCount: number): void {
    const { scratchBuffer, copyStrided } = this.getModule();
    const stride = offsets.length;
    // The records pass through the columns before LAST_REVIEW, which hold no part of a card.
    const maxRecordCount = Math.floor(LAST_REVIEW / stride);
    for (let row = 0; row < rowCount; row += maxRecordCount) {
      const recordCount = Math.min(maxRecordCount, rowCount - row);
      const firstIndex = (start + row) * stride;
      scratchBuffer.set(values.subarray(firstIndex, firstIndex + recordCount * stride));
      for (let field = 0; field < stride; field++)
        copyStrided(offsets[field] + row, field, stride, recordCount);
    }
  }
}
