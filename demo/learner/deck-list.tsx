import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Meter } from "../components/meter";
import { Panel } from "../components/panel";
import { ALL_DECKS } from "../formatting/decks";
import { getRecallBand } from "../formatting/recall";
import { formatCount, formatPercent } from "../formatting/text";
import type { CollectionViewProps } from "./props";

const COLLAPSED_ROW_COUNT = 5;

export function DeckList({
  metadata,
  view,
  updateQuery,
  isLoading,
}: CollectionViewProps): VNode | null {
  const [isExpanded, setExpanded] = useState(false);
  if (metadata.deckLabels.size < 2) return null;
  const { deck: selectedDeck } = view.query;
  const { decks, cardCount, expectedRecallCount } = view.totals;
  const rows =
    decks.length > 0 || cardCount === 0 || selectedDeck === ALL_DECKS
      ? decks
      : [{ deck: selectedDeck, cardCount, expectedRecallCount }];
  if (rows.length === 0 && selectedDeck === ALL_DECKS) return null;
  return (
    <Panel title="Decks, weakest first" isLoading={isLoading}>
      <ul class="deck-list">
        {rows
          .slice(0, isExpanded ? undefined : COLLAPSED_ROW_COUNT)
          .map(({ deck, cardCount, expectedRecallCount }, index) => (
            // Keyed by index, so that keyboard focus is preserved when the selected deck changes.
            <li key={index} class={`recall-${getRecallBand(expectedRecallCount / cardCount)}`}>
              <button
                type="button"
                class="row"
                aria-pressed={deck === selectedDeck}
                onClick={() => updateQuery({ deck: deck === selectedDeck ? ALL_DECKS : deck })}
              >
                <span class="row-text">
                  <span dir="auto">{metadata.deckLabels.get(deck)}</span>{" "}
                  <small>{formatCount(cardCount, "card")}</small>
                </span>
                <Meter fraction={expectedRecallCount / cardCount} />
                <b>{formatPercent(expectedRecallCount / cardCount)}</b>
              </button>
            </li>
          ))}
      </ul>
      <div class="controls links">
        {rows.length > COLLAPSED_ROW_COUNT && (
          <button type="button" class="link" onClick={() => setExpanded(!isExpanded)}>
            {isExpanded ? "Show fewer" : `Show all ${rows.length}`}
          </button>
        )}
        {selectedDeck !== ALL_DECKS && (
          <button type="button" class="link" onClick={() => updateQuery({ deck: ALL_DECKS })}>
            Back to all decks
          </button>
        )}
      </div>
    </Panel>
  );
}
