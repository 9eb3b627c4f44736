import { throwNumberError } from "./values";

/** Strings and finite numbers; 1 and "1" are different cards. */
export type CardId = string | number;

export function checkId(name: string, id: unknown): CardId {
  if (typeof id === "string" || Number.isFinite(id)) return id as CardId;
  return throwNumberError(name, id, "a string or a finite number");
}

/** A total order with numbers first, so that ties do not depend on the order in which cards were loaded. */
export function compareIds(a: CardId, b: CardId): number {
  if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
  return a < b ? -1 : Number(a > b);
}
