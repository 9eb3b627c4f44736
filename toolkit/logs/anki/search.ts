import { type CardId, checkId } from "../../../bindings/checks/ids";
import { describeValue, throwTypeError } from "../../../bindings/checks/values";

/**
 * Returns a query for `ids`, for Anki's browser or a filtered deck. If `ids` is empty, the query
 * matches no card. Throws unless each id is a non-negative integer, as Anki's ids are.
 *
 * @example
 * ankiSearch([1, 2, 3]); // "cid:1,2,3"
 */
export function ankiSearch(ids: Iterable<CardId>): string {
  if (typeof ids === "string" || typeof ids?.[Symbol.iterator] !== "function")
    throwTypeError("ids", ids, "a list of card ids");
  const validIds = Array.from(ids, (id) => {
    if (/^\d+$/.test(String(checkId("an id", id)))) return id;
    throw new RangeError(
      `ids must be Anki card ids, which are non-negative integers, but one is ${describeValue(id)}`,
    );
  });
  return `cid:${validIds.join(",") || 0}`;
}
