// The options that describe another application's table, and their validation.

import { checkInteger, describeValue, throwTypeError } from "../../../bindings/checks/values";

/** The file's heading for each field. An omitted field is matched by its usual headings. */
export interface ColumnHeadings {
  cardId?: string;
  time?: string;
  rating?: string;
  /** In milliseconds, unless the heading ends in a unit of seconds, as `Time taken (s)` does. */
  duration?: string;
  /** Replaces `duration` for a column in seconds. */
  durationSeconds?: string;
}

/** Neither option applies to an Anki collection or package, whose schema is fixed. */
export interface TableOptions {
  columns?: ColumnHeadings;
  /** Maps the file's grades to 1 (Again) to 4 (Easy), or to 0 for a row that is not a review. */
  ratings?: Readonly<Record<string, number>>;
}

const COLUMN_KEYS = ["cardId", "time", "rating", "duration", "durationSeconds"];

function listEntries(name: string, value: unknown): [string, unknown][] {
  if (typeof value !== "object" || value === null || Symbol.iterator in value)
    throwTypeError(name, value, "a plain object");
  return Object.entries(value).filter(([, entry]) => entry !== undefined);
}

export function checkColumns(columns: unknown): ColumnHeadings {
  const entries = listEntries("columns", columns);
  for (const [key, heading] of entries) {
    if (!COLUMN_KEYS.includes(key))
      throw new TypeError(
        `${describeValue(key)} is not a key of columns; valid keys: ${COLUMN_KEYS.join(", ")}`,
      );
    if (typeof heading !== "string" || heading.trim() === "")
      throwTypeError(`columns.${key}`, heading, "a non-empty string");
  }
  const headings: ColumnHeadings = Object.fromEntries(entries);
  if (headings.duration !== undefined && headings.durationSeconds !== undefined)
    throw new TypeError("columns must not have both duration and durationSeconds");
  return headings;
}

export function checkRatings(ratings: unknown): Record<string, number> {
  return Object.fromEntries(
    listEntries("ratings", ratings).map(([grade, rating]) => [
      grade,
      checkInteger(`ratings[${describeValue(grade)}]`, rating, 0, 4),
    ]),
  );
}

export function checkTableOptions({ columns, ratings }: TableOptions): TableOptions {
  return {
    columns: columns === undefined ? columns : checkColumns(columns),
    ratings: ratings === undefined ? ratings : checkRatings(ratings),
  };
}
