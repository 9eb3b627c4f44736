// Two vectorized lookups in the log-gamma table. gamma-ratio.web.ts is the JavaScript
// implementation.

import { gammaTable } from "./gamma-table";
import { getPieceIndex } from "./piecewise";
import { PIECE_SHIFT, PIECE_TERMS, TABLE_PIECE_COUNT } from "./table-layout";

const PIECE_MASK: i64 = (-1 as i64) << (32 + PIECE_SHIFT);
const PIECE_MASK_PAIR: usize = memory.data<i64>([PIECE_MASK, PIECE_MASK], 16);

/** Returns ln Γ(y) − ln Γ(y + β). Both arguments must be in the table's range. */
export function lookUpLogGammaRatio(y: f64, beta: f64): f64 {
  const firstAddress =
    changetype<usize>(gammaTable) + getPieceIndex(y, TABLE_PIECE_COUNT) * (PIECE_TERMS * 8);
  const secondAddress =
    changetype<usize>(gammaTable) + getPieceIndex(y + beta, TABLE_PIECE_COUNT) * (PIECE_TERMS * 8);
  const x = f64x2(y, y + beta);
  const d = f64x2.sub(x, v128.and(x, v128.load(PIECE_MASK_PAIR)));
  const dSquared = f64x2.mul(d, d);
  const firstTerms = f64x2.add(
    f64x2.mul(v128.load(firstAddress, 32), i64x2.shuffle(dSquared, dSquared, 0, 0)),
    v128.load(firstAddress, 16),
  );
  const secondTerms = f64x2.add(
    f64x2.mul(v128.load(secondAddress, 32), i64x2.shuffle(dSquared, dSquared, 1, 1)),
    v128.load(secondAddress, 16),
  );
  const highOrderTerms = f64x2.add(
    i64x2.shuffle(firstTerms, secondTerms, 0, 2),
    f64x2.mul(i64x2.shuffle(firstTerms, secondTerms, 1, 3), d),
  );
  const slopes = v128.load64_lane(secondAddress, v128.load64_zero(firstAddress, 8), 1, 8);
  const increments = f64x2.add(f64x2.mul(highOrderTerms, dSquared), f64x2.mul(slopes, d));
  return (
    load<f64>(firstAddress) -
    load<f64>(secondAddress) +
    (f64x2.extract_lane(increments, 0) - f64x2.extract_lane(increments, 1))
  );
}
