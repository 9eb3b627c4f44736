// Aggregate recall statistics of a set of cards.

import type { CardId } from "ebisu-wasm";
import { excludeSubdecks, splitDeckPath, truncateDeckPath } from "../formatting/decks";
import { getRecallBand, type RecallBand } from "../formatting/recall";

export interface CardRecall {
  id: CardId;
  deck: string;
  recall: number;
  /** Recall after a further DECAY_HORIZON_DAYS without a review. */
  laterRecall: number;
}

export interface DeckTotal {
  /** A selector that matches exactly the counted cards. */
  deck: string;
  cardCount: number;
  expectedRecallCount: number;
}

export interface Totals {
  cardCount: number;
  /** The sum of the cards' recall probabilities. */
  expectedRecallCount: number;
  laterRecallCount: number;
  bandCounts: Record<RecallBand, number>;
  /** In ascending order of mean recall. Empty if all cards are in one deck. */
  decks: DeckTotal[];
}

const sumField = (cards: CardRecall[], field: "recall" | "laterRecall"): number =>
  cards.reduce((sum, card) => sum + card[field], 0);

/** Groups `cards` at the shallowest level of the deck tree that has more than one deck. */
function computeDeckTotals(cards: CardRecall[]): DeckTotal[] {
  const cardsByDeck = [...Map.groupBy(cards, ({ deck }) => deck)];
  if (cardsByDeck.length < 2) return [];
  const maxDepth = Math.max(...cardsByDeck.map(([deck]) => splitDeckPath(deck).length));
  let depth = 1;
  while (
    depth < maxDepth &&
    new Set(cardsByDeck.map(([deck]) => truncateDeckPath(deck, depth))).size < 2
  )
    depth++;
  const subtrees = Map.groupBy(cardsByDeck, ([deck]) => truncateDeckPath(deck, depth));
  return Array.from(subtrees, ([deck, members]) => {
    const deckCards = members.flatMap(([, subdeckCards]) => subdeckCards);
    const hasSubdeckRows =
      splitDeckPath(deck).length < depth &&
      subtrees.keys().some((other) => other.startsWith(`${deck}::`));
    return {
      deck: hasSubdeckRows ? excludeSubdecks(deck) : deck,
      cardCount: deckCards.length,
      expectedRecallCount: sumField(deckCards, "recall"),
    };
  }).sort((a, b) => a.expectedRecallCount / a.cardCount - b.expectedRecallCount / b.cardCount);
}

export function computeTotals(cards: CardRecall[]): Totals {
  const bandCounts = { high: 0, medium: 0, low: 0 };
  for (const { recall } of cards) bandCounts[getRecallBand(recall)]++;
  return {
    cardCount: cards.length,
    expectedRecallCount: sumField(cards, "recall"),
    laterRecallCount: sumField(cards, "laterRecall"),
    bandCounts,
    decks: computeDeckTotals(cards),
  };
}
