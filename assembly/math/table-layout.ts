// The dimensions of the piecewise tables. Like layout.ts, this file must have no imports.

export const PIECES_PER_OCTAVE = 64;
export const PIECE_TERMS = 6;
/** Shifting the high word by this leaves the exponent and six bits of the mantissa. */
export const PIECE_SHIFT = 14;

export const TABLE_START = 0.015625;
/** Above this argument, the rounding error of ln Γ alone would exceed 1e-12. */
export const TABLE_END = 1024.0;
export const TABLE_PIECE_COUNT = 16 * PIECES_PER_OCTAVE;
/** A shared curve is tabulated on [1, CURVE_END). */
export const CURVE_END = 65536.0;
/** The capacity of the shared-curve cache. */
export const MAX_CURVE_COUNT = 8;
export const TABLE_LENGTH = TABLE_PIECE_COUNT * PIECE_TERMS;
export const CURVE_TABLES_LENGTH = MAX_CURVE_COUNT * TABLE_LENGTH;
/** An entry of that cache has 2^ENTRY_BITS doubles. */
export const ENTRY_BITS = 3;
export const ENTRY_STRIDE = 1 << ENTRY_BITS;
export const ENTRIES_LENGTH = MAX_CURVE_COUNT * ENTRY_STRIDE;
