import { argsort } from "./argsort";

/** A max-heap that retains the k smallest (value, index) pairs inserted so far. */
export class BoundedMaxHeap {
  /** The largest retained value. Larger values must not be inserted. */
  threshold = Infinity;
  private readonly values: number[];
  private readonly indices: number[];

  constructor(k: number) {
    this.values = new Array<number>(k).fill(Infinity);
    this.indices = new Array<number>(k).fill(2 ** 30 - 1);
  }

  /** Inserts a `value` of at most `threshold`. Returns true if it was retained. */
  insert(index: number, value: number): boolean {
    if (value === this.threshold && index > this.indices[0]) return false;
    this.replaceRoot(index, value, this.values.length);
    this.threshold = this.values[0];
    return true;
  }

  /** Empties the heap, which must be full, into an array in ascending order. */
  drain<Item>(createItem: (index: number, value: number) => Item): Item[] {
    const { values, indices } = this;
    const items = new Array<Item>(values.length);
    for (let lastSlot = values.length - 1; lastSlot >= 0; lastSlot--) {
      items[lastSlot] = createItem(indices[0], values[0]);
      this.replaceRoot(indices[lastSlot], values[lastSlot], lastSlot);
    }
    return items;
  }

  private isGreater(slot: number, index: number, value: number): boolean {
    const slotValue = this.values[slot];
    return slotValue > value || (slotValue === value && this.indices[slot] > index);
  }

  private replaceRoot(index: number, value: number, heapSize: number): void {
    const { values, indices } = this;
    let slot = 0;
    for (let child = 1; child < heapSize; child = 2 * slot + 1) {
      if (child + 1 < heapSize && this.isGreater(child + 1, indices[child], values[child])) child++;
      if (!this.isGreater(child, index, value)) break;
      values[slot] = values[child];
      indices[slot] = indices[child];
      slot = child;
    }
    values[slot] = value;
    indices[slot] = index;
  }
}

/**
 * Returns true if a heap selects the `k` smallest of `valueCount` values faster than a full sort.
 */
export function isHeapFaster(k: number, valueCount: number): boolean {
  return k <= 64 + valueCount / 64;
}

/**
 * Returns the first index from `startIndex` whose value is below `threshold`, or `values.length`.
 */
function findNextBelow(
  values: Float32Array | Float64Array,
  startIndex: number,
  threshold: number,
): number {
  let index = startIndex;
  // Unrolled by four, because the loop overhead exceeds the cost of a comparison.
  for (const end = values.length - 3; index < end; index += 4) {
    if (values[index] < threshold || values[index + 1] < threshold) break;
    if (values[index + 2] < threshold || values[index + 3] < threshold) break;
  }
  while (index < values.length && values[index] >= threshold) index++;
  return index;
}

/** Returns the indices of the `k` smallest finite `values`, in stable ascending order. */
export function findSmallestIndices(values: Float32Array | Float64Array, k: number): number[] {
  const resultCount = Math.min(k, values.length);
  if (resultCount === 0) return [];
  if (!isHeapFaster(resultCount, values.length)) {
    return Array.from(argsort(new Float64Array(values)).subarray(0, resultCount));
  }
  const heap = new BoundedMaxHeap(resultCount);
  for (
    let index = 0;
    index < values.length;
    index = findNextBelow(values, index + 1, heap.threshold)
  )
    heap.insert(index, values[index]);
  return heap.drain((index) => index);
}
