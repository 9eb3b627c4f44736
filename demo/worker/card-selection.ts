// Sets of cards in a form that can be pasted into the learner's application.

import type { CardId } from "ebisu-wasm";
import { ankiSearch, type ReviewLog } from "ebisu-wasm/logs";

export interface CardSelection {
  cardCount: number;
  isAnkiSearch: boolean;
  /** An Anki search if `isAnkiSearch`, and otherwise one id per line. */
  text: string;
}

/** An Anki card id is its creation time in epoch milliseconds. */
const [MIN_ANKI_ID, MAX_ANKI_ID] = [Date.UTC(2006, 0), Date.UTC(2100, 0)];

/** An imported deck can have arbitrary ids, so a table needs only a majority in Anki's range. */
export function hasAnkiIds({ details, cardIds }: ReviewLog): boolean {
  if (details !== undefined) return true;
  if (!cardIds.every((id) => /^\d+$/.test(String(id)))) return false;
  const inRangeIds = cardIds.filter((id) => Number(id) >= MIN_ANKI_ID && Number(id) < MAX_ANKI_ID);
  return 2 * inRangeIds.length > cardIds.length;
}

export const createSelection = (ids: CardId[], isAnkiSearch: boolean): CardSelection => ({
  cardCount: ids.length,
  isAnkiSearch,
  text: isAnkiSearch ? ankiSearch(ids) : ids.join("\n"),
});
