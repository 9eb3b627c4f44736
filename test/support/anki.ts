// Builds small Anki collections and packages.

import { zipSync } from "fflate";
import initSqlJs from "sql.js";

const SQL = await initSqlJs();
export const T0 = Date.UTC(2024, 0, 1, 12);
export const DAY = 86_400_000;

/** Each template is [question, answer]. */
const TEMPLATES = [
  ["{{Front}}", "{{FrontSide}}<hr id=answer>{{Back}}"],
  ["{{#Back}}{{Back}}{{/Back}} {{type:Front}}", "{{Back}}<hr id=answer>{{type:Front}}"],
];
const DECKS = { 1: "Words", 2: "Words::Verbs", 3: "Maths" };

/** Encodes a protobuf string field. */
export function encodeStringField(key, text) {
  const varintBytes = [];
  let remainingLength = Buffer.byteLength(text);
  for (; remainingLength > 127; remainingLength >>= 7)
    varintBytes.push(128 | (remainingLength & 127));
  return Buffer.concat([Buffer.from([key, ...varintBytes, remainingLength]), Buffer.from(text)]);
}

function addModernTables(db, { crt, conf, templates }) {
  db.run(`create table config (key text primary key, val blob) without rowid;
    create table decks (id integer primary key, name text collate nocase);
    create unique index deck_names on decks (name);
    create table notetypes (id integer primary key, name text collate nocase);
    create table fields (ntid, ord, name text collate nocase, primary key (ntid, ord)) without rowid;
    create table templates (ntid, ord, name text collate nocase, config blob, primary key (ntid, ord)) without rowid;
    insert into notetypes values (1, 'Basic');
    insert into fields values (1, 0, 'Front'), (1, 1, 'Back')`);
  db.run("insert into col values (?, '', '', '')", [crt]);
  for (const [key, value] of Object.entries(conf)) {
    db.run("insert into config values (?, ?)", [key, Buffer.from(JSON.stringify(value))]);
  }
  for (const [id, name] of Object.entries(DECKS)) {
    db.run("insert into decks values (?, ?)", [id, name.replace("::", "\x1f")]);
  }
  templates.forEach(([question, answer], ord) => {
    const config = Buffer.concat([
      encodeStringField(0x0a, question),
      encodeStringField(0x12, answer),
    ]);
    db.run("insert into templates values (1, ?, ?, ?)", [ord, `Card ${ord + 1}`, config]);
  });
}

function addLegacyJson(db, { crt, conf, templates }) {
  const decks = Object.fromEntries(Object.entries(DECKS).map(([id, name]) => [id, { name }]));
  const flds = [{ name: "Front" }, { name: "Back" }];
  const tmpls = templates.map(([qfmt, afmt], ord) => ({ name: `Card ${ord + 1}`, qfmt, afmt }));
  const json = [conf, decks, { 1: { name: "Basic", flds, tmpls } }].map((x) => JSON.stringify(x));
  db.run("insert into col values (?, ?, ?, ?)", [crt, ...json]);
}

/** A revlog row is [id, cid, ease, type, factor, time, lastIvl, ivl]. `created` is in epoch milliseconds. */
export function createCollection({
  revlog = [],
  cards = [],
  isModernSchema = false,
  conf = { schedVer: 2 },
  created = Date.UTC(2020, 0, 1, 4),
  templates = TEMPLATES,
}) {
  const db = new SQL.Database();
  db.run(`create table col (crt, conf, decks, models);
    create table notes (id integer primary key, mid, flds, tags);
    create table cards (id integer primary key, nid, did, odid, ord, queue, type, due, odue, flags);
    create table revlog (id integer primary key, cid, ease, type, factor, time, lastIvl, ivl)`);
  (isModernSchema ? addModernTables : addLegacyJson)(db, { crt: created / 1000, conf, templates });
  for (const [id, cid, ease, type, factor = 2500, time = 4000, lastIvl = 0, ivl = 0] of revlog) {
    db.run("insert into revlog values (?, ?, ?, ?, ?, ?, ?, ?)", [
      id,
      cid,
      ease,
      type,
      factor,
      time,
      lastIvl,
      ivl,
    ]);
  }
  for (const card of cards) {
    const { id, note = id, front = "", back = "", tags = "" } = card;
    const { deck = 1, originalDeck = 0, ord = 0, queue = 2, type = 2 } = card;
    const { due = null, originalDue = 0, flags = 0 } = card;
    db.run("replace into notes values (?, 1, ?, ?)", [note, `${front}\x1f${back}`, tags]);
    db.run("insert into cards values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [
      id,
      note,
      deck,
      originalDeck,
      ord,
      queue,
      type,
      due,
      originalDue,
      flags,
    ]);
  }
  db.run(`pragma writable_schema = on;
    update sqlite_master set sql = replace(sql, 'nocase', 'unicase') where sql like '%nocase%'`);
  return db.export();
}

/**
 * Encodes `bytes` as a zstd frame of raw blocks. Like Anki's frames, it declares no content size.
 */
export function encodeRawZstd(bytes) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58])];
  for (let offset = 0; offset < bytes.length; offset += 65536) {
    const block = bytes.subarray(offset, offset + 65536);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(offset + 65536 >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return new Uint8Array(Buffer.concat(parts));
}

export function createContainers(options) {
  const placeholder = { "collection.anki2": createCollection({}), 0: new Uint8Array(999) };
  const [legacyCollection, modernCollection] = [
    createCollection(options),
    createCollection({ ...options, isModernSchema: true }),
  ];
  return {
    "schema 11": legacyCollection,
    "schema 18": modernCollection,
    "first package": zipSync({ "collection.anki2": legacyCollection }),
    "second package": zipSync({ ...placeholder, "collection.anki21": legacyCollection }),
    "latest package": zipSync(
      { ...placeholder, "collection.anki21b": encodeRawZstd(modernCollection) },
      { level: 0 },
    ),
  };
}
