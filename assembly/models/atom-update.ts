// The update of one atom in a row.

import { Int } from "../runtime/host";
import { ALPHA, BETA, TIME } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { FITTED_ALPHA, FITTED_BETA, FITTED_TIME_SCALE, fitBeta, fitResult } from "./fit-beta";
import { clampTime } from "./limits";
import { observeQuiz } from "./posterior";

export function storeFitResult(atomOffset: Int): void {
  scratchBuffer[atomOffset + ALPHA] = fitResult[FITTED_ALPHA];
  scratchBuffer[atomOffset + BETA] = fitResult[FITTED_BETA];
  scratchBuffer[atomOffset + TIME] = clampTime(
    scratchBuffer[atomOffset + TIME] * fitResult[FITTED_TIME_SCALE],
  );
}

/**
 * Updates the atom at `atomOffset` with a quiz at δ, and multiplies its time by `timeScale` (or
 * REBALANCE).
 */
export function updateAtom(
  atomOffset: Int,
  successes: number,
  total: number,
  delta: number,
  q0: number,
  timeScale: number,
): void {
  observeQuiz(
    scratchBuffer[atomOffset + ALPHA],
    scratchBuffer[atomOffset + BETA],
    delta,
    successes,
    total,
    q0,
  );
  fitBeta(timeScale, 0.0);
  storeFitResult(atomOffset);
}
