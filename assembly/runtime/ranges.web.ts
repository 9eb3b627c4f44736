// The pure backend's implementation of ranges.ts, which documents each function.

import { Doubles, Int } from "./host";
import { CHECKSUM_LENGTH } from "./layout";

export function areRangesEqual(values: Doubles, start: Int, otherStart: Int, count: Int): boolean {
  for (let i = 0; i < count; i++) if (values[start + i] !== values[otherStart + i]) return false;
  return true;
}

export function isRangeUniform(values: Doubles, start: Int, count: Int): boolean {
  return areRangesEqual(values, start, start + 1, count - 1);
}

export function isRangeWithin(
  values: Doubles,
  start: Int,
  count: Int,
  min: number,
  max: number,
): boolean {
  for (let i = start; i < start + count; i++)
    if (!(values[i] >= min && values[i] <= max)) return false;
  return true;
}

export function fillRange(values: Doubles, start: Int, count: Int, value: number): void {
  // A call of `fill` has a fixed cost, which dominates when a range has one row.
  for (let i = start; i < start + count; i++) values[i] = value;
}

export function copyStridedRange(
  values: Doubles,
  start: Int,
  source: Int,
  stride: Int,
  count: Int,
): void {
  for (let i = 0; i < count; i++) values[start + i] = values[source + i * stride];
}

export function mixWords(values: Doubles, state: Int, source: Int, count: Int): void {
  const words = new Int32Array(values.buffer, values.byteOffset);
  for (let i = 0; i < 2 * count; i++) {
    const index = 2 * state + (i & (2 * CHECKSUM_LENGTH - 1));
    const product = Math.imul(words[index] ^ words[2 * source + i], 0x9e3779b1);
    words[index] = product ^ (product >>> 15);
  }
}
