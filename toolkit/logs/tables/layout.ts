// Table layouts, and the matching of headings to their fields.

import { describeValue } from "../../../bindings/checks/values";

export type Cell = unknown;

export interface Layout {
  /** For each field, its canonical name followed by its aliases. */
  fields: readonly (readonly string[])[];
  /** The number of leading `fields` that are required. */
  requiredCount: number;
  /** For each field, the heading that the caller selected, if any. It replaces the aliases. */
  selectedHeadings?: readonly (string | undefined)[];
  /** Appended to the error for a missing column. */
  missingColumnHint?: string;
  /** Field i is `cells[columnIndexes[i]]`, which is undefined for an absent field. */
  addRow(cells: readonly Cell[], columnIndexes: readonly number[], isJson?: boolean): void;
  /** The index of a field that still parses when truncated, such as a date. */
  truncatableField?: number;
  /** Called for each repeated header, as in concatenated files. */
  onHeader?(): void;
}

/** A column index out of range for any row, even one with trailing delimiters. */
const ABSENT_INDEX = 2 ** 29;
/** The maximum number of headings in an error message. */
const MAX_LISTED_HEADINGS = 40;

export interface HeaderMatch {
  layout: Layout;
  columnIndexes: number[];
  /** The number of required fields that have a column. */
  matchedCount: number;
  /** The index of a field that matches several columns, or −1. */
  ambiguousField: number;
}

/**
 * Maps `Card ID`, `card_id` and `cardId` to one key. Drops a milliseconds suffix, and shortens a
 * seconds suffix to `s`.
 */
function normalizeHeading(heading: Cell): string {
  return String(heading)
    .toLowerCase()
    .replace(/[^a-z](ms|msecs?|millis|milliseconds|utc)\W*$/, "")
    .replace(/(secs?|seconds)\W*$/, "s")
    .replace(/[^a-z0-9]/g, "");
}

/** Returns the indexes of the `cells` that equal `heading`, under the strictest comparison that has any. */
function findSelectedColumns(heading: string, cells: readonly Cell[]): number[] {
  const trimText = (cell: Cell): string => String(cell).normalize().trim();
  const foldText = (cell: Cell): string =>
    trimText(cell)
      .toLowerCase()
      .replace(/[\s_"-]/g, "");
  const [exactIndexes, foldedIndexes] = [trimText, foldText].map((toKey) =>
    [...cells.keys()].filter((index) => toKey(cells[index]) === toKey(heading)),
  );
  return exactIndexes.length > 0 ? exactIndexes : foldedIndexes;
}

function matchLayout(layout: Layout, cells: readonly Cell[]): HeaderMatch {
  const selectedColumns = (layout.selectedHeadings ?? []).map((heading) =>
    heading === undefined ? heading : findSelectedColumns(heading, cells),
  );
  // A selected column is unavailable to the aliases of other fields.
  const selectedIndexes = new Set(selectedColumns.flat());
  const headings = cells.map((cell, i) => (selectedIndexes.has(i) ? "" : normalizeHeading(cell)));
  const candidateColumns = layout.fields.map((names, field) => {
    const name = names.map(normalizeHeading).find((alias) => headings.includes(alias));
    return selectedColumns[field] ?? [...headings.keys()].filter((i) => headings[i] === name);
  });
  return {
    layout,
    columnIndexes: candidateColumns.map(([index = ABSENT_INDEX]) => index),
    matchedCount: candidateColumns.slice(0, layout.requiredCount).filter(({ length }) => length > 0)
      .length,
    ambiguousField: candidateColumns.findIndex(({ length }) => length > 1),
  };
}

export function isCompleteMatch({ layout, matchedCount }: HeaderMatch): boolean {
  return matchedCount === layout.requiredCount;
}

/**
 * Returns the complete match with the most required fields. Without one, returns the match of the
 * first layout, since a subset of another layout's headings does not identify it.
 */
export function matchHeadings(layouts: readonly Layout[], cells: readonly Cell[]): HeaderMatch {
  return layouts
    .map((layout) => matchLayout(layout, cells))
    .reduce((best, match) =>
      isCompleteMatch(match) && match.matchedCount > best.matchedCount ? match : best,
    );
}

export function getFieldName({ fields, selectedHeadings }: Layout, field: number): string {
  return selectedHeadings?.[field] ?? fields[field][0];
}

function formatHeadings(cells: readonly Cell[]): string {
  const headings = cells.map((cell) => String(cell).trim()).filter(Boolean);
  const listedHeadings = headings.slice(0, MAX_LISTED_HEADINGS).map(describeValue);
  if (headings.length > MAX_LISTED_HEADINGS) listedHeadings.push("...");
  return listedHeadings.join(", ") || "none";
}

/**
 * Throws unless each required or selected field has exactly one column of its own. If `isSparse`,
 * a selected optional field may be absent, as it may from a JSON record.
 */
export function checkMatch(
  { layout, columnIndexes, ambiguousField }: HeaderMatch,
  cells: readonly Cell[],
  isSparse = false,
): void {
  const isRequired = (field: number): boolean =>
    field < layout.requiredCount || (!isSparse && layout.selectedHeadings?.[field] !== undefined);
  const missingNames = [...columnIndexes.keys()]
    .filter((field) => isRequired(field) && columnIndexes[field] === ABSENT_INDEX)
    .map((field) => getFieldName(layout, field));
  if (missingNames.length > 0) {
    const hint = layout.missingColumnHint === undefined ? "" : `; ${layout.missingColumnHint}`;
    throw new Error(
      `missing column: ${missingNames.join(", ")}; headings found: ${formatHeadings(cells)}${hint}`,
    );
  }
  if (ambiguousField >= 0)
    throw new Error(`two columns are named ${getFieldName(layout, ambiguousField)}`);
  const sharedIndex = columnIndexes.find(
    (index, field) => index !== ABSENT_INDEX && columnIndexes.indexOf(index) < field,
  );
  if (sharedIndex !== undefined)
    throw new Error(`column ${describeValue(cells[sharedIndex])} is selected for two fields`);
}

export function addErrorLocation(location: string, error: unknown): Error {
  return new Error(`${location}: ${(error as Error).message}`);
}
