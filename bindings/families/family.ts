// The functions that all four families share, given a codec.

import { clampTime } from "../../assembly/models/limits";
import { BLOCK_SIZE, ELAPSED, LAST_REVIEW, TIME } from "../../assembly/runtime/layout";
import { getAtomOffset } from "../../assembly/runtime/scratch-buffer";
import {
  appendIndexToError,
  checkList,
  checkPerItem,
  getItem,
  type PerItem,
  type RecallArray,
  resolveOutputArray,
} from "../checks/lists";
import { checkElapsed, checkQuiz } from "../checks/models";
import { checkExactFlag, rejectUpdateArguments } from "../checks/unsupported";
import { checkFraction, checkPositive } from "../checks/values";
import { getNumerics } from "../runtime/backend";
import { mapBlocks } from "../runtime/blocks";
import { copyColumn } from "../runtime/columns";
import type { Numerics } from "../runtime/numerics";
import { copyBlock, copyPerItem, fillScratchBuffer } from "../runtime/reentrancy";
import { type Codec, writeModel } from "./codec";
import { getDefaultAtomMask, MIN_CARDS_FOR_TABLE } from "./default-shape";
import { writeQuiz } from "./quizzes";

/** A read-only model argument. */
export type Given<Model> = { readonly [Key in keyof Model]: Readonly<Model[Key]> };

/** The part of a family that a `Deck` requires. */
export interface Storable<Model> {
  /** Internal to this library. */
  readonly codec: Codec<Model>;
}

/**
 * Times are in any one unit, the same as in the model; the defaults assume hours. No function
 * changes its arguments.
 */
export interface Family<Model> extends Storable<Model> {
  /**
   * The probability of recall, `elapsed` after the last review, in the model's unit of time. A
   * negative time counts as 0. Throws a RangeError or TypeError for an invalid model or time.
   */
  predictRecall(model: Given<Model>, elapsed: number): number;
  /**
   * The probability of recall for many models, with one elapsed time for all or one for each.
   * Fills `out` if given. Throws as `predictRecall` does, or for a list of the wrong length.
   * @example split3.predictRecallBatch([first, second], [24, 48]);
   */
  predictRecallBatch(
    models: readonly Given<Model>[],
    elapsed: PerItem,
    out?: Float64Array,
  ): Float64Array;
  /** Overload that writes single-precision results to `out`. */
  predictRecallBatch(
    models: readonly Given<Model>[],
    elapsed: PerItem,
    out: Float32Array,
  ): Float32Array;
  /**
   * The model after a quiz, `elapsed` after the last review, in the model's unit of time. With
   * `total` 1, `successes` may be a fraction, and `q0` is the probability of passing a fact that was
   * forgotten. Throws a RangeError or TypeError for an invalid model, quiz or time.
   * @example split3.updateRecall(model, 2, 3, 30); // 2 right of 3, after 30 hours
   */
  updateRecall(
    model: Given<Model>,
    successes: number,
    total: number,
    elapsed: number,
    q0?: number,
  ): Model;
  /**
   * `updateRecall` for many models. Each other argument is one number, or one for each. Throws as
   * `updateRecall` does, or for a list of the wrong length.
   * @example split3.updateRecallBatch([passed, failed], [1, 0], 1, 30);
   */
  updateRecallBatch(
    models: readonly Given<Model>[],
    successes: PerItem,
    total: PerItem,
    elapsed: PerItem,
    q0?: PerItem,
  ): Model[];
  /**
   * The elapsed time, in the model's unit, at which recall falls to `percentile` (default 0.5);
   * Infinity on overflow. Throws a RangeError unless `percentile` is between 0 and 1.
   */
  modelToPercentileDecay(model: Given<Model>, percentile?: number): number;
  /** `modelToPercentileDecay` for many models, with its unit and errors. Fills `out` if given. */
  modelToPercentileDecayBatch(
    models: readonly Given<Model>[],
    percentile?: number,
    out?: Float64Array,
  ): Float64Array;
  /** A model whose halflife is `scale` times this one's. Throws a RangeError unless `scale` > 0. */
  rescaleHalflife(model: Given<Model>, scale: number): Model;
}

function writeElapsed(core: Numerics, start: number, rowCount: number, [elapsed]: PerItem[]): void {
  if (copyColumn(core, ELAPSED, elapsed, start, rowCount, 0)) return;
  const { scratchBuffer } = core;
  let row = 0;
  try {
    for (; row < rowCount; row++) {
      scratchBuffer[ELAPSED + row] = checkElapsed("elapsed", getItem(elapsed, start + row));
    }
  } catch (error) {
    throw appendIndexToError(error, "models", start + row);
  }
}

function writeQuizzes(
  { scratchBuffer }: Numerics,
  start: number,
  rowCount: number,
  lists: PerItem[],
): void {
  const [successes, total, elapsed, q0] = lists;
  scratchBuffer.fill(0, LAST_REVIEW, LAST_REVIEW + rowCount);
  for (let row = 0, i = start; row < rowCount; row++, i++) {
    try {
      const time = checkElapsed("elapsed", getItem(elapsed, i));
      const itemQ0 = q0 === undefined ? q0 : getItem(q0, i);
      writeQuiz(scratchBuffer, row, getItem(successes, i), getItem(total, i), time, itemQ0);
    } catch (error) {
      throw appendIndexToError(error, "models", i);
    }
  }
}

export function createFamily<Model>(codec: Codec<Model>): Family<Model> {
  const { kind } = codec;

  function writeModels(
    scratchBuffer: Float64Array,
    start: number,
    rowCount: number,
    models: readonly unknown[],
  ): number {
    let atomCount = 0;
    let row = 0;
    try {
      for (; row < rowCount; row++) {
        atomCount = Math.max(atomCount, codec.write(models[start + row], scratchBuffer, row));
      }
    } catch (error) {
      throw appendIndexToError(error, "models", start + row);
    }
    return atomCount;
  }

  /** Writes one block of `models` and of the parallel `lists`. Returns the maximum atom count. */
  function writeBlock(
    models: readonly unknown[],
    start: number,
    rowCount: number,
    lists: PerItem[] = [],
    writeLists?: typeof writeElapsed,
  ): number {
    const core = getNumerics();
    const { scratchBuffer } = core;
    return fillScratchBuffer(
      { models, lists },
      (inputs) => {
        writeLists?.(core, start, rowCount, inputs.lists);
        return (
          codec.writeBlock?.(inputs.models, start, rowCount, core) ||
          writeModels(scratchBuffer, start, rowCount, inputs.models)
        );
      },
      () => ({
        models: copyBlock(models as Model[], start, rowCount, codec.copy),
        lists: lists.map((list) => copyPerItem(list, start, rowCount)),
      }),
    );
  }

  return {
    codec,

    predictRecall(model, elapsed, exact?: unknown) {
      checkExactFlag(codec.name, exact);
      const core = getNumerics();
      writeModel(codec, model, core.scratchBuffer);
      return core.predictRow(kind, 0, checkElapsed("elapsed", elapsed));
    },

    predictRecallBatch<Out extends RecallArray>(
      models: readonly unknown[],
      elapsed: PerItem,
      out?: Out,
    ) {
      const core = getNumerics();
      const { scratchBuffer } = core;
      const modelCount = checkList("models", models);
      checkPerItem("elapsed", elapsed, modelCount);
      return mapBlocks(
        scratchBuffer,
        resolveOutputArray(out, modelCount, true),
        (start, rowCount) => {
          const atomCount = writeBlock(models, start, rowCount, [elapsed], writeElapsed);
          core.prepareRows(kind, atomCount, rowCount);
          const mask =
            modelCount < MIN_CARDS_FOR_TABLE ? 0 : getDefaultAtomMask(core, atomCount, rowCount);
          core.predictRows(kind, atomCount, rowCount, mask);
        },
      );
    },

    updateRecall(model, successes, total, elapsed, q0, ...extraArguments: unknown[]) {
      if (extraArguments.length > 0)
        rejectUpdateArguments(`${codec.name}.updateRecall`, extraArguments);
      const core = getNumerics();
      writeModel(codec, model, core.scratchBuffer);
      const checkedQ0 = checkQuiz(successes, total, q0);
      core.updateRow(kind, 0, successes, total, checkElapsed("elapsed", elapsed), checkedQ0);
      return codec.read(core.scratchBuffer, 0);
    },

    updateRecallBatch(models, successes, total, elapsed, q0, ...extraArguments: unknown[]) {
      rejectUpdateArguments(`${codec.name}.updateRecallBatch`, extraArguments);
      const core = getNumerics();
      const { scratchBuffer } = core;
      const modelCount = checkList("models", models);
      checkPerItem("successes", successes, modelCount);
      checkPerItem("total", total, modelCount);
      checkPerItem("elapsed", elapsed, modelCount);
      if (q0 !== undefined) checkPerItem("q0", q0, modelCount);
      const lists =
        q0 === undefined ? [successes, total, elapsed] : [successes, total, elapsed, q0];
      const updatedModels: Model[] = [];
      for (let start = 0; start < modelCount; start += BLOCK_SIZE) {
        const rowCount = Math.min(BLOCK_SIZE, modelCount - start);
        writeBlock(models, start, rowCount, lists, writeQuizzes);
        core.applyQuizzes(kind, rowCount, false);
        for (let row = 0; row < rowCount; row++) updatedModels.push(codec.read(scratchBuffer, row));
      }
      return updatedModels;
    },

    modelToPercentileDecay(model, percentile = 0.5) {
      const core = getNumerics();
      writeModel(codec, model, core.scratchBuffer);
      return core.computeDecayTime(kind, 0, checkFraction("percentile", percentile));
    },

    modelToPercentileDecayBatch(models, percentile = 0.5, out = undefined) {
      const core = getNumerics();
      checkFraction("percentile", percentile);
      return mapBlocks(
        core.scratchBuffer,
        resolveOutputArray(out, checkList("models", models)),
        (start, rowCount) => {
          writeBlock(models, start, rowCount);
          core.computeDecayTimes(kind, rowCount, percentile, false);
        },
      );
    },

    rescaleHalflife(model, scale) {
      const { scratchBuffer } = getNumerics();
      const atomCount = writeModel(codec, model, scratchBuffer);
      checkPositive("scale", scale);
      for (let atom = 0; atom < atomCount; atom++) {
        const timeOffset = getAtomOffset(0, atom) + TIME;
        scratchBuffer[timeOffset] = clampTime(scratchBuffer[timeOffset] * scale);
      }
      return codec.read(scratchBuffer, 0);
    },
  };
}
