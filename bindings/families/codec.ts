// Conversion between a family's JSON models and rows of the scratch buffer.

import { ALPHA, ATOM_COUNT, BETA, FIRST_ATOM, TIME, WEIGHT } from "../../assembly/runtime/layout";
import { getAtomOffset } from "../../assembly/runtime/scratch-buffer";
import { checkHalflife, checkShape, isHalflife, isShape } from "../checks/models";
import { throwTypeError } from "../checks/values";
import { getNumericsAccessCount } from "../runtime/backend";
import type { ColumnModule } from "../runtime/columns";

/** Encodes and decodes a family's models. Internal to this library. */
export interface Codec<Model> {
  readonly name: string;
  /** Which formulas apply: see assembly/models/kinds.ts. */
  readonly kind: number;
  /** Validates `model`, writes it to `row`, and returns its atom count. */
  write(model: unknown, scratchBuffer: Float64Array, row: number): number;
  /**
   * Writes `rowCount` `models` from `start`, and returns their atom count. Returns 0 instead of
   * throwing, if any model is invalid or needs a conversion that only `write` makes.
   */
  writeBlock?(
    models: readonly unknown[],
    start: number,
    rowCount: number,
    core: ColumnModule,
  ): number;
  read(scratchBuffer: Float64Array, row: number): Model;
  /** Returns a copy, free of getters and proxies, of a `model` that `write` has validated. */
  copy(model: Model): Model;
}

/**
 * Writes `model` to row 0. Equivalent to `fillScratchBuffer`, but allocates no closures, for
 * single-card calls.
 */
export function writeModel<Model>(
  codec: Codec<Model>,
  model: unknown,
  scratchBuffer: Float64Array,
): number {
  const accessCount = getNumericsAccessCount();
  const atomCount = codec.write(model, scratchBuffer, 0);
  return getNumericsAccessCount() === accessCount
    ? atomCount
    : codec.write(codec.copy(model as Model), scratchBuffer, 0);
}

/** `[α, β, time]`: the recall probability at `time` after a review is Beta(α, β). */
export type Atom = [alpha: number, beta: number, time: number];

const WEIGHT_SUM_TOLERANCE = 1e-6;

export function checkWeightSum(sum: number): void {
  if (Math.abs(sum - 1) <= WEIGHT_SUM_TOLERANCE) return;
  throw new RangeError(`model weights must sum to 1, but sum to ${sum}`);
}

function checkAtomFields(name: string, alpha: unknown, beta: unknown, time: unknown): Atom {
  return [
    checkShape(`${name} alpha`, alpha),
    checkShape(`${name} beta`, beta),
    checkHalflife(`${name} time`, time),
  ];
}

export function isAtom(model: unknown): model is Atom {
  if (!Array.isArray(model) || model.length !== 3) return false;
  return isShape(model[0]) && isShape(model[1]) && isHalflife(model[2]);
}

export function checkAtom(name: string, model: unknown): Atom {
  if (isAtom(model)) return model;
  if (!Array.isArray(model) || model.length !== 3)
    throwTypeError(name, model, "[alpha, beta, time]");
  return checkAtomFields(name, model[0], model[1], model[2]);
}

export function writeAtom(
  scratchBuffer: Float64Array,
  row: number,
  atom: number,
  weight: number,
  alpha: number,
  beta: number,
  time: number,
): void {
  if (!(isShape(alpha) && isShape(beta) && isHalflife(time))) {
    checkAtomFields(`model[${atom}]`, alpha, beta, time);
  }
  const atomOffset = getAtomOffset(row, atom);
  scratchBuffer[atomOffset + WEIGHT] = weight;
  scratchBuffer[atomOffset + ALPHA] = alpha;
  scratchBuffer[atomOffset + BETA] = beta;
  scratchBuffer[atomOffset + TIME] = time;
}

/** Writes the fields of an atom without range checks. Returns false unless all are numbers. */
export function writeAtomFields(
  scratchBuffer: Float64Array,
  atomOffset: number,
  weight: unknown,
  alpha: unknown,
  beta: unknown,
  time: unknown,
): boolean {
  if (
    typeof weight !== "number" ||
    typeof alpha !== "number" ||
    typeof beta !== "number" ||
    typeof time !== "number"
  )
    return false;
  scratchBuffer[atomOffset + WEIGHT] = weight;
  scratchBuffer[atomOffset + ALPHA] = alpha;
  scratchBuffer[atomOffset + BETA] = beta;
  scratchBuffer[atomOffset + TIME] = time;
  return true;
}

/** Completes `writeBlock`: returns `atomCount` if every model is valid, and 0 otherwise. */
export function validateBlock(
  core: ColumnModule,
  kind: number,
  atomCount: number,
  rowCount: number,
): number {
  core.scratchBuffer.fill(atomCount, ATOM_COUNT, ATOM_COUNT + rowCount);
  return core.areRowsValid(kind, atomCount, rowCount) ? atomCount : 0;
}

/** The codec of a family whose model is one atom. */
export function createAtomCodec(name: string, kind: number, toAtom: typeof checkAtom): Codec<Atom> {
  return {
    name,
    kind,
    write(model, scratchBuffer, row) {
      const atom = toAtom("model", model);
      writeAtom(scratchBuffer, row, 0, 1, atom[0], atom[1], atom[2]);
      scratchBuffer[ATOM_COUNT + row] = 1;
      return 1;
    },
    writeBlock(models, start, rowCount, core) {
      const { scratchBuffer } = core;
      for (let row = 0; row < rowCount; row++) {
        const atom = models[start + row];
        if (!Array.isArray(atom) || atom.length !== 3) return 0;
        if (!writeAtomFields(scratchBuffer, FIRST_ATOM + row, 1, atom[0], atom[1], atom[2]))
          return 0;
      }
      return validateBlock(core, kind, 1, rowCount);
    },
    read(scratchBuffer, row) {
      const atomOffset = getAtomOffset(row, 0);
      return [
        scratchBuffer[atomOffset + ALPHA],
        scratchBuffer[atomOffset + BETA],
        scratchBuffer[atomOffset + TIME],
      ];
    },
    copy: (model) => [...toAtom("model", model)],
  };
}
