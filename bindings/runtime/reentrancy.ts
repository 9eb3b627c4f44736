// A getter or proxy in an argument may re-enter the library and overwrite a partially written
// scratch buffer. Copying every argument first would slow all callers, so the buffer is rewritten
// from plain copies only after re-entry is detected.

import type { PerItem } from "../checks/lists";
import { getNumericsAccessCount } from "./backend";

/** Copies `itemCount` items from `start` into a sparse array, preserving their indices. */
export function copyBlock<Item>(
  list: ArrayLike<Item>,
  start: number,
  itemCount: number,
  copyItem: (item: Item) => Item = (item) => item,
): Item[] {
  const block: Item[] = [];
  for (let i = start; i < start + itemCount; i++) block[i] = copyItem(list[i]);
  return block;
}

export function copyPerItem(values: PerItem, start: number, itemCount: number): PerItem {
  return typeof values === "number" ? values : copyBlock(values, start, itemCount);
}

/**
 * Calls `writeInputs`, and again on `copyInputs(inputs)` if the library was re-entered.
 * `writeInputs` itself must not call `getNumerics`.
 */
export function fillScratchBuffer<Inputs, Result>(
  inputs: Inputs,
  writeInputs: (inputs: Inputs) => Result,
  copyInputs: (inputs: Inputs) => Inputs,
): Result {
  const accessCount = getNumericsAccessCount();
  const result = writeInputs(inputs);
  return getNumericsAccessCount() === accessCount ? result : writeInputs(copyInputs(inputs));
}
