// The device side of sync-server.ts. It runs in browsers and in Node.js.

import type { CardId, CardState, Scheduler } from "ebisu-wasm";

export interface SyncRequest<Id extends CardId = CardId> {
  rows: CardState<Id>[];
  /** The cursor of the last response, or null to pull every row. */
  cursor: string | null;
}

export interface SyncResponse<Id extends CardId = CardId> {
  rows: CardState<Id>[];
  cursor: string;
  hasMore: boolean;
}

/** Plain JSON. Store it in the same transaction as the scheduler's state, or after it. */
export interface SyncState<Id extends CardId = CardId> {
  cursor: string | null;
  /** For each card, the hash of a row that the server is known to have merged. */
  syncedHashes: [cardId: Id, hash: number][];
}

export interface SyncOptions<Id extends CardId = CardId> {
  /** The result of `toJSON`. Without it, every row is pushed and pulled. */
  state?: SyncState<Id>;
  /** Stores the rows that a response changed. If it throws, reload the scheduler and the client. */
  onMerge?(changedRows: CardState<Id>[]): void | Promise<void>;
  /** Replaces the global `fetch`, for example to add credentials. */
  fetch?(url: string, init: RequestInit): Promise<Response>;
}

/** A UTF-16 code unit is at most 3 bytes of UTF-8, so a batch is within the server's 4 MiB. */
const MAX_BATCH_LENGTH = 500_000;
const TIMEOUT_MS = 30_000;

/** The 32-bit FNV-1a hash of `row`'s JSON. */
function hashRow(row: CardState): number {
  const json = JSON.stringify(row);
  let hash = 0x811c9dc5;
  for (let i = 0; i < json.length; i++) hash = Math.imul(hash ^ json.charCodeAt(i), 0x01000193);
  return hash;
}

/** The longest prefix of `rows` within MAX_BATCH_LENGTH, and at least one row if there is any. */
function selectBatch<Row>(rows: Row[]): Row[] {
  let length = 0;
  return rows.filter((row, index) => {
    if (length <= MAX_BATCH_LENGTH) length += JSON.stringify(row).length;
    return index === 0 || length <= MAX_BATCH_LENGTH;
  });
}

/** Finds changed cards by their hashes, so the app may call any method of `scheduler` at any time. */
export class SyncClient<Id extends CardId = CardId> {
  readonly #scheduler: Scheduler<Id>;
  readonly #url: string;
  readonly #options: SyncOptions<Id>;
  readonly #syncedHashes: Map<Id, number>;
  #cursor: string | null;
  #activeSync: Promise<void> | undefined;

  /** `url` is the learner's route, such as `http://127.0.0.1:8080/learners/ana/sync`. */
  constructor(scheduler: Scheduler<Id>, url: string, options: SyncOptions<Id> = {}) {
    this.#scheduler = scheduler;
    this.#url = url;
    this.#options = options;
    this.#syncedHashes = new Map(options.state?.syncedHashes);
    this.#cursor = options.state?.cursor ?? null;
  }

  toJSON(): SyncState<Id> {
    return { cursor: this.#cursor, syncedHashes: [...this.#syncedHashes] };
  }

  /** The rows that the server may not have yet. */
  listPendingRows(): CardState<Id>[] {
    return this.#scheduler
      .exportCards()
      .filter((row) => this.#syncedHashes.get(row.cardId) !== hashRow(row));
  }

  /** Pushes and pulls until neither side has more. Concurrent calls share a run, and a retry is safe. */
  syncCards(): Promise<void> {
    this.#activeSync ??= this.#exchangePages().finally(() => {
      this.#activeSync = undefined;
    });
    return this.#activeSync;
  }

  async #exchangePages(): Promise<void> {
    let pendingRows = this.listPendingRows();
    let hasMore: boolean;
    do {
      hasMore = await this.#exchangePage(selectBatch(pendingRows));
      pendingRows = this.listPendingRows();
    } while (hasMore || pendingRows.length > 0);
  }

  /** Pushes `rows` and merges one page. Returns whether the server has more. */
  async #exchangePage(rows: CardState<Id>[]): Promise<boolean> {
    const { fetch = globalThis.fetch, onMerge } = this.#options;
    const response = await fetch(this.#url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ rows, cursor: this.#cursor } satisfies SyncRequest),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const body = await response.text();
    if (response.status === 409 && this.#cursor !== null) {
      // The database was replaced, so it may lack any row that was pushed before.
      this.#cursor = null;
      this.#syncedHashes.clear();
      return true;
    }
    if (!response.ok) throw new Error(`sync failed with status ${response.status}: ${body}`);
    const page: SyncResponse<Id> = JSON.parse(body);
    const changedRows = this.#scheduler.mergeCards(page.rows);
    // These hashes are of the rows as transmitted, so a card that changed in flight stays pending.
    for (const row of [...rows, ...page.rows]) this.#syncedHashes.set(row.cardId, hashRow(row));
    this.#cursor = page.cursor;
    await onMerge?.(changedRows);
    return page.hasMore;
  }
}
