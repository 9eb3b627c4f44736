// Computes a group's curves and features from its state vectors.

import {
  MIDDLE_EASE_SLOPE,
  MIDDLE_LOGIT,
  SLOW_EASE_SLOPE,
  SLOW_LOGIT,
  SLOW_MARGIN,
} from "../curve";
import { LOG_ODDS_CENTRE, STRENGTH_DAYS } from "../features";
import {
  AGE_DAYS,
  ATOM_WEIGHTS,
  CURVE_COLUMN,
  DAY_RATING,
  EASE,
  EASY_FRACTION,
  F_AGE,
  F_BIAS,
  F_DAY_AGAIN,
  F_DAY_EASY,
  F_DAY_HARD,
  F_EARLY_DURATION,
  F_EASE,
  F_EASY_FRACTION,
  F_FIRST_AGAIN,
  F_FIRST_EASY,
  F_FIRST_HARD,
  F_HARD_FRACTION,
  F_INVERSE_PASS_COUNT,
  F_LAPSE_COUNT,
  F_LAST_ELAPSED,
  F_LATER_DURATION,
  F_MEAN_DURATION,
  F_MEAN_EXCESS_FAILURE,
  F_NO_PASS,
  F_PASS_COUNT,
  F_PASS_DURATION,
  F_STRENGTH,
  FIRST_RATING,
  HARD_FRACTION,
  LAPSE_COUNT,
  LAST_ELAPSED_DAYS,
  LATER_DURATION_RESIDUAL,
  LOG_FAST,
  LOG_MIDDLE,
  LOG_SLOW,
  MEAN_DURATION_RESIDUAL,
  MEAN_EXCESS_FAILURE_RATE,
  PASS_COUNT,
  PASS_DURATION_RESIDUAL,
  RATES,
} from "../layout";
import {
  add,
  exp,
  getBlockAddress,
  getColumn,
  getGroup,
  getGroupAddress,
  ln,
  lnOnePlus,
  multiply,
  setColumn,
  splat,
} from "./group";
import { computeCurveOdds } from "./recall";

function computeCurves(states: usize, group: usize): void {
  const one = splat(1.0);
  const fastHalflife = exp(getColumn(states, LOG_FAST));
  const middleHalflife = f32x4.add(fastHalflife, exp(getColumn(states, LOG_MIDDLE)));
  const slowHalflife = f32x4.add(
    multiply(middleHalflife, SLOW_MARGIN),
    exp(getColumn(states, LOG_SLOW)),
  );
  setColumn(group, CURVE_COLUMN + RATES, f32x4.div(one, fastHalflife));
  setColumn(group, CURVE_COLUMN + RATES + 1, f32x4.div(one, middleHalflife));
  setColumn(group, CURVE_COLUMN + RATES + 2, f32x4.div(one, slowHalflife));
  const ease = getColumn(states, EASE);
  const middle = exp(add(multiply(ease, MIDDLE_EASE_SLOPE), MIDDLE_LOGIT));
  const slow = exp(add(multiply(ease, SLOW_EASE_SLOPE), SLOW_LOGIT));
  const scale = f32x4.div(one, f32x4.add(f32x4.add(one, middle), slow));
  setColumn(group, CURVE_COLUMN + ATOM_WEIGHTS, scale);
  setColumn(group, CURVE_COLUMN + ATOM_WEIGHTS + 1, f32x4.mul(middle, scale));
  setColumn(group, CURVE_COLUMN + ATOM_WEIGHTS + 2, f32x4.mul(slow, scale));
}

/** Sets the three indicator features of `rating` to `magnitude` or 0. */
function setRatingFeatures(
  group: usize,
  again: i32,
  hard: i32,
  easy: i32,
  rating: v128,
  magnitude: v128,
): void {
  setColumn(group, again, v128.and(f32x4.eq(rating, splat(1.0)), magnitude));
  setColumn(group, hard, v128.and(f32x4.le(rating, splat(2.0)), magnitude));
  setColumn(group, easy, v128.and(f32x4.eq(rating, splat(4.0)), magnitude));
}

function computeGroupFeatures(states: usize, group: usize): void {
  computeCurves(states, group);
  const one = splat(1.0);
  const passCount = getColumn(states, PASS_COUNT);
  const inversePassCount = f32x4.div(one, f32x4.add(one, passCount));
  const ease = getColumn(states, EASE);
  setColumn(group, F_BIAS, one);
  setColumn(
    group,
    F_STRENGTH,
    add(ln(computeCurveOdds(group, splat(STRENGTH_DAYS))), -LOG_ODDS_CENTRE),
  );
  setColumn(group, F_INVERSE_PASS_COUNT, inversePassCount);
  setColumn(
    group,
    F_LAST_ELAPSED,
    add(multiply(lnOnePlus(getColumn(states, LAST_ELAPSED_DAYS)), 0.5), -0.7),
  );
  setColumn(group, F_AGE, add(multiply(lnOnePlus(getColumn(states, AGE_DAYS)), 0.5), -1.4));
  setColumn(group, F_NO_PASS, v128.and(f32x4.eq(inversePassCount, one), one));
  setRatingFeatures(
    group,
    F_FIRST_AGAIN,
    F_FIRST_HARD,
    F_FIRST_EASY,
    getColumn(states, FIRST_RATING),
    inversePassCount,
  );
  setRatingFeatures(group, F_DAY_AGAIN, F_DAY_HARD, F_DAY_EASY, getColumn(states, DAY_RATING), one);
  setColumn(group, F_PASS_COUNT, add(lnOnePlus(passCount), -1.0));
  setColumn(group, F_LAPSE_COUNT, lnOnePlus(getColumn(states, LAPSE_COUNT)));
  setColumn(
    group,
    F_EASE,
    f32x4.div(ease, f32x4.sqrt(add(multiply(f32x4.mul(ease, ease), 0.25), 4.0))),
  );
  setColumn(group, F_HARD_FRACTION, getColumn(states, HARD_FRACTION));
  setColumn(group, F_EASY_FRACTION, getColumn(states, EASY_FRACTION));
  setColumn(group, F_MEAN_DURATION, getColumn(states, MEAN_DURATION_RESIDUAL));
  setColumn(
    group,
    F_EARLY_DURATION,
    f32x4.mul(getColumn(states, MEAN_DURATION_RESIDUAL), inversePassCount),
  );
  setColumn(group, F_PASS_DURATION, getColumn(states, PASS_DURATION_RESIDUAL));
  setColumn(group, F_LATER_DURATION, getColumn(states, LATER_DURATION_RESIDUAL));
  setColumn(group, F_MEAN_EXCESS_FAILURE, getColumn(states, MEAN_EXCESS_FAILURE_RATE));
}

/** Fills the block from a copy of its `states`. `end` is 4 times the card count. */
export function computeBlockFeatures(states: usize, end: usize): void {
  memory.copy(getBlockAddress(), states, 2 * end);
  for (let offset: usize = 0; offset < end; offset += 16)
    computeGroupFeatures(getGroupAddress(states, offset), getGroup(offset));
}
