// The ts-fsrs models, which serve as policies and as the simulated memory.

import { clipFSRS6Parameters } from "ts-fsrs/models/fsrs-6";
import { FSRS7Model } from "ts-fsrs/models/fsrs-7";
import { createFsrs6 } from "../fsrs-peer";

/** ts-fsrs bounds the same-day weights more tightly than `fitFsrs` does. */
export function createClippedFsrs6(weights: number[]): ReturnType<typeof createFsrs6> {
  return createFsrs6(clipFSRS6Parameters(weights, 1, true));
}

export function createFsrs7(weights: number[]): ReturnType<typeof FSRS7Model.create> {
  return FSRS7Model.create({ config: { weights } });
}
