// The column offsets of a block of cards, which shares the buffer with a block of reviews. RESULT,
// CANDIDATE_ROWS and LAST_REVIEW are those of the core, as bindings/store/ requires.

import { Int } from "../runtime/host";
import { COLUMN_STRIDE, LAST_REVIEW } from "../runtime/layout";

export const CARD_STABILITY: Int = LAST_REVIEW + COLUMN_STRIDE;
export const CARD_DIFFICULTY: Int = LAST_REVIEW + 2 * COLUMN_STRIDE;
export const CARD_FAST_STABILITY: Int = LAST_REVIEW + 3 * COLUMN_STRIDE;

// The parameters of the forgetting curves, derived from the above. FSRS-6 has only the slow curve.
export const SLOW_SCALE: Int = LAST_REVIEW + 4 * COLUMN_STRIDE;
export const FAST_SCALE: Int = LAST_REVIEW + 5 * COLUMN_STRIDE;
export const FAST_DECAY: Int = LAST_REVIEW + 6 * COLUMN_STRIDE;
export const FAST_WEIGHT: Int = LAST_REVIEW + 7 * COLUMN_STRIDE;

/** The columns above are followed by single-precision columns with the same layout. */
export const FLOAT_COLUMNS: Int = LAST_REVIEW + 9 * COLUMN_STRIDE;
