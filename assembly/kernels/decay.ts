// Batch decay times. See `computeDecayTime` in models/mixture.ts, which takes the unsolved rows.

import { log } from "../math/log";
import { POWER_LAW, V2 } from "../models/kinds";
import { computeDecayTime, estimateDecayTime } from "../models/mixture";
import { getAddress } from "../runtime/host";
import { FIRST_ATOM, RESULT, TIME } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { approximateExpm1, estimateDecayDeltas } from "./initial-values";
import { POINTS, ROOTS, solveMoments, TARGETS } from "./moment-sums";

const MAX_STEP_COUNT: i32 = 6;
const STEP_TOLERANCE: f64 = 3e-6;
const MAX_CONDITION: f64 = 256.0;
/** Below this, the floor that `sumMoments` puts under each term could matter. */
const MIN_RECALL: f64 = 1e-30;

/** Sets POINTS to an initial value for each single-atom row, or to NaN. */
function estimateSingleAtomTimes(kind: i32, atomAddress: usize, hazard: f64, byteCount: i32): void {
  estimateDecayDeltas(atomAddress, hazard, POINTS, byteCount);
  for (let i = 0; i < byteCount; i += 16) {
    let ratio = v128.load(i, POINTS);
    if (kind === POWER_LAW) ratio = approximateExpm1(f64x2.mul(ratio, f64x2.splat(0.5 * Math.LN2)));
    v128.store(i, f64x2.mul(ratio, v128.load(atomAddress + i, TIME * 8)), POINTS);
  }
}

/**
 * Sets RESULT to the elapsed time at which each prepared row's recall falls to `recall`. Relative
 * error: 5e-13.
 */
export function solveDecayTimes(kind: i32, atomCount: i32, rowCount: i32, recall: f64): void {
  const hazard = -log(recall);
  const atomAddress = getAddress(scratchBuffer, FIRST_ATOM);
  // At recall ½ the scalar estimate recognizes the rows that need no search.
  const hasEstimates = (kind === V2 || kind === POWER_LAW) && recall !== 0.5;
  if (hasEstimates) estimateSingleAtomTimes(kind, atomAddress, hazard, rowCount << 3);
  for (let row = 0; row < rowCount; row++) {
    if (!(hasEstimates && load<f64>(row << 3, POINTS) > 0.0))
      store<f64>(row << 3, estimateDecayTime(kind, row, recall, hazard), POINTS);
    store<f64>(row << 3, recall, TARGETS);
  }
  const maxStepCount = recall > MIN_RECALL ? MAX_STEP_COUNT : 0;
  solveMoments(
    kind,
    atomAddress,
    atomCount,
    rowCount << 3,
    maxStepCount,
    STEP_TOLERANCE,
    MAX_CONDITION,
  );
  for (let row = 0; row < rowCount; row++) {
    const root = load<f64>(row << 3, ROOTS);
    scratchBuffer[RESULT + row] = root > 0.0 ? root : computeDecayTime(kind, row, recall);
  }
}
