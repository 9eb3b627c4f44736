// The pure backend's implementation of shapes.ts, which documents each function.

import { computeInitialHazard, convertHazardToRate } from "../models/bound";
import { computeShapeOffset } from "../models/log-recall";
import { Int } from "../runtime/host";
import { ALPHA, BETA, OFFSET, RATE, TIME } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";

export function addShapeOffsets(atomOffset: Int, rowCount: Int): void {
  for (let i = atomOffset; i < atomOffset + rowCount; i++)
    scratchBuffer[i + OFFSET] += computeShapeOffset(
      scratchBuffer[i + ALPHA],
      scratchBuffer[i + BETA],
    );
}

export function computeHazards(atomOffset: Int, rowCount: Int): void {
  for (let i = atomOffset; i < atomOffset + rowCount; i++)
    scratchBuffer[i + RATE] = computeInitialHazard(
      scratchBuffer[i + ALPHA],
      scratchBuffer[i + BETA],
    );
}

export function convertHazardsToRates(atomOffset: Int, rowCount: Int, usesPowerLaw: boolean): void {
  for (let i = atomOffset; i < atomOffset + rowCount; i++) {
    scratchBuffer[i + RATE] = convertHazardToRate(
      scratchBuffer[i + RATE],
      scratchBuffer[i + BETA],
      scratchBuffer[i + TIME],
      usesPowerLaw,
    );
  }
}
