// Parses dates and timestamps from table cells.

import { MINUTE } from "../../reviews/review";
import { assertNotRounded, getCellText, parseDigits, parseNumber, throwCellError } from "./cells";
import type { Cell } from "./layout";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const TIME_AND_ZONE =
  /(?:(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)?\s*([ap]m)?)?\s*(?:z|utc|gmt)?\s*(?:([+-])(\d\d):?(\d\d)?)?$/;
const YEAR_FIRST = new RegExp(`^(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)${TIME_AND_ZONE.source}`, "i");

/** Rewrites `24 Jan 2025`, `Jan 24, 2025` and `20250124T193816` with the year first. */
function toYearFirst(text: string): string {
  const parseMonth = (name: string): number => MONTHS.indexOf(name.toLowerCase()) + 1;
  return text
    .replace(/ \([^()]*\)$/, "")
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i, "")
    .replace(
      /^(\d\d?)[ -]([a-z]{3})[a-z]*[ -](\d{4})/i,
      (_, d, m, y) => `${y}-${parseMonth(m)}-${d}`,
    )
    .replace(/^([a-z]{3})[a-z]* (\d\d?),? (\d{4})/i, (_, m, d, y) => `${y}-${parseMonth(m)}-${d}`)
    .replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/, "$1-$2-$3T$4:$5:$6");
}

/**
 * Returns epoch milliseconds, or NaN if `text` is not a date. The default zone is UTC on every
 * machine.
 */
function parseDate(text: string): number {
  const groups = YEAR_FIRST.exec(text) ?? YEAR_FIRST.exec(toYearFirst(text));
  if (groups === null) return Number.NaN;
  const getGroup = (index: number): number => Number(groups[index] ?? 0);
  const [year, month, day, minute, second] = [
    getGroup(1),
    getGroup(2),
    getGroup(3),
    getGroup(5),
    getGroup(6),
  ];
  const hour = groups[8] ? (getGroup(4) % 12) + (/p/i.test(groups[8]) ? 12 : 0) : getGroup(4);
  const midnight = Date.UTC(year, month - 1, day);
  const isValidDate = month >= 1 && month <= 12 && day >= 1 && midnight < Date.UTC(year, month, 1);
  const isValidTime = getGroup(4) <= (groups[8] ? 12 : 23) && minute < 60 && second <= 60;
  const isValidOffset = getGroup(10) <= 14 && getGroup(11) < 60;
  if (!(isValidDate && isValidTime && isValidOffset && year >= 1900 && year <= 2200))
    return Number.NaN;
  const offsetMinutes = (groups[9] === "-" ? -1 : 1) * (60 * getGroup(10) + getGroup(11));
  const milliseconds = Math.round(1000 * Number(groups[7]?.replace(",", ".") ?? 0));
  return midnight + (60 * hour + minute - offsetMinutes) * MINUTE + 1000 * second + milliseconds;
}

/**
 * Returns epoch milliseconds. From 1980 to 2286, the ranges of seconds, milliseconds and
 * yyyyMMddHHmm are disjoint.
 */
export function parseTime(name: string, cell: Cell): number {
  const digits = parseDigits(cell);
  if (digits >= 3e11 && digits < 1e13) return digits;
  const text = getCellText(cell);
  const date = digits < 0 && typeof cell === "string" ? parseDate(text) : Number.NaN;
  if (!Number.isNaN(date)) return date;
  const value = parseNumber(cell);
  if (digits < 0) assertNotRounded(name, text, 9);
  if (value >= 3e11 && value < 1e13) return value;
  if (value >= 3e8 && value < 1e10) return Math.round(1000 * value);
  const hint = "use ISO 8601, or epoch seconds or milliseconds";
  if (digits >= 1e8 && digits < 3e8) {
    throwCellError(name, cell, `is truncated, or is a time before 1980: ${hint}`);
  }
  if (/^\d\d?[-/.]\d\d?[-/.]\d\d/.test(text)) {
    throwCellError(name, cell, `is ambiguous, day first or month first: ${hint}`);
  }
  return throwCellError(name, cell, `cannot be read as a time: ${hint}`);
}
