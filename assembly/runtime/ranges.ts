// Vector operations on ranges of an array. ranges.web.ts is the JavaScript implementation.

import { Doubles, getAddress } from "./host";
import { CHECKSUM_LENGTH } from "./layout";

/** @inline */
function compareFour(a: usize, b: usize): v128 {
  return v128.and(
    f64x2.eq(v128.load(a), v128.load(b)),
    f64x2.eq(v128.load(a, 16), v128.load(b, 16)),
  );
}

/** Returns true if the `count` values from `start` equal those from `otherStart`. */
export function areRangesEqual(values: Doubles, start: i32, otherStart: i32, count: i32): bool {
  let a = getAddress(values, start);
  let b = getAddress(values, otherStart);
  const end = getAddress(values, start + count);
  for (; a + 64 <= end; a += 64, b += 64)
    if (i64x2.bitmask(v128.and(compareFour(a, b), compareFour(a + 32, b + 32))) !== 3) return false;
  for (; a < end; a += 8, b += 8) if (load<f64>(a) !== load<f64>(b)) return false;
  return true;
}

/** Returns true if the `count` ≥ 1 values from `start` are equal. */
export function isRangeUniform(values: Doubles, start: i32, count: i32): bool {
  // A shift by a pair keeps the loads aligned.
  return (
    count === 1 ||
    (values[start] === values[start + 1] && areRangesEqual(values, start, start + 2, count - 2))
  );
}

/** @inline */
function testPair(pair: v128, min: v128, max: v128): v128 {
  return v128.and(f64x2.ge(pair, min), f64x2.le(pair, max));
}

/** Returns true if the `count` ≥ 1 values from `start` are all in [`min`, `max`], and so not NaN. */
export function isRangeWithin(values: Doubles, start: i32, count: i32, min: f64, max: f64): bool {
  const minVector = f64x2.splat(min);
  const maxVector = f64x2.splat(max);
  const lastAddress = getAddress(values, start + count - 1);
  let mask = testPair(v128.load64_splat(lastAddress), minVector, maxVector);
  // Most columns are uniform, which is faster to test.
  if (!isRangeUniform(values, start, count)) {
    for (let address = getAddress(values, start); address < lastAddress; address += 16)
      mask = v128.and(mask, testPair(v128.load(address), minVector, maxVector));
  }
  return i64x2.all_true(mask);
}

/** Sets the `count` values from `start` to `value`. An odd `count` overwrites one value more. */
export function fillRange(values: Doubles, start: i32, count: i32, value: f64): void {
  const pair = f64x2.splat(value);
  const end = getAddress(values, start + count);
  for (let address = getAddress(values, start); address < end; address += 16)
    v128.store(address, pair);
}

/** Copies `count` values, `stride` apart from `source`, to the range from `start`. */
export function copyStridedRange(
  values: Doubles,
  start: i32,
  source: i32,
  stride: i32,
  count: i32,
): void {
  const step = (stride as usize) << 3;
  const lastAddress = getAddress(values, start + count - 1);
  let address = getAddress(values, start);
  let sourceAddress = getAddress(values, source);
  for (; address < lastAddress; address += 16, sourceAddress += 2 * step)
    v128.store(address, v128.load64_lane(sourceAddress + step, v128.load64_zero(sourceAddress), 1));
  if (address === lastAddress) store<f64>(address, load<f64>(sourceAddress));
}

/**
 * Mixes the 32-bit words of the `count` doubles from `source` into those of the CHECKSUM_LENGTH
 * doubles from `state`, in rotation. The step is a bijection of either word. `count` must be even.
 */
export function mixWords(values: Doubles, state: i32, source: i32, count: i32): void {
  const multiplier = i32x4.splat(0x9e3779b1);
  for (let i = 0; i < count; i += 2) {
    const address = getAddress(values, state + (i & (CHECKSUM_LENGTH - 1)));
    const words = v128.xor(v128.load(address), v128.load(getAddress(values, source + i)));
    const product = i32x4.mul(words, multiplier);
    v128.store(address, v128.xor(product, i32x4.shr_u(product, 15)));
  }
}
