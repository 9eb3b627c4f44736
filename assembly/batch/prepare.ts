// The time-independent terms that the batch kernels read.

import { log } from "../math/log";
import { computeInitialHazard, convertHazardToRate } from "../models/bound";
import { ENSEMBLE, getAtomWeight, isPowerLaw } from "../models/kinds";
import { computeShapeOffset } from "../models/log-recall";
import { isColumnUniform } from "../runtime/columns";
import { allocateDoubles, Doubles, Int } from "../runtime/host";
import { ALPHA, ATOM_COUNT, BETA, MAX_ATOMS, OFFSET, RATE, TIME, WEIGHT } from "../runtime/layout";
import { fillRange } from "../runtime/ranges";
import { getAtomOffset, scratchBuffer } from "../runtime/scratch-buffer";
import { addShapeOffsets, computeHazards, convertHazardsToRates } from "./shapes";

/**
 * Writes a zero-weight ensemble atom at `atomOffset`, which contributes nothing to a prediction.
 */
export function padAtom(atomOffset: Int): void {
  scratchBuffer[atomOffset + WEIGHT] = -Infinity;
  scratchBuffer[atomOffset + RATE] = 0.0;
  scratchBuffer[atomOffset + ALPHA] = 1.0;
  scratchBuffer[atomOffset + BETA] = 1.0;
  scratchBuffer[atomOffset + TIME] = Infinity;
  scratchBuffer[atomOffset + OFFSET] = -Infinity;
}

/** Returns true if all rows have the same α and β at `atomOffset`. */
function isShapeUniform(atomOffset: Int, rowCount: Int): boolean {
  return (
    isColumnUniform(atomOffset + ALPHA, rowCount) && isColumnUniform(atomOffset + BETA, rowCount)
  );
}

/** For each atom, the last linear weight and its log, since most cards have the same weights. */
const lastWeights: Doubles = /* @__PURE__ */ allocateDoubles(MAX_ATOMS);
const lastLogWeights: Doubles = /* @__PURE__ */ allocateDoubles(MAX_ATOMS);

function computeLogWeight(kind: Int, atom: Int, weight: number): number {
  if (kind === ENSEMBLE) return weight * Math.LN2;
  // The cache starts as zeros, which is not a valid entry.
  if (weight !== lastWeights[atom] || weight === 0.0) {
    lastWeights[atom] = weight;
    lastLogWeights[atom] = log(weight);
  }
  return lastLogWeights[atom];
}

/** Returns the log of the sum of the weights in `row`, or 0 if that is only rounding error. */
function computeLogTotalWeight(kind: Int, row: Int): number {
  let totalWeight = 0.0;
  for (let atom: Int = 0; atom < scratchBuffer[ATOM_COUNT + row]; atom++)
    totalWeight += getAtomWeight(kind, getAtomOffset(row, atom));
  // The weights sum to 1 within 1e-6, so two terms of the series suffice.
  const logTotalWeight = (totalWeight - 1.0) * (1.5 - 0.5 * totalWeight);
  return Math.abs(logTotalWeight) > 1e-14 ? logTotalWeight : 0.0;
}

/**
 * Sets each OFFSET to ln weight + `computeShapeOffset`, and pads every row to `atomCount` atoms.
 * Cards mostly share their weights and all shapes but the first, which are then evaluated once.
 */
export function prepareRows(kind: Int, atomCount: Int, rowCount: Int): void {
  const isAtomCountUniform = isColumnUniform(ATOM_COUNT, rowCount);
  let areWeightsUniform = isAtomCountUniform;
  for (let atom: Int = 0; atom < atomCount; atom++) {
    const atomOffset = getAtomOffset(0, atom);
    if (!isAtomCountUniform || atom >= scratchBuffer[ATOM_COUNT]) {
      for (let row: Int = 0; row < rowCount; row++)
        if (atom >= scratchBuffer[ATOM_COUNT + row]) padAtom(atomOffset + row);
    }
    areWeightsUniform = areWeightsUniform && isColumnUniform(atomOffset + WEIGHT, rowCount);
    const logWeight = computeLogWeight(kind, atom, scratchBuffer[atomOffset + WEIGHT]);
    if (areWeightsUniform && isShapeUniform(atomOffset, rowCount)) {
      const shapeOffset = computeShapeOffset(
        scratchBuffer[atomOffset + ALPHA],
        scratchBuffer[atomOffset + BETA],
      );
      fillRange(scratchBuffer, atomOffset + OFFSET, rowCount, logWeight + shapeOffset);
    } else {
      if (areWeightsUniform) fillRange(scratchBuffer, atomOffset + OFFSET, rowCount, logWeight);
      else
        for (let i = atomOffset; i < atomOffset + rowCount; i++)
          scratchBuffer[i + OFFSET] = computeLogWeight(kind, atom, scratchBuffer[i + WEIGHT]);
      addShapeOffsets(atomOffset, rowCount);
    }
  }
  for (let row: Int = 0; row < rowCount; row++) {
    const logTotalWeight = computeLogTotalWeight(kind, row);
    if (logTotalWeight === 0.0 && areWeightsUniform) return;
    for (let atom: Int = 0; logTotalWeight !== 0.0 && atom < atomCount; atom++) {
      const offset = getAtomOffset(row, atom) + OFFSET;
      scratchBuffer[offset] = scratchBuffer[offset] - logTotalWeight;
    }
  }
}

/** Runs `prepareRows` and computes each atom's RATE, for cards to be stored in a deck. */
export function prepareCards(kind: Int, atomCount: Int, rowCount: Int): void {
  prepareRows(kind, atomCount, rowCount);
  for (let atom: Int = 0; atom < atomCount; atom++) {
    const atomOffset = getAtomOffset(0, atom);
    const usesPowerLaw = isPowerLaw(kind, atom);
    if (isShapeUniform(atomOffset, rowCount)) {
      const beta = scratchBuffer[atomOffset + BETA];
      const hazard = computeInitialHazard(scratchBuffer[atomOffset + ALPHA], beta);
      if (isColumnUniform(atomOffset + TIME, rowCount)) {
        const rate = convertHazardToRate(
          hazard,
          beta,
          scratchBuffer[atomOffset + TIME],
          usesPowerLaw,
        );
        fillRange(scratchBuffer, atomOffset + RATE, rowCount, rate);
        continue;
      }
      fillRange(scratchBuffer, atomOffset + RATE, rowCount, hazard);
    } else {
      computeHazards(atomOffset, rowCount);
    }
    convertHazardsToRates(atomOffset, rowCount, usesPowerLaw);
  }
}
