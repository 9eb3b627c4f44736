// The lower bound of models/bound.ts, vectorized over four cards.

import { MAX_CHORD_ERROR } from "../models/bound";
import { getAddress } from "../runtime/host";
import {
  ATOM_STRIDE,
  BETA,
  FIRST_ATOM,
  LAST_REVIEW,
  RATE,
  RESULT,
  TIME,
  WEIGHT,
} from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { addFloats, FLOAT_ELAPSED, getFloatAddress, loadElapsed } from "./float-columns";
import { log2OnePlus, multiplyAdd, pinToRegister, splatFloat } from "./floats";

/** The increase in a float's bit pattern when its value doubles. */
const EXPONENT_UNIT: f64 = 8388608.0;
const ADJUSTED_ONE_BITS: f64 = (127.0 - MAX_CHORD_ERROR) * EXPONENT_UNIT;
/** Adding this to a 31-bit value leaves its top 23 bits in the mantissa. */
const ROUNDING_BIAS: f64 = 256.0 * EXPONENT_UNIT;

/**
 * Returns a lower bound on (1 + u)^−exponent. The last three parameters are constants that the
 * caller keeps in registers.
 */
/** @inline */
function computePowerLowerBound(
  onePlusU: v128,
  exponent: v128,
  oneBits: v128,
  minBiased: v128,
  maxBiased: v128,
): v128 {
  const log = f32x4.convert_i32x4_s(i32x4.sub(onePlusU, oneBits));
  return i32x4.shl(f32x4.pmax(f32x4.sub(maxBiased, f32x4.mul(log, exponent)), minBiased), 8);
}

/** Adds a lower bound on the term of the atom at `atomOffset` to RESULT. */
export function addAtomBound(atomOffset: i32, rowCount: i32, usesPowerLaw: bool): void {
  const atomAddress = getFloatAddress(atomOffset);
  const resultAddress = getFloatAddress(RESULT);
  // A power-law model has one atom, so FLOAT_ELAPSED can be overwritten with δ · time · ln 2.
  for (let i = 0; usesPowerLaw && i < rowCount << 2; i += 16) {
    const time = v128.load(atomAddress + i, TIME * 4);
    const delta = log2OnePlus(f32x4.div(v128.load(i, FLOAT_ELAPSED), time));
    v128.store(i, f32x4.mul(f32x4.mul(delta, time), f32x4.splat(Math.LN2 as f32)), FLOAT_ELAPSED);
  }
  const one = splatFloat(1.0);
  const oneBits = pinToRegister(i32x4.splat(ADJUSTED_ONE_BITS as i32));
  const minBiased = splatFloat(ROUNDING_BIAS);
  const maxBiased = splatFloat(ROUNDING_BIAS + ADJUSTED_ONE_BITS);
  for (let i = 0; i < rowCount << 2; i += 16) {
    const u = f32x4.mul(v128.load(i, FLOAT_ELAPSED), v128.load(atomAddress + i, RATE * 4));
    const exponent = f32x4.pmax(v128.load(atomAddress + i, BETA * 4), one);
    const power = computePowerLowerBound(
      f32x4.add(u, one),
      exponent,
      oneBits,
      minBiased,
      maxBiased,
    );
    const linearBound = f32x4.sub(one, f32x4.mul(exponent, u));
    // `pmax` propagates a NaN in its first operand.
    addFloats(
      resultAddress + i,
      f32x4.mul(f32x4.pmax(linearBound, power), v128.load(atomAddress + i, WEIGHT * 4)),
    );
  }
}

/**
 * Sets RESULT to a lower bound from split3's second and third atoms, in one loop. For a low-recall
 * card the second is typically near 0 and the third near 1, so the second uses only the power bound
 * and the third only the linear bound.
 */
export function boundSlowAtoms(rowCount: i32, now: f64): void {
  const secondAtomAddress = getFloatAddress(FIRST_ATOM + ATOM_STRIDE);
  const resultAddress = getFloatAddress(RESULT);
  const lastReviewAddress = getAddress(scratchBuffer, LAST_REVIEW);
  const nowVector = f64x2.splat(now);
  const one = splatFloat(1.0);
  const oneBits = pinToRegister(i32x4.splat(ADJUSTED_ONE_BITS as i32));
  const minBiased = splatFloat(ROUNDING_BIAS);
  const maxBiased = splatFloat(ROUNDING_BIAS + ADJUSTED_ONE_BITS);
  // Nonzero, so that multiplying by an infinite rate does not produce NaN.
  const minElapsed = splatFloat(1e-30);
  for (let i = 0; i < rowCount << 2; i += 16) {
    const address = secondAtomAddress + i;
    const elapsed = f32x4.pmax(loadElapsed(lastReviewAddress + 2 * i, nowVector), minElapsed);
    const onePlusU = multiplyAdd(elapsed, v128.load(address, RATE * 4), one);
    const exponent = f32x4.pmax(v128.load(address, BETA * 4), one);
    const power = computePowerLowerBound(onePlusU, exponent, oneBits, minBiased, maxBiased);
    const linearDecay = f32x4.mul(
      f32x4.mul(elapsed, v128.load(address, (ATOM_STRIDE + RATE) * 4)),
      f32x4.pmax(v128.load(address, (ATOM_STRIDE + BETA) * 4), one),
    );
    const thirdAtomBound = f32x4.mul(
      f32x4.sub(one, f32x4.pmin(linearDecay, one)),
      v128.load(address, (ATOM_STRIDE + WEIGHT) * 4),
    );
    v128.store(
      resultAddress + i,
      multiplyAdd(power, v128.load(address, WEIGHT * 4), thirdAtomBound),
    );
  }
}
