// Validation of a list of ids, at a fraction of the cost of inserting them into a Map.

import { type CardId, checkId } from "../checks/ids";
import { checkList } from "../checks/lists";
import { checkInteger } from "../checks/values";
import { IdIndex, MAX_CARDS, throwDuplicateId } from "./id-index";

const numberBytes = /* @__PURE__ */ new ArrayBuffer(8);
const numberBuffer = /* @__PURE__ */ new Float64Array(numberBytes);
const numberWords = /* @__PURE__ */ new Int32Array(numberBytes);

const MULTIPLIER = 0x9e3779b1 | 0;

/** A string is hashed by this many characters at each end, since reading one costs about 3 ns. */
const END_LENGTH = 6;
const MAX_MEAN_PROBE_COUNT = 2;

function hashId(id: CardId): number {
  let hash = 0;
  if (typeof id === "string") {
    hash = id.length;
    for (let i = 0, j = id.length - 1; i <= j && i < END_LENGTH; i++, j--) {
      hash = Math.imul(hash ^ id.charCodeAt(i) ^ (id.charCodeAt(j) << 16), MULTIPLIER);
      hash ^= hash >>> 15;
    }
  } else {
    // Adding 0 converts −0 to 0.
    numberBuffer[0] = id + 0;
    hash = Math.imul(numberWords[1], MULTIPLIER) ^ numberWords[0];
  }
  hash = Math.imul(hash ^ (hash >>> 16), MULTIPLIER);
  return hash ^ (hash >>> 16);
}

/** Validates and hashes each id. */
function hashIds(ids: CardId[]): Int32Array {
  const hashes = new Int32Array(ids.length);
  for (let index = 0; index < ids.length; index++) {
    const id = ids[index];
    if (typeof id !== "string" && !Number.isFinite(id)) checkId(`ids[${index}]`, id);
    hashes[index] = hashId(id);
  }
  return hashes;
}

/** Throws for a duplicate id. Returns false, with no result, if too many `hashes` collide. */
function checkDistinctByHash(ids: CardId[], hashes: Int32Array): boolean {
  let probeBudget = MAX_MEAN_PROBE_COUNT * ids.length;
  // An open-addressing table. A slot has the hash's high bits, and the index plus 1 in the rest.
  const mask = -1 >>> Math.clz32(2 * ids.length + 1);
  const slots = new Int32Array(mask + 1);
  for (let index = 0; index < ids.length; index++) {
    const hash = hashes[index];
    let slot = hash & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      if (probeBudget-- === 0) return false;
      const otherIndex = (slots[slot] & mask) - 1;
      if (((slots[slot] ^ hash) & ~mask) === 0 && ids[otherIndex] === ids[index])
        throwDuplicateId(ids[index], otherIndex, index);
    }
    slots[slot] = (hash & ~mask) | (index + 1);
  }
  return true;
}

/** Returns a copy of `list`. Throws for an invalid or duplicate id. */
export function copyDistinctIds(list: ArrayLike<CardId>): CardId[] {
  checkInteger("ids.length", checkList("ids", list), 0, MAX_CARDS);
  const ids = Array.from(list);
  // The first lookup builds a Map, and throws for a duplicate.
  if (!checkDistinctByHash(ids, hashIds(ids))) new IdIndex(ids).get(0);
  return ids;
}
