// Validates and assembles a SQLite file for sql.js. The format is at sqlite.org/fileformat.html.

import { startsWith, toDataView } from "../source";

/** A review takes about 75 bytes of a collection, with its indexes. */
const MAX_COLLECTION_BYTES = 2e9;
const HEADER_BYTES = 100;
const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

export function assertCollectionSize(byteLength: number): void {
  if (byteLength <= MAX_COLLECTION_BYTES) return;
  throw new RangeError(`the collection is too large: ${byteLength} bytes, above the limit of 2 GB`);
}

function readPageSize(header: Uint8Array): number {
  const size = toDataView(header).getUint16(16);
  return size === 1 ? 65536 : size;
}

function readDeclaredSize(header: Uint8Array): number {
  return readPageSize(header) * toDataView(header).getUint32(28);
}

export function isInWalMode(bytes: Uint8Array): boolean {
  return bytes[18] === 2;
}

export function assertNotTruncated(bytes: Uint8Array): void {
  if (bytes.length >= HEADER_BYTES && bytes.length >= readDeclaredSize(bytes)) return;
  throw new Error(`the collection is truncated: it ends after ${bytes.length} bytes`);
}

/**
 * Concatenates decompressed `chunks`. The size declared in the header is checked before allocation.
 */
export async function concatDatabase(chunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  let bytes = new Uint8Array(0);
  let length = 0;
  for await (const chunk of chunks) {
    if (length < HEADER_BYTES) {
      const header = Uint8Array.of(
        ...bytes.subarray(0, length),
        ...chunk.subarray(0, HEADER_BYTES),
      );
      bytes = header;
      if (header.length >= HEADER_BYTES) {
        if (!startsWith(header, "SQLite format 3")) {
          throw new Error("the package is corrupt: its collection is not a SQLite database");
        }
        assertCollectionSize(readDeclaredSize(header));
        bytes = new Uint8Array(readDeclaredSize(header));
        bytes.set(header.subarray(0, Math.min(length, bytes.length)));
      }
    }
    if (length + chunk.length > bytes.length) {
      throw new Error(
        `the package is corrupt: its collection exceeds the declared size of ${bytes.length} bytes`,
      );
    }
    bytes.set(chunk, length);
    length += chunk.length;
  }
  return bytes.subarray(0, length);
}

/**
 * Returns the offset of each committed frame in `wal`. Later frames are stale or partially written.
 */
function findCommittedFrames(wal: Uint8Array): number[] {
  const view = toDataView(wal);
  const littleEndian = (view.getUint32(0) & 1) === 0;
  let [checksum1, checksum2] = [0, 0];
  const updateChecksum = (start: number, end: number): void => {
    for (let offset = start; offset < end; offset += 8) {
      checksum1 = (checksum1 + view.getInt32(offset, littleEndian) + checksum2) | 0;
      checksum2 = (checksum2 + view.getInt32(offset + 4, littleEndian) + checksum1) | 0;
    }
  };
  const matchesChecksum = (offset: number): boolean =>
    view.getInt32(offset) === checksum1 && view.getInt32(offset + 4) === checksum2;

  updateChecksum(0, 24);
  if (!matchesChecksum(24))
    throw new Error("the collection's -wal file is corrupt: header checksum mismatch");
  const frameBytes = FRAME_HEADER_BYTES + view.getUint32(8);
  const frameOffsets: number[] = [];
  let committedCount = 0;
  for (let offset = WAL_HEADER_BYTES; offset + frameBytes <= wal.length; offset += frameBytes) {
    updateChecksum(offset, offset + 8);
    updateChecksum(offset + FRAME_HEADER_BYTES, offset + frameBytes);
    if (view.getBigUint64(offset + 8) !== view.getBigUint64(16) || !matchesChecksum(offset + 16))
      break;
    frameOffsets.push(offset);
    if (view.getUint32(offset + 4) !== 0) committedCount = frameOffsets.length;
  }
  return frameOffsets.slice(0, committedCount);
}

/** A copy of the database with its write-ahead log applied. */
export function applyWal(bytes: Uint8Array, wal: Uint8Array): Uint8Array {
  if (wal.length < WAL_HEADER_BYTES || bytes.length < HEADER_BYTES) return bytes;
  const view = toDataView(wal);
  const pageBytes = readPageSize(bytes);
  if (view.getUint32(0) >>> 1 !== 0x377f0682 >>> 1 || view.getUint32(8) !== pageBytes) {
    throw new Error(
      "the -wal file is corrupt or belongs to another collection: invalid magic number or page size",
    );
  }
  const frameOffsets = findCommittedFrames(wal);
  if (frameOffsets.length === 0) return bytes;
  const size = pageBytes * view.getUint32(frameOffsets[frameOffsets.length - 1] + 4);
  assertCollectionSize(size);
  const merged = new Uint8Array(size);
  merged.set(bytes.subarray(0, size));
  for (const offset of frameOffsets) {
    const pageOffset = pageBytes * (view.getUint32(offset) - 1);
    const start = offset + FRAME_HEADER_BYTES;
    if (pageOffset >= 0 && pageOffset < size)
      merged.set(wal.subarray(start, start + pageBytes), pageOffset);
  }
  return merged;
}
