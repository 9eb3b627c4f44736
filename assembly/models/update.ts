// Each family's update of the model in a row.

import { Int, toInt } from "../runtime/host";
import { ALPHA, ATOM_COUNT, ATOM_STRIDE, BETA, TIME } from "../runtime/layout";
import { getAtomOffset, scratchBuffer } from "../runtime/scratch-buffer";
import { computePowerLawDelta } from "./atom";
import { storeFitResult } from "./atom-update";
import { getMinTimeScale, normalizeWeights, reweightAtom } from "./ensemble";
import { fitBeta, REBALANCE } from "./fit-beta";
import { ENSEMBLE, POWER_LAW, SPLIT3 } from "./kinds";
import { clampTime } from "./limits";
import { computeQuizLogEvidence, observeQuiz } from "./posterior";

/**
 * At elapsed 0 an ensemble's atoms must approach the limit at the same rate, so they share one
 * minimum: this fraction of the first atom's time.
 */
export const MIN_ENSEMBLE_RATIO: number = 1e-40;

/** Returns the δ of `atom` after `elapsed`. Atom 0 must not have been updated yet. */
/** @inline */
function computeQuizDelta(kind: Int, row: Int, atom: Int, elapsed: number): number {
  const sharedElapsed =
    kind === ENSEMBLE
      ? Math.max(elapsed, MIN_ENSEMBLE_RATIO * scratchBuffer[getAtomOffset(row, 0) + TIME])
      : elapsed;
  const ratio = sharedElapsed / scratchBuffer[getAtomOffset(row, atom) + TIME];
  return kind === POWER_LAW ? computePowerLawDelta(ratio) : ratio;
}

/** Applies `fitResult` to `atom`. Only an ensemble reads `logEvidence`. */
export function applyFit(kind: Int, row: Int, atom: Int, logEvidence: number): void {
  if (kind === ENSEMBLE && !reweightAtom(row, atom, logEvidence)) return;
  const atomOffset = getAtomOffset(row, atom);
  const time = scratchBuffer[atomOffset + TIME];
  storeFitResult(atomOffset);
  // Preserve the ratio of the strengthening atom's time to the primary atom's.
  if (kind === SPLIT3) {
    scratchBuffer[atomOffset + ATOM_STRIDE + TIME] = clampTime(
      scratchBuffer[atomOffset + TIME] * (scratchBuffer[atomOffset + ATOM_STRIDE + TIME] / time),
    );
  }
}

/** Updates one atom. An ensemble's atoms must be updated from the last to the first. */
export function updateRowAtom(
  kind: Int,
  row: Int,
  atom: Int,
  successes: number,
  total: number,
  elapsed: number,
  q0: number,
): void {
  const atomOffset = getAtomOffset(row, atom);
  const delta = computeQuizDelta(kind, row, atom, elapsed);
  observeQuiz(
    scratchBuffer[atomOffset + ALPHA],
    scratchBuffer[atomOffset + BETA],
    delta,
    successes,
    total,
    q0,
  );
  const logEvidence = kind === ENSEMBLE ? computeQuizLogEvidence() : 0.0;
  fitBeta(
    kind === POWER_LAW ? 1.0 : REBALANCE,
    kind === ENSEMBLE ? getMinTimeScale(row, atom) : 0.0,
  );
  applyFit(kind, row, atom, logEvidence);
}

export function updateRow(
  kind: Int,
  row: Int,
  successes: number,
  total: number,
  elapsed: number,
  q0: number,
): void {
  const updatedAtomCount: Int = kind === ENSEMBLE ? toInt(scratchBuffer[ATOM_COUNT + row]) : 1;
  for (let atom: Int = updatedAtomCount - 1; atom >= 0; atom--)
    updateRowAtom(kind, row, atom, successes, total, elapsed, q0);
  if (kind === ENSEMBLE) normalizeWeights(row);
}
