import { type CardId, checkId } from "../../../bindings/checks/ids";
import { checkRetention } from "../settings";

/** What an app can pass with a review. The card keeps its deck and note. */
export interface CardContext {
  /** A key of `decks`, and a filter for `queue`. */
  deckId?: CardId | null | undefined;
  /** Cards of one note are siblings, which `queue` puts on different days. */
  noteId?: CardId | null | undefined;
  /** Overrides the deck's retention for this review only. */
  retention?: number | null | undefined;
}

export const CONTEXT_NAMES = ["deckId", "noteId", "retention"];

export interface CheckedContext {
  deckId: CardId | undefined;
  noteId: CardId | undefined;
  retention: number | undefined;
}

export const NO_CONTEXT: CheckedContext = {
  deckId: undefined,
  noteId: undefined,
  retention: undefined,
};

export function checkOptionalId(name: string, id: unknown): CardId | undefined {
  return id === undefined || id === null ? undefined : checkId(name, id);
}

export function checkContext(context: CardContext): CheckedContext {
  const deckId = checkOptionalId("deckId", context.deckId);
  const noteId = checkOptionalId("noteId", context.noteId);
  const retention = context.retention ?? undefined;
  if (deckId === undefined && noteId === undefined && retention === undefined) return NO_CONTEXT;
  return {
    deckId,
    noteId,
    retention: retention === undefined ? retention : checkRetention(retention),
  };
}
