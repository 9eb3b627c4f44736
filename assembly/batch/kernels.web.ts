// The batch kernels of the pure backend. kernels.ts exports the SIMD implementations.

import { logBeta, logGamma } from "../math/gamma";
import { buildGammaTable, isInTableRange, lookUpLogGamma } from "../math/gamma-table";
import { computePowerLawDelta } from "../models/atom";
import { computeLogTermFallback } from "../models/log-recall";
import { computeDecayTime } from "../models/mixture";
import {
  addOutOfRangeTerms,
  computeSharedWeight,
  getCurveEnd,
  lookUpCurve,
  selectCurve,
} from "../models/shared-curve";
import { updateRow } from "../models/update";
import { Int } from "../runtime/host";
import {
  ALPHA,
  BETA,
  BLOCK_SIZE,
  ELAPSED,
  FIRST_ARGUMENT,
  LAST_REVIEW,
  OFFSET,
  QUIZ_Q0,
  QUIZ_SUCCESSES,
  QUIZ_TIME,
  QUIZ_TOTAL,
  RESULT,
  SECOND_ARGUMENT,
  TIME,
} from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";

const deltas = /* @__PURE__ */ new Float64Array(BLOCK_SIZE);
const logTerms = /* @__PURE__ */ new Float64Array(BLOCK_SIZE);

export const buildTables = buildGammaTable;

/** ELAPSED = now − LAST_REVIEW, or 0 if that is negative. */
export function computeElapsed(rowCount: Int, now: number): void {
  for (let i = 0; i < rowCount; i++)
    scratchBuffer[ELAPSED + i] = Math.max(now - scratchBuffer[LAST_REVIEW + i], 0);
}

function computeDeltas(atomOffset: Int, rowCount: Int, usesPowerLaw: boolean): void {
  for (let i = 0; i < rowCount; i++)
    deltas[i] = scratchBuffer[ELAPSED + i] / scratchBuffer[atomOffset + TIME + i];
  if (usesPowerLaw) for (let i = 0; i < rowCount; i++) deltas[i] = computePowerLawDelta(deltas[i]);
}

/**
 * Fills `logTerms`, with NaN for rows outside the table. The loop has no calls, so its arrays stay
 * in registers.
 */
function computeLogTerms(atomOffset: Int, rowCount: Int): void {
  for (let i = 0; i < rowCount; i++) {
    const x = scratchBuffer[atomOffset + ALPHA + i] + deltas[i];
    const xPlusBeta = x + scratchBuffer[atomOffset + BETA + i];
    const logTerm =
      lookUpLogGamma(x) - lookUpLogGamma(xPlusBeta) + scratchBuffer[atomOffset + OFFSET + i];
    logTerms[i] = isInTableRange(x, xPlusBeta) ? logTerm : Number.NaN;
  }
}

/**
 * Adds `term` to RESULT, clamped to 1. At elapsed 0 the sum is initialized to 1, so recall is
 * exactly 1.
 */
function addTerm(i: Int, term: number, isFirstAtom: boolean): void {
  const previousSum = isFirstAtom
    ? Number(scratchBuffer[ELAPSED + i] === 0)
    : scratchBuffer[RESULT + i];
  scratchBuffer[RESULT + i] = Math.min(previousSum + term, 1);
}

/**
 * `addAtom` by table lookup. Returns false, leaving RESULT invalid, if the table had to be
 * extended.
 */
export function addSharedAtom(
  atomOffset: Int,
  rowCount: Int,
  usesPowerLaw: boolean,
  isFirstAtom: boolean,
): boolean {
  const curveIndex = selectCurve(atomOffset, usesPowerLaw);
  const weight = computeSharedWeight(atomOffset);
  const tableEnd = getCurveEnd();
  let isCovered = true;
  // The loop has no calls, so its arrays stay in registers.
  for (let i = 0; i < rowCount; i++) {
    const u = 1 + scratchBuffer[ELAPSED + i] / scratchBuffer[atomOffset + TIME + i];
    deltas[i] = u;
    if (u >= tableEnd) isCovered = false;
    addTerm(i, u < tableEnd ? weight * lookUpCurve(curveIndex, u) : 0, isFirstAtom);
  }
  return isCovered || addOutOfRangeTerms(deltas, rowCount, weight);
}

/** Adds the term of the atom at `atomOffset` to RESULT, which is initialized if `isFirstAtom`. */
export function addAtom(
  atomOffset: Int,
  rowCount: Int,
  usesPowerLaw: boolean,
  isFirstAtom: boolean,
): void {
  computeDeltas(atomOffset, rowCount, usesPowerLaw);
  computeLogTerms(atomOffset, rowCount);
  for (let i = 0; i < rowCount; i++) {
    if (Number.isNaN(logTerms[i])) logTerms[i] = computeLogTermFallback(atomOffset + i, deltas[i]);
    addTerm(i, Math.exp(logTerms[i]), isFirstAtom);
  }
}

export function computeLogGammaRows(rowCount: Int): void {
  for (let i = 0; i < rowCount; i++) {
    const x = scratchBuffer[FIRST_ARGUMENT + i];
    scratchBuffer[RESULT + i] = isInTableRange(x, x) ? lookUpLogGamma(x) : logGamma(x);
  }
}

export function computeLogBetaRows(rowCount: Int): void {
  for (let i = 0; i < rowCount; i++) {
    const a = scratchBuffer[FIRST_ARGUMENT + i];
    const b = scratchBuffer[SECOND_ARGUMENT + i];
    scratchBuffer[RESULT + i] = isInTableRange(Math.min(a, b), a + b)
      ? lookUpLogGamma(a) + lookUpLogGamma(b) - lookUpLogGamma(a + b)
      : logBeta(a, b);
  }
}

/** Sets RESULT to the elapsed time at which each row's recall falls to `recall`. */
export function computeDecayTimes(
  kind: Int,
  rowCount: Int,
  recall: number,
  _isPrepared: boolean,
): void {
  for (let row = 0; row < rowCount; row++)
    scratchBuffer[RESULT + row] = computeDecayTime(kind, row, recall);
}

/** Applies each row's quiz, whose QUIZ_TIME is the elapsed time. */
export function updateRows(kind: Int, rowCount: Int): void {
  for (let row = 0; row < rowCount; row++) {
    updateRow(
      kind,
      row,
      scratchBuffer[QUIZ_SUCCESSES + row],
      scratchBuffer[QUIZ_TOTAL + row],
      scratchBuffer[QUIZ_TIME + row],
      scratchBuffer[QUIZ_Q0 + row],
    );
  }
}
