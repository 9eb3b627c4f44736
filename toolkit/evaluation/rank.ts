import type { CardId } from "../../bindings/checks/ids";
import { Deck } from "../../bindings/deck/deck";
import type { RankedCard } from "../../bindings/deck/ranking";
import { replayFamily } from "../../bindings/families/replay";
import { groupRows } from "../data/columns";
import type { ReviewLog } from "../reviews/log";
import { HOUR } from "../reviews/review";
import { createInitialModels, type FamilyConfig } from "./families";
import { toHistories } from "./histories";

export interface RankedLogCard extends RankedCard {
  lastReview: number;
}

/**
 * Replays the log through a family with its published parameters, and returns the `count` cards
 * with the lowest recall at `time`.
 */
export function rankByFamily(
  config: FamilyConfig,
  { columns, cardIds }: ReviewLog,
  time: number,
  count: number,
  isRanked: (id: CardId) => boolean,
): RankedLogCard[] {
  const groups = groupRows(columns.card, cardIds.length);
  const deck = new Deck(config.family);
  replayFamily(config.family, createInitialModels(config), toHistories(columns, groups), {
    onCard(card, model, lastReview) {
      if (isRanked(cardIds[card])) deck.set(card, model as object, lastReview);
    },
  });
  return deck.weakest(time / HOUR, count).map(({ id, recall }) => {
    const lastRow = groups.rows[groups.starts[(id as number) + 1] - 1];
    return { id: cardIds[id as number], recall, lastReview: columns.time[lastRow] };
  });
}
