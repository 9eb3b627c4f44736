import type { CardId } from "../../bindings/checks/ids";

/** Slightly below the maximum size of a Map. */
const MAX_IDS = 16_000_000;

/**
 * A Map is slow on numbers as large as Anki's ids, so from this id count a direct-mapped cache is
 * checked first.
 */
const MIN_IDS_FOR_CACHE = 2048;
const CACHE_BITS = 19;

/** Assigns consecutive 0-based indexes to ids, in insertion order. */
export class IdInterner {
  readonly ids: CardId[] = [];
  private readonly indexById = new Map<CardId, number>();

  private cache: Int32Array | undefined;

  constructor(ids: Iterable<CardId> = []) {
    for (const id of ids) this.add(id);
  }

  find(id: CardId): number | undefined {
    return this.indexById.get(id);
  }

  add(id: CardId): number {
    if (typeof id !== "number" || this.ids.length < MIN_IDS_FOR_CACHE) return this.getOrInsert(id);
    this.cache ??= new Int32Array(1 << CACHE_BITS);
    const slot = Math.imul(id, 0x9e3779b1) >>> (32 - CACHE_BITS);
    if (this.ids[this.cache[slot]] !== id) this.cache[slot] = this.getOrInsert(id);
    return this.cache[slot];
  }

  private getOrInsert(id: CardId): number {
    const existingIndex = this.indexById.get(id);
    if (existingIndex !== undefined) return existingIndex;
    if (this.ids.length === MAX_IDS)
      throw new RangeError(`id count exceeds the limit of ${MAX_IDS} distinct ids`);
    this.indexById.set(id, this.ids.length);
    return this.ids.push(id) - 1;
  }
}

/** Maps each of `names` to its index, so that a row's slot offsets need no literals. */
export function createIndexMap<const Name extends string>(
  names: readonly Name[],
): Record<Name, number> {
  return Object.fromEntries(names.map((name, index) => [name, index])) as Record<Name, number>;
}
