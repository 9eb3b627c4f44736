// Loads the arguments of `Deck.from` into a store.

import type { CardId } from "../checks/ids";
import { checkPerItem, type PerItem } from "../checks/lists";
import { checkInstant } from "../checks/models";
import { checkOptionNames, throwTypeError } from "../checks/values";
import type { Given } from "../families/family";
import type { ColumnStore } from "../store/column-store";
import { IdIndex } from "../store/id-index";
import { copyDistinctIds } from "../store/id-list";

/** The cards of `Deck.from`, as parallel lists. */
export interface DeckColumns<Model> {
  ids: ArrayLike<CardId>;
  /** An array of models, or the numbers of each model in order. */
  models: readonly Given<Model>[] | Float64Array;
  /** One time for all cards, or one for each. */
  lastReviews: PerItem;
}

const isFloat64Array = (value: unknown): value is Float64Array =>
  (value as Float64Array)?.[Symbol.toStringTag] === "Float64Array";

/** Reads `lastReviews` up front, since a getter in it may overwrite the scratch buffer. */
function toTimeArray(lastReviews: PerItem, cardCount: number): Float64Array {
  checkPerItem("lastReviews", lastReviews, cardCount);
  if (isFloat64Array(lastReviews)) return lastReviews;
  const times = new Float64Array(cardCount);
  if (typeof lastReviews === "number") return times.fill(checkInstant("lastReviews", lastReviews));
  for (let i = 0; i < cardCount; i++) {
    const time = lastReviews[i];
    times[i] = typeof time === "number" ? time : checkInstant(`lastReviews[${i}]`, time);
  }
  return times;
}

/** Fills the empty `store` with `cards`, and returns their ids. */
export function loadCards<Model>(store: ColumnStore<Model>, cards: DeckColumns<Model>): IdIndex {
  checkOptionNames(cards, ["ids", "models", "lastReviews"]);
  const { models } = cards;
  const ids = copyDistinctIds(cards.ids);
  const times = toTimeArray(cards.lastReviews, ids.length);
  const isFlat = isFloat64Array(models);
  if (!isFlat && !Array.isArray(models))
    throwTypeError("models", models, "an array or a Float64Array");
  const offsets = isFlat ? store.prepareFlatLayout(models.length / ids.length) : [];
  checkPerItem("models", models as Float64Array, ids.length * (offsets.length || 1));
  store.load(ids.length, (start, rowCount) => {
    if (isFlat) store.writeRecords(models, offsets, start, rowCount);
    else store.writeModels(models, start, rowCount);
    store
      .getModule()
      .scratchBuffer.set(times.subarray(start, start + rowCount), store.lastReviews.offset);
  });
  return new IdIndex(ids);
}
