// Scores and trial reviews for a block of state vectors.

import { multiplyAdd } from "../../kernels/floats";
import { buffer } from "../buffer";
import { RELEARNING_DELAY } from "../gain";
import {
  BLOCK_CARD_COUNT,
  BLOCK_LENGTH,
  BLOCK_RESULTS,
  IS_LATER_DAY,
  LAST_REVIEW,
  PASS_THRESHOLD,
} from "../layout";
import { computeBlockFeatures } from "./features";
import {
  copyStates,
  getColumn,
  getElapsedDays,
  getGroup,
  getGroupAddress,
  setColumn,
} from "./group";
import { computeBlockMetric, computeIntercepts, computeRecalls } from "./recall";
import { applyGroupRating, applyNeutralContext, loadNetwork } from "./state";

const PASSED_STATES: usize = memory.data(8 * BLOCK_LENGTH, 16);
const FAILED_STATES: usize = memory.data(8 * BLOCK_LENGTH, 16);
// A float for each card.
const PASS_RATES: usize = memory.data(4 * BLOCK_CARD_COUNT, 16);
const AFTER_PASS: usize = memory.data(4 * BLOCK_CARD_COUNT, 16);
const AFTER_FAILURE: usize = memory.data(4 * BLOCK_CARD_COUNT, 16);

function predictStateRecalls(states: usize, out: usize, end: usize, time: f64): void {
  computeBlockFeatures(states, end);
  computeIntercepts(end);
  computeRecalls(out, end, time);
}

export function computeBlockStateMetric(metric: i32, count: i32, time: f64): void {
  copyStates(PASSED_STATES, count);
  computeBlockFeatures(PASSED_STATES, (count as usize) << 2);
  computeBlockMetric(metric, count, time);
}

/**
 * Reviews each card at time 0, in place: Good if its recall exceeds its PASS_THRESHOLD, and
 * otherwise Again. The results are those recalls.
 */
export function simulateBlockReviews(count: i32): void {
  const out = changetype<usize>(buffer) + 8 * BLOCK_RESULTS;
  const end = (count as usize) << 2;
  loadNetwork();
  copyStates(PASSED_STATES, count);
  copyStates(FAILED_STATES, count);
  predictStateRecalls(PASSED_STATES, out, end, 0.0);
  for (let offset: usize = 0; offset < end; offset += 16) {
    const group = getGroup(offset);
    const passed = getGroupAddress(PASSED_STATES, offset);
    const failed = getGroupAddress(FAILED_STATES, offset);
    const isLaterDay = f32x4.gt(getColumn(passed, IS_LATER_DAY), f32x4.splat(0));
    const isPass = f32x4.gt(v128.load(out + offset), getColumn(passed, PASS_THRESHOLD));
    applyGroupRating(PASSED_STATES, offset, 0.0, true, isLaterDay);
    if (!i32x4.all_true(isPass)) applyGroupRating(FAILED_STATES, offset, 0.0, false, isLaterDay);
    for (let slot = 0; slot < LAST_REVIEW; slot++)
      setColumn(
        group,
        slot,
        v128.bitselect(getColumn(passed, slot), getColumn(failed, slot), isPass),
      );
    applyNeutralContext(group, isPass, isLaterDay);
  }
}

export function computeBlockGains(count: i32, time: f64, dayStart: f64, exam: f64): void {
  const out = changetype<usize>(buffer) + 8 * BLOCK_RESULTS;
  const end = (count as usize) << 2;
  loadNetwork();
  copyStates(PASSED_STATES, count);
  copyStates(FAILED_STATES, count);
  predictStateRecalls(PASSED_STATES, out, end, exam);
  computeRecalls(PASS_RATES, end, time);
  for (let offset: usize = 0; offset < end; offset += 16) {
    const isLaterDay = f32x4.gt(
      getElapsedDays(PASSED_STATES, offset, f64x2.splat(dayStart)),
      f32x4.splat(0),
    );
    applyGroupRating(PASSED_STATES, offset, time, true, isLaterDay);
    applyGroupRating(FAILED_STATES, offset, time, false, isLaterDay);
    applyGroupRating(FAILED_STATES, offset, time + RELEARNING_DELAY, true, i32x4.splat(0));
  }
  predictStateRecalls(PASSED_STATES, AFTER_PASS, end, exam);
  predictStateRecalls(FAILED_STATES, AFTER_FAILURE, end, exam);
  for (let offset: usize = 0; offset < end; offset += 16) {
    const afterFailure = v128.load(AFTER_FAILURE + offset);
    const mean = multiplyAdd(
      v128.load(PASS_RATES + offset),
      f32x4.sub(v128.load(AFTER_PASS + offset), afterFailure),
      afterFailure,
    );
    v128.store(out + offset, f32x4.sub(mean, v128.load(out + offset)));
  }
}
