// Balancing, weekdays and holidays; and the day's queue.

import { Scheduler } from "ebisu-wasm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../../toolkit/data/random";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { DAY, getDayIndex, getIntervalDays, HOUR, MINUTE, T0 } from "../../support/schedules";

const computeMean = (values) => values.reduce((a, b) => a + b) / values.length;
const createNewCardReviews = (start) =>
  Array.from({ length: 600 }, (_, cardId) => ({ cardId, time: start + 5000 * cardId, rating: 3 }));
const newCardReviews = createNewCardReviews(T0);
const groupByDue = (cards, key = getDayIndex) => Object.groupBy(cards, ({ due }) => key(due));
const log = simulateLog({ cards: 400, days: 90 });
const end = log.at(-1).time;

test.each([0, 6, 12, 18])(
  "balancing cuts the busiest day of 600 new cards to a quarter, and hardly moves their recall: hour %i",
  (hours) => {
    const newCardReviews = createNewCardReviews(T0 + hours * HOUR);
    const [plain, balanced] = [false, true].map((balance) => {
      const scheduler = new Scheduler({ balance });
      const cards = newCardReviews.map((review) => scheduler.review(review));
      expect(new Scheduler({ balance }).replay(newCardReviews).toJSON()).toEqual(
        scheduler.toJSON(),
      );
      const maxLoad = Math.max(...Object.values(groupByDue(cards)).map(({ length }) => length));
      return {
        maxLoad,
        recall: computeMean(cards.map(({ cardId, due }) => scheduler.recall(cardId, due))),
      };
    });
    expect(balanced.maxLoad).toBeLessThanOrEqual(plain.maxLoad / 4);
    expect(Math.abs(balanced.recall - plain.recall)).toBeLessThanOrEqual(0.01);
  },
);

test("rows loaded one at a time are balanced alike, given countDue", () => {
  const rows = new Map();
  const countDue = (from, to) =>
    [...rows.values()].filter(({ due }) => due >= from && due <= to).length;
  let { learner } = new Scheduler();
  for (const review of log.slice(0, 500)) {
    const scheduler = new Scheduler({
      balance: true,
      countDue,
      learner,
      cards: rows.has(review.cardId) ? [rows.get(review.cardId)] : [],
    });
    rows.set(review.cardId, scheduler.review(review));
    learner = scheduler.learner;
  }
  expect(new Scheduler({ cards: rows.values() }).toJSON().cards).toEqual(
    new Scheduler({ balance: true }).replay(log.slice(0, 500)).toJSON().cards,
  );
});

test("a countDue that fails leaves the scheduler as it was", () => {
  const scheduler = new Scheduler({ balance: true, countDue: async () => 3 });
  expect(() => scheduler.review(newCardReviews[0])).toThrow(/countDue/);
  expect([scheduler.size, scheduler.learner, scheduler.undo()]).toEqual([
    0,
    new Scheduler().learner,
    false,
  ]);
});

test.each([false, true])("weekdays get their fraction, with balance %s", (balance) => {
  const scheduler = new Scheduler({ balance, weekdays: [1, 1, 1, 1, 1, 0.5, 0] });
  const cards = Array.from({ length: 2800 }, (_, cardId) =>
    scheduler.review({ cardId, time: T0 + (cardId * DAY) / 50, rating: 3 }),
  );
  const byDay = groupByDue(cards, (due) => new Date(due - 4 * HOUR).getUTCDay());
  expect(byDay[0]).toBeUndefined();
  expect(byDay[6].length / computeMean([1, 2, 3, 4, 5].map((day) => byDay[day].length))).toSatisfy(
    (fraction) => fraction > 0.4 && fraction < 0.7,
  );
});

test("a holiday moves a date to its nearer end, and no other date", () => {
  const { due } = new Scheduler().preview(1, T0)[3];
  const getShift = (from, to) =>
    new Scheduler({ holidays: [{ from: new Date(due + from), to: due + to }] }).preview(1, T0)[3]
      .due - due;
  expect([
    getShift(-DAY, 9 * DAY),
    getShift(-3 * DAY, HOUR),
    getShift(HOUR, DAY),
    getShift(-999 * DAY, 999 * DAY),
  ]).toEqual([-DAY - 1, HOUR + 1, 0, 999 * DAY + 1]);
});

test("with any of them the buttons stay in order, off closed days, and true to the review", () => {
  const day = fc.integer({ min: 0, max: 120 * 24 });
  const holiday = fc
    .tuple(day, fc.integer({ min: 1, max: 300 }))
    .map(([from, length]) => ({ from: T0 + from * HOUR, to: T0 + (from + length) * HOUR }));
  const settings = fc.record({
    balance: fc.boolean(),
    fuzzSeed: fc.constantFrom(undefined, 5),
    weekdays: fc
      .array(fc.constantFrom(0, 0.3, 1), { minLength: 6, maxLength: 6 })
      .map((rest) => [...rest, 1]),
    holidays: fc.array(holiday, { maxLength: 4 }),
    maximumInterval: fc.constantFrom(3, 40, 36500),
    timeZone: fc.constantFrom("UTC", "America/New_York"),
  });
  const property = (options) => {
    const scheduler = new Scheduler(options);
    const violations = log.slice(0, 900).filter((review) => {
      const buttons = scheduler.preview(review.cardId, review.time);
      const dues = [2, 3, 4].map((rating) => buttons[rating].due);
      const isClosed = (due) =>
        options.holidays.some(({ from, to }) => due >= from && due <= to) ||
        (options.timeZone === "UTC" && options.weekdays[(getDayIndex(due) + 3) % 7] === 0);
      const isOrdered = dues.every(
        (due, i) => due >= (dues[i - 1] ?? scheduler.endOfDay(review.time) + 1),
      );
      return (
        scheduler.review(review).due !== buttons[review.rating].due ||
        !isOrdered ||
        dues.some(isClosed)
      );
    });
    expect(violations).toEqual([]);
  };
  return fc.assert(fc.property(settings, property), { numRuns: 50 });
});

describe("queue", () => {
  const reviewsWithNotes = log.map((review) => ({
    ...review,
    noteId: review.cardId >> 1,
    deckId: review.cardId % 3,
  }));
  const now = end + 30 * DAY;

  test("holds today's cards, and under a limit those that lose most by tomorrow", () => {
    const scheduler = new Scheduler().replay(log);
    const all = scheduler.queue(now);
    expect(all.toSorted()).toEqual(
      scheduler
        .due(scheduler.endOfDay(now))
        .map(({ cardId }) => cardId)
        .toSorted(),
    );
    const losses = all.map((id) => scheduler.recall(id, now) - scheduler.recall(id, now + DAY));
    expect(losses).toEqual(losses.toSorted((a, b) => b - a));
    expect([scheduler.queue(now, { limit: 10 }), scheduler.queue(now, { limit: 0 })]).toEqual([
      all.slice(0, 10),
      [],
    ]);
  });

  test("narrows to a deck", () => {
    const ids = new Scheduler().replay(reviewsWithNotes).queue(now, { deckId: 2 });
    expect(new Set(ids.map((id) => id % 3))).toEqual(new Set([2]));
  });

  test.each([undefined, now + 9 * DAY])(
    "taken a card at a time, with exam %s, repeats no card or note except for its steps",
    (exam) => {
      const scheduler = new Scheduler().replay(reviewsWithNotes);
      const reviewedIds = [];
      for (let time = now; reviewedIds.length < 200; time += 0.5 * MINUTE) {
        const [cardId] = scheduler.queue(time, { exam, reviewsPerDay: 60 });
        if (cardId === undefined) break;
        scheduler.review({
          cardId,
          time,
          rating: cardId % 5 === 0 && !reviewedIds.includes(cardId) ? 1 : 3,
        });
        reviewedIds.push(cardId);
      }
      const cards = [...new Set(reviewedIds)];
      expect([cards.length, new Set(cards.map((id) => id >> 1)).size]).toEqual([60, 60]);
      expect(reviewedIds.length).toBe(60 + cards.filter((id) => id % 5 === 0).length);
    },
  );

  test("puts a step that is due first, and one of later today last", () => {
    const scheduler = new Scheduler().replay(log);
    const { due } = scheduler.review({ cardId: "failed", time: now, rating: 1 });
    expect([scheduler.queue(now).at(-1), scheduler.queue(due, { limit: 1 })]).toEqual([
      "failed",
      ["failed"],
    ]);
  });

  test("for an exam, the first few are the start of the whole order, and need not be due", () => {
    const scheduler = new Scheduler().replay(reviewsWithNotes);
    const [time, exam] = [end + DAY, end + 60 * DAY];
    const first = scheduler.queue(time, { exam, limit: 15 });
    expect(first).toEqual(scheduler.queue(time, { exam }).slice(0, 15));
    const isEarly = (id) => scheduler.card(id).due > scheduler.endOfDay(time);
    expect(scheduler.queue(time, { exam }).some(isEarly)).toBe(true);
  });

  test("a forecast follows it, and the exam's order leaves more known on the day", () => {
    const scheduler = new Scheduler().replay(log);
    const options = { from: now, reviewsPerDay: 5 };
    const exam = scheduler.endOfDay(now + 20 * DAY);
    const [[byDueDate], [forExam]] = [
      scheduler.forecast({ ...options, days: 21 }),
      scheduler.forecast({ ...options, exam }),
    ];
    expect([byDueDate.cards, forExam.cards]).toEqual(Array(2).fill(Array(21).fill(5)));
    expect(forExam.finalRecall).toBeGreaterThan(byDueDate.finalRecall);
    expect(getIntervalDays(scheduler.card(1))).toBe(
      getIntervalDays(new Scheduler().replay(log).card(1)),
    );
  });
});

test("over months, balancing hardly lowers recall, even for a learner who is under the retention", () => {
  const simulateRecall = (balance, seed) => {
    const scheduler = new Scheduler({ balance });
    const random = createRandom(seed);
    const recalls = [];
    for (let day = 0, time = T0; day < 80; day++, time = T0 + day * DAY) {
      for (const cardId of [
        ...scheduler.queue(time),
        ...Array.from({ length: 10 }, (_, i) => 10 * day + i),
      ]) {
        const card = scheduler.card(cardId);
        const recall = card
          ? 0.92 * (1 + (time - card.lastReview) / DAY / 1.5 ** card.reviews) ** -0.15
          : 0.8;
        if (card && day >= 40) recalls.push(recall);
        const { phase, due } = scheduler.review({
          cardId,
          time,
          rating: random() < recall ? 3 : 1,
        });
        if (phase !== "review") scheduler.review({ cardId, time: due, rating: 3 });
      }
    }
    return computeMean(recalls);
  };
  const [plain, balanced] = [false, true].map((balance) =>
    computeMean([1, 2, 3, 4].map((seed) => simulateRecall(balance, seed))),
  );
  expect(Math.abs(balanced - plain)).toBeLessThan(0.01);
});

test("a day whose starting hour is skipped starts when the clocks change", () => {
  const scheduler = new Scheduler({ timeZone: "America/New_York", dayStart: 2.5 });
  expect(scheduler.endOfDay(Date.parse("2027-03-14T01:00Z"))).toBe(
    Date.parse("2027-03-14T07:00Z") - 1,
  );
});

test("a day that starts within a repeated hour never gives way to the one before", () => {
  const scheduler = new Scheduler({ timeZone: "America/New_York", dayStart: 1.5 });
  const ends = ["05:29", "05:30", "06:10", "06:30"].map((time) =>
    scheduler.endOfDay(Date.parse(`2026-11-01T${time}Z`)),
  );
  const next = Date.parse("2026-11-02T06:30Z") - 1;
  expect(ends).toEqual([Date.parse("2026-11-01T05:30Z") - 1, next, next, next]);
});

test("balancing does not move a card away from its own old due date", () => {
  const reviews = [0, 1, 2].map((minutes) => ({
    cardId: 1,
    time: T0 - 3 * HOUR + minutes * MINUTE,
    rating: 3,
  }));
  const { due } = new Scheduler().replay(reviews).card(1);
  const scheduler = new Scheduler({ balance: true });
  expect(reviews.map((answer) => scheduler.review(answer)).at(-1).due).toBe(due);
  expect(new Scheduler({ balance: true }).replay(reviews).card(1).due).toBe(due);
});

test("a forecast counts the cards that were reviewed today, and their siblings", () => {
  const siblingReviews = newCardReviews
    .slice(0, 100)
    .map((review) => ({ ...review, noteId: review.cardId >> 1 }));
  const scheduler = new Scheduler().replay(siblingReviews);
  const from = T0 + 30 * DAY;
  for (const cardId of scheduler.queue(from, { limit: 30 }))
    scheduler.review({ cardId, time: from, rating: 3 });
  for (const [reviewsPerDay, remainingCount] of [
    [30, 0],
    [40, 10],
    [undefined, 20],
  ]) {
    expect(scheduler.queue(from, { reviewsPerDay })).toHaveLength(remainingCount);
    expect(scheduler.forecast({ from, days: 1, reviewsPerDay })[0].cards).toEqual([remainingCount]);
  }
});

test("an imported card that is due the next morning is at no step, so the day's limit holds", () => {
  const scheduler = new Scheduler();
  for (let cardId = 0; cardId < 30; cardId++)
    scheduler.importCard({ cardId, lastReview: T0, due: T0 + 16 * HOUR, lapses: 1 });
  expect(scheduler.queue(T0 + DAY, { reviewsPerDay: 10 })).toHaveLength(10);
});

test("steps that were abandoned days ago keep to the day's limit", () => {
  const scheduler = new Scheduler().replay(
    newCardReviews.map((review) => ({ ...review, rating: 1 })),
  );
  expect(scheduler.queue(T0 + 30 * DAY, { reviewsPerDay: 20 })).toHaveLength(20);
});

test("a holiday moves no date ahead of a step that is under a day", () => {
  const holidays = [{ from: T0 + 21 * HOUR, to: T0 + 20 * DAY }];
  const scheduler = new Scheduler({ learningSteps: [10, 1440], holidays });
  const dues = Object.values(scheduler.preview(1, T0 + 10 * HOUR)).map(({ due }) => due);
  expect(dues).toEqual(dues.toSorted((a, b) => a - b));
});
