// The vector form of models/moment-sums.ts: in each lane, a sum of moments over columns of atoms,
// and Halley's method on that sum. NaN marks a lane that the scalar code must take, and a lane's
// result never depends on another lane. The loop counters are byte offsets.

import { EXP_STEP, ROUNDING_BIAS } from "../math/exp";
import { gammaTable } from "../math/gamma-table";
import { TABLE_PIECE_COUNT } from "../math/table-layout";
import { isPowerLaw } from "../models/kinds";
import { getAddress } from "../runtime/host";
import { ALPHA, ATOM_STRIDE, BETA, COLUMN_STRIDE, OFFSET, TIME, WEIGHT } from "../runtime/layout";
import { lookUpLogGammas } from "./gamma";
import { computeLog1ps } from "./log";
import {
  getPieceAddress,
  getPieceDistance,
  keepOrNaN,
  lookUpExpScale,
  multiplyAdd,
  ONES,
  splatDouble,
  TABLE_END_PAIR,
  TABLE_START_PAIR,
} from "./vector";

/** The kind of atoms whose δ is the point itself, and whose terms are multiplied by WEIGHT. */
export const POSTERIOR: i32 = -1;

const COLUMN_BYTES: i32 = COLUMN_STRIDE * 8;

/** The input of `sumMoments`: the elapsed time at which to evaluate each lane. */
export const POINTS: usize = memory.data(COLUMN_BYTES, 64);
// The outputs of `sumMoments`. Derivatives are in units of the point.
export const SUMS: usize = memory.data(COLUMN_BYTES, 64);
const SLOPES: usize = memory.data(COLUMN_BYTES, 64);
const CURVATURES: usize = memory.data(COLUMN_BYTES, 64);
/** Σ |term| · (4 + |ln Γ|). The absolute error of SUMS is under 2e-15 times this. */
export const MAGNITUDES: usize = memory.data(COLUMN_BYTES, 64);

// The input and the output of `solveMoments`.
export const TARGETS: usize = memory.data(COLUMN_BYTES, 64);
export const ROOTS: usize = memory.data(COLUMN_BYTES, 64);

// y = α + δ, y + β, and the first two derivatives of δ.
const LOW_ARGUMENTS: usize = memory.data(COLUMN_BYTES, 64);
const HIGH_ARGUMENTS: usize = memory.data(COLUMN_BYTES, 64);
const DELTA_SLOPES: usize = memory.data(COLUMN_BYTES, 64);
const DELTA_CURVATURES: usize = memory.data(COLUMN_BYTES, 64);
// Three columns each: ln Γ of those arguments, its slope, and half its curvature.
const LOW_LOG_GAMMAS: usize = memory.data(3 * COLUMN_BYTES, 64);
const HIGH_LOG_GAMMAS: usize = memory.data(3 * COLUMN_BYTES, 64);

/** Adds `addend` to the sum at `address`, or to 0 if `keepMask` is clear. */
/** @inline */
function accumulateSum(address: usize, addend: v128, keepMask: v128): void {
  v128.store(address, f64x2.add(v128.and(v128.load(address), keepMask), addend));
}

/** Returns the low argument's value minus the high one's, at byte offset `i` of the log-gammas. */
/** @inline */
function subtractLogGammas(i: i32): v128 {
  return f64x2.sub(v128.load(i, LOW_LOG_GAMMAS), v128.load(i, HIGH_LOG_GAMMAS));
}

/** `lookUpLogGammas`, with the slope (to 1e-8) and half the curvature (to 1e-5) in the next columns. */
function lookUpLogGammaDerivatives(source: usize, target: usize, byteCount: i32): void {
  const table = getAddress(gammaTable, 0);
  for (let i = 0; i < byteCount; i += 16) {
    const d = getPieceDistance(v128.load(source + i));
    const a = getPieceAddress(table, TABLE_PIECE_COUNT, load<i32>(source + i, 4));
    const b = getPieceAddress(table, TABLE_PIECE_COUNT, load<i32>(source + i, 12));
    // Horner's rule for the quintic and its derivatives. Each load holds two coefficients.
    const leadingTerm = f64x2.mul(i64x2.shuffle(v128.load(a, 32), v128.load(b, 32), 1, 3), d);
    let value = f64x2.add(leadingTerm, i64x2.shuffle(v128.load(a, 32), v128.load(b, 32), 0, 2));
    let slope = f64x2.add(leadingTerm, value);
    let curvature = f64x2.add(leadingTerm, slope);
    value = multiplyAdd(value, d, i64x2.shuffle(v128.load(a, 16), v128.load(b, 16), 1, 3));
    slope = multiplyAdd(slope, d, value);
    curvature = multiplyAdd(curvature, d, slope);
    value = multiplyAdd(value, d, i64x2.shuffle(v128.load(a, 16), v128.load(b, 16), 0, 2));
    slope = multiplyAdd(slope, d, value);
    v128.store(target + i, multiplyAdd(curvature, d, slope), 2 * COLUMN_BYTES);
    value = multiplyAdd(value, d, i64x2.shuffle(v128.load(a), v128.load(b), 1, 3));
    v128.store(target + i, multiplyAdd(slope, d, value), COLUMN_BYTES);
    v128.store(target + i, multiplyAdd(value, d, i64x2.shuffle(v128.load(a), v128.load(b), 0, 2)));
  }
}

/** Sets the column at `target` to ln Γ(α + β) − ln Γ(α), for the atoms at `atomAddress`. */
export function lookUpShapeOffsets(atomAddress: usize, target: usize, byteCount: i32): void {
  for (let i = 0; i < byteCount; i += 16) {
    const address = atomAddress + i;
    v128.store(target + i, f64x2.add(v128.load(address, ALPHA * 8), v128.load(address, BETA * 8)));
  }
  lookUpLogGammas(target, LOW_LOG_GAMMAS, byteCount);
  lookUpLogGammas(atomAddress + ALPHA * 8, HIGH_LOG_GAMMAS, byteCount);
  for (let i = 0; i < byteCount; i += 16) v128.store(target + i, subtractLogGammas(i));
}

/** Replaces the ratios in DELTA_SLOPES with the derivatives of a power law's δ, and returns δ's column. */
function computePowerLawDeltas(byteCount: i32): usize {
  computeLog1ps(DELTA_SLOPES, LOW_ARGUMENTS, byteCount, Math.LOG2E);
  const scale = splatDouble(Math.LOG2E);
  for (let i = 0; i < byteCount; i += 16) {
    const ratio = v128.load(i, DELTA_SLOPES);
    const fraction = f64x2.div(ratio, f64x2.add(ratio, v128.load(ONES)));
    const slope = f64x2.mul(fraction, scale);
    v128.store(i, slope, DELTA_SLOPES);
    v128.store(i, f64x2.mul(f64x2.neg(fraction), slope), DELTA_CURVATURES);
  }
  return LOW_ARGUMENTS;
}

function computeArguments(kind: i32, atom: i32, atomAddress: usize, byteCount: i32): void {
  for (let i = 0; i < byteCount; i += 16) {
    let ratio = v128.load(i, POINTS);
    if (kind !== POSTERIOR) ratio = f64x2.div(ratio, v128.load(atomAddress + i, TIME * 8));
    v128.store(i, ratio, DELTA_SLOPES);
    v128.store(i, f64x2.splat(0.0), DELTA_CURVATURES);
  }
  const deltas = isPowerLaw(kind, atom) ? computePowerLawDeltas(byteCount) : DELTA_SLOPES;
  for (let i = 0; i < byteCount; i += 16) {
    const y = f64x2.add(v128.load(atomAddress + i, ALPHA * 8), v128.load(deltas + i));
    v128.store(i, y, LOW_ARGUMENTS);
    v128.store(i, f64x2.add(y, v128.load(atomAddress + i, BETA * 8)), HIGH_ARGUMENTS);
  }
}

/** Replaces each low ln Γ with its term, or with NaN outside the table. The exp is good to 4e-16. */
function computeTerms(atomAddress: usize, byteCount: i32): void {
  const stepsPerUnit = splatDouble(1.0 / EXP_STEP);
  const roundingBias = splatDouble(ROUNDING_BIAS);
  const linear = splatDouble(EXP_STEP);
  const quadratic = splatDouble((EXP_STEP * EXP_STEP) / 2.0);
  const cubic = splatDouble((EXP_STEP * EXP_STEP * EXP_STEP) / 6.0);
  const quartic = splatDouble((EXP_STEP * EXP_STEP * EXP_STEP * EXP_STEP) / 24.0);
  // Far above the subnormal range, where arithmetic is slow, and far below any usable sum.
  const minLogTerm = splatDouble(-200.0);
  for (let i = 0; i < byteCount; i += 16) {
    const logTerm = f64x2.add(subtractLogGammas(i), v128.load(atomAddress + i, OFFSET * 8));
    const steps = f64x2.mul(f64x2.pmax(logTerm, minLogTerm), stepsPerUnit);
    const rounded = f64x2.add(steps, roundingBias);
    const r = f64x2.sub(steps, f64x2.sub(rounded, roundingBias));
    const scale = lookUpExpScale(rounded);
    const series = multiplyAdd(
      multiplyAdd(multiplyAdd(quartic, r, cubic), r, quadratic),
      r,
      linear,
    );
    const inRangeMask = v128.and(
      f64x2.ge(v128.load(i, LOW_ARGUMENTS), v128.load(TABLE_START_PAIR)),
      f64x2.lt(v128.load(i, HIGH_ARGUMENTS), v128.load(TABLE_END_PAIR)),
    );
    const term = multiplyAdd(f64x2.mul(scale, r), series, scale);
    v128.store(i, keepOrNaN(term, inRangeMask), LOW_LOG_GAMMAS);
  }
}

function addTermsToSums(
  kind: i32,
  atom: i32,
  atomAddress: usize,
  byteCount: i32,
  hasDerivatives: bool,
): void {
  const keepMask = i32x4.splat(atom === 0 ? 0 : -1);
  const minMagnitude = splatDouble(4.0);
  for (let i = 0; i < byteCount; i += 16) {
    let term = v128.load(i, LOW_LOG_GAMMAS);
    if (kind === POSTERIOR) term = f64x2.mul(term, v128.load(atomAddress + i, WEIGHT * 8));
    accumulateSum(SUMS + i, term, keepMask);
    // Inside the table ln Γ > −0.13, so its absolute value is not needed.
    const magnitude = f64x2.add(v128.load(i, HIGH_LOG_GAMMAS), minMagnitude);
    accumulateSum(MAGNITUDES + i, f64x2.mul(f64x2.abs(term), magnitude), keepMask);
    if (!hasDerivatives) continue;
    const deltaSlope = v128.load(i, DELTA_SLOPES);
    const slope = subtractLogGammas(i + COLUMN_BYTES);
    const halfCurvature = subtractLogGammas(i + 2 * COLUMN_BYTES);
    const curvature = multiplyAdd(
      multiplyAdd(slope, slope, f64x2.add(halfCurvature, halfCurvature)),
      f64x2.mul(deltaSlope, deltaSlope),
      f64x2.mul(slope, v128.load(i, DELTA_CURVATURES)),
    );
    accumulateSum(SLOPES + i, f64x2.mul(term, f64x2.mul(slope, deltaSlope)), keepMask);
    accumulateSum(CURVATURES + i, f64x2.mul(term, curvature), keepMask);
  }
}

/** Evaluates at POINTS the sum of `atomCount` atoms from `firstAtomAddress`, whose OFFSET is set. */
export function sumMoments(
  kind: i32,
  firstAtomAddress: usize,
  atomCount: i32,
  byteCount: i32,
  hasDerivatives: bool,
): void {
  for (let atom = 0; atom < atomCount; atom++) {
    const atomAddress = firstAtomAddress + atom * (ATOM_STRIDE * 8);
    computeArguments(kind, atom, atomAddress, byteCount);
    const lookUp = hasDerivatives ? lookUpLogGammaDerivatives : lookUpLogGammas;
    lookUp(LOW_ARGUMENTS, LOW_LOG_GAMMAS, byteCount);
    lookUp(HIGH_ARGUMENTS, HIGH_LOG_GAMMAS, byteCount);
    computeTerms(atomAddress, byteCount);
    addTermsToSums(kind, atom, atomAddress, byteCount, hasDerivatives);
  }
}

/**
 * Sets ROOTS to the points at which the sums equal TARGETS, by Halley steps from POINTS. A lane is
 * NaN unless one of `maxStepCount` relative steps is under `tolerance`, with MAGNITUDES under
 * `maxCondition` times the slope. Relative error: `tolerance`³ + 2e-15 `maxCondition`.
 */
export function solveMoments(
  kind: i32,
  firstAtomAddress: usize,
  atomCount: i32,
  byteCount: i32,
  maxStepCount: i32,
  tolerance: f64,
  maxCondition: f64,
): void {
  // All bits set is a NaN, and the identity of `v128.and`.
  memory.fill(ROOTS, 0xff, byteCount + 8);
  store<i64>(byteCount, -1, POINTS);
  for (let stepIndex = 0; stepIndex < maxStepCount; stepIndex++) {
    sumMoments(kind, firstAtomAddress, atomCount, byteCount, true);
    let anyActiveMask = f64x2.splat(0.0);
    for (let i = 0; i < byteCount; i += 16) {
      const residual = f64x2.sub(v128.load(i, SUMS), v128.load(i, TARGETS));
      const slope = v128.load(i, SLOPES);
      const numerator = f64x2.mul(residual, f64x2.add(slope, slope));
      const denominator = f64x2.sub(
        f64x2.mul(residual, v128.load(i, CURVATURES)),
        f64x2.mul(slope, f64x2.add(slope, slope)),
      );
      const step = f64x2.div(numerator, denominator);
      const point = multiplyAdd(v128.load(i, POINTS), step, v128.load(i, POINTS));
      const convergedMask = f64x2.lt(f64x2.abs(step), f64x2.splat(tolerance));
      const maxMagnitude = f64x2.mul(f64x2.abs(slope), f64x2.splat(maxCondition));
      const rootMask = v128.and(convergedMask, f64x2.lt(v128.load(i, MAGNITUDES), maxMagnitude));
      v128.store(i, v128.and(v128.load(i, ROOTS), keepOrNaN(point, rootMask)), ROOTS);
      const activeMask = v128.andnot(f64x2.gt(point, f64x2.splat(0.0)), convergedMask);
      v128.store(i, keepOrNaN(point, activeMask), POINTS);
      anyActiveMask = v128.or(anyActiveMask, activeMask);
    }
    if (!v128.any_true(anyActiveMask)) return;
  }
}
