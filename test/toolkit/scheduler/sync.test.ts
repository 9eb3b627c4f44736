// Reviews that arrive late, twice, from another device, or under clock skew.

import { Scheduler } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import { describe, expect, test, vi } from "vitest";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { packageEntry, runModule } from "../../support/run";
import {
  copyJson,
  DAY,
  getDayIndex,
  getDocumentedFields,
  getIntervalDays,
  T0,
} from "../../support/schedules";

const createReview = (day, rating = 3, cardId = 1) => ({ cardId, time: T0 + day * DAY, rating });
const createEvent = (day, event, cardId = 1) => ({
  cardId,
  time: T0 + day * DAY,
  event,
  due: T0 + 400 * DAY,
});
const log = simulateLog({ cards: 60, days: 120 });

function reviewAll(reviews, options) {
  const scheduler = new Scheduler(options);
  for (const review of reviews) scheduler.review(review);
  return scheduler;
}

function exchangeRows(first, second) {
  first.mergeCards(copyJson(second.exportCards()));
  second.mergeCards(copyJson(first.exportCards()));
  expect(first.exportCards()).toEqual(second.exportCards());
}

describe("a late review", () => {
  test("gives the card of time order, however many reviews follow it", () => {
    const reviews = Array.from({ length: 60 }, (_, i) => createReview(3 * i, i % 7 === 1 ? 1 : 3));
    const [late, inOrder] = [[...reviews.toSpliced(1, 1), reviews[1]], reviews].map((order) =>
      reviewAll(order).card(1),
    );
    expect(getDocumentedFields(late)).toEqual({
      ...getDocumentedFields(inOrder),
      due: late.due,
      lapses: 9,
    });
    expect(getIntervalDays(late) / getIntervalDays(inOrder)).toBeCloseTo(1, 1);
  });

  test("keeps the retention and the settings of the reviews after it", () => {
    const reviews = [
      createReview(0),
      { ...createReview(5), retention: 0.8 },
      { ...createReview(30), retention: 0.97 },
    ];
    const scheduler = Scheduler.fromJSON(reviewAll([reviews[0], reviews[2]]).toJSON(), {
      maximumInterval: 26,
    });
    const card = scheduler.review(reviews[1]);
    expect(card.retention).toBe(0.97);
    expect(getIntervalDays(card) / getIntervalDays(reviewAll(reviews).card(1))).toBeCloseTo(1, 1);
  });

  test("counts when the older half of a log is replayed after the recent half", () => {
    const cards = new Scheduler()
      .replay(log.slice(log.length >> 1))
      .replay(log)
      .exportCards();
    const logRatios = new Scheduler()
      .replay(log)
      .exportCards()
      .map((expected, i) => {
        expect(getDocumentedFields(cards[i])).toEqual({
          ...getDocumentedFields(expected),
          due: cards[i].due,
        });
        return Math.abs(Math.log(getIntervalDays(cards[i]) / getIntervalDays(expected)));
      });
    // Each review keeps the factor of the learner that it was recorded with.
    expect(Math.max(...logRatios)).toBeLessThan(Math.log(3));
  });

  test("does not restore a removed card, but a newer one does", () => {
    const scheduler = reviewAll([createReview(0), createReview(5)], { now: () => T0 + 10 * DAY });
    scheduler.remove(1);
    const reopened = Scheduler.fromJSON(copyJson(scheduler));
    for (const day of [5, 7])
      expect([reopened.review(createReview(day)).removed, reopened.has(1)]).toEqual([true, false]);
    expect(reopened.review(createReview(11))).toMatchObject({ reviews: 1, suspended: false });
  });
});

describe("a duplicate", () => {
  test("of a review changes nothing, and is not an undo step", () => {
    const scheduler = reviewAll([createReview(0), createReview(3, 1)]);
    const before = scheduler.toJSON();
    expect(scheduler.review({ ...createReview(3, 1), duration: 5 })).toEqual(before.cards[0]);
    expect(scheduler.toJSON()).toEqual(before);
    scheduler.undo();
    expect(scheduler.card(1).reviews).toBe(1);
  });

  test("of each day's batch changes nothing", () => {
    const steps = Array.from({ length: 12 }, (_, i) =>
      createReview(50 + i / 1000, 1 + (i % 3), "steps"),
    );
    const reviews = [...log, ...steps].sort((a, b) => a.time - b.time);
    const batches = Object.values(Object.groupBy(reviews, ({ time }) => getDayIndex(time)));
    expect(reviewAll(batches.flatMap((batch) => [...batch, ...batch])).toJSON()).toEqual(
      reviewAll(reviews).toJSON(),
    );
  });

  test("of a log changes nothing, with events and cards that are not kept too", () => {
    const events = [
      [60, "reset"],
      [60, "remove"],
      [130, "remove"],
      [60, "setDue"],
      [130, "setDue"],
      [130, "reset"],
      [60, "suspend"],
    ];
    const entries = [...log, ...events.map(([day, name], i) => createEvent(day, name, i + 1))];
    const keeps = (id) => id < 50;
    const once = new Scheduler().replay(entries, keeps).toJSON();
    expect(Scheduler.fromJSON(copyJson(once)).replay(entries, keeps).toJSON()).toEqual(once);
    expect(new Scheduler().replay([...entries, ...entries], keeps).toJSON()).toEqual(once);
  });

  test("of a log does not restore a suspension that a removal ended", () => {
    const entries = [
      createReview(0),
      createEvent(1, "suspend"),
      createEvent(2, "remove"),
      createReview(3),
    ];
    expect(new Scheduler().replay(entries).replay(entries).card(1).suspended).toBe(false);
  });

  test("of a log does not update the learner, even through cards that were not kept before", () => {
    const scheduler = new Scheduler().replay(log, (id) => id % 2 === 0);
    const { learner, size } = scheduler;
    expect([scheduler.replay(log).learner, scheduler.size]).toEqual([learner, 2 * size]);
  });

  test("of one review does not stop the rest of its log from updating the learner", () => {
    expect(reviewAll([log.at(-1)]).replay(log).learner.belief.reviewCount).toBe(log.length);
  });

  test.each([1, 2, 3, 4])(
    "of an imported card's last review changes nothing: rating %i",
    (rating) => {
      const scheduler = new Scheduler();
      const card = scheduler.importCard({
        cardId: 1,
        lastReview: T0 + 30 * DAY,
        due: T0 + 90 * DAY,
      });
      expect(
        scheduler.replay([createReview(0), createReview(5), createReview(30, rating)]).card(1),
      ).toEqual(card);
    },
  );

  test("within an overlapping log leaves only the new part to count", () => {
    expect(new Scheduler().replay(log.slice(0, 250)).replay(log.slice(100)).toJSON()).toEqual(
      new Scheduler().replay(log).toJSON(),
    );
  });
});

describe("two devices", () => {
  test("that study different cards keep the due times that their buttons showed", () => {
    const devices = [0, 1].map((parity) =>
      reviewAll(
        log.filter(({ cardId }) => cardId % 2 === parity),
        { balance: true, fuzzSeed: 1 },
      ),
    );
    const rows = devices
      .flatMap((device) => device.exportCards())
      .sort((a, b) => a.cardId - b.cardId);
    exchangeRows(...devices);
    expect(devices[0].exportCards()).toEqual(rows);
  });

  test("that each recorded the other's reviews agree once they merge", () => {
    const [first, second] = [0, 1].map((parity) =>
      log.filter(({ cardId }) => cardId % 2 === parity),
    );
    const devices = [reviewAll([...first, ...second]), reviewAll([...second, ...first])];
    const { learner } = devices[0];
    exchangeRows(...devices);
    expect(devices[0].learner).toEqual(learner);
  });

  test("take the later of two suspensions, whichever arrives last", () => {
    const devices = [0, 1].map(() => reviewAll([createReview(0)]));
    devices[0].unsuspend(1, T0 + 2 * DAY);
    devices[1].suspend(1, T0 + DAY);
    exchangeRows(...devices);
    expect([devices[0].card(1).suspended, devices[0].suspend(1, T0 + DAY + 1).suspended]).toEqual([
      false,
      false,
    ]);
  });

  test("share an undo, which leaves the other's newer review", () => {
    const devices = [reviewAll([createReview(0), createReview(4, 1)]), new Scheduler()];
    exchangeRows(...devices);
    devices[1].review(createReview(9));
    exchangeRows(...devices);
    expect(devices[0].undo()).toBe(true);
    exchangeRows(...devices);
    expect(devices[1].card(1)).toMatchObject({ reviews: 2, lapses: 0, lastReview: T0 + 9 * DAY });
  });

  test("merge all rows or none", () => {
    const [valid, corrupt] = new Scheduler().replay(log).exportCards([1, 2, "unknown"]);
    const scheduler = new Scheduler();
    expect(() =>
      scheduler.mergeCards([valid, { ...corrupt, events: corrupt.events.slice(1) }]),
    ).toThrow(/checksum mismatch.*rows\[1\]/);
    expect(() => scheduler.mergeCards(valid)).toThrow(/rows must be iterable/);
    expect(() => scheduler.exportCards("abc")).toThrow(/cardIds must be a list/);
    expect(scheduler.toJSON()).toEqual(new Scheduler().toJSON());
  });
});

test("a repeated import keeps the reviews since the first", () => {
  const scheduler = new Scheduler();
  const imported = { cardId: 1, lastReview: T0, due: T0 + 5 * DAY };
  scheduler.importCard(imported);
  const card = scheduler.review(createReview(5));
  expect(scheduler.importCard(imported)).toEqual(card);
});

test("entries with the same time give one result in any order", () => {
  const entries = [1, 2].flatMap((cardId) => [
    createReview(0, 3, cardId),
    ...[1, 3].flatMap((rating) =>
      [900, 5000].map((duration) => ({ ...createReview(4, rating, cardId), duration })),
    ),
    ...["suspend", "unsuspend", "setDue"].map((name) => createEvent(4, name, cardId)),
  ]);
  const states = [
    entries,
    entries.toReversed(),
    entries.toSorted((a, b) => (b.rating ?? 0) - (a.rating ?? 0)),
  ].map((order) => new Scheduler().replay(order).toJSON());
  expect(states).toEqual(Array(3).fill(states[0]));
  expect(states[0].cards[0]).toMatchObject({
    reviews: 3,
    lapses: 1,
    suspended: false,
    due: T0 + 400 * DAY,
  });
});

test("undoCard reverts one event at a time, after reopening too", () => {
  const scheduler = reviewAll([createReview(0)]);
  const states = [scheduler.card(1), scheduler.review(createReview(5, 1)), scheduler.suspend(1)];
  scheduler.remove(1);
  const reopened = new Scheduler({ cards: copyJson(scheduler.exportCards()) });
  for (const state of states.toReversed())
    expect([reopened.undoCard(1), getDocumentedFields(reopened.card(1))]).toEqual([
      true,
      getDocumentedFields(state),
    ]);
  expect([
    reopened.undoCard(1),
    reopened.has(1),
    reopened.undoCard(1),
    reopened.undoCard(2),
  ]).toEqual([true, false, false, false]);
});

test("undo is 1,000 deep, and a scheduler holds at most 800 kB after 1,000 reviews", () => {
  const scheduler = reviewAll(Array.from({ length: 1500 }, (_, i) => createReview(i, 3, i % 50)));
  let depth = 0;
  while (scheduler.undo()) depth++;
  expect([depth, scheduler.learner.belief.reviewCount]).toEqual([1000, 500]);
  const sizes = runModule(
    `import { Scheduler } from "${packageEntry}";
    const measure = () => (gc(), gc(), process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers);
    console.log(JSON.stringify([1, 100, 1000].map((cardCount) => {
      const before = measure();
      const schedulers = Array.from({ length: 20 }, () => {
        const scheduler = new Scheduler();
        for (let i = 0; i < 1000; i++)
          scheduler.review({ cardId: "card " + (i % cardCount), time: 1.7e12 + 3e7 * i, rating: 3, duration: 4000 + i });
        scheduler.weakest(1.8e12, 1);
        return scheduler;
      });
      return (measure() - before) / schedulers.length;
    })));`,
    ["--expose-gc"],
  );
  expect(Math.max(...sizes)).toBeLessThanOrEqual(800_000);
});

describe("under a clock set years ahead", () => {
  const realTime = T0 + 20 * DAY;
  const options = { now: () => realTime };
  const history = [createReview(0), createReview(4)];

  test.each([[[]], [history]])(
    "a reviewed card is due, whatever the system clock says",
    (earlier) => {
      const scheduler = reviewAll([...earlier, createReview(2000)], options);
      const before = scheduler.toJSON();
      const runQueries = () => [
        scheduler.queue(realTime),
        scheduler.due(realTime).length,
        scheduler.recall(1, realTime),
        scheduler.weakest(realTime, 1),
      ];
      const results = runQueries();
      expect(results.slice(0, 2)).toEqual([[1], 1]);
      const spy = vi.spyOn(Date, "now");
      const reopened = Scheduler.fromJSON(before);
      expect([
        reopened.queue(realTime),
        reopened.recall(1, realTime),
        spy.mock.calls.length,
      ]).toEqual([[1], results[2], 0]);
      spy.mockRestore();
      expect(scheduler.toJSON()).toEqual(before);
    },
  );

  test.each([1, 5, 60])("%i reviews give way to the next real one, and count once", (count) => {
    const skewed = Array.from({ length: count }, (_, i) => createReview(2000 + i / 1000));
    const scheduler = reviewAll([...history, ...skewed], options);
    const { due } = scheduler.preview(1, realTime)[3];
    const card = scheduler.review(createReview(20));
    expect([card.due, card.lastReview, card.reviews, scheduler.learner.lastReview]).toEqual([
      due,
      realTime,
      count + 3,
      realTime,
    ]);
    expect(
      getIntervalDays(card) / getIntervalDays(reviewAll([...history, createReview(20)]).card(1)),
    ).toSatisfy((ratio) => ratio > 0.7 && ratio < 2);
    const state = copyJson(scheduler);
    const reopened = Scheduler.fromJSON(state, options);
    reopened.review(skewed[0]);
    expect([
      reopened.replay([...history, ...skewed]).toJSON(),
      reopened.queue(realTime + DAY),
    ]).toEqual([state, []]);
  });

  test("a lapse is kept through reopening and a late review", () => {
    const scheduler = reviewAll([...history, createReview(2000, 1), createReview(20)], options);
    expect(Scheduler.fromJSON(copyJson(scheduler), options).review(createReview(2))).toMatchObject({
      lapses: 1,
      reviews: 5,
    });
  });

  test("a reset clears none of the real reviews that follow it, at any replay", () => {
    const scheduler = reviewAll([createReview(-40)], options);
    scheduler.reset(1, T0 + 1500 * DAY);
    const card = scheduler.replay(history).card(1);
    expect(card).toMatchObject({ reviews: 2, lastReview: T0 + 4 * DAY });
    expect(
      scheduler.replay([createReview(-40), createEvent(1500, "reset"), ...history]).card(1),
    ).toEqual(card);
  });

  test("a due time that is then set by hand stands", () => {
    const scheduler = reviewAll([...history, createReview(2000)], options);
    scheduler.setDue(1, realTime + 10 * DAY);
    expect([scheduler.queue(realTime), scheduler.queue(realTime + 10 * DAY)]).toEqual([[], [1]]);
  });

  test("an imported card's interval is no evidence", () => {
    const scheduler = new Scheduler(options);
    scheduler.importCard({ cardId: 1, lastReview: T0 + 1500 * DAY, due: T0 + 4500 * DAY });
    expect(getIntervalDays(scheduler.review(createReview(0)))).toBeLessThan(30);
  });

  test("the other cards have no session effect", () => {
    const passes = Array.from({ length: 40 }, (_, i) => [
      createReview(-9, 3, i + 2),
      createReview(-5, 3, i + 2),
    ]).flat();
    const [clean, skewed] = [[], [createReview(1500)]].map((last) =>
      reviewAll([...passes, ...last], options),
    );
    expect(skewed.recall(2, T0)).toBeCloseTo(clean.recall(2, T0), 6);
    expect(skewed.predictRecall(T0)[0]).toBeCloseTo(clean.recall(2, T0), 4);
  });

  test("a simulation of the future is not corrected", () => {
    const scheduler = reviewAll(
      [0, 1000, 2000].map((day) => createReview(day)),
      options,
    );
    expect(scheduler.review(createReview(1500))).toMatchObject({
      lastReview: T0 + 2000 * DAY,
      reviews: 4,
    });
    expect([scheduler.queue(T0 + 1999 * DAY), scheduler.remove(1), scheduler.size]).toEqual([
      [],
      true,
      0,
    ]);
  });
});

test("epoch seconds are rejected by name, but a simulation may start at 0", async () => {
  const inSeconds = { ...createReview(0), time: T0 / 1000 };
  const scheduler = reviewAll([createReview(0)]);
  const calls = [
    () => new Scheduler().review(inSeconds),
    () => new Scheduler().replay([inSeconds, createReview(1)]),
    () => scheduler.recall(1, 1.8e9),
    () => scheduler.queue(new Date(1.8e9)),
    () => scheduler.setDue(1, 1.8e9),
    () => scheduler.suspend(1, 1.8e9),
  ];
  for (const call of calls) expect(call).toThrow(/epoch seconds/);
  await expect(fit([inSeconds])).rejects.toThrow(/epoch seconds/);
  const earlyReviews = [0, 20 * DAY + 7].map((time) => ({ ...inSeconds, time }));
  expect([
    reviewAll(earlyReviews).size,
    new Scheduler().replay(earlyReviews.toReversed()).size,
  ]).toEqual([1, 1]);
});

test.each(["2027-11-06T04:30-04:00", "2027-03-13T03:30-05:00"])(
  "a one-day card reviewed at %s in New York is due the next day",
  (text) => {
    const scheduler = new Scheduler({ timeZone: "America/New_York", maximumInterval: 1 });
    const time = Date.parse(text);
    const { due } = scheduler.review({ cardId: 1, time, rating: 3 });
    expect(scheduler.endOfDay(due)).toBe(scheduler.endOfDay(scheduler.endOfDay(time) + 1));
    expect(getDayIndex(due) - getDayIndex(time)).toBe(1);
  },
);
