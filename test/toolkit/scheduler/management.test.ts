// New cards, burying, decks, rescheduling, backlogs and card statistics.

import { Rating, Scheduler } from "ebisu-wasm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import {
  copyJson,
  DAY,
  getDayIndex,
  getDocumentedFields,
  getIntervalDays,
  HOUR,
  MINUTE,
  parseRatings,
  playHistory,
  T0,
} from "../../support/schedules";

const log = simulateLog({ cards: 400, days: 90 });
const endTime = log.at(-1).time;
const listDocumentedFields = (scheduler) => scheduler.toJSON().cards.map(getDocumentedFields);

describe("new cards", () => {
  const time = endTime + 5 * DAY;
  const isNewId = (id) => typeof id === "string";

  function createScheduler(newCount) {
    const scheduler = new Scheduler({ now: () => time }).replay(log);
    for (let i = 0; i < newCount; i++)
      scheduler.addCard({ cardId: `new ${99 - i}`, time: time - HOUR + i });
    return scheduler;
  }

  test("are added once, can be suspended, and are learning after a failure", () => {
    const scheduler = new Scheduler({ now: () => T0, decks: { a: { maximumInterval: 2 } } });
    const card = scheduler.addCard({ cardId: 1, deckId: "a", noteId: 5 });
    expect(card).toMatchObject({ phase: "new", due: T0, reviews: 0, deckId: "a", noteId: 5 });
    expect([scheduler.addCard({ cardId: 1, deckId: "b" }), scheduler.queue(T0)]).toEqual([
      card,
      [1],
    ]);
    expect([scheduler.suspend(1).suspended, scheduler.queue(T0), scheduler.undo()]).toEqual([
      true,
      [],
      true,
    ]);
    const phases = [1, 1, 3, 1].map(
      (rating, i) => scheduler.review({ cardId: 1, time: T0 + i * MINUTE, rating }).phase,
    );
    expect(phases).toEqual(["learning", "learning", "review", "relearning"]);
    expect(getIntervalDays(scheduler.preview(1, T0 + DAY)[4])).toBe(2);
    expect([
      scheduler.remove(1),
      scheduler.addCard({ cardId: 1 }).reviews,
      scheduler.has(1),
    ]).toEqual([true, 0, true]);
    expect(() => scheduler.addCard({ cardId: 2, deck: "a" })).toThrow(/"deck" is not an option/);
  });

  test("keep to the daily limit, in the order added, at the same positions when the queue is rebuilt after each review", () => {
    const scheduler = createScheduler(30);
    const options = { newCardsPerDay: 6 };
    const queue = scheduler.queue(time, options);
    const reviewCount = queue.length - 6;
    expect(queue.filter(isNewId)).toEqual([99, 98, 97, 96, 95, 94].map((i) => `new ${i}`));
    expect(scheduler.getQueueCounts(time, options)).toEqual({
      new: 6,
      learning: 0,
      review: reviewCount,
    });
    const positions = queue.flatMap((id, i) => (isNewId(id) ? [i] : []));
    for (const [i, position] of positions.entries())
      expect(Math.abs(position - ((i + 0.5) * queue.length) / 6)).toBeLessThan(2);
    const reviewedIds = [];
    for (let ids = queue; ids.length > 0; ids = scheduler.queue(time, { ...options, limit: 1 })) {
      reviewedIds.push(ids[0]);
      scheduler.review({ cardId: ids[0], time: time + reviewedIds.length, rating: Rating.Good });
    }
    expect(reviewedIds.map(isNewId)).toEqual(queue.map(isNewId));
    expect([
      scheduler.getQueueCounts(time + DAY, options).new,
      scheduler.getQueueCounts(time).new,
    ]).toEqual([6, 24]);
  });

  test("still count against the day's limits once they are suspended", () => {
    const scheduler = new Scheduler({ now: () => T0 });
    for (const cardId of [1, 2]) scheduler.addCard({ cardId });
    scheduler.review({ cardId: 1, time: T0, rating: 4 });
    scheduler.suspend(1);
    expect([
      scheduler.queue(T0, { newCardsPerDay: 1 }),
      scheduler.queue(T0, { reviewsPerDay: 1 }),
    ]).toEqual([[], []]);
  });

  test("yield to due reviews under reviewsPerDay, and keep their limit for an exam", () => {
    const scheduler = createScheduler(30);
    const { review } = scheduler.getQueueCounts(time);
    expect(scheduler.getQueueCounts(time, { reviewsPerDay: review + 4 })).toEqual({
      new: 4,
      learning: 0,
      review,
    });
    expect(scheduler.getQueueCounts(time, { exam: time + 9 * DAY, newCardsPerDay: 3 }).new).toBe(3);
  });

  test("wait for their siblings, unless burySiblings is off", () => {
    const queues = [true, false].map((burySiblings) => {
      const scheduler = new Scheduler({ burySiblings });
      const { due } = scheduler.review({ cardId: "seen", time: T0, rating: 3, noteId: 1 });
      for (const [cardId, noteId] of [
        ["a", 1],
        ["b", 2],
        ["c", 2],
      ])
        scheduler.addCard({ cardId, noteId, time: T0 });
      const queue = Scheduler.fromJSON(scheduler.toJSON()).queue(due);
      expect(scheduler.forecast({ from: due, days: 1 })[0].cards).toEqual([queue.length]);
      return queue.toSorted();
    });
    expect(queues).toEqual([
      ["b", "seen"],
      ["a", "b", "c", "seen"],
    ]);
  });
});

test.each([1, 3])(
  "a card rated %i and buried is out of the queue for that day only, and keeps its due time",
  (rating) => {
    const scheduler = new Scheduler();
    const { due } = scheduler.review({ cardId: 1, time: T0, rating });
    expect(scheduler.buryCard(1, due).due).toBe(due);
    for (const opened of [
      Scheduler.fromJSON(copyJson(scheduler)),
      Scheduler.fromBytes(scheduler.toBytes()),
    ]) {
      const dayEnd = opened.endOfDay(due);
      expect([opened.queue(due), opened.queue(dayEnd), opened.queue(dayEnd + 1)]).toEqual([
        [],
        [],
        [1],
      ]);
      expect(opened.forecast({ from: due, days: 2 })[0].cards).toEqual([0, 1]);
    }
    expect([scheduler.undo(), scheduler.queue(due)]).toEqual([true, [1]]);
  },
);

test("a subdeck is inside its parent for settings and the queue, and a card can move between decks", () => {
  const decks = {
    es: { maximumInterval: 3, learningSteps: [1, 7] },
    "es::verbs": { maximumInterval: 2 },
  };
  const scheduler = new Scheduler({ decks, now: () => T0 });
  const deckIds = ["es", "es::verbs::past", "es::nouns", "esperanto"];
  const intervals = deckIds.map((deckId) => {
    scheduler.addCard({ cardId: deckId, deckId });
    return [3, 4].map((rating) =>
      Math.round(1440 * getIntervalDays(scheduler.preview(deckId, T0)[rating])),
    );
  });
  expect(intervals.slice(0, 3)).toEqual([
    [7, 3 * 1440],
    [7, 2 * 1440],
    [7, 3 * 1440],
  ]);
  expect(intervals[3][0]).toBeGreaterThan(3 * 1440);
  expect(scheduler.queue(T0, { deckId: "es" }).toSorted()).toEqual(deckIds.slice(0, 3).toSorted());
  expect([
    scheduler.moveCard("esperanto", "es::verbs").deckId,
    scheduler.moveCard("es", null).deckId,
  ]).toEqual(["es::verbs", undefined]);
  expect(scheduler.queue(T0, { deckId: "es::verbs" })).toHaveLength(2);
  expect(
    getIntervalDays(scheduler.review({ cardId: "esperanto", time: T0 + MINUTE, rating: 4 })),
  ).toBe(2);
});

describe("rescheduleCards", () => {
  test.each([false, true])(
    "applies new settings, keeps manual dates, and is one undo step, with balance %s",
    (balance) => {
      const scheduler = Scheduler.fromJSON(new Scheduler().replay(log).toJSON(), {
        maximumInterval: 10,
        balance,
      });
      scheduler.setDue(1, endTime + 500 * DAY, endTime);
      const before = listDocumentedFields(scheduler);
      const rows = scheduler.rescheduleCards(endTime);
      expect(rows).toEqual(scheduler.exportCards(rows.map(({ cardId }) => cardId)));
      expect(scheduler.toJSON().cards.filter((card) => getIntervalDays(card) > 10)).toMatchObject([
        { cardId: 1 },
      ]);
      expect(scheduler.rescheduleCards(endTime + 1)).toEqual([]);
      expect([scheduler.undo(), listDocumentedFields(scheduler)]).toEqual([true, before]);
    },
  );

  test("lengthens intervals that a lower maximum had limited", () => {
    const limited = new Scheduler({ maximumInterval: 30 });
    playHistory(limited, parseRatings("3333"));
    expect(
      getIntervalDays(
        Scheduler.fromJSON(limited.toJSON(), { maximumInterval: 365 }).rescheduleCards()[0],
      ),
    ).toBeGreaterThan(50);
  });

  test("gives way to an earlier review from another device", () => {
    const scheduler = new Scheduler({ retention: 0.95 });
    const [row] = playHistory(new Scheduler(), parseRatings("3"));
    scheduler.mergeCards([row]);
    scheduler.rescheduleCards(T0 + 9 * DAY);
    const reviewed = new Scheduler({ cards: [row] }).review({
      cardId: "card",
      time: T0 + 8 * DAY,
      rating: 3,
    });
    expect(scheduler.mergeCards([reviewed])[0].due).toBe(reviewed.due);
  });
});

describe("spreadBacklog", () => {
  const state = new Scheduler().replay(log).toJSON();

  test("leaves no day over the limit, moves no card earlier or onto a closed day, and leaves no open day short", () => {
    const property = (awayDays, reviewsPerDay, weekdays, reviewedCount) => {
      const time = endTime + awayDays * DAY;
      const scheduler = Scheduler.fromJSON(state, { weekdays });
      const reviewedIds = scheduler.queue(time, { limit: Math.min(reviewedCount, reviewsPerDay) });
      for (const cardId of reviewedIds) scheduler.review({ cardId, time, rating: 3 });
      const before = new Map(scheduler.exportCards().map((card) => [card.cardId, card.due]));
      const rows = scheduler.spreadBacklog(time, { reviewsPerDay });
      const getDay = ({ due }) => Math.max(getDayIndex(due), getDayIndex(time));
      const cardsByDay = Map.groupBy(scheduler.exportCards(), getDay);
      const getLoad = (day) =>
        (cardsByDay.get(day)?.length ?? 0) + (day === getDayIndex(time) ? reviewedIds.length : 0);
      const isOpen = (day) => weekdays[(day + 3) % 7] > 0;
      for (const day of cardsByDay.keys()) expect(getLoad(day)).toBeLessThanOrEqual(reviewsPerDay);
      for (const row of rows) {
        const day = getDay(row);
        expect([row.due > before.get(row.cardId), isOpen(day)]).toEqual([true, true]);
        if (isOpen(day - 1)) expect(getLoad(day - 1)).toBe(reviewsPerDay);
      }
      expect(scheduler.spreadBacklog(time, { reviewsPerDay })).toEqual([]);
    };
    const weekdays = fc.constantFrom([1, 1, 1, 1, 1, 1, 1], [1, 1, 0, 1, 1, 1, 0]);
    return fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 90 }),
        fc.integer({ min: 1, max: 60 }),
        weekdays,
        fc.nat(9),
        property,
      ),
      { numRuns: 20 },
    );
  });

  test("gives no slot to a card that the queue would leave out", () => {
    const scheduler = new Scheduler();
    for (let cardId = 0; cardId < 8; cardId++)
      scheduler.review({ cardId, time: T0 + cardId, rating: 3, noteId: cardId >> 1 });
    const time = T0 + 60 * DAY;
    for (const cardId of [6, 7]) scheduler.buryCard(cardId, time);
    scheduler.spreadBacklog(time, { reviewsPerDay: 2 });
    for (let day = 0; day < 4; day++) {
      const ids = scheduler.queue(time + day * DAY);
      expect(ids).toHaveLength(2);
      for (const cardId of ids) scheduler.review({ cardId, time: time + day * DAY, rating: 4 });
    }
  });

  test("keeps for today the cards that gain most from a review, and is one undo step", () => {
    const scheduler = Scheduler.fromJSON(state);
    const time = endTime + 30 * DAY;
    const before = listDocumentedFields(scheduler);
    const overdueIds = scheduler.queue(time);
    const horizon = time + 30 * DAY;
    const recalls = new Map(overdueIds.map((id) => [id, scheduler.recall(id, horizon)]));
    scheduler.spreadBacklog(time, { reviewsPerDay: 25 });
    const keptIds = new Set(scheduler.queue(time));
    const [keptRecall, postponedRecall] = [true, false].map((isKept) => {
      const ids = overdueIds.filter((id) => keptIds.has(id) === isKept);
      return ids.reduce((sum, id) => sum + recalls.get(id), 0) / ids.length;
    });
    expect(keptIds.size).toBe(25);
    expect(keptRecall).toBeLessThan(postponedRecall - 0.05);
    expect([scheduler.undo(), listDocumentedFields(scheduler)]).toEqual([true, before]);
    expect(() => scheduler.spreadBacklog(time, { reviewsPerDay: 0 })).toThrow(
      /reviewsPerDay must be an integer of at least 1/,
    );
  });
});

test("a limited queue is a prefix of the whole one, on every call and after each change", () => {
  const scheduler = new Scheduler().replay(log);
  for (let step = 0; step < 12; step++) {
    const time = endTime + (30 + 5 * step) * DAY;
    const ids = scheduler.queue(time, { limit: 5 });
    expect([ids.length, ids]).toEqual([5, scheduler.queue(time).slice(0, 5)]);
    scheduler.review({ cardId: ids[0], time, rating: 3 });
    scheduler.remove(ids[1], time);
    scheduler.suspend(ids[2], time);
  }
});

test("stability is the time to a recall of 0.9, and difficulty is ordered by rating", () => {
  const scheduler = new Scheduler().replay(log);
  for (const cardId of scheduler.ids) {
    const { stability, difficulty } = scheduler.getCardStats(cardId);
    const time = scheduler.card(cardId).lastReview + stability * DAY;
    if (time < endTime - DAY || time > endTime + 30 * DAY)
      expect(scheduler.recall(cardId, time)).toBeCloseTo(0.9, 2);
    expect(difficulty > 1 && difficulty < 10).toBe(true);
  }
  const stats = ["1", "2", "3", "4"].map((rating) => {
    const fresh = new Scheduler();
    playHistory(fresh, parseRatings(`3${rating}`));
    return fresh.getCardStats("card");
  });
  expect(stats).toEqual(stats.toSorted((a, b) => b.difficulty - a.difficulty));
  expect(stats).toEqual(stats.toSorted((a, b) => a.stability - b.stability));
  scheduler.addCard({ cardId: "new" });
  expect(scheduler.getCardStats("new")).toEqual({ stability: 0, difficulty: 5.5 });
  expect(() => scheduler.getCardStats("unknown")).toThrow(/not a known card/);
});

test("findLeeches lists cards by lapses, suspended imports too", () => {
  const scheduler = new Scheduler();
  for (const lapses of [8, 3, 12, 7])
    scheduler.importCard({
      cardId: lapses,
      lastReview: T0,
      due: T0 + DAY,
      lapses,
      suspended: lapses > 9,
    });
  expect([scheduler.findLeeches(), scheduler.findLeeches({ minLapses: 7 })]).toEqual([
    [12, 8],
    [12, 8, 7],
  ]);
  expect(scheduler.queue(T0 + DAY)).not.toContain(12);
});

test("a time may be an ISO 8601 date, or a time with its offset", () => {
  const readTime = (time) =>
    new Scheduler().review({ cardId: 1, time, rating: Rating.Again }).lastReview;
  const texts = [
    "2025-01-01T12:00Z",
    "2025-01-01T17:30:00.000+05:30",
    "2025-01-01 07:00:00.0001-05",
    "2025-01-01T13:00+0100",
  ];
  expect([...texts.map(readTime), readTime("2025-01-01") + 12 * HOUR]).toEqual(Array(5).fill(T0));
  for (const text of [
    "2025-01-01T12:00",
    "2025-02-30",
    "2025-13-01",
    "1735732800000",
    "01/02/2025",
    "",
  ])
    expect(() => readTime(text)).toThrow(/time must be.*ISO 8601 with an offset/);
  expect(
    new Scheduler().replay([{ cardId: 1, time: texts[0], rating: 3 }]).card(1).lastReview,
  ).toBe(T0);
  expect(Rating).toEqual({ Again: 1, Hard: 2, Good: 3, Easy: 4 });
});

test("a forecast begins the stored new cards at the queue's daily limit, and then further ones", () => {
  const scheduler = new Scheduler({ relearningSteps: [], retention: 0.5 });
  for (let cardId = 0; cardId < 25; cardId++) scheduler.addCard({ cardId, time: T0 });
  const forecast = (options) => scheduler.forecast({ from: T0, ...options })[0];
  expect(forecast({ days: 1 })).toMatchObject({ cards: [25], size: 25 });
  for (const newCardsPerDay of [0, 10, 25])
    expect(forecast({ days: 1, newCardsPerDay, reviewsPerDay: 50 })).toMatchObject({
      cards: [scheduler.queue(T0, { newCardsPerDay }).length],
      size: 25,
    });
  expect(forecast({ days: 4, newCardsPerDay: 10 }).size).toBe(40);
});

test("a row opens with null for each absent field", () => {
  const row = new Scheduler().review({ cardId: 1, time: T0, rating: 3 });
  const nulls = {
    deckId: null,
    noteId: null,
    retention: null,
    buriedUntil: null,
    refs: null,
    removed: null,
  };
  expect(new Scheduler({ cards: [{ ...row, ...nulls }] }).card(1)).toEqual(row);
});

test("the first day of a forecast has the cards of the queue, whatever the learner has done today", () => {
  const command = fc.record({
    cardId: fc.nat(11),
    minutesAgo: fc.integer({ min: 1, max: 200 }),
    action: fc.nat(5),
  });
  const options = fc.record(
    { newCardsPerDay: fc.nat(3), reviewsPerDay: fc.nat(12) },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(fc.array(command, { maxLength: 8 }), options, (commands, limits) => {
      const scheduler = new Scheduler({ learningSteps: [1, 10] });
      for (let cardId = 0; cardId < 24; cardId++)
        scheduler.addCard({ cardId, noteId: cardId >> 1, time: T0 - 2 * DAY });
      for (const { cardId, minutesAgo, action } of commands) {
        const time = T0 - minutesAgo * MINUTE;
        if (action === 0) scheduler.buryCard(cardId, time);
        else scheduler.review({ cardId, time, rating: Math.min(action, 4) });
      }
      const [{ cards }] = scheduler.forecast({ from: T0, days: 1, ...limits });
      expect(cards).toEqual([scheduler.queue(T0, limits).length]);
    }),
  );
});

test("a forecast completes today's steps of cards that fell due just before it starts", () => {
  const [actual, expected] = [T0 - 1, T0].map((time) => {
    const scheduler = new Scheduler({ learningSteps: [1, 10] });
    for (let cardId = 0; cardId < 100; cardId++) scheduler.addCard({ cardId, time });
    return scheduler.forecast({ from: T0, days: 3 })[0].reviews;
  });
  expect(actual).toEqual(expected);
});
