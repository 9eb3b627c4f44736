import { Scheduler } from "ebisu-wasm";
import { describe, expect, test } from "vitest";
import { toDay } from "../../demo/formatting/days";
import { describePair } from "../../demo/formatting/models";
import { computeSum } from "../../demo/formatting/statistics";
import { describeSaving } from "../../demo/formatting/workload";
import { planExam } from "../../demo/worker/exam-plan";
import { openCollection } from "../../demo/worker/load-collection";
import { forecastWorkload } from "../../demo/worker/workload";
import { simulateLog, toCsv } from "../../toolkit/reviews/simulated-log";
import { createCollection, DAY } from "../support/anki";

const ignoreCall = () => {};
const openBytes = (bytes, now) =>
  openCollection({ files: [new File([bytes], "log")], now }, ignoreCall, ignoreCall);
const QUERY = {
  retention: 0.9,
  retentionPolicy: "adaptive",
  days: 30,
  backlogDays: 7,
  newCardsPerDay: 0,
};

describe("an Anki collection with siblings", async () => {
  const reviews = simulateLog({ cards: 140, days: 60 });
  const lastTime = reviews.at(-1).time;
  const seenIds = new Set();
  const revlog = reviews.map(({ time, cardId, rating }) => [
    time,
    cardId,
    rating,
    Number(seenIds.size === seenIds.add(cardId).size),
  ]);
  const cards = Array.from(seenIds, (id) => ({ id, note: 1000 + (id >> 1), ord: id & 1 }));
  const collection = await openBytes(createCollection({ revlog, cards }), lastTime);
  const staleDeck = collection.createDeckSnapshot("", lastTime + 900 * DAY, true);

  test.each([1, 7, 30])("has its backlog spread over %d days", async (backlogDays) => {
    const { overdueCount, catchUpDays, dailyCosts } = await forecastWorkload(
      staleDeck,
      { ...QUERY, backlogDays },
      // A cost of one minute for each card's first review after the break.
      { meanDuration: ({ card }) => (card.lastReview <= lastTime ? 60_000 : 0) },
    );
    expect(overdueCount).toBeGreaterThan(100);
    expect(catchUpDays).toBeLessThanOrEqual(backlogDays);
    expect(computeSum(dailyCosts.slice(0, catchUpDays))).toBeCloseTo(overdueCount, -0.5);
    expect(dailyCosts[0]).toBeCloseTo(Math.ceil(overdueCount / backlogDays));
  });

  test("counts new cards in the cost and the total, but not as overdue", async () => {
    const [without, withNew] = await Promise.all(
      [0, 20].map((newCardsPerDay) =>
        forecastWorkload(staleDeck, { ...QUERY, newCardsPerDay }, undefined),
      ),
    );
    expect([withNew.overdueCount, withNew.cardCount]).toEqual([without.overdueCount, 140 + 600]);
    expect(withNew.dailyCosts[0]).toBeGreaterThanOrEqual(without.dailyCosts[0] + 20);
  });

  test.each([1, 10, 30, 500])(
    "has one exam plan on a day already studied, for a budget of %d",
    async (cardsPerDay) => {
      const deck = collection.createDeckSnapshot("", lastTime + 1000, false);
      const plan = await planExam(deck, { day: toDay(lastTime) + 10, cardsPerDay }, undefined);
      const { todayCards, reviewedTodayCount, forExam } = plan;
      expect(reviewedTodayCount).toBeGreaterThan(0);
      expect(todayCards.cardCount).toBe(forExam.dailyCardCounts[0]);
      if (cardsPerDay === 30)
        expect(todayCards.cardCount + reviewedTodayCount).toBeGreaterThanOrEqual(30);
      expect(todayCards.cardCount).toBeLessThan(Math.max(cardsPerDay, reviewedTodayCount));
    },
  );
});

test("a large deck's sample gives the workload of the whole deck, within 5%", async () => {
  const reviews = simulateLog({ cards: 5200, days: 40 });
  const now = reviews.at(-1).time + 20 * DAY;
  const collection = await openBytes(toCsv(reviews), now);
  const [sampled, whole] = await Promise.all(
    [true, false].map((isSampled) =>
      forecastWorkload(collection.createDeckSnapshot("", now, isSampled), QUERY, undefined),
    ),
  );
  expect([sampled.sampleSize, whole.sampleSize]).toEqual([
    1250,
    new Scheduler().replay(reviews).size,
  ]);
  for (const getValue of [
    ({ dailyCosts }) => computeSum(dailyCosts),
    ({ overdueCount }) => overdueCount,
    ({ expectedRecallCount }) => expectedRecallCount,
  ])
    expect(Math.abs(getValue(sampled) / getValue(whole) - 1)).toBeLessThan(0.05);
});

test.each([
  [100, 85, "in about 75 minutes, which saves you about 25%"],
  [76, 85, "costs about the same"],
  [50, 85, "50% more, so it saves you nothing"],
  [100, 95, "more than in any row above"],
])(
  "a fixed retention of %d minutes and %d cards is compared at equal recall",
  (cost, count, expected) => {
    const createCosts = (total, expectedRecallCount) => ({
      unit: "minute",
      dailyCosts: [total],
      expectedRecallCount,
    });
    expect(
      describeSaving(createCosts(cost, count), [createCosts(50, 80), createCosts(100, 90)]),
    ).toContain(expected);
  },
);

test.each([
  ["scheduler", "fsrs6:fitted", true, "This page's model clearly beats FSRS-6, which Anki runs."],
  ["fsrs7:fitted", "scheduler", true, "This page's model clearly loses to FSRS-7."],
  ["fsrs7:fitted", "scheduler", false, "Against FSRS-7, it is too close to call."],
])("%s over %s, with isClear %s, has its own headline", (best, over, isClear, expected) => {
  expect(describePair({ best, rival: { over, gain: 0.06 }, isClear }).headline).toBe(expected);
});
