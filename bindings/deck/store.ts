// The store of the Ebisu families, whose cards are weighted sums of atoms.

import { MAX_CURVE_COUNT } from "../../assembly/math/table-layout";
import { ENSEMBLE, isPowerLaw, SPLIT3 } from "../../assembly/models/kinds";
import {
  ALPHA,
  ATOM_COUNT,
  BETA,
  BLOCK_SIZE,
  COLUMN_STRIDE,
  LAST_REVIEW,
  MAX_ATOMS,
  OFFSET,
  RATE,
  TIME,
  WEIGHT,
} from "../../assembly/runtime/layout";
import { getAtomOffset } from "../../assembly/runtime/scratch-buffer";
import { appendIndexToError } from "../checks/lists";
import { checkInteger } from "../checks/values";
import { type Codec, writeModel } from "../families/codec";
import { DEFAULT_SHAPE, MIN_CARDS_FOR_TABLE } from "../families/default-shape";
import { getNumerics } from "../runtime/backend";
import { copyBlock, fillScratchBuffer } from "../runtime/reentrancy";
import { BulkColumn, type StoreModule } from "../store/bulk-column";
import { ColumnStore } from "../store/column-store";
import type { RecallKernel } from "../store/search";
import { createAtomKernel } from "./prefilter";

/** The minimum for DEFAULT_SHAPE is lower, because most decks reuse its tables. */
const MIN_CARDS_FOR_DEFAULT_TABLE = 128;

/** Calls `visitRow` for each row, and adds the index of its model to any error. */
function forEachModel(start: number, rowCount: number, visitRow: (row: number) => void): void {
  let row = 0;
  try {
    for (; row < rowCount; row++) visitRow(row);
  } catch (error) {
    throw appendIndexToError(error, "models", start + row);
  }
}

export class AtomStore<Model = unknown> extends ColumnStore<Model> {
  /** The maximum atom count of any card stored so far. Cards with fewer atoms are padded. */
  atomCount = 0;
  /** The columns that an exact prediction reads. */
  readonly predictionColumns: BulkColumn[] = [this.lastReviews];
  readonly kind: number;
  /** The atom count of the family's smallest model. Only an ensemble can have more. */
  private readonly minAtomCount: number;

  constructor(private readonly codec: Codec<Model>) {
    super(codec.name);
    this.kind = codec.kind;
    this.minAtomCount = codec.kind === SPLIT3 ? 3 : 1;
    const atomCounts = new BulkColumn(ATOM_COUNT);
    this.columns.push(atomCounts);
    this.sourceColumns.push(atomCounts);
  }

  getModule(): StoreModule {
    return getNumerics();
  }

  createKernel(now: number): RecallKernel {
    return createAtomKernel(this, now);
  }

  readModel(row: number): Model {
    return this.codec.read(getNumerics().scratchBuffer, row);
  }

  writeModel(model: unknown): void {
    writeModel(this.codec, model, getNumerics().scratchBuffer);
  }

  writeModels(models: readonly unknown[], start: number, rowCount: number): void {
    const { codec } = this;
    const core = getNumerics();
    const writeBlock = (inputs: readonly unknown[]): number => {
      let maxAtomCount = codec.writeBlock?.(inputs, start, rowCount, core) ?? 0;
      if (maxAtomCount > 0) return maxAtomCount;
      forEachModel(start, rowCount, (row) => {
        maxAtomCount = Math.max(
          maxAtomCount,
          codec.write(inputs[start + row], core.scratchBuffer, row),
        );
      });
      return maxAtomCount;
    };
    const atomCount = fillScratchBuffer(models, writeBlock, () =>
      copyBlock(models as Model[], start, rowCount, codec.copy),
    );
    this.addAtoms(atomCount);
  }

  prepareModel(): void {
    this.addAtoms(getNumerics().scratchBuffer[ATOM_COUNT]);
    this.prepareRows(1);
  }

  prepareBlock(start: number, rowCount: number): void {
    const { scratchBuffer, areRowsValid } = getNumerics();
    if (!areRowsValid(this.kind, this.atomCount, rowCount)) {
      // The codec reports an invalid row, and accepts an ensemble with fewer atoms than the store.
      forEachModel(start, rowCount, (row) => {
        checkInteger(
          "atom count",
          scratchBuffer[ATOM_COUNT + row],
          this.minAtomCount,
          this.atomCount,
        );
        this.codec.write(this.readModel(row), scratchBuffer, row);
      });
    }
    this.prepareRows(rowCount);
  }

  prepareFlatLayout(valueCount: number): number[] {
    this.reserveAtoms(valueCount / 4);
    const { scratchBuffer } = getNumerics();
    const offsets = this.sourceColumns.slice(2).map(({ offset }) => offset);
    scratchBuffer.fill(this.atomCount, ATOM_COUNT, ATOM_COUNT + BLOCK_SIZE);
    scratchBuffer.fill(1, offsets[0], offsets[0] + BLOCK_SIZE);
    // The models of the single-atom families have no weight.
    return this.kind === SPLIT3 || this.kind === ENSEMBLE ? offsets : offsets.slice(1);
  }

  override reserveColumns(sourceColumnCount: number): void {
    if (sourceColumnCount > 2) this.reserveAtoms((sourceColumnCount - 2) / 4);
  }

  /** Adds the columns of the valid atom count that is nearest to `atomCount`. */
  private reserveAtoms(atomCount: number): void {
    const isVariable = this.kind === ENSEMBLE && atomCount > 1;
    this.addAtoms(isVariable ? Math.min(Math.round(atomCount), MAX_ATOMS) : this.minAtomCount);
  }

  /** Adds columns for at least `minAtomCount` atoms. */
  private addAtoms(minAtomCount: number): void {
    while (this.atomCount < minAtomCount) this.addAtomColumns();
  }

  /** Prepares the first `rowCount` ≥ 1 rows for `storeRow`. */
  prepareRows(rowCount: number): void {
    getNumerics().prepareCards(this.kind, this.atomCount, rowCount);
  }

  getColumn(atom: number, field: number): BulkColumn {
    return this.columns[(getAtomOffset(0, atom) + field - LAST_REVIEW) / COLUMN_STRIDE];
  }

  /** Returns a bit mask of the atoms to evaluate by table lookup. */
  getSharedAtomMask(): number {
    if (this.size < MIN_CARDS_FOR_DEFAULT_TABLE) return 0;
    let mask = 0;
    for (let atom = 0; atom < Math.min(this.atomCount, MAX_CURVE_COUNT); atom++) {
      const alpha = this.getColumn(atom, ALPHA).uniformValue;
      const beta = this.getColumn(atom, BETA).uniformValue;
      const isAmortized =
        this.size >= MIN_CARDS_FOR_TABLE || (alpha === DEFAULT_SHAPE && beta === alpha);
      // In this range the curve is smooth enough for a relative error under 3e-12.
      const isSmooth = alpha >= 1 && beta <= Math.min(5, 1.5 * alpha);
      if (isAmortized && isSmooth && this.getColumn(atom, OFFSET).isUniform) mask |= 1 << atom;
    }
    return mask;
  }

  /** A mask of the exponential atoms in which every card has α = β. */
  getBalancedAtomMask(): number {
    let mask = 0;
    for (let atom = 0; atom < Math.min(this.atomCount, 32); atom++) {
      if (this.getColumn(atom, BETA).isAlias && !isPowerLaw(this.kind, atom)) mask |= 1 << atom;
    }
    return mask;
  }

  private addAtomColumns(): void {
    const core = getNumerics();
    const atomOffset = getAtomOffset(0, this.atomCount++);
    // Row BLOCK_SIZE is column padding, so it can be used as temporary storage.
    core.padAtom(atomOffset + BLOCK_SIZE);
    const createPaddedColumn = (field: number, aliasedColumn?: BulkColumn): BulkColumn =>
      new BulkColumn(
        atomOffset + field,
        core.scratchBuffer[atomOffset + field + BLOCK_SIZE],
        aliasedColumn,
        // RATE is used only for bounds and estimates, so it needs only single precision.
        field === RATE,
      );
    const [weight, alpha, time, offset, rate] = [WEIGHT, ALPHA, TIME, OFFSET, RATE].map((field) =>
      createPaddedColumn(field),
    );
    const beta = createPaddedColumn(BETA, alpha);
    this.predictionColumns.push(alpha, beta, time, offset);
    this.sourceColumns.push(weight, alpha, beta, time);
    this.columns.push(weight, alpha, beta, time, offset, rate);
  }
}
