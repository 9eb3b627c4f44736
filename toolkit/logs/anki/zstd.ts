// Decompresses zstd (RFC 8878) with bounded memory and time. fzstd allocates the window that a
// frame declares, and copies the entire window after every block.

import { Decompress } from "fzstd";
import { decompressChunks } from "../source";

/** The window size that the RFC recommends every decoder support. Anki declares 2 MB. */
const MAX_WINDOW_BYTES = 8 << 20;
/** An encoder's blocks decompress to 128 kB, and rarely to much less. */
const MIN_MEAN_BLOCK_BYTES = 4096;
const INITIAL_BLOCK_BUDGET = 256;

const FRAME_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a50;
const RUN_LENGTH_BLOCK = 1;

/** A coroutine that yields the number of bytes to skip and receives the byte after them. */
type ByteParser<Result> = Generator<number, Result, number>;

function* readUintLE(byteCount: number, skipBytes = 0): ByteParser<number> {
  let value = 0;
  for (let i = 0; i < byteCount; i++) value += (yield i === 0 ? skipBytes : 0) * 256 ** i;
  return value;
}

/**
 * Parses a frame from after its magic number, and returns the count of its unread trailing bytes.
 */
function* parseFrame(): ByteParser<number> {
  const flags = yield 0;
  const isSingleSegment = (flags & 0x20) !== 0;
  const descriptor = isSingleSegment ? 0 : yield 0;
  yield* readUintLE([0, 1, 2, 4][flags & 3]);
  const contentSize = yield* readUintLE([Number(isSingleSegment), 2, 4, 8][flags >> 6]);
  const windowBytes = isSingleSegment
    ? contentSize
    : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
  if (windowBytes > MAX_WINDOW_BYTES) {
    throw new RangeError(
      `the package's zstd window is too large: ${windowBytes} bytes, above the limit of 8 MB`,
    );
  }
  let [header, blockBytes] = [0, 0];
  while ((header & 1) === 0) {
    header = yield* readUintLE(3, blockBytes);
    blockBytes = ((header >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : header >> 3;
  }
  const checksumBytes = flags & 4;
  return blockBytes + checksumBytes;
}

function* parseFrames(subject: string): ByteParser<never> {
  for (let remainingBytes = 0; ;) {
    const magic = yield* readUintLE(4, remainingBytes);
    if (magic === FRAME_MAGIC) remainingBytes = yield* parseFrame();
    else if (magic >>> 4 === SKIPPABLE_MAGIC >>> 4) remainingBytes = yield* readUintLE(4);
    else throw new Error(`the package is corrupt: ${subject} is not zstd data`);
  }
}

/** Yields each chunk after validating the frame headers that start in it. */
async function* checkFrames(
  chunks: AsyncIterable<Uint8Array>,
  subject: string,
): AsyncGenerator<Uint8Array> {
  const parser = parseFrames(subject);
  let offset = parser.next().value;
  for await (const chunk of chunks) {
    while (offset < chunk.length) offset += 1 + parser.next(chunk[offset]).value;
    offset -= chunk.length;
    yield chunk;
  }
}

/** `subject` names the data in error messages. */
export function decompressZstd(
  chunks: AsyncIterable<Uint8Array>,
  subject: string,
): AsyncGenerator<Uint8Array> {
  let blockBudget = INITIAL_BLOCK_BUDGET;
  return decompressChunks(
    checkFrames(chunks, subject),
    (onData) =>
      new Decompress((block) => {
        blockBudget += block.length / MIN_MEAN_BLOCK_BYTES - 1;
        if (blockBudget < 0)
          throw new Error(`mean zstd block size is below ${MIN_MEAN_BLOCK_BYTES} bytes`);
        onData(block);
      }),
  );
}
