// The note types, with their fields' names and their templates. Schema 15 moved them into tables.

import type { Database, SqlValue } from "sql.js";
import { readString } from "./protobuf";
import { buildJsonEachClause, forEachRow, hasTable } from "./query";

export interface Template {
  name: string;
  question: string;
  answer: string;
}

export interface NoteType {
  name: string;
  /** Both maps are keyed by ordinal. */
  fieldNames: Map<number, string>;
  templates: Map<number, Template>;
}

/** The field numbers of the question and answer formats in a template's protobuf `config`. */
const FORMAT_FIELDS = [1, 2];

function buildJsonListQuery(list: string, keys: string[]): string {
  return `select model.key, item.key, ${keys.map((key) => `item.value ->> '${key}'`)}
    from ${buildJsonEachClause("models")} model, json_each(model.value, '$.${list}') item`;
}

const JSON_QUERIES = {
  notetypes: `select key, value ->> 'name' from ${buildJsonEachClause("models")}`,
  fields: buildJsonListQuery("flds", ["name"]),
  templates: buildJsonListQuery("tmpls", ["name", "qfmt", "afmt"]),
};

const toText = (value: SqlValue | undefined): string => String(value ?? "");

export function readNoteTypes(database: Database): Map<number, NoteType> {
  const noteTypes = new Map<number, NoteType>();
  const readRows = (
    table: keyof typeof JSON_QUERIES,
    columns: string,
    onRow: (noteType: NoteType, row: SqlValue[]) => void,
  ): void => {
    const query = hasTable(database, table)
      ? `select ${columns} from ${table}`
      : JSON_QUERIES[table];
    forEachRow(database, query, ([id, ...row]) => {
      const emptyNoteType = { name: "", fieldNames: new Map(), templates: new Map() };
      const noteType = noteTypes.get(Number(id)) ?? emptyNoteType;
      noteTypes.set(Number(id), noteType);
      onRow(noteType, row);
    });
  };
  readRows("notetypes", "id, name", (noteType, [name]) => {
    noteType.name = toText(name);
  });
  readRows("fields", "ntid, ord, name", ({ fieldNames }, [ordinal, name]) => {
    fieldNames.set(Number(ordinal), toText(name));
  });
  readRows("templates", "ntid, ord, name, config", ({ templates }, [ordinal, name, ...formats]) => {
    const [config] = formats;
    const [question, answer] =
      config instanceof Uint8Array
        ? FORMAT_FIELDS.map((field) => readString(config, field))
        : formats;
    templates.set(Number(ordinal), {
      name: toText(name),
      question: toText(question),
      answer: toText(answer),
    });
  });
  return noteTypes;
}
