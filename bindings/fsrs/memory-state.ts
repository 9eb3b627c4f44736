// FSRS's memory state, and its validation.

import { MAX_STABILITY } from "../../assembly/fsrs/common";
import { FAST_STABILITY_RATIO, MIN_STABILITY } from "../../assembly/fsrs/fsrs7";
import { checkBetween, checkObject } from "../checks/values";

/** The memory state of ts-fsrs. Stabilities are in days, from 0.0001 to 36,500. */
export interface FsrsModel {
  stability: number;
  /** From 1 to 10. */
  difficulty: number;
  /** FSRS-7 only. Default 0.8 × `stability`, as after a first review. */
  stabilityFast?: number;
}

/** The range of each field, in the order of a flat model. */
export const FIELD_RANGES: readonly (readonly [min: number, max: number])[] = [
  [MIN_STABILITY, MAX_STABILITY],
  [1, 10],
  [MIN_STABILITY, MAX_STABILITY],
];

/** Validates `model`, and writes its fields to `values` from `offset`: two, or three in FSRS-7. */
export function flattenModel(
  version: 6 | 7,
  model: unknown,
  values: Float64Array,
  offset: number,
): void {
  checkObject("model", model);
  const { stability, difficulty, stabilityFast } = model as FsrsModel;
  values[offset] = checkBetween("model stability", stability, MIN_STABILITY, MAX_STABILITY);
  values[offset + 1] = checkBetween("model difficulty", difficulty, 1, 10);
  if (version === 6) return;
  const fastStability = stabilityFast ?? Math.max(FAST_STABILITY_RATIO * stability, MIN_STABILITY);
  values[offset + 2] = checkBetween(
    "model stabilityFast",
    fastStability,
    MIN_STABILITY,
    MAX_STABILITY,
  );
}
