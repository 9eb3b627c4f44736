// Infers timestamps for rows that have only a day, an order, and the integer seconds since the
// card's previous row.

import { findPreviousRows } from "../data/columns";
import type { Columns } from "../reviews/log";
import { DAY } from "../reviews/review";

const MAX_PASSES = 50;
/** The maximum error of an elapsed time that was rounded down to seconds. */
const MAX_ROUNDING_MS = 999;

/**
 * Returns at least 1 ms, since reviews of one card with equal timestamps would be treated as
 * duplicates.
 */
const clampElapsed = (elapsedMs: number): number => Math.max(elapsedMs, 1);

interface TimeConstraints {
  dayStarts: Float64Array;
  elapsedTimes: Float64Array;
  /** The index of the card's previous row, or −1. */
  previous: Int32Array;
}

/**
 * Returns the earliest times that preserve the order and the days, and exceed `elapsedTimes` by at
 * most `toleranceMs`. On a conflict, as after a time zone change, the elapsed time is relaxed.
 */
function solveEarliestTimes(
  { dayStarts, elapsedTimes, previous }: TimeConstraints,
  toleranceMs: number,
): Float64Array {
  const times = dayStarts.slice();
  let hasChanged = true;
  const applyLowerBound = (row: number, minTime: number): void => {
    const time = Math.min(minTime, dayStarts[row] + DAY - 1);
    if (!(time > times[row])) return;
    times[row] = time;
    hasChanged = true;
  };
  for (let pass = 0; hasChanged && pass < MAX_PASSES; pass++) {
    hasChanged = false;
    for (let row = times.length - 1; row >= 0; row--)
      if (previous[row] >= 0)
        applyLowerBound(previous[row], times[row] - clampElapsed(elapsedTimes[row] + toleranceMs));
    for (let row = 1; row < times.length; row++) {
      applyLowerBound(row, times[row - 1]);
      if (previous[row] >= 0)
        applyLowerBound(row, times[previous[row]] + clampElapsed(elapsedTimes[row]));
    }
  }
  return times;
}

/**
 * Overwrites `time`, which holds the start of each row's day. `elapsedTimes` is in milliseconds.
 */
export function inferTimestamps(
  { card, time }: Columns,
  elapsedTimes: Float64Array,
  cardCount: number,
): void {
  const previous = findPreviousRows(card, cardCount);
  const constraints = { dayStarts: time, elapsedTimes, previous };
  const exactTimes = solveEarliestTimes(constraints, 0);
  const isConsistent = previous.every(
    (previousRow, row) =>
      previousRow < 0 ||
      exactTimes[row] - exactTimes[previousRow] === clampElapsed(elapsedTimes[row]),
  );
  time.set(isConsistent ? exactTimes : solveEarliestTimes(constraints, MAX_ROUNDING_MS));
  for (let row = 1; row < time.length; row++) time[row] = Math.max(time[row], time[row - 1]);
  for (let row = time.length - 1; row > 0; row--) {
    if (previous[row] >= 0) time[previous[row]] = Math.min(time[previous[row]], time[row] - 1);
    time[row - 1] = Math.min(time[row - 1], time[row]);
  }
}
