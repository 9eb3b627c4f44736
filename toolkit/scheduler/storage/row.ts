// A card as users see, store and send it.

import { type CardId, checkId } from "../../../bindings/checks/ids";
import { checkList } from "../../../bindings/checks/lists";
import { checkBetween, checkInteger, throwTypeError } from "../../../bindings/checks/values";
import { checkVersion } from "../../data/stored";
import { checkRating, checkTime } from "../../reviews/checks";
import { NEVER, type Rating } from "../../reviews/review";
import type { Phase } from "../events/aggregate";
import { checkOptionalId } from "../events/context";
import { VERSION } from "../model/parameters";
import { checkFlag, checkRetention } from "../settings";
import { type DocumentedFields, readAggregate } from "./aggregate-codec";
import { HeapCard, type PackedCard } from "./card";
import { type EventContext, MAX_COUNT, NO_CONTEXTS } from "./event-codec";
import { extendChecksum, PackReader } from "./packing";
import { unpackSettings } from "./settings-codec";

/** An id that events refer to. It is `true` if it equals the row's own, and `null` if there is none. */
export type IdReference = CardId | true | null;

/** Plain JSON. Times are epoch milliseconds. Store it whole. */
export interface CardState<Id extends CardId = CardId> {
  version: number;
  cardId: Id;
  /** When to review the card next. */
  due: number;
  /** For a new card, these are the time at which it became new, and 1. */
  lastReview: number;
  lastRating: Rating;
  reviews: number;
  /** The failures that were the card's first review of a later day. */
  lapses: number;
  phase: Phase;
  suspended: boolean;
  /** Set on the tombstone of a card that was removed, or whose every event was undone. */
  removed?: true;
  /** If the card was buried, the start of the following day. */
  buriedUntil?: number;
  deckId?: CardId;
  noteId?: CardId;
  /** The override that was given with the last review. */
  retention?: number;
  /** The packed state of the model, the packed events, and the ids and settings that they refer to. */
  state: string;
  events: string;
  refs?: [deckId: IdReference, noteId: IdReference, settings?: string][];
}

function toReference(id: CardId | undefined, ownId: CardId | undefined): IdReference {
  return id === undefined ? null : id === ownId || id;
}

/** @internal */
export function serializeCard<Id extends CardId>(card: PackedCard): CardState<Id> {
  const row: CardState<Id> = {
    version: VERSION,
    cardId: card.id as Id,
    due: card.due,
    lastReview: card.lastReview,
    lastRating: card.lastRating,
    reviews: card.reviews,
    lapses: card.lapses,
    phase: card.phase,
    suspended: card.suspended,
    state: card.state,
    events: card.events,
  };
  if (!card.exists) row.removed = true;
  if (card.buriedUntil !== undefined) row.buriedUntil = card.buriedUntil;
  if (card.deckId !== undefined) row.deckId = card.deckId;
  if (card.noteId !== undefined) row.noteId = card.noteId;
  if (card.retention !== undefined) row.retention = card.retention;
  if (card.contexts.length === 0) return row;
  row.refs = card.contexts.map(({ deckId, noteId, settings }) => {
    const [deck, note] = [toReference(deckId, card.deckId), toReference(noteId, card.noteId)];
    return settings === "" ? [deck, note] : [deck, note, settings];
  });
  return row;
}

/** Checks the fields that every format version has. A database may return null for an absent one. */
export function checkDocumentedFields(row: Omit<CardState, "state" | "events">): DocumentedFields {
  const { retention = null, buriedUntil = null } = row;
  return {
    due: checkBetween("due", row.due, 2 * NEVER, -2 * NEVER),
    lastReview: checkTime("lastReview", row.lastReview),
    lastRating: checkRating(row.lastRating),
    reviews: checkInteger("reviews", row.reviews, 0, MAX_COUNT),
    lapses: checkInteger("lapses", row.lapses, 0, MAX_COUNT),
    suspended: checkFlag("suspended", row.suspended),
    retention: retention === null ? undefined : checkRetention(retention),
    buriedUntil: buriedUntil === null ? undefined : checkTime("buriedUntil", buriedUntil),
  };
}

function checkString(name: string, text: unknown): string {
  return typeof text === "string" ? text : throwTypeError(name, text, "a string");
}

function deserializeContexts({ refs, deckId, noteId }: CardState): readonly EventContext[] {
  if (refs === undefined || refs === null) return NO_CONTEXTS;
  checkList("refs", refs);
  return Array.from(refs, (context) => {
    checkList("an item of refs", context);
    const settings = checkString("a setting in refs", context[2] ?? "");
    unpackSettings(settings);
    return {
      deckId:
        context[0] === true
          ? checkId("deckId", deckId)
          : checkOptionalId("an id in refs", context[0]),
      noteId:
        context[1] === true
          ? checkId("noteId", noteId)
          : checkOptionalId("an id in refs", context[1]),
      settings,
    };
  });
}

/** @internal Checks `row`. Its events are verified by their checksum, and are not decoded. */
export function deserializeCard(row: CardState): PackedCard {
  checkVersion("card", row, VERSION);
  const reader = new PackReader("state", checkString("state", row.state));
  const card = readAggregate(reader, checkDocumentedFields(row));
  card.deckId = checkOptionalId("deckId", row.deckId);
  card.noteId = checkOptionalId("noteId", row.noteId);
  const maxTime = reader.readExact(card.lastReview);
  const expectedChecksum = reader.readUnsigned();
  const events = checkString("events", row.events);
  const checksum = extendChecksum(0, events);
  if (checksum !== expectedChecksum)
    throw new RangeError(`events checksum mismatch: expected ${expectedChecksum}, got ${checksum}`);
  const history = { events, contexts: deserializeContexts(row), maxTime, checksum };
  return new HeapCard(checkId("cardId", row.cardId), row.state, card, history);
}
