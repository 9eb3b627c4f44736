// Reads the metadata of each reviewed card from a collection.

import type { Database, SqlValue } from "sql.js";
import type { CardId } from "../../../bindings/checks/ids";
import { toSingleLine } from "../../data/text";
import type { CardDetails, LogFacts } from "../../reviews/log";
import type { CardLocation, CardStatus, DueTime } from "../../reviews/metadata";
import { type Card, renderBack, renderBackHtml, renderFront, renderFrontHtml } from "./card-text";
import { decodeDue } from "./due";
import { readNoteTypes } from "./note-types";
import { buildJsonEachClause, buildOptionalColumns, forEachRow, hasTable } from "./query";
import type { Settings } from "./settings";

const SUSPENDED_QUEUE = -1;
const NEW_TYPE = 0;
/** The bits of `cards.flags` that hold the flag number. */
const FLAG_MASK = 7;

const DELETED_CARD_DETAILS: Omit<CardDetails, "tags"> = {
  front: "",
  back: "",
  frontHtml: "",
  backHtml: "",
  deck: "",
  suspended: false,
  deleted: true,
  newAgain: false,
};

/** A card in a filtered deck is assigned to its original deck, `odid`. */
function buildCardsQuery(database: Database): string {
  return `select cid, queue, type, iif(odid, odid, did), nid, ord, mid, flds, tags, odid,
    ${buildOptionalColumns(database, "cards", ["flags", "due", "odue"])}
    from (select distinct cid from revlog) left join cards on cards.id = cid left join notes on notes.id = nid`;
}

function readDeckNames(database: Database): Map<number, string> {
  const query = hasTable(database, "decks")
    ? "select id, name from decks"
    : `select key, value ->> 'name' from ${buildJsonEachClause("decks")}`;
  const names = new Map<number, string>();
  forEachRow(database, query, ([id, name]) => {
    names.set(Number(id), toSingleLine(String(name).replaceAll("\x1f", "::")));
  });
  return names;
}

function getCardStatus([, queue, type]: SqlValue[]): CardStatus | undefined {
  if (queue === null) return "deleted";
  if (queue === SUSPENDED_QUEUE) return "suspended";
  return type === NEW_TYPE ? "newAgain" : undefined;
}

export interface CardMetadata extends Pick<LogFacts, "details" | "inactive" | "homes"> {
  dueTimes: ReadonlyMap<CardId, DueTime>;
}

export function readDetails(database: Database, settings: Settings): CardMetadata {
  const deckNames = readDeckNames(database);
  const noteTypes = readNoteTypes(database);
  const rows = new Map<CardId, SqlValue[]>();
  const inactive = new Map<CardId, CardStatus>();
  const locations = new Map<CardId, { [Key in keyof CardLocation]: number }>();
  const dueTimes = new Map<CardId, DueTime>();
  forEachRow(database, buildCardsQuery(database), (row) => {
    const [id, , type, deckId, noteId, , , , , originalDeckId, , due, originalDue] =
      row as number[];
    // A new card's `due` is a position. A filtered deck moves the card's own value to `odue`.
    const dueTime =
      type === NEW_TYPE ? undefined : decodeDue((originalDeckId && originalDue) || due, settings);
    if (dueTime !== undefined) dueTimes.set(id, dueTime);
    const status = getCardStatus(row);
    if (status !== undefined) inactive.set(id, status);
    if (status !== "deleted") locations.set(id, { deckId: Number(deckId), noteId: Number(noteId) });
    rows.set(id, row);
  });

  const getDetails = (id: CardId): CardDetails | undefined => {
    const row = rows.get(id);
    if (row === undefined) return undefined;
    if (inactive.get(id) === "deleted") return { ...DELETED_CARD_DETAILS, tags: [] };
    const [, , type, deckId, , ordinal, noteTypeId, fields, tagList, , flags] = row;
    // Anki separates tags with spaces, including the ideographic space.
    const tags = String(tagList ?? "")
      .split(/[ \u3000]/)
      .map(toSingleLine)
      .filter(Boolean);
    const deck = deckNames.get(Number(deckId)) ?? String(Number(deckId));
    const createCard = (): Card => ({
      id,
      deck,
      ordinal: Number(ordinal),
      noteType: noteTypes.get(Number(noteTypeId)),
      fieldValues: String(fields ?? "").split("\x1f"),
      tags,
      flag: Number(flags) & FLAG_MASK,
    });
    return {
      get front() {
        return renderFront(createCard());
      },
      get back() {
        return renderBack(createCard());
      },
      get frontHtml() {
        return renderFrontHtml(createCard());
      },
      get backHtml() {
        return renderBackHtml(createCard());
      },
      tags: [...tags],
      deck,
      ...locations.get(id),
      ...(dueTimes.has(id) && { due: dueTimes.get(id)?.due }),
      suspended: inactive.get(id) === "suspended",
      deleted: false,
      newAgain: type === NEW_TYPE,
    };
  };
  return { details: getDetails, inactive, homes: locations, dueTimes };
}
