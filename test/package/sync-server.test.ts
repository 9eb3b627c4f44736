import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { type Rating, Scheduler } from "ebisu-wasm";
import { expect, onTestFinished, test } from "vitest";
import { SyncClient, type SyncOptions } from "../../samples/sync-client.js";
import { createSyncServer, MAX_REQUEST_BYTES, PAGE_SIZE } from "../../samples/sync-server.js";

const DAY = 86_400_000;
const START = Date.UTC(2026, 0, 5, 9);
const SETTINGS = { learningSteps: [1, 10], timeZone: "UTC", balance: true };
const ROUTE = "/learners/ana/sync";

function createDatabasePath(): string {
  const directory = mkdtempSync(join(tmpdir(), "ebisu-sync-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return join(directory, "cards.sqlite");
}

async function startServer() {
  const file = createDatabasePath();
  async function listen() {
    const database = new DatabaseSync(file);
    const server = createSyncServer(database, SETTINGS).listen(0, "127.0.0.1");
    await once(server, "listening");
    return { database, server, port: (server.address() as AddressInfo).port };
  }
  let instance = await listen();
  async function stopServer() {
    await instance.server[Symbol.asyncDispose]();
    instance.database.close();
  }
  onTestFinished(stopServer);
  const fetchPath = (path: string, init: RequestInit) =>
    fetch(`http://127.0.0.1:${instance.port}${path}`, init);
  return {
    file,
    fetchPath,
    async restart(whileStopped?: () => void) {
      await stopServer();
      whileStopped?.();
      instance = await listen();
    },
    async postBody(body: unknown, path = ROUTE) {
      const text = typeof body === "string" ? body : JSON.stringify(body);
      const response = await fetchPath(path, { method: "POST", body: text });
      return { status: response.status, ...(await response.json()) };
    },
    listRecords: () => instance.database.prepare("select * from cards order by sequence").all(),
    createDevice(options: SyncOptions = {}, scheduler = new Scheduler(SETTINGS)) {
      const client = new SyncClient(scheduler, ROUTE, { fetch: fetchPath, ...options });
      return { scheduler, client };
    },
  };
}

type Device = { scheduler: Scheduler; client: SyncClient };

async function syncDevices(...devices: Device[]): Promise<void> {
  for (const { client } of devices) await client.syncCards();
}

function reviewCard(device: Device, cardId: string | number, day = 0, rating: Rating = 3) {
  return device.scheduler.review({ cardId, time: START + day * DAY, rating, duration: 4000 });
}

test("two devices and the server converge after days offline and a restart", async () => {
  const server = await startServer();
  const [phone, laptop] = [server.createDevice(), server.createDevice()];
  for (let id = 0; id < 20; id++) reviewCard(phone, id, id / 1000);
  await syncDevices(phone, laptop);
  for (let day = 1; day <= 5; day++) {
    for (let id = 0; id < 20; id++) {
      reviewCard(phone, id, day + id / 1000, (id + day) % 7 === 0 ? 1 : 3);
      if (id % 2 === 0) reviewCard(laptop, id, day + 0.25 + id / 1000);
    }
  }
  phone.scheduler.undo();
  phone.scheduler.suspend(0, START + 6 * DAY);
  laptop.scheduler.remove(1, START + 6 * DAY);
  laptop.scheduler.remove(3, START + 2.5 * DAY);
  laptop.scheduler.undoCard(2);
  await syncDevices(phone);
  await server.restart();
  await syncDevices(laptop, phone);

  const rows = phone.scheduler.exportCards();
  expect(laptop.scheduler.exportCards()).toEqual(rows);
  const serverRows = (await server.postBody({ rows: [] })).rows;
  expect(serverRows.toSorted((a, b) => a.cardId - b.cardId)).toEqual(rows);
  expect(rows[0]).toMatchObject({ reviews: 11, suspended: true });
  expect(rows[1].removed).toBe(true);
  expect([2, 3, 19].map((id) => rows[id].reviews)).toEqual([10, 3, 5]);
  expect([phone, laptop].flatMap(({ client }) => client.listPendingRows())).toEqual([]);
});

test("an undo on one device keeps a newer review from another", async () => {
  const server = await startServer();
  const [phone, laptop] = [server.createDevice(), server.createDevice()];
  reviewCard(phone, "hola", 0, 1);
  await syncDevices(phone, laptop);
  reviewCard(laptop, "hola", 1);
  await syncDevices(laptop, phone);
  phone.scheduler.undo();
  await syncDevices(phone, laptop);
  for (const { scheduler } of [phone, laptop])
    expect(scheduler.card("hola")).toMatchObject({ reviews: 1, lastReview: START + DAY });
});

test("a push succeeds while another connection holds a read transaction", async () => {
  const server = await startServer();
  using reader = new DatabaseSync(server.file, { readOnly: true });
  const countRows = () => reader.prepare("select count(*) as count from cards").get()?.count;
  reader.exec("begin");
  expect(countRows()).toBe(0);
  const phone = server.createDevice();
  reviewCard(phone, "hola");
  await syncDevices(phone);
  reader.exec("commit");
  expect(countRows()).toBe(1);
});

test("a retry after a lost response changes nothing", async () => {
  const server = await startServer();
  let requestCount = 0;
  const phone = server.createDevice({
    async fetch(path, init) {
      const response = await server.fetchPath(path, init);
      if (++requestCount === 1) throw new TypeError("connection reset");
      return response;
    },
  });
  const row = reviewCard(phone, "hola");
  await expect(phone.client.syncCards()).rejects.toThrow("connection reset");
  const [records, state] = [server.listRecords(), phone.scheduler.toJSON()];
  expect(records).toHaveLength(1);
  await syncDevices(phone);
  expect((await server.postBody({ rows: [row, row] })).rows).toEqual([row]);
  expect(server.listRecords()).toEqual(records);
  expect(phone.scheduler.toJSON()).toEqual(state);
});

test("a change during a request is pushed, and concurrent calls share one run", async () => {
  const server = await startServer();
  const phone = server.createDevice();
  reviewCard(phone, "hola");
  const activeSync = phone.client.syncCards();
  const row = reviewCard(phone, "hola", 1);
  expect(phone.client.syncCards()).toBe(activeSync);
  await activeSync;
  expect(phone.scheduler.card("hola")).toEqual(row);
  expect((await server.postBody({ rows: [] })).rows).toEqual([row]);
});

test("invalid input gets a 400 that names the cause, and changes nothing", async () => {
  const server = await startServer();
  const row = reviewCard(server.createDevice(), "hola");
  const cases: [body: unknown, error: RegExp, path?: string][] = [
    ["{", /^body is invalid.*JSON/],
    ["null", /^rows must be an array/],
    [{ rows: {} }, /^rows must be an array/],
    [{ rows: [row], cursor: 7 }, /^cursor must be/],
    [{ rows: [row, null] }, /^row 1 is invalid/],
    [{ rows: [row, { ...row, cardId: {} }] }, /^row 1 .*cardId/],
    [{ rows: [row, { ...row, version: 99 }] }, /^row 1 .*version/],
    [{ rows: [row, { ...row, events: row.events.slice(1) }] }, /^row 1 .*checksum/],
    [{ rows: [row] }, /^learner id is invalid/, "/learners/%/sync"],
  ];
  for (const [body, error, path] of cases)
    expect(await server.postBody(body, path)).toEqual({
      status: 400,
      error: expect.stringMatching(error),
    });
  expect((await server.postBody({ rows: [row] }, "/sync")).status).toBe(404);
  expect(server.listRecords()).toEqual([]);
});

test("a body over the size limit gets a 413 that states the limit", async () => {
  const server = await startServer();
  const body = '{"rows":[]}'.padEnd(MAX_REQUEST_BYTES);
  expect((await server.postBody(body)).status).toBe(200);
  expect(await server.postBody(`${body} `)).toEqual({
    status: 413,
    error: expect.stringContaining(`at most ${MAX_REQUEST_BYTES} bytes`),
  });
});

test("numeric and string ids stay distinct, and so do learners", async () => {
  const server = await startServer();
  const [phone, laptop] = [server.createDevice(), server.createDevice()];
  const rows = [reviewCard(phone, 7, 0, 1), reviewCard(phone, "7", 1, 4)];
  await syncDevices(phone, laptop);
  expect(laptop.scheduler.exportCards()).toEqual(rows);
  expect((await server.postBody({ rows: [] }, "/learners/ben/sync")).rows).toEqual([]);
});

test("a collection over the size limit is pushed in batches and pulled in pages", async () => {
  const server = await startServer();
  const pageSizes: number[] = [];
  const phone = server.createDevice();
  const laptop = server.createDevice({ onMerge: (rows) => void pageSizes.push(rows.length) });
  for (let id = 0; id <= 2 * PAGE_SIZE; id++) reviewCard(phone, String(id).padEnd(11_000, "x"));
  expect(JSON.stringify(phone.client.listPendingRows()).length).toBeGreaterThan(MAX_REQUEST_BYTES);
  await syncDevices(phone, laptop);
  expect(pageSizes).toEqual([PAGE_SIZE, PAGE_SIZE, 1]);
  expect(laptop.scheduler.exportCards()).toEqual(phone.scheduler.exportCards());
});

test("a cursor stays valid after the server and the device restart", async () => {
  const server = await startServer();
  const phone = server.createDevice();
  reviewCard(phone, "hola");
  await syncDevices(phone);
  const { scheduler, client: state } = JSON.parse(JSON.stringify(phone));
  await server.restart();
  expect(await server.postBody({ rows: [], cursor: state.cursor })).toMatchObject({
    status: 200,
    rows: [],
  });
  const { client } = server.createDevice({ state }, Scheduler.fromJSON(scheduler));
  expect(client.listPendingRows()).toEqual([]);
});

test.each(["an empty database", "an older backup"])(
  "devices recover after the database is replaced by %s",
  async (replacement) => {
    const server = await startServer();
    const [phone, laptop] = [server.createDevice(), server.createDevice()];
    reviewCard(phone, "before backup");
    await syncDevices(phone, laptop);
    const backupFile = createDatabasePath();
    using source = new DatabaseSync(server.file);
    source.prepare("vacuum into ?").run(backupFile);
    reviewCard(phone, "after backup");
    await syncDevices(phone);
    source.close();
    await server.restart(() =>
      replacement === "an older backup"
        ? copyFileSync(backupFile, server.file)
        : rmSync(server.file),
    );
    // These writes advance the sequence beyond the phone's cursor.
    for (let id = 0; id < 5; id++) reviewCard(laptop, id);
    await syncDevices(laptop, phone, laptop);
    expect(phone.scheduler.size).toBe(7);
    expect(laptop.scheduler.exportCards()).toEqual(phone.scheduler.exportCards());
  },
);

test("the server runs from the command line, on loopback", async () => {
  const script = "samples/sync-server.ts";
  expect(spawnSync(process.execPath, [script], { encoding: "utf8" })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Usage:"),
  });
  const child = spawn(process.execPath, [script, createDatabasePath(), "0"]);
  onTestFinished(async () => {
    if (child.kill()) await once(child, "exit");
  });
  const [output] = await once(child.stdout, "data");
  const origin = /http:\/\/127\.0\.0\.1:\d+/.exec(String(output))?.[0];
  const scheduler = new Scheduler();
  scheduler.review({ cardId: "hola", time: START, rating: 3 });
  const client = new SyncClient(scheduler, `${origin}${ROUTE}`);
  await client.syncCards();
  expect(client.listPendingRows()).toEqual([]);
});
