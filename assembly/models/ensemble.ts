import { exp } from "../math/exp";
import { log } from "../math/log";
import { solveIncreasing } from "../math/roots";
import { allocateDoubles, Doubles, Int, toInt } from "../runtime/host";
import { ATOM_COUNT, BLOCK_SIZE, TIME, WEIGHT } from "../runtime/layout";
import { getAtomOffset, scratchBuffer } from "../runtime/scratch-buffer";
import { FITTED_TIME_SCALE, fitResult } from "./fit-beta";
import { ENSEMBLE, getAtomWeight } from "./kinds";

/** An atom is updated if its new time divided by its old time exceeds this threshold. */
export const UPDATE_THRESHOLD: number = 0.9;
/**
 * An atom is also updated if its prior weight plus that of all later atoms exceeds this threshold.
 */
export const WEIGHT_THRESHOLD: number = 0.9;

/** For each row, the prior weight of the atoms reweighted since its last normalization. */
const suffixWeights: Doubles = /* @__PURE__ */ allocateDoubles(BLOCK_SIZE);

let remainingAtomCount: Int = 0;

function sumRemainingWeights(ratio: number): number {
  let sum = 0.0;
  for (let i: Int = 0; i < remainingAtomCount; i++) sum = ratio * (1.0 + sum);
  return sum;
}

/** The ratio of geometric weights that start at `firstWeight` and sum to 1. */
export function solveWeightRatio(firstWeight: number, atomCount: Int): number {
  remainingAtomCount = atomCount - 1;
  return solveIncreasing(sumRemainingWeights, (1.0 - firstWeight) / firstWeight, 0.5, 1.0);
}

/** Completes the update of `row`, after `reweightAtom` on each of its atoms. */
export function normalizeWeights(row: Int): void {
  const atomCount = toInt(scratchBuffer[ATOM_COUNT + row]);
  suffixWeights[row] = 0.0;
  let maxLog2Weight = -Infinity;
  for (let atom: Int = 0; atom < atomCount; atom++) {
    maxLog2Weight = Math.max(maxLog2Weight, scratchBuffer[getAtomOffset(row, atom) + WEIGHT]);
  }
  let sum = 0.0;
  for (let atom: Int = 0; atom < atomCount; atom++) {
    const atomOffset = getAtomOffset(row, atom);
    scratchBuffer[atomOffset + WEIGHT] = scratchBuffer[atomOffset + WEIGHT] - maxLog2Weight;
    sum += getAtomWeight(ENSEMBLE, atomOffset);
  }
  const log2Sum = log(sum) * Math.LOG2E;
  for (let atom: Int = 0; atom < atomCount; atom++) {
    const atomOffset = getAtomOffset(row, atom);
    scratchBuffer[atomOffset + WEIGHT] = scratchBuffer[atomOffset + WEIGHT] - log2Sum;
  }
}

/** Returns the time scale under which `reweightAtom` will discard the fit of `atom`. */
export function getMinTimeScale(row: Int, atom: Int): number {
  const suffixWeight = suffixWeights[row] + getAtomWeight(ENSEMBLE, getAtomOffset(row, atom));
  return suffixWeight > WEIGHT_THRESHOLD ? 0.0 : UPDATE_THRESHOLD;
}

/**
 * Multiplies the weight of `atom` by its evidence, and returns true if the atom takes `fitResult`.
 * Call it from the last atom to the first.
 */
export function reweightAtom(row: Int, atom: Int, logEvidence: number): boolean {
  const atomOffset = getAtomOffset(row, atom);
  suffixWeights[row] = suffixWeights[row] + getAtomWeight(ENSEMBLE, atomOffset);
  scratchBuffer[atomOffset + WEIGHT] =
    scratchBuffer[atomOffset + WEIGHT] + logEvidence * Math.LOG2E;
  return fitResult[FITTED_TIME_SCALE] > UPDATE_THRESHOLD || suffixWeights[row] > WEIGHT_THRESHOLD;
}

/** Σ weight · 2^(−elapsed / time). */
export function approximateEnsemble(row: Int, elapsed: number): number {
  const atomCount = toInt(scratchBuffer[ATOM_COUNT + row]);
  let sum = 0.0;
  for (let atom: Int = 0; atom < atomCount; atom++) {
    const atomOffset = getAtomOffset(row, atom);
    sum += exp(
      (scratchBuffer[atomOffset + WEIGHT] - elapsed / scratchBuffer[atomOffset + TIME]) * Math.LN2,
    );
  }
  return Math.min(sum, 1.0);
}
