// ln Γ by table lookup, with no logarithm or division. Error: 2e-15 + 4e-16 |ln Γ(x)|.

import { allocateDoubles, Doubles } from "../runtime/host";
import { computeLogGammaIncrement, logGamma } from "./gamma";
import {
  evaluatePiece,
  evaluatePieceCurvature,
  evaluatePieceSlope,
  fitOctaves,
  getPieceIndex,
} from "./piecewise";
import {
  PIECE_TERMS,
  TABLE_END,
  TABLE_LENGTH,
  TABLE_PIECE_COUNT,
  TABLE_START,
} from "./table-layout";

export const gammaTable: Doubles = /* @__PURE__ */ allocateDoubles(TABLE_LENGTH);
const pieceStarts: Doubles = /* @__PURE__ */ allocateDoubles(TABLE_PIECE_COUNT);

export function buildGammaTable(): void {
  fitOctaves(
    gammaTable,
    0,
    pieceStarts,
    TABLE_START,
    TABLE_END,
    logGamma,
    computeLogGammaIncrement,
  );
}

/** @inline */
export function isInTableRange(minX: number, maxX: number): boolean {
  return minX >= TABLE_START && maxX < TABLE_END;
}

/** @inline */
export function lookUpLogGamma(x: number): number {
  const piece = getPieceIndex(x, TABLE_PIECE_COUNT);
  return evaluatePiece(gammaTable, piece, x - pieceStarts[piece]);
}

/** Returns ln Γ at the start of the piece that contains `x`. */
/** @inline */
export function approximateLogGamma(x: number): number {
  return gammaTable[getPieceIndex(x, TABLE_PIECE_COUNT) * PIECE_TERMS];
}

/** The derivative of ln Γ(y) − ln Γ(y + β), to 1e-8. */
export function lookUpRatioSlope(y: number, beta: number): number {
  const lowPiece = getPieceIndex(y, TABLE_PIECE_COUNT);
  const highPiece = getPieceIndex(y + beta, TABLE_PIECE_COUNT);
  const highSlope = evaluatePieceSlope(gammaTable, highPiece, y + beta - pieceStarts[highPiece]);
  return evaluatePieceSlope(gammaTable, lowPiece, y - pieceStarts[lowPiece]) - highSlope;
}

export function lookUpRatioCurvature(y: number, beta: number): number {
  const lowPiece = getPieceIndex(y, TABLE_PIECE_COUNT);
  const highPiece = getPieceIndex(y + beta, TABLE_PIECE_COUNT);
  const highCurvature = evaluatePieceCurvature(
    gammaTable,
    highPiece,
    y + beta - pieceStarts[highPiece],
  );
  return evaluatePieceCurvature(gammaTable, lowPiece, y - pieceStarts[lowPiece]) - highCurvature;
}
