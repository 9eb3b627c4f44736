// Where every card of a deck has the same weight and shape in an atom, its recall is one function of
// u = 1 + elapsed / time. A table of that function replaces two log-gammas, a log and an exp.
// Each octave is fitted lazily, on first use.

import { exp } from "../math/exp";
import { evaluatePiece, fitOctaves, getPieceIndex } from "../math/piecewise";
import {
  CURVE_END,
  CURVE_TABLES_LENGTH,
  ENTRIES_LENGTH,
  ENTRY_BITS,
  ENTRY_STRIDE,
  MAX_CURVE_COUNT,
  TABLE_PIECE_COUNT,
} from "../math/table-layout";
import { allocateDoubles, Doubles, Int } from "../runtime/host";
import { ALPHA, BETA, OFFSET, RESULT } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { computeMoment, computePowerLawDelta } from "./atom";
import { computeShapeOffset } from "./log-recall";

const KEY_ALPHA: Int = 0;
const KEY_BETA: Int = 1;
const KEY_POWER_LAW: Int = 2;
const TABLE_END_FIELD: Int = 3;
const SEGMENT_END_FIELD: Int = 4;

export const curveTables: Doubles = /* @__PURE__ */ allocateDoubles(CURVE_TABLES_LENGTH);
const pieceStarts: Doubles = /* @__PURE__ */ allocateDoubles(TABLE_PIECE_COUNT);
const cacheEntries: Doubles = /* @__PURE__ */ allocateDoubles(ENTRIES_LENGTH);
let evictionIndex: Int = 0;
/** The offset of the active curve in `cacheEntries`. */
let activeEntry: Int = 0;
let recallAtStart: number = 0.0;

/** Evaluates the active curve at `u` directly, without its table. */
function evaluateCurve(u: number): number {
  const delta =
    cacheEntries[activeEntry + KEY_POWER_LAW] > 0.0 ? computePowerLawDelta(u - 1.0) : u - 1.0;
  return computeMoment(
    cacheEntries[activeEntry + KEY_ALPHA],
    cacheEntries[activeEntry + KEY_BETA],
    delta,
  );
}

function evaluatePieceStart(start: number): number {
  recallAtStart = evaluateCurve(start);
  return recallAtStart;
}

function computeCurveIncrement(start: number, d: number): number {
  return evaluateCurve(start + d) - recallAtStart;
}

/** Activates the cache entry for these parameters. On a miss, evicts the oldest entry. */
function findCurve(alpha: number, beta: number, powerLawFlag: number): void {
  for (activeEntry = 0; activeEntry < ENTRIES_LENGTH; activeEntry += ENTRY_STRIDE) {
    const hasSameShape =
      cacheEntries[activeEntry + KEY_ALPHA] === alpha &&
      cacheEntries[activeEntry + KEY_BETA] === beta;
    if (hasSameShape && cacheEntries[activeEntry + KEY_POWER_LAW] === powerLawFlag) return;
  }
  activeEntry = evictionIndex * ENTRY_STRIDE;
  evictionIndex = (evictionIndex + 1) % MAX_CURVE_COUNT;
  cacheEntries[activeEntry + KEY_ALPHA] = alpha;
  cacheEntries[activeEntry + KEY_BETA] = beta;
  cacheEntries[activeEntry + KEY_POWER_LAW] = powerLawFlag;
  cacheEntries[activeEntry + TABLE_END_FIELD] = 1.0;
  cacheEntries[activeEntry + SEGMENT_END_FIELD] = 1.0;
}

/** Activates the curve of the atom at `atomOffset`, and returns its index. */
export function selectCurve(atomOffset: Int, usesPowerLaw: boolean): Int {
  findCurve(
    scratchBuffer[atomOffset + ALPHA],
    scratchBuffer[atomOffset + BETA],
    usesPowerLaw ? 1.0 : 0.0,
  );
  return activeEntry >> ENTRY_BITS;
}

/** Returns the u up to which the active curve is tabulated. */
export function getCurveEnd(): number {
  return cacheEntries[activeEntry + TABLE_END_FIELD];
}

/**
 * Tabulates the active curve beyond `maxU`, up to CURVE_END. Returns true if the table was
 * extended.
 */
export function extendCurve(maxU: number): boolean {
  const previousEnd = getCurveEnd();
  for (let u = previousEnd; u <= maxU && u < CURVE_END; u *= 2.0) {
    fitOctaves(
      curveTables,
      (activeEntry >> ENTRY_BITS) * TABLE_PIECE_COUNT,
      pieceStarts,
      u,
      2.0 * u,
      evaluatePieceStart,
      computeCurveIncrement,
    );
    cacheEntries[activeEntry + TABLE_END_FIELD] = 2.0 * u;
  }
  return getCurveEnd() > previousEnd;
}

/**
 * Advances the end of the active curve's linear segments to the end of its table, and returns the
 * previous end. The caller must build the segments in between.
 */
export function advanceSegmentEnd(): number {
  const previousEnd = cacheEntries[activeEntry + SEGMENT_END_FIELD];
  cacheEntries[activeEntry + SEGMENT_END_FIELD] = getCurveEnd();
  return previousEnd;
}

/**
 * Adds the terms with u ≥ CURVE_END to RESULT. Returns false if the table was extended for any
 * other row.
 */
export function addOutOfRangeTerms(uValues: Doubles, rowCount: Int, weight: number): boolean {
  let isComplete = true;
  for (let i: Int = 0; i < rowCount; i++) {
    const u = uValues[i];
    if (u >= CURVE_END)
      scratchBuffer[RESULT + i] = Math.min(
        scratchBuffer[RESULT + i] + weight * evaluateCurve(u),
        1.0,
      );
    else if (extendCurve(u)) isComplete = false;
  }
  return isComplete;
}

/** Returns the weight of the atom at `atomOffset`, which is the same in all rows. */
export function computeSharedWeight(atomOffset: Int): number {
  return exp(
    scratchBuffer[atomOffset + OFFSET] -
      computeShapeOffset(scratchBuffer[atomOffset + ALPHA], scratchBuffer[atomOffset + BETA]),
  );
}

/** Evaluates the table of `curveIndex` at `u`, which must be in its tabulated range. */
export function lookUpCurve(curveIndex: Int, u: number): number {
  const piece = getPieceIndex(u, TABLE_PIECE_COUNT);
  return evaluatePiece(curveTables, curveIndex * TABLE_PIECE_COUNT + piece, u - pieceStarts[piece]);
}
