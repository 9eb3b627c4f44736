// Streams reviews through the buffer of assembly/fsrs.

import {
  BLOCK_SIZE,
  DIFFICULTY,
  ELAPSED_DAYS,
  FAST_STABILITY,
  QUERY_DAYS,
  RATING,
  RECALL,
  STABILITY,
} from "../../assembly/fsrs/layout";
import { loadFsrsModule } from "./module";

export type FsrsKernel = "replayFsrs6" | "replayFsrs7";

/** Reviews grouped by card and sorted by time. */
export interface FsrsReviews {
  /** Days since the card's previous review; negative for its first review. */
  elapsedDays: Float64Array;
  /** The elapsed days at which to predict recall; NaN to skip the prediction. */
  queryDays: Float64Array;
  /** A card's last review may have rating 0, which skips its state update. */
  ratings: Float64Array;
}

/** The card's state before each review. The values are unspecified for a first review. */
export interface FsrsStates {
  recall: Float64Array;
  stability: Float64Array;
  difficulty: Float64Array;
  /** FSRS-7 only. */
  stabilityFast?: Float64Array;
}

const OUTPUT_OFFSETS = {
  recall: RECALL,
  stability: STABILITY,
  difficulty: DIFFICULTY,
  stabilityFast: FAST_STABILITY,
};

/** Replays the reviews with `kernel` and `weights`, and fills the arrays present in `out`. */
export function replayFsrs(
  kernel: FsrsKernel,
  weights: readonly number[],
  { elapsedDays, queryDays, ratings }: FsrsReviews,
  out: Partial<FsrsStates>,
): void {
  const instance = loadFsrsModule(weights);
  const { scratchBuffer: buffer } = instance;
  for (let start = 0; start < elapsedDays.length; start += BLOCK_SIZE) {
    const reviewCount = Math.min(BLOCK_SIZE, elapsedDays.length - start);
    buffer.set(elapsedDays.subarray(start, start + reviewCount), ELAPSED_DAYS);
    buffer.set(queryDays.subarray(start, start + reviewCount), QUERY_DAYS);
    buffer.set(ratings.subarray(start, start + reviewCount), RATING);
    instance[kernel](reviewCount);
    for (const [name, offset] of Object.entries(OUTPUT_OFFSETS))
      out[name as keyof FsrsStates]?.set(buffer.subarray(offset, offset + reviewCount), start);
  }
}
