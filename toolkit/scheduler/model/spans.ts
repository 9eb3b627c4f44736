// Sorted, disjoint time ranges, which record the reviews that a fit covers.

import { checkNumbers } from "../../data/stored";
import { DAY, NEVER } from "../../reviews/review";
import { checkMaxLength } from "../settings";

/** Both ends are included. */
export type Span = [from: number, to: number];

const MAX_SPAN_COUNT = 16;
const MIN_SEPARATION = 7 * DAY;

export function isInSpans(spans: readonly Span[], time: number): boolean {
  for (let i = spans.length - 1; i >= 0; i--) if (time >= spans[i][0]) return time <= spans[i][1];
  return false;
}

/** Splits sorted `times` at their longest pauses, so that one timestamp years ahead does not cover those years. */
export function findSpans(times: Float64Array): Span[] {
  if (times.length === 0) return [];
  const getPause = (row: number): number => times[row] - times[row - 1];
  const pauseRows: number[] = [];
  for (let row = 1; row < times.length; row++)
    if (getPause(row) > MIN_SEPARATION) pauseRows.push(row);
  const splitRows = pauseRows
    .sort((a, b) => getPause(b) - getPause(a))
    .slice(0, MAX_SPAN_COUNT - 1);
  const starts = [0, ...splitRows.sort((a, b) => a - b)];
  return starts.map((start, i) => [times[start], times[(starts[i + 1] ?? times.length) - 1]]);
}

/** Returns a checked copy of `stored`. */
export function checkSpans(name: string, stored: readonly Span[]): Span[] {
  return Array.from(
    checkMaxLength(name, stored, MAX_SPAN_COUNT),
    (span, i) => checkNumbers(`${name}[${i}]`, span, 2, -NEVER) as Span,
  );
}
