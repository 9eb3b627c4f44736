// The serialized deck formats, little-endian:
//   u32 magic "EBDK" · u32 version · u32 checksum of the remaining bytes · u32 header length
//   header: UTF-8 JSON, padded with spaces to a multiple of 8 bytes
// The source columns of an Ebisu family are the last review, the atom count, and each atom's weight,
// α, β and time.
//
// Version 2 has the header { family, size, columns, idBytes }. For each source column, `columns` has
// the number of f64 values that follow: `size`, 1 if uniform, or 0 if equal to the previous column.
// The id block of store/id-block.ts comes last.
//
// Version 1 has the header { family, atoms, ids }, then the source columns' f64 values card by card.

import { checkInteger, throwTypeError } from "../checks/values";
import type { ColumnStore } from "../store/column-store";
import { encodeIds, readIds } from "../store/id-block";
import { IdIndex, MAX_CARDS } from "../store/id-index";
import { copyDistinctIds } from "../store/id-list";
import { computeSerialChecksum, computeVectorChecksum, toByteView } from "./checksum";

const MAGIC = 0x4b444245;
const VERSION = 2;
const PREFIX_BYTES = 16;
const CHECKSUM_START = 12;

interface Version1Header {
  atoms: number;
  ids: string[];
}

interface Version2Header {
  size: number;
  columns: number[];
  idBytes: number;
}

type Store = ColumnStore<unknown>;

function computeChecksum(bytes: Uint8Array, version: number, store?: Store): number {
  const compute = version === 1 ? computeSerialChecksum : computeVectorChecksum;
  return compute(bytes.subarray(CHECKSUM_START), bytes.length, store?.getModule());
}

const countColumnBytes = (valueCounts: number[]): number =>
  valueCounts.reduce((sum, valueCount) => sum + 8 * valueCount, 0);

export function encodeDeck(store: Store, idIndex: IdIndex): Uint8Array<ArrayBuffer> {
  const { name: family, size, sourceColumns } = store;
  const idBlock = encodeIds(idIndex.ids);
  const columns = sourceColumns.map((column) => (column.isAlias ? 0 : column.isUniform ? 1 : size));
  const header = JSON.stringify({ family, size, columns, idBytes: idBlock.length });
  const headerBytes = new TextEncoder().encode(header.padEnd(Math.ceil(header.length / 8) * 8));
  let offset = PREFIX_BYTES + headerBytes.length;
  const bytes = new Uint8Array(offset + countColumnBytes(columns) + idBlock.length);
  bytes.set(headerBytes, PREFIX_BYTES);
  sourceColumns.forEach((column, i) => {
    const values = new Float64Array(bytes.buffer, offset, columns[i]);
    for (let index = 0; index < values.length; index++) values[index] = column.get(index);
    offset += values.byteLength;
  });
  bytes.set(idBlock, offset);
  const prefix = new Uint32Array(bytes.buffer, 0, 4);
  prefix.set([MAGIC, VERSION, 0, headerBytes.length]);
  prefix[2] = computeChecksum(bytes, VERSION, store);
  return bytes;
}

/** Calls `decode`, and reports any error from it as corruption. */
function reportCorruption<Result>(decode: () => Result): Result {
  try {
    return decode();
  } catch (error) {
    throw new RangeError(`bytes contain a corrupt deck: ${(error as Error).message}`);
  }
}

function assertEqual(name: string, actual: unknown, expected: unknown): void {
  if (actual !== expected) throw new Error(`${name} mismatch: expected ${expected}, got ${actual}`);
}

/** Returns the scratch buffer offsets of the `columnCount` source columns. */
function listColumnOffsets(store: Store, columnCount: number): number[] {
  store.reserveColumns?.(columnCount);
  assertEqual("column count", columnCount, store.sourceColumns.length);
  return store.sourceColumns.map(({ offset }) => offset);
}

function loadVersion1(store: Store, { atoms, ids }: Version1Header, body: Uint8Array): IdIndex {
  const idIndex = new IdIndex(copyDistinctIds(ids));
  const offsets = listColumnOffsets(store, 2 + 4 * atoms);
  assertEqual("byte length", body.length, 8 * offsets.length * ids.length);
  const values = new Float64Array(new Uint8Array(body).buffer);
  store.load(ids.length, (start, rowCount) => store.writeRecords(values, offsets, start, rowCount));
  return idIndex;
}

function loadVersion2(
  store: Store,
  { size, columns, idBytes }: Version2Header,
  body: Uint8Array,
): IdIndex {
  checkInteger("size", size, 0, MAX_CARDS);
  const offsets = listColumnOffsets(store, columns.length);
  columns.forEach((valueCount, i) => {
    if (valueCount !== 1 && (valueCount !== 0 || i === 0))
      assertEqual("column length", valueCount, size);
  });
  const idOffset = countColumnBytes(columns);
  assertEqual(
    "byte length",
    body.length,
    idOffset + checkInteger("idBytes", idBytes, 4 * size, Infinity),
  );
  const { scratchBuffer } = store.getModule();
  const scratchBytes = toByteView(scratchBuffer);
  store.load(size, (start, rowCount) => {
    for (let i = 0, byteOffset = 0; i < columns.length; byteOffset += 8 * columns[i++]) {
      const offset = offsets[i];
      if (columns[i] === 0) {
        scratchBuffer.copyWithin(offset, offsets[i - 1], offsets[i - 1] + rowCount);
      } else if (columns[i] > 1) {
        const blockOffset = byteOffset + 8 * start;
        scratchBytes.set(body.subarray(blockOffset, blockOffset + 8 * rowCount), 8 * offset);
      } else if (start === 0) {
        scratchBytes.set(body.subarray(byteOffset, byteOffset + 8), 8 * offset);
        scratchBuffer.fill(scratchBuffer[offset], offset, offset + rowCount);
      }
    }
  });
  return new IdIndex(readIds(body.subarray(idOffset), size));
}

/**
 * Validates the prefix and checksum of `bytes`. Returns the family's name, and a function that fills
 * an empty store of that family and returns its ids. The module of `knownStore` computes the checksum, so that an
 * FSRS deck does not initialize the core.
 */
export function decodeDeck(
  bytes: Uint8Array,
  knownStore?: Store,
): [family: string, load: (store: Store) => IdIndex] {
  if (bytes?.[Symbol.toStringTag] !== "Uint8Array") throwTypeError("bytes", bytes, "a Uint8Array");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < PREFIX_BYTES || view.getUint32(0, true) !== MAGIC) {
    throw new RangeError(
      `bytes must be a serialized deck: at least ${PREFIX_BYTES} bytes, starting with the magic number "EBDK"`,
    );
  }
  const version = view.getUint32(4, true);
  if (version > VERSION) {
    throw new RangeError(
      `bytes have deck format version ${version}, newer than the supported version ${VERSION}`,
    );
  }
  return reportCorruption(() => {
    checkInteger("format version", version, 1, VERSION);
    // A Buffer's `subarray` is slower than a plain view's.
    const byteView = toByteView(bytes);
    const [actual, expected] = [
      computeChecksum(byteView, version, knownStore),
      view.getUint32(8, true),
    ];
    assertEqual("checksum", `0x${actual.toString(16)}`, `0x${expected.toString(16)}`);
    const bodyOffset = PREFIX_BYTES + view.getUint32(12, true);
    const header = JSON.parse(
      new TextDecoder().decode(byteView.subarray(PREFIX_BYTES, bodyOffset)),
    );
    const load = version === 1 ? loadVersion1 : loadVersion2;
    return [
      header.family,
      (store) => reportCorruption(() => load(store, header, byteView.subarray(bodyOffset))),
    ];
  });
}
