import type { VNode } from "preact";
import { SelectField } from "../components/fields";
import { ALL_DECKS, splitDeckPath } from "../formatting/decks";

interface Props {
  label: string;
  deckLabels: Map<string, string>;
  value: string;
  onChange(deck: string): void;
}

export function DeckField({ deckLabels, ...fieldProps }: Props): VNode | null {
  if (deckLabels.size < 2) return null;
  const options = Array.from(
    deckLabels,
    ([deck, label]) =>
      [deck, "\u00a0".repeat(4 * (splitDeckPath(deck).length - 1)) + label] as const,
  );
  return <SelectField {...fieldProps} options={[[ALL_DECKS, "All decks"], ...options]} />;
}
