// exp2 and log2 on f32x4 vectors. They need no initialization, so any module may import them.

import { EXP2_0, EXP2_1, EXP2_2, EXP2_3, EXP2_4, LOG2_0, LOG2_1, LOG2_2 } from "./coefficients";

/**
 * Adding this to a small float leaves its rounded value, plus the exponent bias, in the low bits.
 */
const ROUNDING_BIAS: f32 = 12582912.0 + 127.0;

// Loaded from memory, since V8 would rebuild a literal on every iteration.
const EXP2: usize = memory.data<f32>([EXP2_0, EXP2_1, EXP2_2, EXP2_3, EXP2_4], 4);
const LOG2: usize = memory.data<f32>([LOG2_0, LOG2_1, LOG2_2], 4);
const ROUNDING_BIAS_DATA: usize = memory.data<f32>([ROUNDING_BIAS], 4);
const UNDERFLOW: usize = memory.data<f32>([-127.0], 4);
const ONE: usize = memory.data<f32>([1.0], 4);
const SQRT_TWO: usize = memory.data<f32>([Math.SQRT2 as f32], 4);
const ZEROS: usize = memory.data(16, 16);
const EXPONENT_MASK: usize = memory.data<i32>([0x7f800000], 4);

/**
 * Broadcasts the float at `index` in `constants`, a `memory.data<f32>` segment, to all four lanes.
 */
/** @inline */
export function loadSplat(constants: usize, index: i32 = 0): v128 {
  return v128.load32_splat(constants + ((index as usize) << 2));
}

/**
 * Returns `constant` in a form that V8 keeps in a register during a loop. Call it before the loop.
 */
/** @inline */
export function pinToRegister(constant: v128): v128 {
  return v128.or(constant, v128.load(ZEROS));
}

/** Broadcasts `value` to four lanes, pinned to a register. */
/** @inline */
export function splatFloat(value: f64): v128 {
  return pinToRegister(f32x4.splat(value as f32));
}

/** @inline */
export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

/** Converts the four doubles in `low` and `high` to one f32x4 vector. */
/** @inline */
export function narrowToFloats(low: v128, high: v128): v128 {
  return i64x2.shuffle(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}

/** 2^y for y ≤ 127: exactly 1 at 0, and 0 below −126.5. Relative error above −126: 4e-7. */
/** @inline */
export function exp2(y: v128): v128 {
  const clampedY = f32x4.pmax(y, loadSplat(UNDERFLOW));
  const rounded = f32x4.add(clampedY, loadSplat(ROUNDING_BIAS_DATA));
  const r = f32x4.sub(clampedY, f32x4.sub(rounded, loadSplat(ROUNDING_BIAS_DATA)));
  const square = f32x4.mul(r, r);
  const highOrderTerms = multiplyAdd(r, loadSplat(EXP2, 4), loadSplat(EXP2, 3));
  const midOrderTerms = multiplyAdd(r, loadSplat(EXP2, 2), loadSplat(EXP2, 1));
  const lowOrderTerms = multiplyAdd(r, loadSplat(EXP2, 0), loadSplat(ONE));
  const power = multiplyAdd(
    multiplyAdd(highOrderTerms, square, midOrderTerms),
    square,
    lowOrderTerms,
  );
  return f32x4.mul(power, i32x4.shl(rounded, 23));
}

/** The power of two within a factor of √2 of x. */
/** @inline */
function roundToPowerOfTwo(x: v128): v128 {
  return v128.and(f32x4.mul(x, loadSplat(SQRT_TWO)), loadSplat(EXPONENT_MASK));
}

/** log2(power · (1 + s) / (1 − s)), for a power of two and |s| ≤ 3 − √8. */
/** @inline */
function computeReducedLog2(power: v128, s: v128): v128 {
  const exponent = f32x4.convert_i32x4_s(i32x4.shr_s(i32x4.sub(power, loadSplat(ONE)), 23));
  const z = f32x4.mul(s, s);
  const slope = multiplyAdd(
    multiplyAdd(z, loadSplat(LOG2, 2), loadSplat(LOG2, 1)),
    z,
    loadSplat(LOG2, 0),
  );
  return multiplyAdd(s, slope, exponent);
}

/** log2 x, for x from 1e-37 to 1e38. Relative error: 4e-7. */
/** @inline */
export function log2(x: v128): v128 {
  const power = roundToPowerOfTwo(x);
  return computeReducedLog2(power, f32x4.div(f32x4.sub(x, power), f32x4.add(x, power)));
}

/** log2(1 + x), for x from 0 to 1e38. Relative error above 1e-37: 4e-7. */
/** @inline */
export function log2OnePlus(x: v128): v128 {
  const one = loadSplat(ONE);
  const power = roundToPowerOfTwo(f32x4.add(x, one));
  const numerator = f32x4.add(x, f32x4.sub(one, power));
  return computeReducedLog2(power, f32x4.div(numerator, f32x4.add(x, f32x4.add(one, power))));
}
