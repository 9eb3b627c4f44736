// The column offsets of the buffer that passes a block of reviews to FSRS. Times are in days.

export const BLOCK_SIZE = 2048;

/** Days since the card's previous review; negative for its first review. */
export const ELAPSED_DAYS = 0;
/** The elapsed days at which to predict recall; NaN to skip the prediction. */
export const QUERY_DAYS = BLOCK_SIZE;
/** The review's rating, or 0 to skip the state update. */
export const RATING = 2 * BLOCK_SIZE;
// Outputs: the card's state before the review.
export const RECALL = 3 * BLOCK_SIZE;
export const STABILITY = 4 * BLOCK_SIZE;
export const DIFFICULTY = 5 * BLOCK_SIZE;
/** FSRS-7 only. */
export const FAST_STABILITY = 6 * BLOCK_SIZE;
export const WEIGHTS = 7 * BLOCK_SIZE;
const MAX_WEIGHT_COUNT = 34;
export const BUFFER_LENGTH = WEIGHTS + MAX_WEIGHT_COUNT;
