// The store and the recall kernel of FSRS cards.

import {
  CARD_DIFFICULTY,
  CARD_FAST_STABILITY,
  CARD_STABILITY,
  FAST_DECAY,
  FAST_SCALE,
  FAST_WEIGHT,
  FLOAT_COLUMNS,
  SLOW_SCALE,
} from "../../assembly/fsrs/card-layout";
import { BLOCK_BITS, BLOCK_SIZE, LAST_REVIEW, RESULT } from "../../assembly/runtime/layout";
import { appendIndexToError } from "../checks/lists";
import { mapBlocks } from "../runtime/blocks";
import { BulkColumn } from "../store/bulk-column";
import { ColumnStore } from "../store/column-store";
import { BlockScanner } from "../store/scanner";
import { ESTIMATE_ERROR, type Prefilter, type RecallKernel } from "../store/search";
import { FIELD_RANGES, type FsrsModel, flattenModel } from "./memory-state";
import { loadFsrsModule } from "./module";

/** The minimum deck size that amortizes the cost of tabulating the slow curve. */
const MIN_CARDS_FOR_TABLE = 32_768;

/** @internal */
export class FsrsStore extends ColumnStore<FsrsModel> {
  private readonly fieldOffsets = [CARD_STABILITY, CARD_DIFFICULTY];
  /** The columns that a prediction reads. */
  private readonly predictionColumns = [this.lastReviews];
  /** Single-precision copies of the curve parameters. */
  private readonly floatColumns: BulkColumn[];
  private readonly modelValues = new Float64Array(3);

  constructor(
    private readonly version: 6 | 7,
    private readonly weights: Float64Array,
  ) {
    super(`fsrs${version}`);
    if (version === 7) this.fieldOffsets.push(CARD_FAST_STABILITY);
    const curveOffsets =
      version === 7 ? [SLOW_SCALE, FAST_SCALE, FAST_DECAY, FAST_WEIGHT] : [SLOW_SCALE];
    const [fieldColumns, curveColumns] = [this.fieldOffsets, curveOffsets].map((offsets) =>
      offsets.map((offset) => new BulkColumn(offset)),
    );
    this.sourceColumns.push(...fieldColumns);
    this.predictionColumns.push(...curveColumns);
    this.floatColumns = curveOffsets.map((offset) => new BulkColumn(offset, 0, undefined, true));
    this.columns.push(...fieldColumns, ...curveColumns, ...this.floatColumns);
  }

  getModule(): ReturnType<typeof loadFsrsModule> {
    return loadFsrsModule(this.weights);
  }

  createKernel(now: number): RecallKernel {
    const { version } = this;
    const { scratchBuffer, estimateCards, predictCards, selectCandidates } = this.getModule();
    const scanner = new BlockScanner(scratchBuffer, this.predictionColumns, this.size);
    const floatBuffer = new Float32Array(
      scratchBuffer.buffer,
      scratchBuffer.byteOffset + 8 * FLOAT_COLUMNS,
    );
    const estimate: Prefilter = {
      maxFalsePositiveRate: 1 / 2,
      getTolerance: () => ESTIMATE_ERROR,
      start: () => {
        const timeScanner = new BlockScanner(scratchBuffer, [this.lastReviews], this.size);
        const floatScanner = new BlockScanner(floatBuffer, this.floatColumns, this.size);
        return (blockIndex, rowCount) => {
          timeScanner.loadBlock(blockIndex);
          floatScanner.loadBlock(blockIndex);
          estimateCards(version, rowCount, now, this.size >= MIN_CARDS_FOR_TABLE);
        };
      },
    };
    return {
      scanner,
      predictRows: (rowCount) => predictCards(version, rowCount, now),
      prefilters: [estimate],
      estimate,
      floatResults: floatBuffer.subarray(RESULT, RESULT + BLOCK_SIZE),
      selectCandidates,
    };
  }

  readModel(row: number): FsrsModel {
    const { scratchBuffer } = this.getModule();
    const stability = scratchBuffer[CARD_STABILITY + row];
    const difficulty = scratchBuffer[CARD_DIFFICULTY + row];
    return this.version === 6
      ? { stability, difficulty }
      : { stability, difficulty, stabilityFast: scratchBuffer[CARD_FAST_STABILITY + row] };
  }

  writeModel(model: unknown): void {
    flattenModel(this.version, model, this.modelValues, 0);
    const { scratchBuffer } = this.getModule();
    for (let field = 0; field < this.fieldOffsets.length; field++)
      scratchBuffer[this.fieldOffsets[field]] = this.modelValues[field];
  }

  writeModels(models: readonly unknown[], start: number, rowCount: number): void {
    // Read every model before the first write, since a getter may overwrite the scratch buffer.
    const stride = this.fieldOffsets.length;
    const values = new Float64Array(stride * rowCount);
    let row = 0;
    try {
      for (; row < rowCount; row++)
        flattenModel(this.version, models[start + row], values, stride * row);
    } catch (error) {
      throw appendIndexToError(error, "models", start + row);
    }
    this.writeRecords(values, this.fieldOffsets, 0, rowCount);
  }

  prepareModel(): void {
    this.getModule().prepareCards(this.version, 1);
  }

  prepareBlock(start: number, rowCount: number): void {
    const { isColumnInRange, prepareCards } = this.getModule();
    if (
      !this.fieldOffsets.every((offset, i) => isColumnInRange(offset, rowCount, ...FIELD_RANGES[i]))
    ) {
      // Validating the rows as models throws the error that names the invalid one.
      const models: FsrsModel[] = [];
      for (let row = 0; row < rowCount; row++) models[start + row] = this.readModel(row);
      this.writeModels(models, start, rowCount);
    }
    prepareCards(this.version, rowCount);
  }

  prepareFlatLayout(): number[] {
    return this.fieldOffsets;
  }

  override computeDueTimes(recall: number, out: Float64Array): Float64Array {
    const { scratchBuffer, computeDecayDays } = this.getModule();
    const scanner = new BlockScanner(scratchBuffer, this.predictionColumns, this.size);
    return mapBlocks(scratchBuffer, out, (start, rowCount) => {
      scanner.loadBlock(start >> BLOCK_BITS);
      computeDecayDays(this.version, rowCount, recall);
      for (let row = 0; row < rowCount; row++)
        scratchBuffer[RESULT + row] += scratchBuffer[LAST_REVIEW + row];
    });
  }
}
