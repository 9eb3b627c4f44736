// The pure backend's implementation of approximate.ts, which documents each function.

import { MAX_CHORD_ERROR } from "../models/bound";
import { POWER_LAW } from "../models/kinds";
import { asFloats, Int } from "../runtime/host";
import {
  BETA,
  BLOCK_SIZE,
  CANDIDATE_ROWS,
  DOUBLES_LENGTH,
  FIRST_ATOM,
  LAST_REVIEW,
  RATE,
  RESULT,
  TIME,
  WEIGHT,
} from "../runtime/layout";
import { getAtomOffset, scratchBuffer } from "../runtime/scratch-buffer";

const asBits = (floats: Float32Array): Int32Array => new Int32Array(floats.buffer);

const EXPONENT_UNIT = 8388608;
const ADJUSTED_ONE_BITS = (127 - MAX_CHORD_ERROR) * EXPONENT_UNIT;

const floatBuffer = /* @__PURE__ */ asFloats(
  /* @__PURE__ */ scratchBuffer.subarray(DOUBLES_LENGTH),
);
const elapsed = /* @__PURE__ */ new Float64Array(BLOCK_SIZE);
const powers = /* @__PURE__ */ new Float32Array(BLOCK_SIZE);
const powerBits = /* @__PURE__ */ asBits(powers);

export function narrowColumn(columnOffset: Int, rowCount: Int, isLog2: boolean): void {
  for (let i = columnOffset; i < columnOffset + rowCount; i++) {
    floatBuffer[i] = isLog2 ? Math.exp(scratchBuffer[i] * Math.LN2) : scratchBuffer[i];
  }
}

/**
 * Single precision is no faster in JavaScript, so every row is set to NaN and evaluated exactly.
 */
export function estimateRows(
  _kind: Int,
  _atomCount: Int,
  rowCount: Int,
  _now: number,
  _sharedAtomMask: Int,
  _balancedAtomMask: Int,
): void {
  floatBuffer.fill(Number.NaN, RESULT, RESULT + rowCount);
}

/** Branchless max(x, 0). The sign of x varies by card, so a branch would be mispredicted. */
function clampNonNegative(x: number): number {
  return 0.5 * (x + Math.abs(x));
}

/**
 * Adds an atom's lower bound to RESULT. `powers` holds 1 + u, then (1 + u)^−b computed from its
 * bits.
 */
function addAtomBound(atomOffset: Int, rowCount: Int): void {
  for (let i = 0; i < rowCount; i++)
    powers[i] = 1 + elapsed[i] * floatBuffer[atomOffset + RATE + i];
  for (let i = 0; i < rowCount; i++) {
    const exponent = Math.max(floatBuffer[atomOffset + BETA + i], 1);
    powerBits[i] = clampNonNegative(
      ADJUSTED_ONE_BITS - exponent * (powerBits[i] - ADJUSTED_ONE_BITS),
    );
  }
  for (let i = 0; i < rowCount; i++) {
    const linearBound =
      1 -
      Math.max(floatBuffer[atomOffset + BETA + i], 1) *
        elapsed[i] *
        floatBuffer[atomOffset + RATE + i];
    floatBuffer[RESULT + i] +=
      floatBuffer[atomOffset + WEIGHT + i] *
      (powers[i] + clampNonNegative(linearBound - powers[i]));
  }
}

export function computeLowerBounds(
  kind: Int,
  atomCount: Int,
  rowCount: Int,
  now: number,
  startAtom: Int,
): void {
  floatBuffer.fill(0, RESULT, RESULT + rowCount);
  for (let i = 0; i < rowCount; i++)
    elapsed[i] = clampNonNegative(now - scratchBuffer[LAST_REVIEW + i]);
  for (let i = 0; kind === POWER_LAW && i < rowCount; i++) {
    const time = floatBuffer[FIRST_ATOM + TIME + i];
    elapsed[i] = time * Math.log1p(elapsed[i] / time);
  }
  for (let atom = startAtom; atom < atomCount; atom++)
    addAtomBound(getAtomOffset(0, atom), rowCount);
}

export function selectCandidates(rowCount: Int, threshold: number): Int {
  let candidateCount = 0;
  for (let i = 0; i < rowCount; i++)
    if (!(floatBuffer[RESULT + i] > threshold))
      scratchBuffer[CANDIDATE_ROWS + candidateCount++] = i;
  return candidateCount;
}
