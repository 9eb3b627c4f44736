// JSON and JSON Lines, as tables whose headings are the records' keys.

import { describeValue } from "../../../bindings/checks/values";
import { toSingleLine } from "../../data/text";
import { MAX_ROW_LENGTH } from "./delimited";
import {
  addErrorLocation,
  checkMatch,
  type HeaderMatch,
  type Layout,
  matchHeadings,
} from "./layout";

/**
 * A JSON document is parsed from one string, and this is near the engine's maximum string length.
 */
const MAX_DOCUMENT_LENGTH = 500e6;
const MAX_CACHE_SIZE = 1000;

class RecordReader {
  layout: Layout | undefined;
  private keys: string[] = [];
  private match: HeaderMatch | undefined;
  private readonly matchCache = new Map<string, HeaderMatch>();
  private readonly allKeys = new Set<string>();

  constructor(private readonly layouts: readonly Layout[]) {}

  consumeRecord(record: unknown): void {
    if (typeof record !== "object" || record === null || Array.isArray(record)) {
      throw new Error(`record must be an object, but is ${describeValue(record)}`);
    }
    const keys = Object.keys(record);
    const hasSameKeys =
      keys.length === this.keys.length && keys.every((key, i) => key === this.keys[i]);
    const match = (hasSameKeys && this.match) || this.matchKeys(keys);
    match.layout.addRow(Object.values(record), match.columnIndexes, true);
  }

  /** Throws if no record had the key of a selected optional field. */
  checkSelectedKeys(): void {
    if (this.layout === undefined || this.allKeys.size === MAX_CACHE_SIZE) return;
    const keys = [...this.allKeys];
    // Records may spell a key differently, so several matches for one field are valid here.
    checkMatch({ ...matchHeadings([this.layout], keys), ambiguousField: -1 }, keys);
  }

  private matchKeys(keys: string[]): HeaderMatch {
    const cacheKey = JSON.stringify(keys);
    let match = this.matchCache.get(cacheKey);
    if (match === undefined) {
      match = matchHeadings(this.layout ? [this.layout] : this.layouts, keys);
      checkMatch(match, keys, true);
      for (const key of keys) if (this.allKeys.size < MAX_CACHE_SIZE) this.allKeys.add(key);
      if (this.matchCache.size < MAX_CACHE_SIZE) this.matchCache.set(cacheKey, match);
    }
    [this.keys, this.match, this.layout] = [keys, match, match.layout];
    return match;
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const line = position === undefined ? 1 : text.slice(0, Number(position)).split("\n").length;
    const location = line > 1 ? ` at line ${line}` : "";
    throw new Error(
      `the JSON is truncated or corrupt${location} (${toSingleLine((error as Error).message)})`,
    );
  }
}

/** Returns `document` if it is an array, or else its `reviews` or its only array of objects. */
function extractRecords(document: unknown): unknown[] {
  if (Array.isArray(document)) return document;
  const { reviews } = document as { reviews?: unknown };
  if (Array.isArray(reviews)) return reviews;
  const lists = Object.values(document as object).filter(
    (value) => Array.isArray(value) && typeof value[0] === "object",
  );
  return lists.length === 1 ? lists[0] : [document];
}

async function readDocument(
  firstChunk: string,
  remainingChunks: AsyncIterable<string>,
  reader: RecordReader,
): Promise<void> {
  let text = firstChunk;
  for await (const chunk of remainingChunks) {
    text += chunk;
    if (text.length > MAX_DOCUMENT_LENGTH) {
      throw new RangeError("the JSON exceeds the limit of 500 MB: save it as JSON Lines or CSV");
    }
  }
  extractRecords(parseJson(text)).forEach((record, index) => {
    try {
      reader.consumeRecord(record);
    } catch (error) {
      throw addErrorLocation(`item ${index + 1}`, error);
    }
  });
}

async function readLines(
  firstChunk: string,
  remainingChunks: AsyncIterable<string>,
  reader: RecordReader,
): Promise<void> {
  let lineNumber = 0;
  const consumeLine = (line: string): void => {
    lineNumber++;
    try {
      if (line.trim() !== "") reader.consumeRecord(parseJson(line));
    } catch (error) {
      throw addErrorLocation(`line ${lineNumber}`, error);
    }
  };
  let partialLine = firstChunk;
  for await (const chunk of remainingChunks) {
    const lines = (partialLine + chunk).split("\n");
    partialLine = lines.pop() as string;
    lines.forEach(consumeLine);
    if (partialLine.length > MAX_ROW_LENGTH)
      throw new Error(`line ${lineNumber + 1}: length exceeds ${MAX_ROW_LENGTH} characters`);
  }
  partialLine.split("\n").forEach(consumeLine);
}

export async function readJson(
  firstChunk: string,
  remainingChunks: AsyncIterable<string>,
  layouts: readonly Layout[],
): Promise<Layout> {
  const reader = new RecordReader(layouts);
  const isJsonLines = /^\s*\{.*\}[^\S\n]*\n\s*\S/.test(firstChunk);
  await (isJsonLines ? readLines : readDocument)(firstChunk, remainingChunks, reader);
  reader.checkSelectedKeys();
  return reader.layout ?? layouts[0];
}
