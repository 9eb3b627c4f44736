// Deduplicates concatenated exports that overlap. A duplicate has the card, time and rating of an
// earlier row. In a date-only table, such a row is instead a second review on that day if it is in
// the same segment (run of consecutive rows) as the first.

import { argsort } from "../../../bindings/math/argsort";
import { filterRows, gatherRows } from "../../data/columns";
import type { Columns } from "../../reviews/log";
import { DAY, HOUR, MINUTE } from "../../reviews/review";

const RATING_COUNT = 5;
/** Every UTC offset is a multiple of this. */
const ZONE_STEP = 15 * MINUTE;
const MIN_DAY_LENGTH = 23 * HOUR;
/**
 * Concatenated exports disagree on a card's first rating of a day only where an export starts
 * mid-day.
 */
const MAX_MISMATCH_FRACTION = 0.1;

/** Compares times within each card, so the result also holds for a table sorted by card. */
function isNewestFirst({ card, time }: Columns, cardCount: number): boolean {
  const previousTimes = new Float64Array(cardCount).fill(Number.NaN);
  let netDescents = 0;
  for (let row = 0; row < time.length; row++) {
    netDescents += Math.sign(previousTimes[card[row]] - time[row]) || 0;
    previousTimes[card[row]] = time[row];
  }
  return netDescents === 0 ? time[0] > time[time.length - 1] : netDescents > 0;
}

/** Returns row indexes in time order. Ties keep their order, reversed in a newest-first table. */
function sortRowsByTime(columns: Columns, cardCount: number): Int32Array {
  if (!isNewestFirst(columns, cardCount)) return argsort(columns.time);
  const lastRow = columns.time.length - 1;
  return argsort(columns.time.toReversed()).map((row) => lastRow - row);
}

/**
 * Returns a predicate for date-only times: midnight UTC, or any time if `times` has one value per
 * day.
 */
function createDatePredicate(times: Float64Array): (time: number) => boolean {
  const hasDatesOnly = times.every(
    (time, i) =>
      time % ZONE_STEP === 0 && !(time > times[i - 1] && time < times[i - 1] + MIN_DAY_LENGTH),
  );
  return (time) => hasDatesOnly || time % DAY === 0;
}

/**
 * Returns each row's segment index. A segment starts at a header and, with `byDate`, at a change of
 * `time`.
 */
function assignSegments(
  time: Float64Array,
  headerRows: ReadonlySet<number>,
  byDate: boolean,
): Int32Array {
  let segment = 0;
  return new Int32Array(time.length).map((_, row) =>
    headerRows.has(row) || (byDate && time[row] !== time[row - 1]) ? ++segment : segment,
  );
}

/** Returns the runs of `order` with equal `times`. */
function findTies(order: Int32Array, times: Float64Array): Int32Array[] {
  const ties: Int32Array[] = [];
  for (let start = 0, end = 1; end <= order.length; end++) {
    if (times[end] === times[start]) continue;
    if (end - start > 1) ties.push(order.subarray(start, end));
    start = end;
  }
  return ties;
}

/**
 * Returns true if a card's day often recurs in another segment with a different rating, as in
 * unordered rows.
 */
function isShuffled({ card, rating }: Columns, days: Int32Array[], segment: Int32Array): boolean {
  let recurrenceCount = 0;
  let mismatchCount = 0;
  for (const rows of days) {
    const firstRows = new Map<number, number>();
    for (const row of rows) {
      const firstRow = firstRows.get(card[row]);
      if (firstRow !== undefined && segment[firstRow] === segment[row]) continue;
      firstRows.set(card[row], row);
      if (firstRow === undefined) continue;
      recurrenceCount++;
      if (rating[firstRow] !== rating[row]) mismatchCount++;
    }
  }
  return mismatchCount > MAX_MISMATCH_FRACTION * recurrenceCount;
}

/**
 * Of the `rows` with equal card and rating, retains the maximum count in any one segment, or one if
 * `segment` is undefined.
 */
function markDuplicates(
  { card, rating }: Columns,
  rows: Int32Array,
  segment: Int32Array | undefined,
  isDuplicate: Uint8Array,
): void {
  const counters = new Map<number, { segment: number; count: number; retainedCount: number }>();
  for (const row of rows) {
    const key = RATING_COUNT * card[row] + rating[row];
    const rowSegment = segment?.[row] ?? row;
    const counter = counters.get(key) ?? { segment: rowSegment, count: 0, retainedCount: 0 };
    counters.set(key, counter);
    counter.count = counter.segment === rowSegment ? counter.count + 1 : 1;
    counter.segment = rowSegment;
    if (counter.count > counter.retainedCount) counter.retainedCount++;
    else isDuplicate[row] = 1;
  }
}

function offsetTiedTimes({ card, time }: Columns, rows: Int32Array): void {
  const reviewCounts = new Map<number, number>();
  for (const row of rows) {
    const count = reviewCounts.get(card[row]) ?? 0;
    time[row] += count;
    reviewCounts.set(card[row], count + 1);
  }
  rows.sort((a, b) => time[a] - time[b]);
}

/**
 * Returns the row indexes in time order, without duplicates. `headerRows` are the rows that follow a
 * repeated header. Mutates `columns.time`, to put a card's reviews on one date 1 ms apart.
 */
export function deduplicateRows(
  columns: Columns,
  cardCount: number,
  headerRows: ReadonlySet<number>,
): Int32Array {
  const { time } = columns;
  const ascendingRows = filterRows(time.length, (row) => row === 0 || time[row] > time[row - 1]);
  if (ascendingRows.length === time.length) return ascendingRows;
  const order = sortRowsByTime(columns, cardCount);
  const times = gatherRows(time, order);
  const ties = findTies(order, times);
  if (ties.length === 0) return order;
  const isDate = createDatePredicate(times);
  const days = ties.filter((rows) => isDate(time[rows[0]]));
  let segment = assignSegments(time, headerRows, true);
  if (isShuffled(columns, days, segment)) segment = assignSegments(time, headerRows, false);
  const isDuplicate = new Uint8Array(order.length);
  for (const rows of ties) {
    markDuplicates(columns, rows, isDate(time[rows[0]]) ? segment : undefined, isDuplicate);
  }
  const uniqueRows = gatherRows(
    order,
    filterRows(order.length, (i) => isDuplicate[order[i]] === 0),
  );
  for (const rows of findTies(uniqueRows, gatherRows(time, uniqueRows))) {
    if (isDate(time[rows[0]])) offsetTiedTimes(columns, rows);
  }
  return uniqueRows;
}
