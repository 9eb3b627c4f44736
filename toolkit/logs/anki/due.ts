// Decodes the `due` column of a card that is not new.

import type { SqlValue } from "sql.js";
import { isBetween } from "../../../bindings/checks/values";
import { MAX_TIME } from "../../reviews/checks";
import type { DueTime } from "../../reviews/metadata";
import type { Settings } from "./settings";

/**
 * A larger value is in epoch seconds, and any other is a day number. The queue does not determine
 * the unit, since suspending, burying and filtered decks replace it.
 */
const MAX_DAY_NUMBER = 1e9;

/** Returns undefined unless `value` denotes a valid time. */
export function decodeDue(value: SqlValue, { getDayStart }: Settings): DueTime | undefined {
  if (typeof value !== "number") return undefined;
  const isDayStart = value <= MAX_DAY_NUMBER;
  const due = isDayStart ? getDayStart(value) : 1000 * value;
  return isBetween(due, -MAX_TIME, MAX_TIME) ? { due, isDayStart } : undefined;
}
