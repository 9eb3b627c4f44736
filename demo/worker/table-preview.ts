// The headings and grades of a delimited text file, for the learner to assign.

import Papa from "papaparse";

export interface ColumnPreview {
  heading: string;
  /** The distinct values in sorted order, or undefined if there are too many for a grade column. */
  values: string[] | undefined;
}

const MAX_PREVIEW_BYTES = 2 ** 22;
const MAX_GRADE_COUNT = 12;
const MIN_COLUMN_COUNT = 3;

/** Returns no columns unless `file` is a table with a card, a time and a grade column at least. */
export async function previewTable(file: Blob): Promise<ColumnPreview[]> {
  const text = await file.slice(0, MAX_PREVIEW_BYTES).text();
  if (/^\s*[#<[{]/.test(text) || text.includes("\0")) return [];
  const [headings = [], ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: "greedy" }).data;
  if (file.size > MAX_PREVIEW_BYTES) rows.pop();
  if (headings.length < MIN_COLUMN_COUNT || rows[0]?.length !== headings.length) return [];
  const { compare } = new Intl.Collator("en", { numeric: true });
  return headings
    .map((heading, column) => {
      const values = new Set(rows.map((row) => row[column]?.trim() ?? ""));
      // Joined exports repeat the header.
      for (const value of ["", heading.trim()]) values.delete(value);
      const isGradeColumn = values.size <= MAX_GRADE_COUNT;
      return {
        heading: heading.trim(),
        values: isGradeColumn ? [...values].sort(compare) : undefined,
      };
    })
    .filter(({ heading }) => heading !== "");
}
