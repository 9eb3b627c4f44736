import { Scheduler } from "ebisu-wasm";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { DAY } from "../../support/schedules";

const log = simulateLog({ cards: 1100, days: 30 });
const endTime = log.at(-1).time;
const UNUSUAL_IDS = ["", "1", "é😀", "\ud800", '"\\\n', -0.5, 2 ** 60];

function createScheduler() {
  const scheduler = new Scheduler({ balance: true, decks: { 日本語: { retention: 0.95 } } }).replay(
    log,
  );
  for (const id of UNUSUAL_IDS)
    scheduler.review({
      cardId: id,
      time: endTime + 0.5,
      rating: 1,
      deckId: "日本語",
      noteId: id,
      retention: 0.87,
    });
  scheduler.suspend(2, endTime);
  scheduler.reset(3, endTime);
  scheduler.remove(4, endTime);
  return scheduler;
}

test("a scheduler opened from bytes equals the original, and continues identically", () => {
  const original = createScheduler();
  const bytes = original.toBytes();
  const source = Buffer.concat([Buffer.alloc(1), bytes]).subarray(1);
  const opened = Scheduler.fromBytes(source);
  source.fill(0);
  expect(Buffer.compare(opened.toBytes(), bytes)).toBe(0);
  const [expected, actual] = [original, opened].map((scheduler) => {
    const time = endTime + 3 * DAY;
    const results = [scheduler.queue(time), scheduler.weakest(time, 9), scheduler.ids];
    for (const cardId of [1, 3, 4, ...UNUSUAL_IDS])
      results.push(scheduler.review({ cardId, time, rating: 3 }));
    return [results, scheduler.undo(), scheduler.remove(5, time), scheduler.toJSON()];
  });
  expect(actual).toEqual(expected);
});

test("changes apply, and an empty scheduler round-trips", () => {
  const opened = Scheduler.fromBytes(new Scheduler().toBytes(), { retention: 0.8 });
  expect(opened.toJSON()).toEqual(new Scheduler({ retention: 0.8 }).toJSON());
});

test("any changed byte, and any truncation, is rejected", () => {
  const bytes = createScheduler().toBytes();
  fc.assert(
    fc.property(
      fc.oneof(fc.nat(40), fc.nat(bytes.length - 1)),
      fc.integer({ min: 1, max: 255 }),
      (index, mask) => {
        expect(() => Scheduler.fromBytes(bytes.with(index, bytes[index] ^ mask))).toThrow(
          RangeError,
        );
        expect(() => Scheduler.fromBytes(bytes.subarray(0, index))).toThrow(RangeError);
      },
    ),
  );
  expect(() => Scheduler.fromBytes(bytes.with(4, 4))).toThrow(/format version 4/);
  expect(() => Scheduler.fromBytes([...bytes])).toThrow(/bytes must be a Uint8Array/);
});

test("a forecast of several partitions counts each card and note once", () => {
  const row = new Scheduler().review({ cardId: 0, time: endTime, rating: 3 });
  const cards = Array.from({ length: 6000 }, (_, cardId) => ({
    ...row,
    cardId,
    noteId: cardId % 3000,
  }));
  const [forecast] = new Scheduler({ cards }).forecast({
    from: row.due,
    days: 2,
    newCardsPerDay: 5,
  });
  expect([forecast.size, forecast.cards[0]]).toEqual([6010, 3005]);
});
