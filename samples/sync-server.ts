// A sync server for offline-first apps. Run it with `node samples/sync-server.ts FILE PORT [HOST]`.
// Its one route is `POST /learners/<id>/sync`, which pushes rows and pulls a page of rows.
// It has no authentication or CORS headers, so put it behind a proxy that adds them.

import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { DatabaseSync } from "node:sqlite";
import { type CardState, Scheduler, type SchedulerOptions } from "ebisu-wasm";
import type { SyncRequest, SyncResponse } from "./sync-client.ts";

export const MAX_REQUEST_BYTES = 4 * 2 ** 20;
export const PAGE_SIZE = 200;

// WAL mode lets other connections read during a write. `card_id` is JSON, so 7 and "7" differ.
// Each write gives its row a new `sequence`. An epoch is one run of the server, and records the last
// sequence that it reported, so a cursor that is ahead of a restored backup can be detected.
const SCHEMA = `
  pragma busy_timeout = 5000;
  pragma journal_mode = wal;
  create table if not exists cards (
    sequence integer primary key autoincrement,
    learner_id text not null, card_id text not null, json text not null,
    unique (learner_id, card_id));
  create index if not exists cards_by_sequence on cards (learner_id, sequence);
  create table if not exists epochs (id text primary key, last_sequence integer not null);`;

class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Calls `parse`, and reports any error from it as a 400 that starts with `name`. */
function parseInput<T>(name: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw new HttpError(400, `${name} is invalid: ${(error as Error).message}`);
  }
}

async function readRequest(request: IncomingMessage): Promise<SyncRequest> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  // An oversized body is drained, so that the client receives the 413.
  for await (const chunk of request) {
    byteCount += chunk.length;
    if (byteCount <= MAX_REQUEST_BYTES) chunks.push(chunk);
  }
  if (byteCount > MAX_REQUEST_BYTES)
    throw new HttpError(413, `body must be at most ${MAX_REQUEST_BYTES} bytes, got ${byteCount}`);
  const body = parseInput("body", () => JSON.parse(Buffer.concat(chunks).toString()));
  const { rows, cursor = null } = body ?? {};
  if (!Array.isArray(rows)) throw new HttpError(400, "rows must be an array");
  if (cursor !== null && !(typeof cursor === "string" && /^[\w-]+:\d+:\d+$/.test(cursor)))
    throw new HttpError(400, "cursor must be null or the cursor of an earlier response");
  return { rows, cursor };
}

/** `options` should have the devices' settings and parameters. */
export function createSyncServer(database: DatabaseSync, options: SchedulerOptions = {}): Server {
  database.exec(SCHEMA);
  const sql = database.createTagStore();
  const epochId = randomUUID();

  /** Returns the sequence to pull after. A cursor is `epoch:last sequence:pulled sequence`. */
  function resolveCursor(cursor: string | null): number {
    if (cursor === null) return 0;
    const [id, lastSequence, pulledSequence] = cursor.split(":");
    if (!sql.get`select 1 from epochs where id = ${id} and last_sequence >= ${+lastSequence}`)
      throw new HttpError(409, "cursor is from another database: push all rows with cursor null");
    return Number(pulledSequence);
  }

  function pushRow(learnerId: string, row: CardState, index: number): void {
    const cardId = JSON.stringify(row?.cardId ?? null);
    const cards = sql.all`select json from cards
      where learner_id = ${learnerId} and card_id = ${cardId}`.map(parseRow);
    const scheduler = new Scheduler({ ...options, cards });
    const [changedRow] = parseInput(`row ${index}`, () => scheduler.mergeCards([row]));
    if (changedRow === undefined) return;
    sql.run`replace into cards (learner_id, card_id, json)
      values (${learnerId}, ${cardId}, ${JSON.stringify(changedRow)})`;
  }

  function pullPage(learnerId: string, afterSequence: number): SyncResponse {
    const records = sql.all`select sequence, json from cards
      where learner_id = ${learnerId} and sequence > ${afterSequence}
      order by sequence limit ${PAGE_SIZE + 1}`;
    const page = records.slice(0, PAGE_SIZE);
    const lastSequence = Number(sql.get`select max(sequence) as value from cards`?.value);
    sql.run`replace into epochs values (${epochId}, ${lastSequence})`;
    return {
      rows: page.map(parseRow),
      cursor: `${epochId}:${lastSequence}:${page.at(-1)?.sequence ?? afterSequence}`,
      hasMore: records.length > PAGE_SIZE,
    };
  }

  async function handleRequest(request: IncomingMessage): Promise<SyncResponse> {
    const match = /^\/learners\/([^/?]+)\/sync$/.exec(request.url ?? "");
    if (request.method !== "POST" || match === null)
      throw new HttpError(404, "route must be POST /learners/<id>/sync");
    const learnerId = parseInput("learner id", () => decodeURIComponent(match[1]));
    const { rows, cursor } = await readRequest(request);
    // The transaction is synchronous, so requests cannot interleave.
    database.exec("begin immediate");
    try {
      const afterSequence = resolveCursor(cursor);
      for (const [index, row] of rows.entries()) pushRow(learnerId, row, index);
      const page = pullPage(learnerId, afterSequence);
      database.exec("commit");
      return page;
    } finally {
      if (database.isTransaction) database.exec("rollback");
    }
  }

  return createServer(async (request, response) => {
    response.setHeader("content-type", "application/json");
    try {
      response.end(JSON.stringify(await handleRequest(request)));
    } catch (error) {
      const isClientError = error instanceof HttpError;
      if (!isClientError) console.error(error);
      response.statusCode = isClientError ? error.status : 500;
      response.end(JSON.stringify({ error: isClientError ? error.message : "internal error" }));
    }
  });
}

function parseRow({ json }: Record<string, unknown>): CardState {
  return JSON.parse(String(json));
}

if (import.meta.main) {
  const [file, port = "", host = "127.0.0.1"] = process.argv.slice(2);
  if (!/^\d+$/.test(port)) {
    console.error("Usage: node samples/sync-server.ts FILE PORT [HOST]");
    process.exit(2);
  }
  const server = createSyncServer(new DatabaseSync(file)).listen(Number(port), host, () =>
    console.log(`Listening on http://${host}:${(server.address() as AddressInfo).port}`),
  );
}
