// Serialized ids: for each id, the u32 end offset of its text; then all ids as one UTF-8 JSON array.
// JSON distinguishes 1 from "1", and escapes the lone surrogates that UTF-8 cannot encode.

import { type CardId, checkId } from "../checks/ids";
import type { EncodedIds } from "./id-index";

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;

export function encodeIds(ids: readonly CardId[]): Uint8Array {
  const text = new TextEncoder().encode(JSON.stringify(ids));
  const block = new Uint8Array(4 * ids.length + text.length);
  const ends = new Uint32Array(block.buffer, 0, ids.length).fill(text.length - 1);
  for (let i = 0, index = 0, isInString = false; i < text.length; i++) {
    if (text[i] === BACKSLASH) i++;
    else if (text[i] === QUOTE) isInString = !isInString;
    else if (text[i] === COMMA && !isInString) ends[index++] = i;
  }
  block.set(text, 4 * ids.length);
  return block;
}

/** Copies `block`, which holds `idCount` ids. Decoding throws if its text is invalid. */
export function readIds(block: Uint8Array, idCount: number): EncodedIds {
  const { buffer } = new Uint8Array(block);
  const ends = new Uint32Array(buffer, 0, idCount);
  const text = new Uint8Array(buffer, 4 * idCount);
  const decoder = new TextDecoder();
  function parseIds(json: string, expectedCount: number): CardId[] {
    try {
      const ids = JSON.parse(json);
      for (const id of ids) checkId("id", id);
      if (Array.isArray(ids) && ids.length === expectedCount) return ids;
    } catch {
      // Invalid text is reported by the throw below.
    }
    throw new RangeError(`corrupt id block: expected ${idCount} strings or numbers`);
  }
  return {
    length: idCount,
    decodeId: (index) =>
      parseIds(`[${decoder.decode(text.subarray((ends[index - 1] ?? 0) + 1, ends[index]))}]`, 1)[0],
    decodeAll: () => parseIds(decoder.decode(text), idCount),
  };
}
