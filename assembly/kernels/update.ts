// Batch updates. With at most one failure, an atom's posterior moment at x is
//   (c₀ M(x) + c₁ M(x + δ)) / evidence,   where M is the moment after the noiseless passes.
// Atoms are gathered into lanes by their number of terms, so that a pass pays for one term only.
// The scalar code takes every other quiz, and every lane whose relative error could exceed 6e-11.

import { TABLE_START } from "../math/table-layout";
import { estimateDecayDelta } from "../models/atom";
import { normalizeWeights } from "../models/ensemble";
import {
  estimatePosteriorHalflife,
  FITTED_ALPHA,
  FITTED_BETA,
  FITTED_TIME_SCALE,
  fitResult,
} from "../models/fit-beta";
import { ENSEMBLE, POWER_LAW } from "../models/kinds";
import {
  failureCount,
  hasMultipleFailures,
  intercept,
  isConjugate,
  passCount,
  setLikelihood,
  slope,
} from "../models/likelihood";
import { clampShape } from "../models/limits";
import { applyFit, MIN_ENSEMBLE_RATIO, updateRowAtom } from "../models/update";
import { Doubles, getAddress } from "../runtime/host";
import {
  ALPHA,
  ATOM_COUNT,
  ATOM_STRIDE,
  BETA,
  COLUMN_STRIDE,
  FIRST_ATOM,
  OFFSET,
  QUIZ_Q0,
  QUIZ_SUCCESSES,
  QUIZ_TIME,
  QUIZ_TOTAL,
  TIME,
  WEIGHT,
} from "../runtime/layout";
import { getAtomOffset, getMaxAtomCount, scratchBuffer } from "../runtime/scratch-buffer";
import { estimateDecayDeltas } from "./initial-values";
import { computeLog1ps, computeLogs } from "./log";
import {
  lookUpShapeOffsets,
  MAGNITUDES,
  POINTS,
  POSTERIOR,
  ROOTS,
  SUMS,
  solveMoments,
  sumMoments,
  TARGETS,
} from "./moment-sums";

// The limits of models/table-rebalance.ts.
const STEP_TOLERANCE: f64 = 1e-4;
const MAX_CONDITION: f64 = 3e4;
/** The scalar code clamps a larger δ. */
const MAX_DELTA: f64 = 1e30;

// Three atoms in the scratch buffer's layout: the posterior's two terms, and the prior.
const FIRST_TERM: usize = memory.data(3 * ATOM_STRIDE * 8, 64);
const SECOND_TERM: usize = FIRST_TERM + ATOM_STRIDE * 8;
const PRIOR: usize = SECOND_TERM + ATOM_STRIDE * 8;
const ROWS: usize = memory.data(COLUMN_STRIDE * 8, 64);
const DELTAS: usize = memory.data(COLUMN_STRIDE * 8, 64);
const EVIDENCES: usize = memory.data(COLUMN_STRIDE * 8, 64);
const LOG_EVIDENCES: usize = memory.data(COLUMN_STRIDE * 8, 64);
/** The posterior mean times the evidence, which rebalancing solves for. */
const FIRST_MOMENTS: usize = TARGETS;

const DEFERRED_ROWS: usize = memory.data(COLUMN_STRIDE * 4, 64);
let deferredRowCount: i32 = 0;

/** Returns the fields of the atom at `atomAddress`, for the lane at byte offset `i`. */
/** @inline */
function getLane(atomAddress: usize, i: i32): Doubles {
  return changetype<Doubles>(atomAddress + i);
}

function updateByScalarCode(kind: i32, row: i32, atom: i32): void {
  updateRowAtom(
    kind,
    row,
    atom,
    scratchBuffer[QUIZ_SUCCESSES + row],
    scratchBuffer[QUIZ_TOTAL + row],
    scratchBuffer[QUIZ_TIME + row],
    scratchBuffer[QUIZ_Q0 + row],
  );
}

/** Fills DELTAS with `computeQuizDelta` for each row. */
function computeDeltas(kind: i32, atom: i32, byteCount: i32): void {
  const baseAddress = getAddress(scratchBuffer, 0);
  const atomAddress = getAddress(scratchBuffer, getAtomOffset(0, atom));
  const minRatio = f64x2.splat(kind === ENSEMBLE ? MIN_ENSEMBLE_RATIO : 0.0);
  for (let i = 0; i < byteCount; i += 16) {
    const minElapsed = f64x2.mul(minRatio, v128.load(baseAddress + i, (FIRST_ATOM + TIME) * 8));
    const elapsed = f64x2.pmax(v128.load(baseAddress + i, QUIZ_TIME * 8), minElapsed);
    v128.store(i, f64x2.div(elapsed, v128.load(atomAddress + i, TIME * 8)), DELTAS);
  }
  if (kind === POWER_LAW) computeLog1ps(DELTAS, DELTAS, byteCount, Math.LOG2E);
}

/** Fills the lane at byte offset `i` with the prior of `row`, and its first term after the passes. */
/** @inline */
function fillLane(i: i32, row: i32, alpha: f64, beta: f64, passDelta: f64, weight: f64): void {
  const prior = getLane(PRIOR, i);
  const first = getLane(FIRST_TERM, i);
  prior[ALPHA] = alpha;
  prior[BETA] = beta;
  first[ALPHA] = alpha + passDelta;
  first[BETA] = beta;
  first[WEIGHT] = weight;
  store<i32>(i, row, ROWS);
  store<f64>(i, 1.0, EVIDENCES);
}

/**
 * Fills a lane for each row that has only noiseless passes, and returns their size in bytes. Lists
 * the other rows in DEFERRED_ROWS.
 */
function gatherPasses(kind: i32, atom: i32, rowCount: i32): i32 {
  let i = 0;
  deferredRowCount = 0;
  for (let row = 0; row < rowCount; row++) {
    const card = changetype<Doubles>(getAddress(scratchBuffer, row));
    const fields = changetype<Doubles>(getAddress(scratchBuffer, getAtomOffset(row, atom)));
    if (atom >= card[ATOM_COUNT]) continue;
    const total = card[QUIZ_TOTAL];
    const delta = load<f64>(row << 3, DELTAS);
    const isPass = card[QUIZ_SUCCESSES] === total && (card[QUIZ_Q0] <= 0.0 || total > 1.0);
    if (!(isPass && fields[ALPHA] >= TABLE_START && delta < MAX_DELTA))
      store<i32>(deferredRowCount++ << 2, row, DEFERRED_ROWS);
    // A power law's pass only adds to α.
    else if (kind === POWER_LAW) fields[ALPHA] = clampShape(fields[ALPHA] + total * delta);
    else {
      fillLane(i, row, fields[ALPHA], fields[BETA], total * delta, 1.0);
      i += 8;
    }
  }
  return i;
}

/** Fills a lane of two terms for each of DEFERRED_ROWS, and returns their size in bytes. */
function gatherDeferredRows(kind: i32, atom: i32): i32 {
  let i = 0;
  for (let index = 0; index < deferredRowCount; index++) {
    const row = load<i32>(index << 2, DEFERRED_ROWS);
    const successes = scratchBuffer[QUIZ_SUCCESSES + row];
    setLikelihood(successes, scratchBuffer[QUIZ_TOTAL + row], scratchBuffer[QUIZ_Q0 + row]);
    const alpha = scratchBuffer[getAtomOffset(row, atom) + ALPHA];
    const beta = scratchBuffer[getAtomOffset(row, atom) + BETA];
    if (hasMultipleFailures() || isConjugate() || alpha < TABLE_START) {
      updateByScalarCode(kind, row, atom);
      continue;
    }
    const delta = load<f64>(row << 3, DELTAS);
    fillLane(i, row, alpha, beta, passCount * delta, intercept + failureCount * slope);
    const second = getLane(SECOND_TERM, i);
    second[ALPHA] = getLane(FIRST_TERM, i)[ALPHA] + delta;
    second[BETA] = beta;
    second[WEIGHT] = failureCount > 0.0 ? -slope : slope;
    store<f64>(i, 0.0, POINTS);
    i += 8;
  }
  return i;
}

/** Sums the terms at POINTS, and copies the sums to `target`. */
function sumTerms(termCount: i32, byteCount: i32, target: usize): void {
  sumMoments(POSTERIOR, FIRST_TERM, termCount, byteCount, false);
  memory.copy(target, SUMS, byteCount);
}

/** LOG_EVIDENCES = ln E[likelihood], by which an ensemble is reweighted. */
function computeLogEvidences(byteCount: i32): void {
  lookUpShapeOffsets(PRIOR, PRIOR + OFFSET * 8, byteCount);
  computeLogs(EVIDENCES, LOG_EVIDENCES, byteCount);
  for (let i = 0; i < byteCount; i += 16) {
    const passTerm = f64x2.sub(
      v128.load(PRIOR + i, OFFSET * 8),
      v128.load(FIRST_TERM + i, OFFSET * 8),
    );
    v128.store(i, f64x2.add(passTerm, v128.load(i, LOG_EVIDENCES)), LOG_EVIDENCES);
  }
}

/** Sets ROOTS to the x at which to fit, and FIRST_MOMENTS and SUMS to the moments at x and 2x. */
function computeMoments(kind: i32, termCount: i32, byteCount: i32): void {
  if (termCount === 1) estimateDecayDeltas(FIRST_TERM, Math.LN2, POINTS, byteCount);
  for (let i = 0; i < byteCount; i += 8) {
    const first = getLane(FIRST_TERM, i);
    const second = getLane(SECOND_TERM, i);
    const evidence = load<f64>(i, EVIDENCES);
    let x = load<f64>(i, POINTS);
    if (termCount === 1) {
      if (!(x > 0.0)) x = estimateDecayDelta(first[ALPHA], first[BETA], Math.LN2);
    } else if (kind === POWER_LAW) {
      x = 1.0;
    } else {
      x = estimatePosteriorHalflife(
        first[ALPHA],
        first[BETA],
        second[ALPHA] - first[ALPHA],
        second[WEIGHT] < 0.0 ? 1.0 : 0.0,
        second[WEIGHT] < 0.0 ? first[WEIGHT] + second[WEIGHT] : first[WEIGHT],
        first[WEIGHT] / evidence,
      );
    }
    store<f64>(i, x, POINTS);
    store<f64>(i, x, ROOTS);
    store<f64>(i, 0.5 * evidence, FIRST_MOMENTS);
  }
  if (kind === POWER_LAW) sumTerms(termCount, byteCount, FIRST_MOMENTS);
  else
    solveMoments(
      POSTERIOR,
      FIRST_TERM,
      termCount,
      byteCount,
      2 * termCount,
      STEP_TOLERANCE,
      MAX_CONDITION,
    );
  for (let i = 0; i < byteCount; i += 16)
    v128.store(i, f64x2.add(v128.load(i, ROOTS), v128.load(i, ROOTS)), POINTS);
  sumMoments(POSTERIOR, FIRST_TERM, termCount, byteCount, false);
}

/** Fits a Beta to each lane's moments, and writes it to the lane's row. */
function scatterFits(kind: i32, atom: i32, byteCount: i32): void {
  for (let i = 0; i < byteCount; i += 8) {
    const row = load<i32>(i, ROWS);
    const beta = getLane(FIRST_TERM, i)[BETA];
    // These three, and the magnitude, have the evidence as a factor.
    const evidence = load<f64>(i, EVIDENCES);
    const first = load<f64>(i, FIRST_MOMENTS);
    const second = load<f64>(i, SUMS);
    const magnitude = load<f64>(i, MAGNITUDES);
    const scaledVariance = second * evidence - first * first;
    if (
      magnitude * (beta * beta + 1.0) < MAX_CONDITION * second * beta &&
      magnitude * first * first < 2.0 * MAX_CONDITION * second * scaledVariance
    ) {
      const concentration = (first - second) / scaledVariance;
      fitResult[FITTED_ALPHA] = concentration * first;
      fitResult[FITTED_BETA] = concentration * (evidence - first);
      fitResult[FITTED_TIME_SCALE] = load<f64>(i, ROOTS);
      applyFit(kind, row, atom, load<f64>(i, LOG_EVIDENCES));
    } else {
      updateByScalarCode(kind, row, atom);
    }
  }
}

/** Applies each row's quiz, whose QUIZ_TIME is the elapsed time. */
export function updateRows(kind: i32, rowCount: i32): void {
  for (let atom = kind === ENSEMBLE ? getMaxAtomCount(rowCount) - 1 : 0; atom >= 0; atom--) {
    computeDeltas(kind, atom, rowCount << 3);
    for (let termCount = 1; termCount <= 2; termCount++) {
      const byteCount =
        termCount === 1 ? gatherPasses(kind, atom, rowCount) : gatherDeferredRows(kind, atom);
      if (byteCount === 0) continue;
      lookUpShapeOffsets(FIRST_TERM, FIRST_TERM + OFFSET * 8, byteCount);
      if (termCount === 2) {
        memory.copy(SECOND_TERM + OFFSET * 8, FIRST_TERM + OFFSET * 8, byteCount);
        sumTerms(termCount, byteCount, EVIDENCES);
      }
      if (kind === ENSEMBLE) computeLogEvidences(byteCount);
      computeMoments(kind, termCount, byteCount);
      scatterFits(kind, atom, byteCount);
    }
  }
  for (let row = 0; kind === ENSEMBLE && row < rowCount; row++) normalizeWeights(row);
}
