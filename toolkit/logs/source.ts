import { throwTypeError } from "../../bindings/checks/values";

/** Bytes that can be read a range at a time, so that a large file need not fit in memory. */
export interface ByteSource {
  size: number;
  /** Returns fewer bytes if `end` exceeds `size`. The caller never modifies the result. */
  read(start: number, end: number): Promise<Uint8Array>;
}

export type Bytes = Uint8Array | ArrayBuffer | Blob | ByteSource;

const CHUNK_BYTES = 1 << 20;

export function toSource(name: string, bytes: Bytes): ByteSource {
  if (ArrayBuffer.isView(bytes)) {
    const view = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    return { size: view.length, read: async (start, end) => view.subarray(start, end) };
  }
  if (typeof bytes === "object" && bytes !== null) {
    if ("byteLength" in bytes) return toSource(name, new Uint8Array(bytes));
    if ("read" in bytes && "size" in bytes) return bytes;
    if ("arrayBuffer" in bytes) {
      const readRange = async (start: number, end: number): Promise<Uint8Array> =>
        new Uint8Array(await bytes.slice(start, end).arrayBuffer());
      return { size: bytes.size, read: readRange };
    }
  }
  return throwTypeError(name, bytes, "a Uint8Array, an ArrayBuffer or a Blob");
}

export async function* readChunks(
  source: ByteSource,
  start = 0,
  end = source.size,
): AsyncGenerator<Uint8Array> {
  for (let offset = start; offset < end; offset += CHUNK_BYTES) {
    yield await source.read(offset, Math.min(offset + CHUNK_BYTES, end));
  }
}

/**
 * Splits `chunks` to at most `maxBytes`, which bounds the output of one parser or decompressor
 * step.
 */
export async function* splitChunks(
  chunks: AsyncIterable<Uint8Array>,
  maxBytes: number,
): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length; offset += maxBytes)
      yield chunk.subarray(offset, offset + maxBytes);
  }
}

export interface Decompressor {
  push(chunk: Uint8Array, final?: boolean): void;
}

/** Runs chunks through a streaming decompressor of fflate or fzstd. */
export async function* decompressChunks(
  chunks: AsyncIterable<Uint8Array>,
  createDecompressor: (onData: (data: Uint8Array) => void) => Decompressor,
): AsyncGenerator<Uint8Array> {
  const outputChunks: Uint8Array[] = [];
  const decompressor = createDecompressor((data) => outputChunks.push(data));
  const pushChunk = (inputChunk: Uint8Array, final: boolean): Uint8Array[] => {
    try {
      decompressor.push(inputChunk, final);
    } catch (error) {
      throw new Error(`the compressed data is truncated or corrupt (${(error as Error).message})`);
    }
    return outputChunks.splice(0);
  };
  for await (const inputChunk of splitChunks(chunks, 1 << 13)) yield* pushChunk(inputChunk, false);
  yield* pushChunk(new Uint8Array(0), true);
}

export function startsWith(bytes: Uint8Array, magic: string): boolean {
  return [...magic].every((character, i) => bytes[i] === character.charCodeAt(0));
}

export function toDataView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
