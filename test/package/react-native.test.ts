import { expect, test } from "vitest";
import { runModule } from "../support/run";

/** Deletes the built-ins that Hermes lacks. Its `Intl` is that of ECMA-402's 7th edition. */
const RESTRICT_GLOBALS = `
  const deleteAll = (object, names) => names.split(" ").forEach((name) => delete object[name]);
  const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
  for (const prototype of [Array.prototype, typedArray]) deleteAll(prototype, "toSorted toReversed toSpliced with");
  for (const name of Object.getOwnPropertyNames(Iterator.prototype)) delete Iterator.prototype[name];
  deleteAll(Uint8Array, "fromBase64 fromHex");
  deleteAll(Uint8Array.prototype, "toBase64 toHex setFromBase64");
  deleteAll(Map.prototype, "getOrInsert getOrInsertComputed");
  deleteAll(Set.prototype, "union intersection difference isSubsetOf");
  deleteAll(String.prototype, "isWellFormed toWellFormed");
  deleteAll(Map, "groupBy");
  deleteAll(Object, "groupBy");
  deleteAll(Array, "fromAsync");
  deleteAll(Math, "sumPrecise f16round");
  deleteAll(globalThis, "WebAssembly TextDecoder structuredClone Iterator Temporal Float16Array Buffer");
  Intl.DateTimeFormat = class extends Intl.DateTimeFormat {
    constructor(locale, options) {
      if (![undefined, "short", "long"].includes(options.timeZoneName)) throw new RangeError("timeZoneName");
      super(locale, options);
    }
  };`;

const USE_SCHEDULER = `
  const { Scheduler, backend } = await import("ebisu-wasm");
  const time = Date.UTC(2025, 2, 20);
  const options = { timeZone: "Europe/Madrid", balance: true, fuzzSeed: 1, holidays: [{ from: time + 9e8, to: time + 1e9 }] };
  const scheduler = new Scheduler({ ...options, now: () => time });
  scheduler.replay(Array.from({ length: 300 }, (_, i) => ({ cardId: i % 90, time: time - 3e7 * i, rating: 1 + (i % 4), noteId: i % 45 })));
  scheduler.addCard({ cardId: "é", deckId: "a::b" });
  scheduler.importCard({ cardId: "imported", lastReview: "2025-01-01", due: time });
  scheduler.review({ cardId: 1, time: time - 1e9, rating: 1 });
  for (const method of ["buryCard", "suspend", "undoCard", "remove"]) scheduler[method](2);
  scheduler.rescheduleCards();
  scheduler.spreadBacklog(time, { reviewsPerDay: 9 });
  scheduler.undo();
  const opened = Scheduler.fromJSON(JSON.parse(JSON.stringify(Scheduler.fromBytes(scheduler.toBytes()))));
  const older = storedStates.map((state) => Scheduler.fromJSON(state).size);
  console.log(JSON.stringify([
    backend(), older, new Scheduler(options).mergeCards(opened.exportCards()).length, opened.getQueueCounts(time), opened.queue(time, { exam: time + 1e9, limit: 5 }),
    opened.weakest(time, 3).map(({ id }) => id), opened.findLeeches({ minLapses: 1 }), opened.endOfDay(time + 1e9), opened.forecast({ days: 3, from: time })[0].size,
  ]));`;

test("under the react-native condition the scheduler needs only Hermes's built-ins", () => {
  const readStates = `
    import { readFileSync } from "node:fs";
    const storedStates = ["v1", "v2"].map((name) => JSON.parse(readFileSync("test/fixtures/" + name + "/scheduler.json", "utf8")));`;
  const [backend, ...results] = runModule(readStates + RESTRICT_GLOBALS + USE_SCHEDULER, [
    "--conditions=react-native",
  ]);
  expect([backend, results]).toEqual(["pure", runModule(readStates + USE_SCHEDULER).slice(1)]);
});
