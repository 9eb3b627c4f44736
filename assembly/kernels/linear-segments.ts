// A single-precision, piecewise-linear approximation of a shared curve, with 512 segments per
// octave. Error: 4e-6.

import { CURVE_END, MAX_CURVE_COUNT } from "../math/table-layout";
import { computeBoundRate } from "../models/bound";
import {
  advanceSegmentEnd,
  computeSharedWeight,
  extendCurve,
  getCurveEnd,
  lookUpCurve,
  selectCurve,
} from "../models/shared-curve";
import { allocateDoubles } from "../runtime/host";
import { ALPHA, BETA, COLUMN_STRIDE, RATE, RESULT } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { addFloats, FLOAT_ELAPSED, getFloatAddress } from "./float-columns";
import { multiplyAdd, pinToRegister, splatFloat } from "./floats";

/** The number of low bits of a float that give its position within a segment. */
const SEGMENT_SHIFT: i32 = 14;
const SEGMENT_COUNT: i32 = 16 * 512;
/** Converts a float's bits to a byte offset. Each segment is two floats: intercept and slope. */
const OFFSET_SHIFT: i32 = SEGMENT_SHIFT - 3;
const OFFSET_MASK: i32 = (SEGMENT_COUNT - 1) << 3;

const segmentTables: usize = changetype<usize>(allocateDoubles(MAX_CURVE_COUNT * SEGMENT_COUNT));
const U_VALUES: usize = memory.data(COLUMN_STRIDE * 4, 64);
const SEGMENT_OFFSETS: usize = memory.data(COLUMN_STRIDE * 4, 64);

/** Extends the active curve's segments beyond `maxU`, and returns their address. */
function buildSegments(curveIndex: i32, maxU: f64): usize {
  const table = segmentTables + curveIndex * (SEGMENT_COUNT * 8);
  extendCurve(maxU);
  for (let u = advanceSegmentEnd(); u < getCurveEnd();) {
    const bits = reinterpret<i32>(u as f32);
    const nextU = reinterpret<f32>(bits + (1 << SEGMENT_SHIFT)) as f64;
    // Slightly below `nextU`, which may be outside the table.
    const segmentEnd = nextU * (1.0 - 1e-9);
    const startValue = lookUpCurve(curveIndex, u);
    const slope = (lookUpCurve(curveIndex, segmentEnd) - startValue) / (segmentEnd - u);
    const address = table + ((bits >> OFFSET_SHIFT) & OFFSET_MASK);
    store<f32>(address, (startValue - slope * u) as f32);
    store<f32>(address, slope as f32, 4);
    u = nextU;
  }
  return table;
}

/** `addSharedAtom` in single precision. Rows outside the table are set to NaN. */
export function estimateSharedAtom(atomOffset: i32, rowCount: i32, usesPowerLaw: bool): void {
  const rateAddress = getFloatAddress(atomOffset + RATE);
  const byteCount = rowCount << 2;
  const one = splatFloat(1.0);
  const tableEnd = splatFloat(CURVE_END);
  // 1 / time = RATE · scale. RATE is stored as a float, so it is half the size of TIME to copy.
  const scale = splatFloat(
    1.0 /
      computeBoundRate(
        scratchBuffer[atomOffset + ALPHA],
        scratchBuffer[atomOffset + BETA],
        1.0,
        usesPowerLaw,
      ),
  );
  const offsetMask = pinToRegister(i32x4.splat(OFFSET_MASK));
  let maxUVector = one;
  for (let i = 0; i < byteCount; i += 16) {
    const u = multiplyAdd(
      f32x4.mul(v128.load(i, FLOAT_ELAPSED), v128.load(rateAddress + i)),
      scale,
      one,
    );
    maxUVector = f32x4.pmax(maxUVector, u);
    v128.store(i, v128.and(i32x4.shr_u(u, OFFSET_SHIFT), offsetMask), SEGMENT_OFFSETS);
    v128.store(i, v128.or(u, f32x4.ge(u, tableEnd)), U_VALUES);
  }
  maxUVector = f32x4.pmax(maxUVector, i64x2.shuffle(maxUVector, maxUVector, 1, 0));
  const maxU = Math.max(f32x4.extract_lane(maxUVector, 0), f32x4.extract_lane(maxUVector, 1));
  const table = buildSegments(selectCurve(atomOffset, usesPowerLaw), maxU);
  const resultAddress = getFloatAddress(RESULT);
  const weights = splatFloat(computeSharedWeight(atomOffset));
  for (let i = 0; i < byteCount; i += 16) {
    const lowPair = loadSegmentPair(table, i);
    const highPair = loadSegmentPair(table, i + 8);
    const slopes = f32x4.shuffle(lowPair, highPair, 1, 3, 5, 7);
    const recalls = multiplyAdd(
      slopes,
      v128.load(i, U_VALUES),
      f32x4.shuffle(lowPair, highPair, 0, 2, 4, 6),
    );
    addFloats(resultAddress + i, f32x4.mul(recalls, weights));
  }
}

/** @inline */
function loadSegmentPair(table: usize, i: i32): v128 {
  const firstSegment = v128.load64_zero(table + load<u32>(i, SEGMENT_OFFSETS));
  return v128.load64_lane(table + load<u32>(i, SEGMENT_OFFSETS + 4), firstSegment, 1);
}
