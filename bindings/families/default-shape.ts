// Most cards keep the default shape in all atoms but the first, so those atoms share a tabulated curve.

import { MAX_CURVE_COUNT } from "../../assembly/math/table-layout";
import { ALPHA, BETA, OFFSET } from "../../assembly/runtime/layout";
import { getAtomOffset } from "../../assembly/runtime/scratch-buffer";
import type { ColumnModule } from "../runtime/columns";

export const DEFAULT_SHAPE = 1.25;
/** The minimum card count that amortizes the cost of tabulating a shared curve. */
export const MIN_CARDS_FOR_TABLE = 8192;

/** Returns a bit mask of the atoms that have one weight and DEFAULT_SHAPE in all prepared rows. */
export function getDefaultAtomMask(
  core: ColumnModule,
  atomCount: number,
  rowCount: number,
): number {
  const isConstant = (offset: number, value: number): boolean =>
    core.isColumnInRange(offset, rowCount, value, value);
  let mask = 0;
  for (let atom = 0; atom < Math.min(atomCount, MAX_CURVE_COUNT); atom++) {
    const atomOffset = getAtomOffset(0, atom);
    if (
      isConstant(atomOffset + ALPHA, DEFAULT_SHAPE) &&
      isConstant(atomOffset + BETA, DEFAULT_SHAPE) &&
      isConstant(atomOffset + OFFSET, core.scratchBuffer[atomOffset + OFFSET])
    )
      mask |= 1 << atom;
  }
  return mask;
}
