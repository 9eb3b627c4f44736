import { UPDATE_THRESHOLD, WEIGHT_THRESHOLD } from "../../assembly/models/ensemble";
import { ENSEMBLE } from "../../assembly/models/kinds";
import { ALPHA, ATOM_COUNT, BETA, MAX_ATOMS, TIME, WEIGHT } from "../../assembly/runtime/layout";
import { getAtomOffset } from "../../assembly/runtime/scratch-buffer";
import { checkElapsed, checkHalflife, checkShape } from "../checks/models";
import {
  checkBetween,
  checkFraction,
  checkInteger,
  checkOptionNames,
  isBetween,
  throwNumberError,
  throwTypeError,
} from "../checks/values";
import { getNumerics } from "../runtime/backend";
import { type Atom, type Codec, checkWeightSum, writeAtom, writeModel } from "./codec";
import { createFamily, type Family, type Given } from "./family";
import { v2 } from "./v2";

export interface EnsembleAtom {
  log2weight: number;
  alpha: number;
  beta: number;
  time: number;
}
export type EnsembleModel = EnsembleAtom[];

export interface EnsembleOptions {
  /** The first atom's halflife, in the unit of every elapsed time. The full model's is longer. */
  firstHalflife: number;
  /** Default 10,000 times the first. */
  lastHalflife?: number;
  /** Default 0.9. The other weights fall geometrically. */
  firstWeight?: number;
  /** Default 5, at most 64. */
  numAtoms?: number;
  /** Default 2. */
  initialAlphaBeta?: number;
}

export interface Ensemble extends Family<EnsembleModel> {
  /** A new card's model. Throws a TypeError for an unknown option, and a RangeError for an invalid value. */
  initModel(options: EnsembleOptions): EnsembleModel;
  /**
   * The model after a quiz, as in `Family`. Every atom is reweighted. An atom's α, β and time are
   * updated only if its new time over its old time exceeds `updateThreshold`, or its prior weight
   * plus that of all later atoms exceeds `weightThreshold`. Both default to 0.9. Throws a RangeError
   * or TypeError for an invalid model, quiz, time or threshold.
   * @example ensemble.updateRecall(model, 0, 1, 30, undefined, 0.99, 0.5);
   */
  updateRecall(
    model: Given<EnsembleModel>,
    successes: number,
    total: number,
    elapsed: number,
    q0?: number,
    updateThreshold?: number,
    weightThreshold?: number,
  ): EnsembleModel;
  /** Σ weight · 2^(−elapsed / time), which ignores α and β. Units and errors are `predictRecall`'s. */
  predictRecallApprox(model: Given<EnsembleModel>, elapsed: number): number;
}

export const ensembleCodec: Codec<EnsembleModel> = {
  name: "ensemble",
  kind: ENSEMBLE,
  write(model, scratchBuffer, row) {
    if (!Array.isArray(model) || model.length < 1 || model.length > MAX_ATOMS) {
      throwTypeError("model", model, `an array of 1 to ${MAX_ATOMS} atoms`);
    }
    let weightSum = 0;
    for (let i = 0; i < model.length; i++) {
      const atom = model[i];
      if (typeof atom !== "object" || atom === null || Array.isArray(atom)) {
        throwTypeError(`model[${i}]`, atom, "{ log2weight, alpha, beta, time }");
      }
      if (!isBetween(atom.log2weight, -Number.MAX_VALUE, Number.MAX_VALUE)) {
        throwNumberError(`model[${i}] log2weight`, atom.log2weight, "a finite number");
      }
      writeAtom(scratchBuffer, row, i, atom.log2weight, atom.alpha, atom.beta, atom.time);
      weightSum += Math.exp(atom.log2weight * Math.LN2);
    }
    checkWeightSum(weightSum);
    scratchBuffer[ATOM_COUNT + row] = model.length;
    return model.length;
  },
  read(scratchBuffer, row) {
    const model: EnsembleModel = [];
    for (let atom = 0; atom < scratchBuffer[ATOM_COUNT + row]; atom++) {
      const atomOffset = getAtomOffset(row, atom);
      model.push({
        log2weight: scratchBuffer[atomOffset + WEIGHT],
        alpha: scratchBuffer[atomOffset + ALPHA],
        beta: scratchBuffer[atomOffset + BETA],
        time: scratchBuffer[atomOffset + TIME],
      });
    }
    return model;
  },
  copy: (model) =>
    Array.from(model, ({ log2weight, alpha, beta, time }) => ({ log2weight, alpha, beta, time })),
};

const OPTION_NAMES = [
  "firstHalflife",
  "lastHalflife",
  "firstWeight",
  "numAtoms",
  "initialAlphaBeta",
];

function initModel(options: EnsembleOptions): EnsembleModel {
  checkOptionNames(options, OPTION_NAMES);
  const firstHalflife = checkHalflife("firstHalflife", options.firstHalflife);
  const { lastHalflife = 1e4 * firstHalflife, firstWeight = 0.9, numAtoms = 5 } = options;
  const { initialAlphaBeta: shape = 2 } = options;
  checkHalflife("lastHalflife", lastHalflife);
  checkShape("initialAlphaBeta", shape);
  if (checkInteger("numAtoms", numAtoms, 1, MAX_ATOMS) === 1) {
    return [{ log2weight: 0, alpha: shape, beta: shape, time: firstHalflife }];
  }
  if (!(lastHalflife >= firstHalflife && lastHalflife / firstHalflife < Infinity)) {
    throwNumberError(
      "lastHalflife",
      lastHalflife,
      `1 to 1e308 times firstHalflife (${firstHalflife})`,
    );
  }
  checkFraction("firstWeight", firstWeight);
  const log2Ratio = Math.log2(
    getNumerics().solveWeightRatio(Math.max(firstWeight, 1e-300), numAtoms),
  );
  const log2FirstWeight = Math.log2(Math.max(firstWeight, 1e-300));
  const model: EnsembleModel = [];
  for (let i = 0; i < numAtoms; i++) {
    const time = Math.min(
      firstHalflife * (lastHalflife / firstHalflife) ** (i / (numAtoms - 1)),
      lastHalflife,
    );
    model.push({ log2weight: log2FirstWeight + i * log2Ratio, alpha: shape, beta: shape, time });
  }
  return model;
}

const family = /* @__PURE__ */ createFamily(ensembleCodec);

const updateRecall: Ensemble["updateRecall"] = (
  model,
  successes,
  total,
  elapsed,
  q0,
  updateThreshold,
  weightThreshold,
) => {
  const minTimeRatio = checkBetween(
    "updateThreshold",
    updateThreshold ?? UPDATE_THRESHOLD,
    0,
    Infinity,
  );
  const minWeight = checkBetween(
    "weightThreshold",
    weightThreshold ?? WEIGHT_THRESHOLD,
    0,
    Infinity,
  );
  const posterior = family.updateRecall(model, successes, total, elapsed, q0);
  if (minTimeRatio === UPDATE_THRESHOLD && minWeight === WEIGHT_THRESHOLD) return posterior;
  // The posterior weights do not depend on the thresholds, so only α, β and time are recomputed.
  let suffixWeight = 0;
  for (let i = posterior.length - 1; i >= 0; i--) {
    const priorAtom: Atom = [model[i].alpha, model[i].beta, model[i].time];
    const updatedAtom = v2.updateRecall(priorAtom, successes, total, elapsed, q0);
    suffixWeight += 2 ** model[i].log2weight;
    const isUpdated = updatedAtom[2] / priorAtom[2] > minTimeRatio || suffixWeight > minWeight;
    const [alpha, beta, time] = isUpdated ? updatedAtom : priorAtom;
    Object.assign(posterior[i], { alpha, beta, time });
  }
  return posterior;
};

function predictRecallApprox(
  model: Given<EnsembleModel>,
  elapsed: number,
  logDomain?: unknown,
): number {
  if (logDomain === true) throwTypeError("logDomain", logDomain, "false or omitted");
  const core = getNumerics();
  writeModel(ensembleCodec, model, core.scratchBuffer);
  return core.approximateEnsemble(0, checkElapsed("elapsed", elapsed));
}

/** Atoms at log-spaced halflives, reweighted by each quiz's likelihood. */
export const ensemble: Ensemble = /* @__PURE__ */ Object.assign({}, family, {
  initModel,
  predictRecallApprox,
  updateRecall,
});
