// The offsets of a block of rows and of its sums in the regression buffer.

export const BLOCK_SIZE = 512;
/** Slightly longer than a block, so that the columns map to different cache sets. */
export const COLUMN_STRIDE = BLOCK_SIZE + 8;
export const MAX_COLUMN_COUNT = 100;

export const ROW_WEIGHTS = 0;
export const ROW_TARGETS = COLUMN_STRIDE;
export const WEIGHTED_COLUMN = 2 * COLUMN_STRIDE;
export const DESIGN_MATRIX = 3 * COLUMN_STRIDE;
export const NORMAL_SUMS = DESIGN_MATRIX + MAX_COLUMN_COUNT * COLUMN_STRIDE;
export const BUFFER_LENGTH = NORMAL_SUMS + ((MAX_COLUMN_COUNT * (MAX_COLUMN_COUNT + 3)) >> 1);
