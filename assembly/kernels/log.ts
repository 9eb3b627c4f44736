// The natural logarithm of a column, with a small relative error even near 1. The loop counters are
// byte offsets, and `target` may equal `source`.

import { COLUMN_STRIDE } from "../runtime/layout";
import { pinToRegister } from "./floats";
import { multiplyAdd, ONES, splatDouble } from "./vector";

const SQRT_HALF_BITS: i64 = (0x3fe6a09e as i64) << 32;
/** The series of (atanh s / s − 1) / s² in s², from the highest order down. */
const ATANH_COEFFICIENTS: usize = memory.data<f64>([
  1.0 / 21.0,
  1.0 / 19.0,
  1.0 / 17.0,
  1.0 / 15.0,
  1.0 / 13.0,
  1.0 / 11.0,
  1.0 / 9.0,
  1.0 / 7.0,
  1.0 / 5.0,
  1.0 / 3.0,
]);

// x = 2^k (1 + f), and s = f / (2 + f). Short loops keep more lanes in flight.
const F_VALUES: usize = memory.data(COLUMN_STRIDE * 8, 64);
const S_VALUES: usize = memory.data(COLUMN_STRIDE * 8, 64);
const CORRECTIONS: usize = memory.data(COLUMN_STRIDE * 8, 64);

/** Evaluates every other coefficient from byte offset `i`, as a polynomial in `x`. */
/** @inline */
function sumAlternateTerms(i: i32, x: v128): v128 {
  let sum = v128.load64_splat(i, ATANH_COEFFICIENTS);
  sum = multiplyAdd(sum, x, v128.load64_splat(i + 16, ATANH_COEFFICIENTS));
  sum = multiplyAdd(sum, x, v128.load64_splat(i + 32, ATANH_COEFFICIENTS));
  sum = multiplyAdd(sum, x, v128.load64_splat(i + 48, ATANH_COEFFICIENTS));
  return multiplyAdd(sum, x, v128.load64_splat(i + 64, ATANH_COEFFICIENTS));
}

/** ln x for a positive, normal x, by the method of math/log.ts. Relative error: 4e-16. */
export function computeLogs(source: usize, target: usize, byteCount: i32): void {
  const one = v128.load(ONES);
  const sqrtHalfBits = pinToRegister(i64x2.splat(SQRT_HALF_BITS));
  const logTwo = splatDouble(Math.LN2);
  for (let i = 0; i < byteCount; i += 16) {
    const x = v128.load(source + i);
    const shifted = i64x2.sub(x, sqrtHalfBits);
    const exponents = i32x4.shr_s(i32x4.shuffle(shifted, shifted, 1, 3, 1, 3), 20);
    const mantissa = i64x2.sub(x, i64x2.shl(i64x2.shr_u(shifted, 52), 52));
    const f = f64x2.sub(mantissa, one);
    v128.store(i, f, F_VALUES);
    v128.store(i, f64x2.div(f, f64x2.add(mantissa, one)), S_VALUES);
    v128.store(target + i, f64x2.mul(f64x2.convert_low_i32x4_s(exponents), logTwo));
  }
  for (let i = 0; i < byteCount; i += 16) {
    const f = v128.load(i, F_VALUES);
    const s = v128.load(i, S_VALUES);
    const sSquared = f64x2.mul(s, s);
    // Horner's rule on the even and odd terms separately, which halves its latency.
    const sFourth = f64x2.mul(sSquared, sSquared);
    const series = multiplyAdd(
      sumAlternateTerms(0, sFourth),
      sFourth,
      f64x2.mul(sumAlternateTerms(8, sFourth), sSquared),
    );
    const logMantissa = f64x2.sub(f, f64x2.mul(s, f64x2.sub(f, f64x2.add(series, series))));
    v128.store(target + i, f64x2.add(v128.load(target + i), logMantissa));
  }
}

/** `scale` · ln(1 + x) for a finite x ≥ 0. Relative error: 6e-16. */
export function computeLog1ps(source: usize, target: usize, byteCount: i32, scale: f64): void {
  const one = v128.load(ONES);
  for (let i = 0; i < byteCount; i += 16) {
    const x = v128.load(source + i);
    const sum = f64x2.add(x, one);
    v128.store(i, f64x2.div(f64x2.sub(x, f64x2.sub(sum, one)), sum), CORRECTIONS);
    v128.store(target + i, sum);
  }
  computeLogs(target, target, byteCount);
  const scales = f64x2.splat(scale);
  for (let i = 0; i < byteCount; i += 16)
    v128.store(
      target + i,
      f64x2.mul(f64x2.add(v128.load(target + i), v128.load(i, CORRECTIONS)), scales),
    );
}
