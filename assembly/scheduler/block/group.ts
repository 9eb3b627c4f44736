// Accessors and arithmetic for a group of four cards: see layout.ts.

import { exp2, log2, log2OnePlus, narrowToFloats } from "../../kernels/floats";
import { buffer, DAYS_PER_MILLISECOND } from "../buffer";
import { BLOCK, CARD_FEATURE_COUNT, COLUMN_STRIDE, FIRST_COLUMN } from "../layout";

/** The address of a group in column 0 of `block`. `offset` is its byte offset in a column. */
/** @inline */
export function getGroupAddress(block: usize, offset: usize): usize {
  return block + 8 * FIRST_COLUMN + offset;
}

/** @inline */
export function getBlockAddress(): usize {
  return changetype<usize>(buffer) + 8 * BLOCK;
}

/** @inline */
export function getGroup(offset: usize): usize {
  return getGroupAddress(getBlockAddress(), offset);
}

/** Copies the block's first `count` cards, before their features overwrite them. */
export function copyStates(destination: usize, count: i32): void {
  const end = ((count + 3) & ~3) << 2;
  memory.copy(destination, getBlockAddress(), 2 * end);
  for (let offset = 0; offset < 4 * COLUMN_STRIDE * CARD_FEATURE_COUNT; offset += 4 * COLUMN_STRIDE)
    memory.copy(getGroupAddress(destination, offset), getGroup(offset), end);
}

/** @inline */
export function splat(value: f64): v128 {
  return f32x4.splat(value as f32);
}

/** @inline */
export function getColumn(group: usize, index: i32): v128 {
  return v128.load(group + 4 * COLUMN_STRIDE * index);
}

/** @inline */
export function setColumn(group: usize, index: i32, values: v128): void {
  v128.store(group + 4 * COLUMN_STRIDE * index, values);
}

/** @inline */
export function getVector(vectors: usize, index: i32): v128 {
  return v128.load(vectors + (index << 4));
}

/** @inline */
export function setVector(vectors: usize, index: i32, values: v128): void {
  v128.store(vectors + (index << 4), values);
}

/** The days from the last reviews to `times`, clamped at 0. */
/** @inline */
export function getElapsedDays(block: usize, offset: usize, times: v128): v128 {
  const scale = f64x2.splat(DAYS_PER_MILLISECOND);
  const low = f64x2.mul(f64x2.sub(times, v128.load(block + 2 * offset)), scale);
  const high = f64x2.mul(f64x2.sub(times, v128.load(block + 2 * offset, 16)), scale);
  return f32x4.pmax(narrowToFloats(low, high), f32x4.splat(0));
}

/** @inline */
export function multiply(values: v128, factor: f64): v128 {
  return f32x4.mul(values, splat(factor));
}

/** @inline */
export function add(values: v128, term: f64): v128 {
  return f32x4.add(values, splat(term));
}

export function exp(x: v128): v128 {
  return exp2(f32x4.pmin(multiply(x, Math.LOG2E), splat(126.0)));
}

export function ln(x: v128): v128 {
  return multiply(log2(x), Math.LN2);
}

export function lnOnePlus(x: v128): v128 {
  return multiply(log2OnePlus(x), Math.LN2);
}

/** @inline */
export function sigmoid(x: v128): v128 {
  return f32x4.div(splat(1.0), add(exp(f32x4.neg(x)), 1.0));
}
