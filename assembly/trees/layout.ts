// The layout of the buffer that passes rows to the tree builder and returns trees.

export const MAX_DEPTH = 8;
export const BIN_COUNT = 64;
export const BUFFER_LENGTH = 16384;

// A tree is complete, with node n's children at 2n + 1 and 2n + 2. A row goes left if its bin is
// at most the node's.
export const SPLIT_FEATURES = 0;
export const SPLIT_BINS = 256;
export const LEAF_VALUES = 512;
/** 1 for each feature that the next tree may split on. */
export const FEATURE_MASK = 768;
