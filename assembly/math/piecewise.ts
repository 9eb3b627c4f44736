// Piecewise quintic approximation of a smooth function, with 64 pieces per octave, indexed by the
// argument's bits.

import { allocateDoubles, Doubles, getHighWord, Int } from "../runtime/host";
import { PIECE_SHIFT, PIECE_TERMS, PIECES_PER_OCTAVE, TABLE_PIECE_COUNT } from "./table-layout";

const nodes: Doubles = /* @__PURE__ */ allocateDoubles(PIECE_TERMS);
const coefficients: Doubles = /* @__PURE__ */ allocateDoubles(PIECE_TERMS);

/** Returns the index of the piece that contains `x`, modulo `pieceCount` (a power of two). */
/** @inline */
export function getPieceIndex(x: number, pieceCount: Int): Int {
  return (getHighWord(x) >> PIECE_SHIFT) & (pieceCount - 1);
}

/** Interpolates f over [start, start + width], given f(start) and f(start + d) − f(start). */
export function fitPiece(
  table: Doubles,
  piece: Int,
  start: number,
  width: number,
  startValue: number,
  computeIncrement: (start: number, d: number) => number,
): void {
  // Chebyshev nodes, scaled to include both endpoints so that adjacent pieces are continuous.
  nodes[1] = width * 0.13397459621556135;
  nodes[2] = width * 0.36602540378443865;
  nodes[3] = width - nodes[2];
  nodes[4] = width - nodes[1];
  nodes[5] = width;
  coefficients[0] = 0.0;
  for (let i: Int = 1; i < PIECE_TERMS; i++) coefficients[i] = computeIncrement(start, nodes[i]);
  // Newton's divided differences, then expanded into powers of d.
  for (let order: Int = 1; order < PIECE_TERMS; order++) {
    for (let i: Int = PIECE_TERMS - 1; i >= order; i--) {
      coefficients[i] = (coefficients[i] - coefficients[i - 1]) / (nodes[i] - nodes[i - order]);
    }
  }
  for (let order: Int = PIECE_TERMS - 2; order > 0; order--) {
    for (let i: Int = order; i < PIECE_TERMS - 1; i++) {
      coefficients[i] = coefficients[i] - nodes[order] * coefficients[i + 1];
    }
  }
  coefficients[0] = startValue;
  for (let i: Int = 0; i < PIECE_TERMS; i++) table[piece * PIECE_TERMS + i] = coefficients[i];
}

/**
 * Fits f on [minX, maxX), both powers of two, into `table` from `firstPiece`, and fills
 * `pieceStarts`.
 */
export function fitOctaves(
  table: Doubles,
  firstPiece: Int,
  pieceStarts: Doubles,
  minX: number,
  maxX: number,
  computeValue: (start: number) => number,
  computeIncrement: (start: number, d: number) => number,
): void {
  for (let octave = minX; octave < maxX; octave *= 2.0) {
    const width = octave / PIECES_PER_OCTAVE;
    for (let start = octave; start < 2.0 * octave; start += width) {
      const piece = getPieceIndex(start, TABLE_PIECE_COUNT);
      pieceStarts[piece] = start;
      fitPiece(table, firstPiece + piece, start, width, computeValue(start), computeIncrement);
    }
  }
}

/** Evaluates `piece` at distance `d` from its start. */
/** @inline */
export function evaluatePiece(table: Doubles, piece: Int, d: number): number {
  const offset = piece * PIECE_TERMS;
  const dSquared = d * d;
  const evenTerms = table[offset + 2] + dSquared * table[offset + 4];
  const oddTerms =
    table[offset + 1] + dSquared * (table[offset + 3] + dSquared * table[offset + 5]);
  return table[offset] + (dSquared * evenTerms + d * oddTerms);
}

/** @inline */
export function evaluatePieceSlope(table: Doubles, piece: Int, d: number): number {
  const offset = piece * PIECE_TERMS;
  const highOrderTerms =
    3.0 * table[offset + 3] + d * (4.0 * table[offset + 4] + 5.0 * d * table[offset + 5]);
  return table[offset + 1] + 2.0 * d * table[offset + 2] + d * d * highOrderTerms;
}

/** Returns the second derivative of `piece` at `d`, with a relative error of about 1e-5. */
/** @inline */
export function evaluatePieceCurvature(table: Doubles, piece: Int, d: number): number {
  const offset = piece * PIECE_TERMS;
  return 2.0 * table[offset + 2] + d * (6.0 * table[offset + 3] + 12.0 * d * table[offset + 4]);
}
