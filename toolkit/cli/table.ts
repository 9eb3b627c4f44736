// Lays out tables by display width, in which a CJK character or an emoji takes two columns.

import { createRequire } from "node:module";
import type { Table } from "../data/table";
import { toSingleLine } from "../data/text";

const MAX_CELL_WIDTH = 70;
/** In UTF-16 code units. It bounds a cell of zero-width characters, which MAX_CELL_WIDTH does not. */
const MAX_CELL_LENGTH = 16 * MAX_CELL_WIDTH;

let stringWidth: ((text: string) => number) | undefined;

/** string-width takes about 40 ms to load, so it is loaded only for `text` that is not ASCII. */
function measureWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  stringWidth ??= createRequire(import.meta.url)("string-width").default as typeof measureWidth;
  return stringWidth(text);
}

/** Returns `cell` on one line, truncated at a grapheme boundary if it exceeds either limit. */
function formatCell(cell: string | number): string {
  const text = toSingleLine(String(cell));
  if (text.length <= MAX_CELL_LENGTH && measureWidth(text) <= MAX_CELL_WIDTH) return text;
  let prefix = "";
  let prefixWidth = 0;
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (prefix.length + segment.length >= MAX_CELL_LENGTH) break;
    prefixWidth += measureWidth(segment);
    if (prefixWidth >= MAX_CELL_WIDTH) break;
    prefix += segment;
  }
  return `${prefix}…`;
}

/** Aligns the columns of `table`: numeric columns to the right, and the others to the left. */
export function formatTable(table: Table): string {
  const rows = table.map((row) => row.map(formatCell));
  const columns = table[0].map((_, column) => ({
    width: rows.reduce((maxWidth, row) => Math.max(maxWidth, measureWidth(row[column])), 0),
    isNumeric: rows.slice(1).every((row) => /^[-\d.%]*$/.test(row[column])),
  }));
  const padCell = (cell: string, column: number): string => {
    const padding = " ".repeat(columns[column].width - measureWidth(cell));
    return columns[column].isNumeric ? padding + cell : cell + padding;
  };
  return rows.map((row) => row.map(padCell).join("  ").trimEnd()).join("\n");
}
