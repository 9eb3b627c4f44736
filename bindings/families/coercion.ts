// Coercion of the values that ebisu-js accepts as numbers and models through implicit conversion.

import { throwTypeError } from "../checks/values";
import { type Atom, checkAtom, isAtom } from "./codec";

function convertToNumber(value: unknown): unknown {
  // A Date is a timestamp, not a duration, so it is not converted.
  const primitive =
    typeof value === "object" && !(value instanceof Date) ? value?.valueOf?.() : value;
  const converted =
    typeof primitive === "string" && primitive.trim() !== "" ? Number(primitive) : primitive;
  return typeof converted === "number" && !Number.isNaN(converted) ? converted : value;
}

/**
 * Converts a numeric string or boxed number. Returns any other `value` unchanged, for validation to
 * reject.
 */
export function coerceNumber(value: unknown): number {
  return (typeof value === "number" ? value : convertToNumber(value)) as number;
}

function convertAtom(name: string, model: unknown): Atom {
  const isList = Array.isArray(model) || ArrayBuffer.isView(model);
  const list = model as ArrayLike<unknown>;
  if (!(isList && list.length >= 3)) throwTypeError(name, model, "[alpha, beta, time]");
  return checkAtom(name, [coerceNumber(list[0]), coerceNumber(list[1]), coerceNumber(list[2])]);
}

/** Returns a validated atom from the first three elements of `model`, an array or typed array. */
export function coerceAtom(name: string, model: unknown): Atom {
  return isAtom(model) ? model : convertAtom(name, model);
}
