// The scheduler as bytes, little-endian. No part of it is one long string, and opening it decodes no card.
//   u32 magic "EBSC" · u32 version · u32 checksum of the remaining bytes · u32 header length
//   header: the JSON of the state without its cards
//   then the chunks of chunk.ts
// The header and each chunk are padded to a multiple of 16 bytes.

import { throwTypeError } from "../../../bindings/checks/values";
import { decodeLatin1, encodeLatin1, toAsciiJson } from "../../data/latin1";
import { VERSION } from "../model/parameters";
import type { PackedCard } from "./card";
import { alignLength, Chunk, encodeChunk, PREFIX_BYTES } from "./chunk";

const MAGIC = 0x43534245;
const CHUNK_CARD_COUNT = 1024;

/** Each step is a bijection of its lane, so any change within one 32-bit word changes the result. */
function computeChecksum(bytes: Uint8Array): number {
  const words = new Int32Array(bytes.buffer);
  let [a, b, c, d] = [bytes.length, words[3], 0, 0];
  for (let i = 4; i < words.length; i += 4) {
    a = Math.imul(a ^ (a >>> 15), 0x9e3779b1) ^ words[i];
    b = Math.imul(b ^ (b >>> 15), 0x9e3779b1) ^ words[i + 1];
    c = Math.imul(c ^ (c >>> 15), 0x9e3779b1) ^ words[i + 2];
    d = Math.imul(d ^ (d >>> 15), 0x9e3779b1) ^ words[i + 3];
  }
  return (a + Math.imul(b, 0x85ebca6b) + Math.imul(c, 0xc2b2ae35) + Math.imul(d, 0x27d4eb2f)) >>> 0;
}

export function encodeScheduler(
  header: object,
  cards: readonly PackedCard[],
): Uint8Array<ArrayBuffer> {
  const headerJson = toAsciiJson(header);
  const chunks: Uint8Array[] = [];
  for (let start = 0; start < cards.length; start += CHUNK_CARD_COUNT)
    chunks.push(encodeChunk(cards.slice(start, start + CHUNK_CARD_COUNT)));
  let offset = alignLength(PREFIX_BYTES + headerJson.length);
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, offset));
  encodeLatin1(headerJson, bytes, PREFIX_BYTES);
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  const prefix = new Uint32Array(bytes.buffer);
  prefix.set([MAGIC, VERSION, 0, headerJson.length]);
  prefix[2] = computeChecksum(bytes);
  return bytes;
}

function assertEqual(name: string, actual: number, expected: number): void {
  if (actual !== expected)
    throw new RangeError(
      `bytes contain a corrupt scheduler: ${name} mismatch: expected ${expected}, got ${actual}`,
    );
}

/** Verifies `source`, and returns its header and its cards, which read from a private copy of it. */
export function decodeScheduler(source: Uint8Array): { header: object; cards: PackedCard[] } {
  if (source?.[Symbol.toStringTag] !== "Uint8Array")
    throwTypeError("bytes", source, "a Uint8Array");
  const bytes = new Uint8Array(source);
  const [magic, version, checksum, headerLength] = new Uint32Array(
    bytes.buffer,
    0,
    bytes.length < PREFIX_BYTES ? 0 : 4,
  );
  if (magic !== MAGIC)
    throw new RangeError(
      'bytes must be a serialized scheduler, starting with the magic number "EBSC"',
    );
  if (version !== VERSION)
    throw new RangeError(
      `bytes have scheduler format version ${version}, but the supported version is ${VERSION}`,
    );
  assertEqual("length modulo 16", bytes.length % 16, 0);
  assertEqual("checksum", computeChecksum(bytes), checksum);
  const cards: PackedCard[] = [];
  for (let offset = alignLength(PREFIX_BYTES + headerLength); offset < bytes.length;) {
    const chunk = new Chunk(bytes.buffer, offset);
    chunk.appendCards(cards);
    offset += chunk.bytes.length;
  }
  return {
    header: JSON.parse(decodeLatin1(bytes, PREFIX_BYTES, PREFIX_BYTES + headerLength)),
    cards,
  };
}
