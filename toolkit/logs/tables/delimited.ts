// Streaming parser for CSV and other delimited text.

import Papa from "papaparse";
import { getCellText } from "./cells";
import {
  addErrorLocation,
  checkMatch,
  getFieldName,
  type HeaderMatch,
  isCompleteMatch,
  type Layout,
  matchHeadings,
} from "./layout";

const DELIMITERS = [",", ";", "\t", "|"];
/** The number of non-blank rows searched for the header, since titles and notes may precede it. */
const HEADER_SEARCH_ROWS = 50;
export const MAX_ROW_LENGTH = 1 << 22;
export const BLANK_ROW = /^[\s,;|"]*$/;
/** The number of preceding rows that `checkLastRow` compares with the last row. */
const RECENT_ROW_COUNT = 20;

type Parser = InstanceType<typeof Papa.Parser>;
type ParseResult = Papa.ParseResult<string[]>;

interface Header {
  parser: Parser;
  match: HeaderMatch;
  cells: string[];
  row: number;
  /** The rows before the header, normalized by `normalizeTitle`. */
  titles: Set<string>;
  /** The offset of the line after the header. */
  end: number;
}

/** Joins `cells` without digits, since a title often contains the export date. */
const normalizeTitle = (cells: string[]): string =>
  cells
    .map(getCellText)
    .join("")
    .replace(/[\d\s"]/g, "");

/** In a table of unknown layout, the header is taken to be the row with the most text cells. */
const countTextCells = (cells: string[]): number =>
  cells.filter((cell) => /\p{L}/u.test(cell)).length;

/** Returns the first of `items` with the highest score. */
function findMax<Item>(items: Item[], getScore: (item: Item) => number): Item {
  return items.reduce((best, item) => (getScore(item) > getScore(best) ? item : best));
}

function findHeader(text: string, layouts: readonly Layout[]): Header {
  const newline = text.includes("\n") ? "\n" : "\r";
  const lines = text.split(newline);
  const nonBlankRows = lines.keys().filter((row) => !BLANK_ROW.test(lines[row]));
  const searchedRows = nonBlankRows.take(HEADER_SEARCH_ROWS).toArray();
  if (searchedRows.length === 0) throw new Error("the file is empty");
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const parser = new Papa.Parser({ delimiter, newline });
    // Each line is parsed separately, since a title may have unbalanced quotes.
    return searchedRows.map((row) => {
      const cells =
        (parser.parse(lines[row].replace(/\r$/, ""), 0, false) as ParseResult).data[0] ?? [];
      return { parser, match: matchHeadings(layouts, cells), cells, row };
    });
  });
  const completeCandidates = candidates.filter(({ match }) => isCompleteMatch(match));
  const header =
    completeCandidates.length > 0
      ? findMax(completeCandidates, ({ match }) => match.matchedCount)
      : findMax(candidates, ({ match, cells }) => match.matchedCount + countTextCells(cells));
  if (header.match.matchedCount === 0 && countTextCells(header.cells) < 2) {
    const names = Array.from({ length: layouts[0].requiredCount }, (_, field) =>
      getFieldName(layouts[0], field),
    );
    throw new Error(
      `unrecognized format: no line of UTF-8 text has the columns ${names.join(", ")}`,
    );
  }
  try {
    checkMatch(header.match, header.cells);
  } catch (error) {
    throw addErrorLocation(`line ${header.row + 1}`, error);
  }
  const precedingRows = candidates.filter(
    ({ parser, row }) => parser === header.parser && row < header.row,
  );
  const titles = new Set(
    precedingRows.map(({ cells }) => normalizeTitle(cells)).filter((title) => /\p{L}/u.test(title)),
  );
  return { ...header, titles, end: lines.slice(0, header.row + 1).join(newline).length + 1 };
}

const isBlank = (cell: string): boolean => cell.trim() === "";

function consumeRow(header: Header, cells: string[]): void {
  const { match, cells: headings } = header;
  try {
    if (cells.length > headings.length && !cells.slice(headings.length).every(isBlank)) {
      throw new Error(`${cells.length} fields, but the header has ${headings.length}`);
    }
    match.layout.addRow(cells, match.columnIndexes);
  } catch (error) {
    // Concatenated files repeat their titles and headers. Testing only after an error keeps valid
    // rows fast.
    if (header.titles.has(normalizeTitle(cells))) return;
    const repeatedHeader = matchHeadings([match.layout], cells.map(getCellText));
    if (!isCompleteMatch(repeatedHeader)) throw error;
    checkMatch(repeatedHeader, cells);
    [header.match, header.cells] = [repeatedHeader, cells];
    match.layout.onHeader?.();
  }
}

/** Throws if the last row, which has no trailing newline, is shorter than a complete row. */
function checkLastRow(
  { match, cells: headings }: Header,
  cells: string[],
  recentRows: string[][],
): void {
  if (cells.length < headings.length) throw new Error("the file is truncated in this row");
  const { truncatableField } = match.layout;
  const lastIndex = cells.length - 1;
  if (truncatableField === undefined || match.columnIndexes[truncatableField] !== lastIndex) return;
  const widths = new Set(recentRows.map((row) => row[lastIndex]?.trim().length));
  const [width] = widths;
  if (recentRows.length < 2 || widths.size > 1 || !(cells[lastIndex].trim().length < width)) return;
  throw new Error(
    `the file is truncated in this row: its ${getFieldName(match.layout, truncatableField)} "${cells[lastIndex]}" is shorter than in the preceding rows. If the row is complete, append a newline`,
  );
}

/** `firstChunk` must be long enough to contain the header; `remainingChunks` follow it. */
export async function readDelimited(
  firstChunk: string,
  remainingChunks: AsyncIterator<string>,
  layouts: readonly Layout[],
): Promise<Layout> {
  const header = findHeader(firstChunk, layouts);
  let lineNumber = header.row + 2;
  const recentRows: string[][] = [];
  let rowCount = 0;

  /** Consumes the complete rows of `text`, and returns the trailing partial row. */
  const consumeText = (text: string, isPartial: boolean): string => {
    const { data, errors, meta }: ParseResult = header.parser.parse(text, 0, isPartial);
    const quoteErrorRow = errors[0]?.row;
    const hasQuotes = text.includes('"');
    for (let row = 0; row < data.length; row++, lineNumber++) {
      if (row === quoteErrorRow) throw new Error("a quoted field is not closed properly");
      if (!data[row].every(isBlank)) {
        consumeRow(header, data[row]);
        if (!isPartial && row === data.length - 1) checkLastRow(header, data[row], recentRows);
        recentRows[rowCount++ % RECENT_ROW_COUNT] = data[row];
      }
      if (!hasQuotes) continue;
      for (const cell of data[row])
        if (cell.includes("\n")) lineNumber += cell.split("\n").length - 1;
    }
    const partialRow = text.slice(meta.cursor);
    if (partialRow.length > MAX_ROW_LENGTH)
      throw new Error(
        `unterminated row or quoted field: length exceeds ${MAX_ROW_LENGTH} characters`,
      );
    return partialRow;
  };

  for (let text = firstChunk.slice(header.end), done = false; !done;) {
    const next = await remainingChunks.next();
    done = next.done === true;
    try {
      text = consumeText(text, !done) + (next.value ?? "");
    } catch (error) {
      throw addErrorLocation(`line ${lineNumber}`, error);
    }
  }
  return header.match.layout;
}
