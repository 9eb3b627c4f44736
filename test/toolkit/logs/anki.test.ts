import { copyFileSync, readFileSync } from "node:fs";
import { Scheduler } from "ebisu-wasm";
import { readReviews } from "ebisu-wasm/logs";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { createCollection, createContainers, DAY, encodeRawZstd, T0 } from "../../support/anki";
import { createTempDirectory, runCli, runCliJson } from "../../support/run";

const getTempPath = createTempDirectory();
const createRow = (day, card, ...otherColumns) => [T0 + day * DAY + card, card, ...otherColumns];
const revlog = [
  ...[
    createRow(0, 1, 1, 0, 0),
    createRow(1, 1, 3, 0),
    createRow(2, 1, 3, 3, 0),
    createRow(3, 1, 0, 5),
    createRow(4, 1, 4, 1),
  ],
  ...[createRow(0, 2, 3, 0), createRow(1, 2, 0, 4, 0), createRow(2, 2, 2, 1)],
  ...[createRow(0, 3, 3, 0), createRow(1, 3, 3, 1), createRow(2, 3, 1, 0), createRow(3, 3, 3, 0)],
  ...[createRow(0, 4, 3, 0), createRow(1, 4, 0, 4, 0)],
  ...[createRow(0, 5, 3, 0), createRow(0, 6, 3, 0)],
];
const cards = [
  { id: 1, front: "<b>caf&eacute;</b><br>&lt;3 \x1b[31m&#7;[sound:a.mp3]", deck: 2 },
  { id: 2, front: "hidden", back: "reversed", ord: 1, deck: 3, originalDeck: 1 },
  { id: 3, front: "{{c1::2::even}} and {{c2::3}}", deck: 3 },
  { id: 5, queue: -1 },
];
const containersByName = createContainers({ revlog, cards });

describe.each(Object.entries(containersByName))("%s", (name, bytes) => {
  test("follows Anki's rules for a history", async () => {
    const originalBytes = bytes.slice();
    const log = await readReviews(bytes);
    const days = [...log].map(({ cardId, time }) => `${cardId}@${Math.floor((time - T0) / DAY)}`);
    expect(days.join(" ")).toBe("1@0 5@0 6@0 1@1 2@2 3@2 3@3 1@4");
    expect(log.leftOut).toEqual({ cramming: 1, manual: 3, beforeReset: 4, repeated: 0 });
    expect([...log.incomplete]).toEqual([2]);
    expect(bytes).toEqual(originalBytes);
  });

  test("is ranked with fronts and decks, without deleted or suspended cards", () => {
    const ranked = runCliJson("rank", getTempPath(name, bytes), "--model", "split3");
    expect(ranked.map(({ id, deck, front }) => [id, deck, front]).sort()).toEqual([
      [1, "Words::Verbs", "café <3 [31m"],
      [2, "Words", "reversed"],
      [3, "Maths", "[even] and 3"],
    ]);
  });

  test("is rejected when truncated", async () => {
    for (const fraction of [0.01, 0.5, 0.99]) {
      await expect(readReviews(bytes.subarray(0, fraction * bytes.length))).rejects.toThrow(
        /truncated/,
      );
    }
  });
});

test("--deck selects a deck and its subdecks, and lists the decks if none matches", () => {
  const path = getTempPath("decks.anki2", containersByName["schema 18"]);
  expect(
    runCliJson("rank", path, "--deck", "words")
      .map(({ id }) => id)
      .sort(),
  ).toEqual([1, 2]);
  expect(runCli("rank", path, "--deck", "Word").stderr).toMatch(/Maths, Words, Words::Verbs/);
});

test("the first scheduler's three buttons become Again, Good and Easy", async () => {
  const rows = [
    createRow(0, 1, 2, 0),
    createRow(1, 1, 3, 0),
    createRow(2, 1, 2, 1),
    createRow(3, 1, 1, 1),
    createRow(4, 1, 2, 2),
  ];
  const log = await readReviews(createCollection({ revlog: rows, conf: {} }));
  expect([...log].map(({ rating }) => rating)).toEqual([3, 4, 2, 1, 3]);
});

test("an exported revlog table yields the same log as the collection", async () => {
  const lines = revlog.map(([id, cid, ease, type, factor = 2500]) =>
    [id, cid, -1, ease, 1, 0, factor, 4000, type].join("|"),
  );
  const table = `id|cid|usn|ease|ivl|lastIvl|factor|time|type\n${lines.join("\n")}`;
  const [exportedLog, collectionLog] = await Promise.all(
    [Buffer.from(table), containersByName["schema 11"]].map((bytes) => readReviews(bytes)),
  );
  expect([[...exportedLog], exportedLog.leftOut]).toEqual([
    [...collectionLog],
    collectionLog.leftOut,
  ]);
});

// Fixtures written by SQLite: one review in the database, and two in separate commits in the -wal
// file.
describe("an open collection", () => {
  const [bytes, wal] = ["", "-wal"].map((suffix) =>
    readFileSync(`test/fixtures/open.anki2${suffix}`),
  );

  test("yields its committed reviews, and warns without the -wal file", async () => {
    expect(await readReviews(bytes, { wal })).toMatchObject({ length: 3, warnings: [] });
    expect((await readReviews(bytes, { wal: wal.subarray(0, -9) })).length).toBe(2);
    expect((await readReviews(bytes)).warnings).toEqual([expect.stringMatching(/-wal/)]);
  });

  test("is read with its -wal file by the command, and is not modified", () => {
    for (const suffix of ["", "-wal"])
      copyFileSync(`test/fixtures/open.anki2${suffix}`, getTempPath(`open${suffix}`));
    expect(runCliJson("rank", getTempPath("open"))).toHaveLength(3);
    expect([readFileSync(getTempPath("open")), readFileSync(getTempPath("open-wal"))]).toEqual([
      bytes,
      wal,
    ]);
  });
});

const oversizedCollection = Buffer.from(containersByName["schema 11"]);
oversizedCollection.writeUInt32BE(1e6, 28);
const paddedCollection = Buffer.concat([containersByName["schema 11"], Buffer.alloc(1e6)]);
const corruptZip = zipSync({ "collection.anki2": containersByName["schema 11"] }, { level: 0 });
corruptZip[9000] ^= 1;

test.each([
  [/no Anki collection/, zipSync({ media: new Uint8Array(2) })],
  [/no reviews; export/, createCollection({ cards })],
  [/revlog row \d+: rating.*7/, createCollection({ revlog: [createRow(0, 1, 7, 0)] })],
  [/too large.*2 GB/, zipSync({ "collection.anki21b": encodeRawZstd(oversizedCollection) })],
  [
    /corrupt: its collection exceeds the declared size/,
    zipSync({ "collection.anki21b": encodeRawZstd(paddedCollection) }),
  ],
  [/zip is truncated or corrupt/, corruptZip],
])("an invalid file is rejected with %s", (message, bytes) =>
  expect(readReviews(bytes)).rejects.toThrow(message),
);

test("replay adds only active cards, and details is undefined for an unknown id", async () => {
  const log = await readReviews(containersByName["latest package"]);
  const scheduler = new Scheduler().replay(log);
  expect(log.cardIds.filter((id) => scheduler.has(id)).sort()).toEqual([1, 2, 3]);
  expect([log.details(6).deleted, log.details("mine")]).toEqual([true, undefined]);
});

test("a JSON round trip preserves the reviews", async () => {
  const log = await readReviews(containersByName["latest package"]);
  expect([...(await readReviews(Buffer.from(JSON.stringify(log))))]).toEqual([...log]);
});
