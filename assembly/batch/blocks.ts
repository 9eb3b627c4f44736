// Batch operations on the first `rowCount` rows of the scratch buffer, one call from JavaScript
// each.

import { isAtomInMask, isPowerLaw } from "../models/kinds";
import { Int } from "../runtime/host";
import { LAST_REVIEW, QUIZ_TIME } from "../runtime/layout";
import { getAtomOffset, getMaxAtomCount, scratchBuffer } from "../runtime/scratch-buffer";
import { addAtom, addSharedAtom, updateRows } from "./kernels";
import { prepareRows } from "./prepare";

/**
 * Sets RESULT to each prepared row's recall after its ELAPSED. If bit a of `sharedAtomMask` is set,
 * atom a has the same α, β and OFFSET in all rows and is evaluated by table lookup.
 */
export function predictRows(kind: Int, atomCount: Int, rowCount: Int, sharedAtomMask: Int): void {
  for (let atom: Int = 0; atom < atomCount; atom++) {
    const atomOffset = getAtomOffset(0, atom);
    const usesPowerLaw = isPowerLaw(kind, atom);
    if (!isAtomInMask(sharedAtomMask, atom))
      addAtom(atomOffset, rowCount, usesPowerLaw, atom === 0);
    // Restart from atom 0 if a table was extended, which happens at most once per octave.
    else if (!addSharedAtom(atomOffset, rowCount, usesPowerLaw, atom === 0)) atom = -1;
  }
}

/**
 * Applies each row's quiz at its QUIZ_TIME, or at its LAST_REVIEW if that is later. If
 * `shouldPredict`, first sets RESULT to the recall after ELAPSED.
 */
export function applyQuizzes(kind: Int, rowCount: Int, shouldPredict: boolean): void {
  if (shouldPredict) {
    const atomCount = getMaxAtomCount(rowCount);
    prepareRows(kind, atomCount, rowCount);
    predictRows(kind, atomCount, rowCount, 0);
  }
  for (let row: Int = 0; row < rowCount; row++) {
    const time = Math.max(scratchBuffer[QUIZ_TIME + row], scratchBuffer[LAST_REVIEW + row]);
    scratchBuffer[QUIZ_TIME + row] = time - scratchBuffer[LAST_REVIEW + row];
    scratchBuffer[LAST_REVIEW + row] = time;
  }
  updateRows(kind, rowCount);
}
