// Initial values for root finding, usually close enough for a single Halley step.
//
// With z = x + (β − 1)/2 and q = z² − (β² − 1)/12, estimate.ts gives
//   ln Γ(x + β) − ln Γ(x) ≈ (β/2) (ln q − k / p²),
// where k = (β² − 1) (β² − 4) / 360 and p = q − (β² − 16)/63. So a hazard h multiplies q by about
// e^(2h/β), and one more iteration adds the change in k / p².

import { ALPHA, BETA } from "../runtime/layout";
import { keepOrNaN, multiplyAdd, ONES } from "./vector";

const CONSTANTS: usize = memory.data<f64>(
  [0.5, 2.0, 1.0 / 12.0, 60.0, 1.0 / 360.0, 3.0, 1.0 / 63.0, 15.0, 12.0],
  8,
);

/** @inline */
function loadConstant(index: i32): v128 {
  return v128.load64_splat(index << 3, CONSTANTS);
}

/** e^(2t) − 1, from the [3/3] Padé form of e^t. Relative error: 1e-5 up to `t` = 0.9, NaN from √2. */
export function approximateExpm1(t: v128): v128 {
  const square = f64x2.mul(t, t);
  const oddTerms = f64x2.mul(t, f64x2.add(square, loadConstant(3)));
  const evenTerms = multiplyAdd(
    square,
    loadConstant(8),
    f64x2.add(loadConstant(3), loadConstant(3)),
  );
  const growth = f64x2.div(f64x2.add(oddTerms, oddTerms), f64x2.sub(evenTerms, oddTerms));
  return keepOrNaN(
    f64x2.mul(growth, f64x2.add(growth, loadConstant(1))),
    f64x2.lt(square, loadConstant(1)),
  );
}

/**
 * Sets `target` to the x at which −ln E[p^x] = `hazard`, for the atoms at `atomAddress`. Relative
 * error: about 1e-4 for α ≥ β ≥ 1, and 1e-2 otherwise. NaN if α is under ½ or under β/4.
 */
export function estimateDecayDeltas(
  atomAddress: usize,
  hazard: f64,
  target: usize,
  byteCount: i32,
): void {
  const hazards = f64x2.splat(hazard);
  for (let i = 0; i < byteCount; i += 16)
    v128.store(
      target + i,
      approximateExpm1(f64x2.div(hazards, v128.load(atomAddress + i, BETA * 8))),
    );
  for (let i = 0; i < byteCount; i += 16) {
    const one = v128.load(ONES);
    const alpha = v128.load(atomAddress + i, ALPHA * 8);
    const beta = v128.load(atomAddress + i, BETA * 8);
    const growth = v128.load(target + i);
    const z = multiplyAdd(f64x2.sub(beta, one), loadConstant(0), alpha);
    const excess = f64x2.sub(f64x2.mul(beta, beta), one);
    const q = f64x2.sub(f64x2.mul(z, z), f64x2.mul(excess, loadConstant(2)));
    const k = f64x2.mul(f64x2.mul(excess, loadConstant(4)), f64x2.sub(excess, loadConstant(5)));
    const p = f64x2.sub(q, f64x2.mul(f64x2.sub(excess, loadConstant(7)), loadConstant(6)));
    const increment = f64x2.mul(q, growth);
    const newP = f64x2.add(p, increment);
    const product = f64x2.mul(p, newP);
    const correction = f64x2.div(
      f64x2.mul(f64x2.mul(k, increment), f64x2.add(p, newP)),
      f64x2.mul(product, product),
    );
    const zSquared = f64x2.sub(
      multiplyAdd(z, z, increment),
      f64x2.mul(f64x2.add(q, increment), correction),
    );
    const validMask = f64x2.ge(
      f64x2.add(alpha, alpha),
      f64x2.pmax(f64x2.mul(beta, loadConstant(0)), one),
    );
    v128.store(target + i, keepOrNaN(f64x2.sub(f64x2.sqrt(zSquared), z), validMask));
  }
}
