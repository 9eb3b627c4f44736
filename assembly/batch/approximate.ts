// Single-precision recall, in the scratch buffer's float columns. approximate.web.ts is the
// JavaScript implementation.

import { estimateBalancedAtom } from "../kernels/balanced";
import { addAtomBound, boundSlowAtoms } from "../kernels/bound";
import { estimateAtom } from "../kernels/estimate";
import { clampEstimates, initFloatColumns } from "../kernels/float-columns";
import { estimateSharedAtom } from "../kernels/linear-segments";
import { isAtomInMask, isPowerLaw, POWER_LAW, SPLIT3 } from "../models/kinds";
import { getAtomOffset } from "../runtime/scratch-buffer";

export { narrowColumn, selectCandidates } from "../kernels/float-columns";

/**
 * Sets RESULT to each row's recall at `now` within 1e-5, or to NaN where single precision is
 * insufficient. `sharedAtomMask` and `balancedAtomMask` select the atoms that use a faster kernel.
 */
export function estimateRows(
  kind: i32,
  atomCount: i32,
  rowCount: i32,
  now: f64,
  sharedAtomMask: i32,
  balancedAtomMask: i32,
): void {
  initFloatColumns(rowCount, now);
  for (let atom = 0; atom < atomCount; atom++) {
    const atomOffset = getAtomOffset(0, atom);
    if (isAtomInMask(sharedAtomMask, atom))
      estimateSharedAtom(atomOffset, rowCount, isPowerLaw(kind, atom));
    else if (isAtomInMask(balancedAtomMask, atom)) estimateBalancedAtom(atomOffset, rowCount);
    else estimateAtom(atomOffset, rowCount, isPowerLaw(kind, atom));
  }
  clampEstimates(rowCount);
}

/**
 * Sets RESULT to a lower bound on each row's recall at `now` (or NaN), using the atoms from
 * `startAtom`.
 */
export function computeLowerBounds(
  kind: i32,
  atomCount: i32,
  rowCount: i32,
  now: f64,
  startAtom: i32,
): void {
  if (kind === SPLIT3 && startAtom === 1) {
    boundSlowAtoms(rowCount, now);
    return;
  }
  initFloatColumns(rowCount, now);
  for (let atom = startAtom; atom < atomCount; atom++)
    addAtomBound(getAtomOffset(0, atom), rowCount, kind === POWER_LAW);
}
