// Validation of batch arguments.

import { throwTypeError } from "./values";

export function checkList(name: string, value: unknown): number {
  if (Array.isArray(value)) return value.length;
  if (ArrayBuffer.isView(value) && "length" in value) return value.length as number;
  return throwTypeError(name, value, "an array");
}

/** One number for every item, or a list with a number for each. */
export type PerItem = number | ArrayLike<number>;

export function checkPerItem(name: string, value: PerItem, expectedLength: number): void {
  if (typeof value === "number" || checkList(name, value) === expectedLength) return;
  throw new RangeError(
    `${name} must have length ${expectedLength}, but has length ${value.length}`,
  );
}

export function getItem(values: PerItem, index: number): number {
  return typeof values === "number" ? values : values[index];
}

/** Probabilities, in either precision. */
export type RecallArray = Float64Array | Float32Array;

export function isFloat32Array(list: RecallArray): list is Float32Array {
  return list?.[Symbol.toStringTag] === "Float32Array";
}

/**
 * Returns the array for `expectedLength` results: a new array, `out`, or a prefix of a longer
 * `out`.
 */
export function resolveOutputArray<Out extends RecallArray = Float64Array>(
  out: Out | undefined,
  expectedLength: number,
  allowsFloat32 = false,
): Out {
  if (out === undefined) return new Float64Array(expectedLength) as Out;
  if (out?.[Symbol.toStringTag] !== "Float64Array" && !(allowsFloat32 && isFloat32Array(out))) {
    throwTypeError("out", out, allowsFloat32 ? "a Float64Array or Float32Array" : "a Float64Array");
  }
  if (out.length >= expectedLength)
    return out.length === expectedLength ? out : (out.subarray(0, expectedLength) as Out);
  throw new RangeError(
    `out must have length ${expectedLength} or more, but has length ${out.length}`,
  );
}

/** Appends `listName[index]`, the location of the invalid item, to the message of `error`. */
export function appendIndexToError(error: unknown, listName: string, index: number): unknown {
  if (error instanceof Error) error.message += ` (at ${listName}[${index}])`;
  return error;
}
