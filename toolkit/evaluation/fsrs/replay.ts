// Replays a dataset's reviews through FSRS.

import { type FsrsReviews, type FsrsStates, replayFsrs } from "../../../bindings/fsrs/replay";
import { gatherRows } from "../../data/columns";
import { DAY } from "../../reviews/review";
import type { Dataset } from "../dataset";
import type { FsrsVersion } from "./versions";

interface ReplayInput extends FsrsReviews {
  /** The index of each queried row in these reviews. */
  positions: Int32Array;
}

/** Collects each card's reviews up to its last one in `rows`. */
function buildReplayInput(
  { usesCalendarDays }: FsrsVersion,
  data: Dataset,
  rows: Int32Array,
  getQueryDays?: (row: number) => number,
): ReplayInput {
  const { previous, byCard } = data;
  const { time, rating } = data.log.columns;
  const getElapsedDays = (times: Float64Array, row: number): number => {
    if (previous[row] < 0) return -1;
    return usesCalendarDays ? data.daysSince(row) : (times[row] - time[previous[row]]) / DAY;
  };
  const queryDays = new Float64Array(time.length).fill(Number.NaN);
  for (const row of rows) queryDays[row] = getQueryDays?.(row) ?? getElapsedDays(data.asked, row);

  const hasRequiredSuccessor = new Uint8Array(time.length);
  const isRequired = (row: number): boolean =>
    hasRequiredSuccessor[row] === 1 || !Number.isNaN(queryDays[row]);
  for (let row = time.length - 1; row >= 0; row--)
    if (previous[row] >= 0 && isRequired(row)) hasRequiredSuccessor[previous[row]] = 1;
  const requiredRows = byCard.rows.filter(isRequired);
  const positions = new Int32Array(time.length);
  for (let position = 0; position < requiredRows.length; position++)
    positions[requiredRows[position]] = position;
  const createColumn = (getValue: (row: number) => number): Float64Array =>
    new Float64Array(requiredRows).map(getValue);
  return {
    elapsedDays: createColumn((row) => getElapsedDays(time, row)),
    queryDays: gatherRows(queryDays, requiredRows),
    ratings: createColumn((row) =>
      hasRequiredSuccessor[row] || previous[row] < 0 ? rating[row] : 0,
    ),
    positions: gatherRows(positions, rows),
  };
}

/**
 * Preprocesses `data` for repeated replays. The returned function maps weights to the recall of
 * each scored review at its prompt time or, if given, `getQueryDays(row)` days after the card's
 * previous review.
 */
export function createFsrsReplayer(
  version: FsrsVersion,
  data: Dataset,
  getQueryDays?: (row: number) => number,
): (weights: readonly number[]) => Float64Array {
  const reviews = buildReplayInput(version, data, data.scored, getQueryDays);
  const recall = new Float64Array(reviews.elapsedDays.length);
  return (weights) => {
    replayFsrs(version.kernel, weights, reviews, { recall });
    return gatherRows(recall, reviews.positions);
  };
}

/**
 * Returns the recall, stability and difficulty at the prompt time of each of `rows`. All are 0 at a
 * first review.
 */
export function computeFsrsStates(
  version: FsrsVersion,
  weights: readonly number[],
  data: Dataset,
  rows: Int32Array,
): FsrsStates {
  const reviews = buildReplayInput(version, data, rows);
  const stateColumns = [0, 1, 2].map(() => new Float64Array(reviews.elapsedDays.length));
  const toStates = ([recall, stability, difficulty]: Float64Array[]): FsrsStates => ({
    recall,
    stability,
    difficulty,
  });
  replayFsrs(version.kernel, weights, reviews, toStates(stateColumns));
  return toStates(
    stateColumns.map((column) =>
      gatherRows(column, reviews.positions).map((value, i) =>
        data.previous[rows[i]] < 0 ? 0 : value,
      ),
    ),
  );
}
