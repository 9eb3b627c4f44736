// Selects the lowest-recall cards of any store.

import { BLOCK_SIZE } from "../../assembly/runtime/layout";
import { argsort } from "../math/argsort";
import { BoundedMaxHeap, isHeapFaster } from "../math/top-k";
import { collectBelowThreshold, predictRecalls, type RecallKernel } from "./search";

type ItemFactory<Item> = (index: number, recall: number) => Item;

/**
 * Returns a permutation of the blocks with a golden-ratio stride, so that a sorted deck is not the
 * worst case.
 */
function createStridedOrder(blockCount: number): (visitIndex: number) => number {
  let stride = Math.ceil(0.618 * blockCount);
  while (gcd(stride, blockCount) > 1) stride++;
  return (visitIndex) => (visitIndex * stride) % blockCount;
}

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

function sortItems<Item>(
  recalls: Float64Array,
  resultCount: number,
  createItem: ItemFactory<Item>,
): Item[] {
  const order = argsort(recalls);
  const items = new Array<Item>(resultCount);
  for (let i = 0; i < resultCount; i++) items[i] = createItem(order[i], recalls[order[i]]);
  return items;
}

/** Returns the `k` cards with the lowest recall, in ascending order of recall, then of index. */
export function selectWeakest<Item>(
  kernel: RecallKernel,
  cardCount: number,
  k: number,
  createItem: ItemFactory<Item>,
): Item[] {
  const resultCount = Math.min(k, cardCount);
  if (resultCount === 0) return [];
  if (resultCount === cardCount || !isHeapFaster(resultCount, cardCount))
    return sortItems(predictRecalls(kernel, new Float64Array(cardCount)), resultCount, createItem);
  const heap = new BoundedMaxHeap(resultCount);
  collectBelowThreshold(
    kernel,
    cardCount,
    heap,
    createStridedOrder(Math.ceil(cardCount / BLOCK_SIZE)),
  );
  return heap.drain(createItem);
}

/** Returns the cards whose recall is below `threshold`, in the order of `selectWeakest`. */
export function selectBelow<Item>(
  kernel: RecallKernel,
  cardCount: number,
  threshold: number,
  createItem: ItemFactory<Item>,
): Item[] {
  const indices: number[] = [];
  const recalls: number[] = [];
  const insert = (index: number, recall: number): void => {
    if (recall === threshold) return;
    indices.push(index);
    recalls.push(recall);
  };
  collectBelowThreshold(kernel, cardCount, { threshold, insert }, (visitIndex) => visitIndex);
  return sortItems(new Float64Array(recalls), indices.length, (i, recall) =>
    createItem(indices[i], recall),
  );
}
