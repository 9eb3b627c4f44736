import { type ByteSource, readChunks, splitChunks, startsWith } from "../source";
import { BLANK_ROW, MAX_ROW_LENGTH, readDelimited } from "./delimited";
import { readJson } from "./json";
import type { Layout } from "./layout";

/**
 * Small enough that a chunk's rows are freed by a young-generation garbage collection, which is
 * cheap.
 */
const TEXT_CHUNK_BYTES = 1 << 15;

async function* decodeText(source: ByteSource): AsyncGenerator<string> {
  const isGzip = startsWith(await source.read(0, 2), "\x1f\x8b");
  const chunks = isGzip ? (await import("./gzip")).gunzip(source) : readChunks(source);
  const decoder = new TextDecoder();
  for await (const chunk of splitChunks(chunks, TEXT_CHUNK_BYTES)) {
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder.decode();
}

/**
 * Streams CSV, JSON or JSON Lines, optionally gzipped, into the matching layout, and returns that
 * layout.
 */
export async function readTable(source: ByteSource, layouts: readonly Layout[]): Promise<Layout> {
  const textChunks = decodeText(source);
  let firstChunk = "";
  // Buffer enough text to contain the header, not counting blank rows.
  for (
    let nonBlankLength = 0;
    nonBlankLength < 2 * TEXT_CHUNK_BYTES && firstChunk.length < MAX_ROW_LENGTH;
  ) {
    const next = await textChunks.next();
    if (next.done) break;
    firstChunk += next.value;
    if (!BLANK_ROW.test(next.value)) nonBlankLength += next.value.length;
  }
  if (firstChunk.trim() === "") throw new Error("the file is empty");
  if (firstChunk.slice(0, 99).includes("\0"))
    throw new Error("unrecognized format: the file is not UTF-8 text");
  const isJson = /^\s*(\{\s*["}]|\[\s*[{\]])/.test(firstChunk);
  return (isJson ? readJson : readDelimited)(firstChunk, textChunks, layouts);
}
