// The evaluation protocol shared by all models: the scored rows, their prediction times, and the
// folds.

import { filterRows, findPreviousRows } from "../data/columns";
import type { Calendar } from "../reviews/calendar";
import type { ReviewLog } from "../reviews/log";
import { computeQuestionTime } from "../reviews/review";
import { formatIncompleteClause } from "../reviews/select";

const FOLD_COUNT = 5;

export interface Protocol {
  /** The rows whose card's previous review was on an earlier calendar day. */
  scored: Int32Array;
  /** For every row: its card's previous row, or −1. */
  previous: Int32Array;
  /** For every row: the prompt time, in epoch milliseconds. */
  asked: Float64Array;
}

export interface Fold {
  /** The half-open index range [from, to) in `scored`. */
  from: number;
  to: number;
  /** The same range as row indices of the log. The rows before `firstRow` are the training set. */
  firstRow: number;
  endRow: number;
}

export function buildProtocol(
  { columns, cardIds, length }: ReviewLog,
  calendar: Calendar,
): Protocol {
  const { card, time, duration } = columns;
  const previous = findPreviousRows(card, cardIds.length);
  const asked = new Float64Array(length);
  for (let row = 0; row < length; row++) {
    asked[row] = computeQuestionTime(time[row], duration[row], row > 0 ? time[row - 1] : -Infinity);
  }
  const isScored = (row: number): boolean =>
    previous[row] >= 0 &&
    calendar.getDayIndex(time[row]) > calendar.getDayIndex(time[previous[row]]);
  return { scored: filterRows(length, isScored), previous, asked };
}

/** Returns an error message if the folds would be empty, else undefined. */
export function getUnscorableReason({
  scored,
  log,
}: Protocol & { log: ReviewLog }): string | undefined {
  if (scored.length > FOLD_COUNT) return undefined;
  return `too few reviews: ${scored.length} are on a later day than their card's previous review, but scoring requires at least ${FOLD_COUNT + 1}${formatIncompleteClause(log)}`;
}

/** Returns the last five blocks of ⌊n/6⌋ scored reviews, where n is `data.scored.length`. */
export function createFolds(data: Protocol & { log: ReviewLog }): Fold[] {
  const reason = getUnscorableReason(data);
  if (reason !== undefined) throw new RangeError(reason);
  const { scored, previous } = data;
  const foldSize = Math.floor(scored.length / (FOLD_COUNT + 1));
  return Array.from({ length: FOLD_COUNT }, (_, fold) => {
    const from = scored.length - (FOLD_COUNT - fold) * foldSize;
    const to = from + foldSize;
    return { from, to, firstRow: scored[from], endRow: scored[to] ?? previous.length };
  });
}
