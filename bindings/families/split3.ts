import { SPLIT3 } from "../../assembly/models/kinds";
import { clampTime } from "../../assembly/models/limits";
import { ALPHA, ATOM_COUNT, BETA, TIME, WEIGHT } from "../../assembly/runtime/layout";
import { getAtomOffset } from "../../assembly/runtime/scratch-buffer";
import { checkHalflife, checkShape } from "../checks/models";
import {
  checkBetween,
  checkOptionNames,
  checkPositive,
  isBetween,
  throwTypeError,
} from "../checks/values";
import {
  type Atom,
  type Codec,
  checkWeightSum,
  validateBlock,
  writeAtom,
  writeAtomFields,
} from "./codec";
import { createFamily, type Family } from "./family";
import { rescaleAtom } from "./v2";

export type WeightedAtom = [weight: number, alpha: number, beta: number, time: number];
export type Split3Model = [
  primary: WeightedAtom,
  strengthening: WeightedAtom,
  longTerm: WeightedAtom,
];

export interface Split3Options {
  /**
   * The primary atom's halflife, in the unit of every elapsed time. The slower atoms make the full
   * model's longer: 242 hours here gives 1,391. `modelToPercentileDecay` computes it.
   */
  halflife: number;
  /** α = β of every atom. Default 1.25. */
  alphaBeta?: number;
  /** The primary atom's weight. Default 0.35. */
  w1?: number;
  /** The strengthening atom's weight. Default 0.35. */
  w2?: number;
  /** The strengthening atom's time over the primary's. Default 5. */
  scale2?: number;
  /** The power-law atom's halflife. Default 87,600: ten years of hours. */
  longTermHalflife?: number;
}

export interface Split3 extends Family<Split3Model> {
  /** A new card's model. Throws a TypeError for an unknown option, and a RangeError for an invalid value. */
  initModel(options: Split3Options): Split3Model;
  /**
   * A model whose recall falls to ½ at the same time as that of a `v2` or ebisu-js model. Its
   * primary atom keeps that model's confidence; the rest has the defaults, which assume hours.
   * Throws a RangeError or TypeError for an invalid model.
   * @example split3.modelToPercentileDecay(split3.fromV2([4, 4, 242])); // 242
   */
  fromV2(model: Readonly<Atom>): Split3Model;
}

function readAtom(scratchBuffer: Float64Array, atomOffset: number): WeightedAtom {
  return [
    scratchBuffer[atomOffset + WEIGHT],
    scratchBuffer[atomOffset + ALPHA],
    scratchBuffer[atomOffset + BETA],
    scratchBuffer[atomOffset + TIME],
  ];
}

function writeWeightedAtom(
  scratchBuffer: Float64Array,
  atomOffset: number,
  atom: unknown,
): boolean {
  if (!Array.isArray(atom) || atom.length !== 4) return false;
  return writeAtomFields(scratchBuffer, atomOffset, atom[0], atom[1], atom[2], atom[3]);
}

export const split3Codec: Codec<Split3Model> = {
  name: "split3",
  kind: SPLIT3,
  write(model, scratchBuffer, row) {
    if (!Array.isArray(model) || model.length !== 3)
      throwTypeError("model", model, "an array of 3 atoms");
    let weightSum = 0;
    for (let i = 0; i < 3; i++) {
      const atom = model[i];
      if (!Array.isArray(atom) || atom.length !== 4) {
        throwTypeError(`model[${i}]`, atom, "[weight, alpha, beta, time]");
      }
      // 1 − w1 − w2 can round to just under 0.
      if (!isBetween(atom[0], -1e-15, 1)) checkBetween(`model[${i}] weight`, atom[0], 0, 1);
      writeAtom(scratchBuffer, row, i, Math.max(atom[0], 0), atom[1], atom[2], atom[3]);
      weightSum += atom[0];
    }
    checkWeightSum(weightSum);
    scratchBuffer[ATOM_COUNT + row] = 3;
    return 3;
  },
  writeBlock(models, start, rowCount, core) {
    const { scratchBuffer } = core;
    for (let row = 0; row < rowCount; row++) {
      const model = models[start + row];
      if (!Array.isArray(model) || model.length !== 3) return 0;
      const isWritten =
        writeWeightedAtom(scratchBuffer, getAtomOffset(row, 0), model[0]) &&
        writeWeightedAtom(scratchBuffer, getAtomOffset(row, 1), model[1]) &&
        writeWeightedAtom(scratchBuffer, getAtomOffset(row, 2), model[2]);
      if (!isWritten) return 0;
    }
    return validateBlock(core, SPLIT3, 3, rowCount);
  },
  read: (scratchBuffer, row) => [
    readAtom(scratchBuffer, getAtomOffset(row, 0)),
    readAtom(scratchBuffer, getAtomOffset(row, 1)),
    readAtom(scratchBuffer, getAtomOffset(row, 2)),
  ],
  copy: (model) => [[...model[0]], [...model[1]], [...model[2]]],
};

const OPTION_NAMES = ["halflife", "alphaBeta", "w1", "w2", "scale2", "longTermHalflife"];

function initModel(options: Split3Options): Split3Model {
  checkOptionNames(options, OPTION_NAMES);
  const { halflife, alphaBeta = 1.25, w1 = 0.35, w2 = 0.35, scale2 = 5 } = options;
  const { longTermHalflife = 87600 } = options;
  checkHalflife("halflife", halflife);
  checkShape("alphaBeta", alphaBeta);
  checkBetween("w1 + w2", checkBetween("w1", w1, 0, 1) + checkBetween("w2", w2, 0, 1), 0, 1);
  const strengtheningHalflife = checkHalflife(
    "halflife * scale2",
    halflife * checkPositive("scale2", scale2),
  );
  checkHalflife("longTermHalflife", longTermHalflife);
  return [
    [w1, alphaBeta, alphaBeta, halflife],
    [w2, alphaBeta, alphaBeta, strengtheningHalflife],
    [Math.max(1 - w1 - w2, 0), alphaBeta, alphaBeta, longTermHalflife],
  ];
}

const family = /* @__PURE__ */ createFamily(split3Codec);

/** For any α, the primary atom's time is within this factor of the model's halflife. */
const SEARCH_RANGE_FACTOR = 1000;
const BISECTION_COUNT = 56;

function fromV2(prior: Readonly<Atom>): Split3Model {
  const [shape, , halflife] = rescaleAtom(prior);
  const model = initModel({ halflife: 1 });
  const [primary, strengthening] = model;
  const scale2 = strengthening[3];
  primary.fill(shape, 1, 3);
  // Recall at `halflife` rises with the primary's time, so bisect on the log of that time.
  for (let i = 0, logRatio = 0, step = Math.log(SEARCH_RANGE_FACTOR); i < BISECTION_COUNT; i++) {
    primary[3] = clampTime(halflife * Math.exp(logRatio));
    strengthening[3] = clampTime(scale2 * primary[3]);
    step /= 2;
    logRatio += family.predictRecall(model, halflife) < 0.5 ? step : -step;
  }
  return model;
}

/** Ebisu's split 3-atom model: a primary atom, a strengthening one and a long-term power law. */
export const split3: Split3 = /* @__PURE__ */ Object.assign(family, { initModel, fromV2 });
