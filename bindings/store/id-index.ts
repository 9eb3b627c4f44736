import type { CardId } from "../checks/ids";
import { describeValue } from "../checks/values";

/** The maximum capacity of a Map in V8. A deleted key may still occupy a slot. */
const MAX_MAP_SLOTS = 2 ** 24;
export const MAX_CARDS = 16_000_000;

/** Serialized ids, which can be decoded one at a time or, faster per id, all at once. */
export interface EncodedIds {
  readonly length: number;
  decodeId(index: number): CardId;
  decodeAll(): CardId[];
}

export function throwDuplicateId(id: CardId, firstIndex: number, secondIndex: number): never {
  throw new RangeError(
    `duplicate id ${describeValue(id)} at ids[${firstIndex}] and ids[${secondIndex}]`,
  );
}

/**
 * Ids in order, with lookup of each id's index. Initial ids are decoded on demand, and indexed at
 * the first lookup. Consecutive numeric ids from `firstId` need no map entry.
 */
export class IdIndex {
  private indexById: Map<CardId, number> | undefined;
  private usedSlotCount = 0;
  private firstId = 0;
  private decodeCount = 0;

  /** Takes ownership of `source`. If it has a duplicate id, lookups throw a RangeError. */
  constructor(private source: CardId[] | EncodedIds = []) {}

  get size(): number {
    return this.source.length;
  }

  /** All ids. The array is live, and must not be modified. */
  get ids(): CardId[] {
    if (!Array.isArray(this.source)) this.source = this.source.decodeAll();
    return this.source;
  }

  getId(index: number): CardId {
    const { source } = this;
    // Decoding a single id costs about as much as decoding 16 in bulk.
    return Array.isArray(source) || 16 * this.decodeCount++ > source.length
      ? this.ids[index]
      : source.decodeId(index);
  }

  /** Returns the index of `id`, or undefined. */
  get(id: CardId): number | undefined {
    return this.findIndex(this.indexById ?? this.buildMap(), id);
  }

  /** Appends a new `id`, and returns its index. */
  add(id: CardId): number {
    const { ids } = this;
    if (ids.length === MAX_CARDS)
      throw new RangeError(`deck size must not exceed ${MAX_CARDS} cards`);
    const indexById = (this.usedSlotCount < MAX_MAP_SLOTS && this.indexById) || this.buildMap();
    this.insert(indexById, id, ids.length);
    return ids.push(id) - 1;
  }

  /** Removes the id at `index` by moving the last id to that index. */
  remove(index: number): void {
    const { ids } = this;
    const lastId = ids[ids.length - 1];
    this.indexById?.set(lastId, index).delete(ids[index]);
    ids[index] = lastId;
    ids.pop();
  }

  private findIndex(indexById: Map<CardId, number>, id: CardId): number | undefined {
    const ids = this.source as CardId[];
    const index = typeof id === "number" ? (id - this.firstId) | 0 : -1;
    return index >= 0 && index < ids.length && ids[index] === id ? index : indexById.get(id);
  }

  private insert(indexById: Map<CardId, number>, id: CardId, index: number): void {
    this.usedSlotCount++;
    if (index === 0 && typeof id === "number") this.firstId = id;
    if (typeof id !== "number" || id - this.firstId !== index) indexById.set(id, index);
  }

  private buildMap(): Map<CardId, number> {
    const { ids } = this;
    const indexById = new Map<CardId, number>();
    this.usedSlotCount = 0;
    for (let index = 0; index < ids.length; index++) {
      const otherIndex = this.findIndex(indexById, ids[index]) ?? index;
      if (otherIndex !== index) throwDuplicateId(ids[index], otherIndex, index);
      this.insert(indexById, ids[index], index);
    }
    this.indexById = indexById;
    return indexById;
  }
}
