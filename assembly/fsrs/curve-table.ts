// x^−decay in single precision, by 512 linear segments in each octave. It replaces a log2 and an exp2
// where all cards share their decay. Error: 6e-7, for a decay under 1.

import { multiplyAdd, pinToRegister, splatFloat } from "../kernels/floats";
import { BLOCK_SIZE } from "../runtime/layout";

const OCTAVE_COUNT: i32 = 32;
const SEGMENTS_PER_OCTAVE: i32 = 512;
/** The number of low bits of a float that give its position within a segment. */
const SEGMENT_SHIFT: i32 = 14;
/** Each segment is two floats: its value at its start, and its slope. */
const OCTAVE_BYTES: i32 = SEGMENTS_PER_OCTAVE * 8;
const TABLE_BYTES: i32 = OCTAVE_COUNT * OCTAVE_BYTES;
const TABLE_END: f64 = 4294967296.0;
/** The slope at this fraction of a segment minimizes its maximum error. */
const SLOPE_POINT: f64 = Math.SQRT2 - 1.0;

const TABLE: usize = memory.data(TABLE_BYTES, 64);
const SEGMENT_OFFSETS: usize = memory.data(BLOCK_SIZE * 4, 64);
const DISTANCES: usize = memory.data(BLOCK_SIZE * 4, 64);

let tableDecay: f64 = 0.0;

function buildTable(decay: f64): void {
  const octaveRatio = 0.5 ** decay;
  const width = 1.0 / SEGMENTS_PER_OCTAVE;
  for (let x = 1.0; x < 2.0; x += width) {
    let value = x ** -decay;
    let slope = ((-decay * value) / x) * (1.0 - ((decay + 1.0) * SLOPE_POINT * width) / x);
    const firstOffset = reinterpret<i32>(x as f32) >> (SEGMENT_SHIFT - 3);
    for (let i = 0; i < TABLE_BYTES; i += OCTAVE_BYTES) {
      const offset = (firstOffset + i) & (TABLE_BYTES - 1);
      store<f32>(offset, value as f32, TABLE);
      store<f32>(offset, slope as f32, TABLE + 4);
      value *= octaveRatio;
      slope *= 0.5 * octaveRatio;
    }
  }
  tableDecay = decay;
}

/** @inline */
function loadSegmentPair(i: i32): v128 {
  const firstSegment = v128.load64_zero(load<u32>(i, SEGMENT_OFFSETS), TABLE);
  return v128.load64_lane(load<u32>(i, SEGMENT_OFFSETS + 4), firstSegment, 1, TABLE);
}

/**
 * Fills `target` with (1 + scale · days)^−`decay`, from the columns `scales` and `days`. Returns false
 * instead if any row is past the table.
 */
export function lookUpPowers(
  scales: usize,
  days: usize,
  decay: f64,
  target: usize,
  byteCount: i32,
): bool {
  const one = splatFloat(1.0);
  const offsetMask = pinToRegister(i32x4.splat(TABLE_BYTES - 8));
  const startMask = pinToRegister(i32x4.splat(-1 << SEGMENT_SHIFT));
  let maxX = one;
  for (let i = 0; i < byteCount; i += 16) {
    const x = multiplyAdd(v128.load(scales + i), v128.load(days + i), one);
    maxX = i32x4.max_s(maxX, x);
    v128.store(i, v128.and(i32x4.shr_u(x, SEGMENT_SHIFT - 3), offsetMask), SEGMENT_OFFSETS);
    v128.store(i, f32x4.sub(x, v128.and(x, startMask)), DISTANCES);
  }
  if (!i32x4.all_true(f32x4.lt(maxX, splatFloat(TABLE_END)))) return false;
  if (decay !== tableDecay) buildTable(decay);
  for (let i = 0; i < byteCount; i += 16) {
    const lowPair = loadSegmentPair(i);
    const highPair = loadSegmentPair(i + 8);
    const slopes = f32x4.shuffle(lowPair, highPair, 1, 3, 5, 7);
    const values = f32x4.shuffle(lowPair, highPair, 0, 2, 4, 6);
    v128.store(target + i, multiplyAdd(slopes, v128.load(i, DISTANCES), values));
  }
  return true;
}
