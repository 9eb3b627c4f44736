// Renders a report table that wraps between words and fits the viewport.

import type { Table } from "../data/table";
import { appendBreakableText, appendElement, MAX_WORD_LENGTH, splitWords } from "./elements";
import { TABLE_BREAKPOINTS } from "./style";

/** Upper estimates in pixels, at the font size of a narrow viewport. */
const CHARACTER_WIDTH = 7.5;
const CELL_PADDING = 5;

function estimateMinWidth(table: Table): number {
  const getWordLength = (row: Table[number], column: number): number =>
    Math.max(...splitWords(String(row[column])).map((word) => word.trim().length));
  return table[0].reduce<number>((width, _, column) => {
    const wordLength = table.reduce((max, row) => Math.max(max, getWordLength(row, column)), 0);
    return width + CHARACTER_WIDTH * Math.min(wordLength, MAX_WORD_LENGTH) + CELL_PADDING;
  }, 0);
}

export function appendTable(parent: Element, cells: Table): void {
  const [headings, ...rows] = cells;
  const minWidth = estimateMinWidth(cells);
  const breakpoint =
    TABLE_BREAKPOINTS.find((width) => width >= minWidth) ?? TABLE_BREAKPOINTS.at(-1);
  const table = appendElement(parent, "table", "", `stacked-below-${breakpoint}`);
  const columnClasses = headings.map((_, column) =>
    column > 0 && rows.every((row) => /^[-\d.,%]*$/.test(String(row[column]))) ? "number" : "",
  );
  const head = appendElement(appendElement(table, "thead"), "tr");
  for (const [column, heading] of headings.entries())
    appendBreakableText(head, "th", String(heading), columnClasses[column]);
  const body = appendElement(table, "tbody");
  for (const values of rows) {
    const row = appendElement(body, "tr");
    for (const [column, value] of values.entries())
      appendBreakableText(row, "td", String(value), columnClasses[column]).setAttribute(
        "data-label",
        String(headings[column]),
      );
  }
}
