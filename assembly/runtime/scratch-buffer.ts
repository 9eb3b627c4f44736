// The buffer that passes models, quizzes and results between the bindings and the numerics. It is
// column-major, with one row per card of a block. Single-card calls use row 0.

import { allocateDoubles, Doubles, Int, toInt } from "./host";
import { ATOM_COUNT, ATOM_STRIDE, FIRST_ATOM, SCRATCH_LENGTH } from "./layout";

export const scratchBuffer: Doubles = /* @__PURE__ */ allocateDoubles(SCRATCH_LENGTH);

/** @inline */
export function getAtomOffset(row: Int, atom: Int): Int {
  return FIRST_ATOM + atom * ATOM_STRIDE + row;
}

export function getMaxAtomCount(rowCount: Int): Int {
  let maxAtomCount = 0.0;
  for (let row: Int = 0; row < rowCount; row++)
    if (scratchBuffer[ATOM_COUNT + row] > maxAtomCount)
      maxAtomCount = scratchBuffer[ATOM_COUNT + row];
  return toInt(maxAtomCount);
}
