// Column-wise operations for loading a deck a block at a time.

import { ENSEMBLE, getAtomWeight } from "../models/kinds";
import { MAX_SHAPE, MAX_TIME, MIN_SHAPE, MIN_TIME } from "../models/limits";
import { isColumnInRange, isColumnUniform } from "../runtime/columns";
import { Int } from "../runtime/host";
import {
  ALPHA,
  ATOM_COUNT,
  BETA,
  BLOCK_SIZE,
  ELAPSED,
  RESULT,
  TIME,
  WEIGHT,
} from "../runtime/layout";
import { mixWords } from "../runtime/ranges";
import { getAtomOffset, scratchBuffer } from "../runtime/scratch-buffer";

/** Mixes the bytes of the ELAPSED column into the checksum state in the RESULT column. */
export function updateChecksum(): void {
  mixWords(scratchBuffer, RESULT, ELAPSED, BLOCK_SIZE);
}

/** Returns true if each of the first `rowCount` rows is a valid model of exactly `atomCount` atoms. */
export function areRowsValid(kind: Int, atomCount: Int, rowCount: Int): boolean {
  const minWeight = kind === ENSEMBLE ? -1e308 : 0.0;
  let isValid = isColumnInRange(ATOM_COUNT, rowCount, atomCount, atomCount);
  let areWeightsUniform = true;
  for (let atom: Int = 0; atom < atomCount; atom++) {
    const atomOffset = getAtomOffset(0, atom);
    isValid =
      isValid &&
      isColumnInRange(atomOffset + WEIGHT, rowCount, minWeight, 1.0) &&
      isColumnInRange(atomOffset + ALPHA, rowCount, MIN_SHAPE, MAX_SHAPE) &&
      isColumnInRange(atomOffset + BETA, rowCount, MIN_SHAPE, MAX_SHAPE) &&
      isColumnInRange(atomOffset + TIME, rowCount, MIN_TIME, MAX_TIME);
    areWeightsUniform = areWeightsUniform && isColumnUniform(atomOffset + WEIGHT, rowCount);
  }
  const weightRowCount: Int = areWeightsUniform ? 1 : rowCount;
  for (let row: Int = 0; isValid && row < weightRowCount; row++) {
    let totalWeight = 0.0;
    for (let atom: Int = 0; atom < atomCount; atom++)
      totalWeight += getAtomWeight(kind, getAtomOffset(row, atom));
    isValid = Math.abs(totalWeight - 1.0) <= 1e-6;
  }
  return isValid;
}
