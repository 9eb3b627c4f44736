import type { CopyAction } from "../components/copy-buttons";
import type { CardSelection } from "../worker/card-selection";

/** `description` names the cards in the button's label, such as "all 20 cards". */
export function createCopyAction(
  { cardCount, isAnkiSearch, text }: CardSelection,
  description: string,
): CopyAction {
  if (!isAnkiSearch) {
    return {
      label: `Copy the ids of ${description}`,
      text,
      textLabel: "Card ids",
      instructions: "There is one id on each line, as in your file.",
    };
  }
  return {
    label: `Copy ${description} for Anki`,
    text,
    textLabel: "Anki search",
    instructions: (
      <>
        To see these cards, paste the search into Anki's <b>Browse</b>. To study them, paste it into{" "}
        <b>Tools › Create Filtered Deck</b> and set <b>Limit to {cardCount}</b>, since Anki takes
        only 100 otherwise. Leave <b>Reschedule cards</b> ticked, so that your answers count.
      </>
    ),
  };
}
