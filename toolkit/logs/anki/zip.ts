// Extracts one entry of a zip with range reads, so that the other entries are never loaded.

import {
  type FileEntry,
  type Reader,
  ZipReader,
  type ZipReaderConstructorOptions,
} from "@zip.js/zip.js/lib/zip-core-reader.js";
import type { ByteSource } from "../source";

export type ZipEntry = FileEntry;

/** Bounds the largest single read, which is that of the central directory. */
const MAX_DIRECTORY_BYTES = 2 ** 29;
/** Bounds the time to parse the central directory. */
const MAX_ENTRY_COUNT = 2 ** 20;
/** Verifying this many bytes takes about a second. */
const MAX_VERIFIED_BYTES = 2 ** 27;
const STORED = 0;
const DEFLATED = 8;

const READER_OPTIONS: ZipReaderConstructorOptions = {
  useWebWorkers: false,
  checkCrc32: true,
  checkLocalFilename: true,
  // No entry is written to disk, so any file name is safe.
  filenameValidation: "tolerant",
};

class ZipLimitError extends RangeError {}

/** The errors thrown by `ByteSource.read`, which do not indicate a corrupt zip. */
const readErrors = new WeakSet<Error>();

function throwZipError(cause: Error): never {
  if (readErrors.has(cause) || cause instanceof ZipLimitError) throw cause;
  throw new Error(`the zip is truncated or corrupt (${cause.message})`, { cause });
}

function createRangeReader(source: ByteSource): Reader<ByteSource> {
  const readUint8Array = async (offset: number, length: number): Promise<Uint8Array> => {
    const [start, end] = [offset, offset + length].map((index) => Math.min(index, source.size));
    if (start < 0 || end - start > MAX_DIRECTORY_BYTES) {
      throw new Error(`invalid range of ${length} bytes at offset ${offset}`);
    }
    try {
      return await source.read(start, end);
    } catch (error) {
      if (error instanceof Object) readErrors.add(error as Error);
      throw error;
    }
  };
  // zip.js accepts any object with these two members. Its reader-only entry has no Reader class.
  return { size: source.size, readUint8Array } as Reader<ByteSource>;
}

/** Yields the entries of the central directory, without reading their contents. */
export async function* listEntries(source: ByteSource): AsyncGenerator<ZipEntry> {
  const reader = new ZipReader(createRangeReader(source), READER_OPTIONS);
  let entryCount = 0;
  try {
    for await (const entry of reader.getEntriesGenerator()) {
      if (++entryCount > MAX_ENTRY_COUNT) {
        throw new ZipLimitError(
          `the zip's entry count exceeds the limit of ${MAX_ENTRY_COUNT}: export it without media`,
        );
      }
      yield entry as FileEntry;
    }
  } catch (error) {
    throwZipError(error as Error);
  }
}

/** Returns the entries whose names are in `names`, each validated against its local header. */
export async function findEntries(
  source: ByteSource,
  names: readonly string[],
): Promise<Map<string, ZipEntry>> {
  const entries = new Map<string, ZipEntry>();
  for await (const entry of listEntries(source)) {
    // Matching by length makes a corrupt name fail validation, instead of appearing absent.
    if (!names.some((name) => name.length === entry.rawFilename.length)) continue;
    try {
      await entry.getData(new WritableStream(), { checkOverlappingEntryOnly: true });
    } catch (error) {
      throwZipError(error as Error);
    }
    if (names.includes(entry.filename)) entries.set(entry.filename, entry);
  }
  return entries;
}

/** Yields the content of `entry`. Throws if its size or, after the last chunk, its CRC-32 is wrong. */
export async function* extractEntry(entry: ZipEntry): AsyncGenerator<Uint8Array> {
  const { compressionMethod } = entry;
  if (compressionMethod !== STORED && compressionMethod !== DEFLATED) {
    throw new Error(
      `the zip uses compression method ${compressionMethod}, which Anki does not write`,
    );
  }
  const reader = entry.createReadable().getReader();
  try {
    for (;;) {
      const { done, value } = await reader.read().catch(throwZipError);
      if (done) return;
      yield value;
    }
  } finally {
    // Stops decompression on an early exit. It rejects only with the error thrown above.
    await reader.cancel().catch(() => {});
  }
}

/** Throws if `entry` is corrupt. Skips an entry above MAX_VERIFIED_BYTES. */
export async function verifyEntry(entry: ZipEntry): Promise<void> {
  if (entry.uncompressedSize > MAX_VERIFIED_BYTES) return;
  for await (const _ of extractEntry(entry));
}
