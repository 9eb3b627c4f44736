// Prediction and decay time for the model in a row, in any family.

import { lookUpLogGammaRatio } from "../math/gamma-ratio";
import { log, log1p } from "../math/log";
import { solveIncreasing } from "../math/roots";
import { Int, toInt } from "../runtime/host";
import { ALPHA, ATOM_COUNT, BETA, TIME } from "../runtime/layout";
import { getAtomOffset, scratchBuffer } from "../runtime/scratch-buffer";
import {
  computeLogMoment,
  computeMoment,
  computePowerLawDelta,
  estimateDecayDelta,
  hasTableDerivatives,
  solveDecayDelta,
} from "./atom";
import { getAtomWeight, isPowerLaw } from "./kinds";
import {
  addMomentTerm,
  CURVATURE,
  computeTargetStep,
  momentSums,
  resetSums,
  SLOPE,
} from "./moment-sums";

/** Returns the weighted mean over atoms of E[p^δ], or of E[p^δ] − 1 if `subtractsOne`. */
function computeMeanRecall(kind: Int, row: Int, elapsed: number, subtractsOne: boolean): number {
  const atomCount = toInt(scratchBuffer[ATOM_COUNT + row]);
  let sum = 0.0;
  let totalWeight = 0.0;
  for (let atom: Int = 0; atom < atomCount; atom++) {
    const atomOffset = getAtomOffset(row, atom);
    const ratio = elapsed / scratchBuffer[atomOffset + TIME];
    const delta = isPowerLaw(kind, atom) ? computePowerLawDelta(ratio) : ratio;
    const alpha = scratchBuffer[atomOffset + ALPHA];
    const beta = scratchBuffer[atomOffset + BETA];
    const weight = getAtomWeight(kind, atomOffset);
    sum +=
      weight *
      (subtractsOne
        ? Math.expm1(computeLogMoment(alpha, beta, delta))
        : computeMoment(alpha, beta, delta));
    totalWeight += weight;
  }
  return sum / totalWeight;
}

export function predictRow(kind: Int, row: Int, elapsed: number): number {
  return computeMeanRecall(kind, row, elapsed, false);
}

let solverKind: Int = 0;
let solverRow: Int = 0;

// Two forms of −ln recall: the first is accurate near recall 1, the second near 0.
function computeHighRecallHazard(elapsed: number): number {
  return -log1p(computeMeanRecall(solverKind, solverRow, elapsed, true));
}

function computeLowRecallHazard(elapsed: number): number {
  return -log(computeMeanRecall(solverKind, solverRow, elapsed, false));
}

/**
 * Accumulates the prediction minus `recall`, and its derivatives in units of `elapsed`. Returns
 * false outside the table's range.
 */
function sumAtoms(kind: Int, row: Int, elapsed: number, recall: number): boolean {
  resetSums(recall);
  for (let atom: Int = 0; atom < toInt(scratchBuffer[ATOM_COUNT + row]); atom++) {
    const atomOffset = getAtomOffset(row, atom);
    const alpha = scratchBuffer[atomOffset + ALPHA];
    const beta = scratchBuffer[atomOffset + BETA];
    const ratio = elapsed / scratchBuffer[atomOffset + TIME];
    const usesPowerLaw = isPowerLaw(kind, atom);
    const delta = usesPowerLaw ? computePowerLawDelta(ratio) : ratio;
    if (!hasTableDerivatives(alpha, beta, delta)) return false;
    const firstDerivative = usesPowerLaw ? (Math.LOG2E * ratio) / (1.0 + ratio) : ratio;
    const secondDerivative = usesPowerLaw ? -Math.LN2 * firstDerivative * firstDerivative : 0.0;
    addMomentTerm(
      getAtomWeight(kind, atomOffset),
      alpha + delta,
      beta,
      lookUpLogGammaRatio(alpha, beta),
      firstDerivative,
      secondDerivative,
    );
  }
  return true;
}

/**
 * Solves for the decay time with Halley steps on the table and one Newton step on exact values.
 * Returns 0 on failure.
 */
function solveDecayByTable(kind: Int, row: Int, recall: number, initialElapsed: number): number {
  let elapsed = initialElapsed;
  for (let iteration: Int = 0; iteration < 8 && sumAtoms(kind, row, elapsed, recall); iteration++) {
    const step = computeTargetStep();
    if (!(step > -1.0)) break;
    const nextElapsed = elapsed + elapsed * step;
    if (Math.abs(step) < 1e-3) {
      const isHighRecall = recall > 0.75;
      const residual =
        computeMeanRecall(kind, row, nextElapsed, isHighRecall) -
        (isHighRecall ? recall - 1.0 : recall);
      const newtonStep = residual / (momentSums[SLOPE] + step * momentSums[CURVATURE]);
      return Math.abs(newtonStep) < 1e-9 ? nextElapsed - elapsed * newtonStep : 0.0;
    }
    elapsed = nextElapsed;
  }
  return 0.0;
}

/**
 * Returns an initial value for the decay time, where `hazard` is −ln `recall`. Returns NaN if the
 * decay time is the model's own time, which needs no search.
 */
export function estimateDecayTime(kind: Int, row: Int, recall: number, hazard: number): number {
  const atomOffset = getAtomOffset(row, 0);
  const time = scratchBuffer[atomOffset + TIME];
  if (scratchBuffer[ATOM_COUNT + row] > 1.0) return (2.5 * time * hazard) / recall;
  const alpha = scratchBuffer[atomOffset + ALPHA];
  const beta = scratchBuffer[atomOffset + BETA];
  if (alpha === beta && recall === 0.5) return Number.NaN;
  const delta = estimateDecayDelta(alpha, beta, hazard);
  return time * (isPowerLaw(kind, 0) ? Math.expm1(delta * Math.LN2) : delta);
}

/** The elapsed time at which the prediction falls to `recall`. */
export function computeDecayTime(kind: Int, row: Int, recall: number): number {
  const atomOffset = getAtomOffset(row, 0);
  const time = scratchBuffer[atomOffset + TIME];
  if (scratchBuffer[ATOM_COUNT + row] === 1.0) {
    const delta = solveDecayDelta(
      scratchBuffer[atomOffset + ALPHA],
      scratchBuffer[atomOffset + BETA],
      recall,
    );
    return time * (isPowerLaw(kind, 0) ? Math.expm1(delta * Math.LN2) : delta);
  }
  const target = -log(recall);
  const initialElapsed = estimateDecayTime(kind, row, recall, target);
  const tableResult = solveDecayByTable(kind, row, recall, initialElapsed);
  if (tableResult > 0.0) return tableResult;
  solverKind = kind;
  solverRow = row;
  return solveIncreasing(
    recall > 0.25 ? computeHighRecallHazard : computeLowRecallHazard,
    target,
    initialElapsed,
    0.7,
  );
}
