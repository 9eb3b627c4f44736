// Parses ids, numbers and ratings from table cells.

import type { CardId } from "../../../bindings/checks/ids";
import { describeValue } from "../../../bindings/checks/values";
import type { Cell } from "./layout";

export const SECONDS_HINT =
  "name the column duration_seconds, or select it as durationSeconds in the columns option (--columns)";

export function throwCellError(name: string, cell: Cell, cause: string): never {
  const text = typeof cell === "string" ? cell.trim() : cell;
  throw new Error(
    (text ?? "") === "" ? `${name} is missing` : `${name} ${describeValue(text)} ${cause}`,
  );
}

/** Fast path: returns the value of a cell of 1 to 15 ASCII digits, or else −1. */
export function parseDigits(cell: Cell): number {
  if (typeof cell !== "string") return -1;
  const length = cell.charCodeAt(cell.length - 1) === 13 ? cell.length - 1 : cell.length;
  if (length === 0 || length > 15) return -1;
  let value = 0;
  for (let i = 0; i < length; i++) {
    const digit = cell.charCodeAt(i) - 48;
    if (digit < 0 || digit > 9) return -1;
    value = 10 * value + digit;
  }
  return value;
}

/** Returns `cell` trimmed, without the quoting that forces a spreadsheet to treat it as text. */
export function getCellText(cell: Cell): string {
  return String(cell ?? "")
    .trim()
    .replace(/^="(.*)"$|^"(.*)"$|^'(?=\d)/, "$1$2");
}

/** Throws if a spreadsheet rounded `text` to exponent notation, as in 1.71E+12. */
export function assertNotRounded(name: string, text: string, minFractionDigits: number): void {
  const [, fraction = "", exponent] = /^\d(?:[.,](\d+))?e\+?(\d+)$/i.exec(text) ?? [];
  if (Math.min(Number(exponent), minFractionDigits) > fraction.length) {
    throwCellError(name, text, "was rounded by a spreadsheet: export the column in full");
  }
}

/** Returns NaN if `cell` is not a number. */
export function parseNumber(cell: Cell): number {
  if (typeof cell === "number") return cell;
  const digits = parseDigits(cell);
  if (digits >= 0) return digits;
  const text = getCellText(cell);
  const isGrouped = /^-?[1-9]\d{0,2}(([,'’\s]\d{3})+(\.\d+)?|(\.\d{3}){2,})$/.test(text);
  const normalizedText = isGrouped
    ? text.replace(/[,'’\s]|\.(?=\d{3}\.)|(?<=\.\d{3})\./g, "")
    : text.replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(normalizedText)
    ? Number(normalizedText)
    : Number.NaN;
}

/** An integer in a spreadsheet's format: `1234.0`, `1,234.00`, `1 234`, `1.234.567`, `12,34,567`. */
const FORMATTED_ID =
  /^(0|-?[1-9](?:\d*|\d{0,2}(?:[,'’\s]\d{3})+|\d{0,2}(?:\.\d{3}){2,}|\d{0,2}\.\d{3}(?=,)|\d?(?:,\d\d)+,\d{3}))(?:[.,]00?)?$/;

/**
 * JSON ids keep their type. In delimited text, an integer without leading zeros is parsed as a
 * number.
 */
export function parseId(name: string, cell: Cell, isJson = false): CardId {
  if (isJson && typeof cell === "string") return cell;
  if (typeof cell === "number") {
    return Math.abs(cell) <= Number.MAX_SAFE_INTEGER
      ? cell
      : throwCellError(name, cell, "exceeds the safe integer range: quote it");
  }
  const digits = parseDigits(cell);
  if (digits > 0 && (cell as string).charCodeAt(0) !== 48) return digits;
  const text = getCellText(cell);
  if (typeof cell !== "string" || text === "")
    throwCellError(name, cell, "is not a string or a number");
  if (text.includes("\ufffd")) throwCellError(name, cell, "is not UTF-8 text");
  if (/^\d([.,]\d+)?E\+\d+$/i.test(text)) assertNotRounded(name, text, Infinity);
  const integerText = FORMATTED_ID.exec(text)?.[1].replace(/[^\d-]/g, "");
  if (integerText === undefined) return text;
  return Math.abs(Number(integerText)) < 1e15 ? Number(integerText) : integerText;
}

export function parseFiniteNumber(name: string, cell: Cell): number {
  const value = parseNumber(cell);
  return Number.isFinite(value) ? value : throwCellError(name, cell, "is not a number");
}

export function parseInteger(name: string, cell: Cell): number {
  const value = parseNumber(cell);
  return Number.isInteger(value) ? value : throwCellError(name, cell, "is not an integer");
}

export function isMissing(cell: Cell): boolean {
  return /^(|-|na|n\/a|#n\/a|nan|null|none|\\n)$/i.test(getCellText(cell));
}

/**
 * Returns milliseconds, or NaN if `cell` is missing or negative. Anki logs a negative duration
 * after a clock change.
 */
export function parseDuration(name: string, cell: Cell, msPerUnit = 1): number {
  if (cell === undefined) return Number.NaN;
  const value = parseNumber(cell);
  // A value such as 6.195 is implausible in milliseconds: it is in seconds, or has a thousands
  // separator.
  if (
    value > 0 &&
    value < 100 &&
    !Number.isInteger(value) &&
    msPerUnit === 1 &&
    typeof cell === "string"
  ) {
    throwCellError(name, cell, `is ambiguous: write plain milliseconds, or ${SECONDS_HINT}`);
  }
  if (Number.isFinite(value))
    return value < 0 ? Number.NaN : msPerUnit === 1 ? value : Math.round(value * msPerUnit);
  return isMissing(cell) ? Number.NaN : throwCellError(name, cell, "is not a number");
}
