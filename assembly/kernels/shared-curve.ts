import { PIECE_TERMS, TABLE_PIECE_COUNT } from "../math/table-layout";
import {
  addOutOfRangeTerms,
  computeSharedWeight,
  curveTables,
  getCurveEnd,
  selectCurve,
} from "../models/shared-curve";
import { Doubles, getAddress } from "../runtime/host";
import { COLUMN_STRIDE, ELAPSED, TIME } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { addTerms, LOOKAHEAD_BYTES, lookUpPair, ONES } from "./vector";

const U_VALUES: usize = memory.data(COLUMN_STRIDE * 8, 64);

/**
 * `addAtom` by table lookup. Returns false, leaving RESULT invalid, if the table had to be
 * extended.
 */
export function addSharedAtom(
  atomOffset: i32,
  rowCount: i32,
  usesPowerLaw: bool,
  isFirstAtom: bool,
): bool {
  const table = getAddress(
    curveTables,
    selectCurve(atomOffset, usesPowerLaw) * (TABLE_PIECE_COUNT * PIECE_TERMS),
  );
  const baseAddress = getAddress(scratchBuffer, 0);
  const timeAddress = getAddress(scratchBuffer, atomOffset + TIME);
  const byteCount = rowCount << 3;
  const weight = computeSharedWeight(atomOffset);
  const weightVector = f64x2.splat(weight);
  const tableEndVector = f64x2.splat(getCurveEnd());
  let allInRangeMask = i64x2.splat(-1);
  for (let i = 0; i < byteCount + LOOKAHEAD_BYTES; i += 16) {
    if (i < byteCount) {
      const ratio = f64x2.div(v128.load(baseAddress + i, ELAPSED * 8), v128.load(timeAddress + i));
      v128.store(i, f64x2.add(ratio, v128.load(ONES)), U_VALUES);
    }
    const j = i - LOOKAHEAD_BYTES;
    if (j < 0) continue;
    const u = v128.load(j, U_VALUES);
    const inRangeMask = f64x2.lt(u, tableEndVector);
    allInRangeMask = v128.and(allInRangeMask, inRangeMask);
    const terms = f64x2.mul(lookUpPair(table, TABLE_PIECE_COUNT, u, U_VALUES + j), weightVector);
    addTerms(baseAddress + j, v128.and(terms, inRangeMask), isFirstAtom, v128.load(ONES));
  }
  return (
    i64x2.all_true(allInRangeMask) ||
    addOutOfRangeTerms(changetype<Doubles>(U_VALUES), rowCount, weight)
  );
}
