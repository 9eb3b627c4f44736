// Streams an Ebisu deck's columns through the core's scratch buffer, block by block.

import { ENSEMBLE } from "../../assembly/models/kinds";
import { BLOCK_SIZE, DOUBLES_LENGTH, WEIGHT } from "../../assembly/runtime/layout";
import { getNumerics } from "../runtime/backend";
import type { BulkColumn } from "../store/bulk-column";
import { BlockScanner } from "../store/scanner";

/** The part of an `AtomStore` that a scan reads. */
export interface AtomColumns {
  readonly kind: number;
  readonly size: number;
  readonly atomCount: number;
  readonly lastReviews: BulkColumn;
  readonly predictionColumns: BulkColumn[];
  getColumn(atom: number, field: number): BulkColumn;
  getSharedAtomMask(): number;
  getBalancedAtomMask(): number;
}

let floatView: Float32Array | undefined;

/** Returns a view of the scratch buffer's single-precision columns. */
export function getFloatScratchBuffer(): Float32Array {
  const { buffer, byteOffset } = getNumerics().scratchBuffer;
  floatView ??= new Float32Array(buffer, byteOffset + 8 * DOUBLES_LENGTH, DOUBLES_LENGTH);
  return floatView;
}

export class ColumnScanner extends BlockScanner {
  constructor(store: AtomColumns, columns: BulkColumn[]) {
    super(getNumerics().scratchBuffer, columns, store.size);
  }
}

/**
 * Loads selected atom fields into the single-precision columns, and the last reviews in double
 * precision.
 */
export class FloatColumnScanner {
  private readonly core = getNumerics();
  private readonly floatBuffer = getFloatScratchBuffer();
  private readonly varyingColumns: { column: BulkColumn; isLog2: boolean }[] = [];

  /** Construct a `ColumnScanner` first: it writes the uniform double-precision columns. */
  constructor(private readonly store: AtomColumns) {}

  addColumn(column: BulkColumn, field: number): void {
    const isLog2 = field === WEIGHT && this.store.kind === ENSEMBLE;
    if (column.isUniform) {
      const value = isLog2 ? 2 ** column.get(0) : column.get(0);
      this.floatBuffer.fill(value, column.offset, column.offset + BLOCK_SIZE);
    } else {
      this.varyingColumns.push({ column, isLog2 });
    }
  }

  loadBlock(blockIndex: number, rowCount: number): void {
    const { core } = this;
    const { lastReviews } = this.store;
    if (!lastReviews.isUniform) lastReviews.loadBlock(core.scratchBuffer, blockIndex);
    for (const { column, isLog2 } of this.varyingColumns) {
      column.loadBlock(column.isFloat32 ? this.floatBuffer : core.scratchBuffer, blockIndex);
      if (!column.isFloat32) core.narrowColumn(column.offset, rowCount, isLog2);
    }
  }
}
