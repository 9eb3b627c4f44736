// The layout of the scratch buffer. This file has no imports, so esbuild inlines its constants,
// which the pure backend needs for performance.

export const MAX_ATOMS = 64;
export const BLOCK_BITS = 9;
export const BLOCK_SIZE = 1 << BLOCK_BITS;
/** One cache line longer than a block, so that a card's fields map to different cache sets. */
export const COLUMN_STRIDE = BLOCK_SIZE + 8;
/** The doubles of checksum state at RESULT. */
export const CHECKSUM_LENGTH = 32;

// Column offsets.
export const RESULT = 0;
export const ELAPSED = COLUMN_STRIDE;
export const QUIZ_TIME = 3 * COLUMN_STRIDE;
export const QUIZ_SUCCESSES = 4 * COLUMN_STRIDE;
export const QUIZ_TOTAL = 5 * COLUMN_STRIDE;
export const QUIZ_Q0 = 6 * COLUMN_STRIDE;
export const FIRST_ARGUMENT = 2 * COLUMN_STRIDE;
export const SECOND_ARGUMENT = 3 * COLUMN_STRIDE;
/** The indices of the rows that need exact evaluation. */
export const CANDIDATE_ROWS = 2 * COLUMN_STRIDE;
export const LAST_REVIEW = 7 * COLUMN_STRIDE;
export const ATOM_COUNT = 8 * COLUMN_STRIDE;
export const FIRST_ATOM = 9 * COLUMN_STRIDE;

// Column offsets relative to the start of an atom.
/** In the family's representation: log2 for an ensemble, linear otherwise. */
export const WEIGHT = 0;
export const ALPHA = COLUMN_STRIDE;
export const BETA = 2 * COLUMN_STRIDE;
export const TIME = 3 * COLUMN_STRIDE;
/** The time-independent term of the atom's log-recall: see `prepareRows`. */
export const OFFSET = 4 * COLUMN_STRIDE;
/** The decay rate of the atom's lower bound: see models/bound.ts. */
export const RATE = 5 * COLUMN_STRIDE;
export const ATOM_STRIDE = 6 * COLUMN_STRIDE;

/** The double-precision columns are followed by single-precision columns with the same layout. */
export const DOUBLES_LENGTH = FIRST_ATOM + MAX_ATOMS * ATOM_STRIDE;
export const SCRATCH_LENGTH = DOUBLES_LENGTH + (DOUBLES_LENGTH >> 1);
