// States of earlier formats, and their recalls: 8b2e481 wrote those of format 1, and dd3dfcc those of format 2.

import { readFileSync } from "node:fs";
import { Scheduler } from "ebisu-wasm";
import { describe, expect, test } from "vitest";
import { readReleasedFixture } from "../../support/run";
import {
  copyJson,
  DAY,
  getDocumentedFields,
  getIntervalDays,
  getOnTimeIntervals,
} from "../../support/schedules";

const state = readReleasedFixture("scheduler.json");
const recalls = readReleasedFixture("expected.json").scheduler;
const { parameters, learner, cards, dayStart, timeZone, retention } = state;
const getVersion1Fields = ({ cardId, due, lastReview, lastRating, reviews, lapses }) => [
  cardId,
  due,
  lastReview,
  lastRating,
  reviews,
  lapses,
];

test.each(["scheduler.json", "scheduler-small.json"])(
  "%s keeps its settings, dates and counts",
  (name) => {
    const { version, parameters, learner, cards, ...settings } = readReleasedFixture(name);
    const opened = Scheduler.fromJSON(readReleasedFixture(name)).toJSON();
    expect(opened).toMatchObject({
      ...settings,
      version: 3,
      learner: { lastReview: learner.lastReview },
    });
    expect(opened.cards.map(getVersion1Fields)).toEqual(cards.map(getVersion1Fields));
    expect(Scheduler.fromJSON(copyJson(opened)).toJSON()).toEqual(opened);
  },
);

const settings = { dayStart, timeZone, retention };
describe.each([
  ["the whole state", 0.08, () => Scheduler.fromJSON(state)],
  [
    "a row with the learner and parameters",
    0.08,
    (card) => new Scheduler({ ...settings, parameters, learner, cards: [card] }),
  ],
  [
    "a row, after the learner's has been rewritten",
    0.08,
    (card) =>
      new Scheduler({
        ...settings,
        parameters,
        learner: Scheduler.fromJSON(state).learner,
        cards: [card],
      }),
  ],
])("from %s", (_, tolerance, load) => {
  test("each card has about its recall, and goes on from its interval", () => {
    for (const card of cards) {
      const scheduler = load(card);
      const actualRecalls = [card.due, learner.lastReview + 30 * DAY].map((time) =>
        scheduler.recall(card.cardId, time),
      );
      for (const i of [0, 1])
        expect(Math.abs(actualRecalls[i] - recalls[card.cardId][i])).toBeLessThan(tolerance);
      const growth =
        getIntervalDays(scheduler.preview(card.cardId, card.due)[3]) /
        Math.max(getIntervalDays(card), 1);
      expect(growth).toSatisfy((ratio) => ratio >= 1 && ratio <= 18);
    }
  });
});

test("fitted parameters keep their learner's level", () => {
  const [weak, strong] = [1, 4].map((bias) => ({
    ...parameters,
    weights: { ...parameters.weights, bias },
  }));
  expect(getOnTimeIntervals("33", { parameters: strong })[1]).toBeGreaterThan(
    3 * getOnTimeIntervals("33", { parameters: weak })[1],
  );
});

test("the log of a migrated state is taken as already counted", () => {
  const scheduler = Scheduler.fromJSON(state);
  const before = scheduler.toJSON();
  const log = cards.flatMap(({ cardId, lastReview, lastRating }) =>
    [DAY, 0].map((ago) => ({ cardId, time: lastReview - ago, rating: lastRating })),
  );
  expect(scheduler.replay(log).toJSON()).toEqual(before);
});

test("a corrupt state of format 1 is rejected", () => {
  expect(() => new Scheduler({ cards: [{ ...cards[0], halflife: null }] })).toThrow(
    /halflife.*cards\[0\]/,
  );
  expect(() => new Scheduler({ parameters: { ...parameters, weights: {} } })).toThrow(
    /parameters.weights.cardRecall/,
  );
  expect(() => new Scheduler({ learner: { ...learner, adjustments: [] } })).toThrow(/adjustments/);
});

describe("format 2", () => {
  const readFixture = (name) => JSON.parse(readFileSync(`test/fixtures/v2/${name}.json`, "utf8"));
  const stored = readFixture("scheduler");
  const { version, parameters, learner, cards, ...settings } = stored;
  const { times, recalls } = readFixture("scheduler-recalls");

  test("keeps its settings, its fit and every documented field, whole or a row at a time", () => {
    const migrated = Scheduler.fromJSON(stored).toJSON();
    expect(migrated).toMatchObject({
      ...settings,
      version: 3,
      learner: { lastReview: learner.lastReview, belief: learner.belief },
    });
    expect(migrated.parameters).toMatchObject({
      belief: parameters.belief,
      spans: parameters.spans,
    });
    expect(migrated.cards.map(getDocumentedFields)).toEqual(cards.map(getDocumentedFields));
    expect(
      cards.map((card) => new Scheduler({ ...settings, cards: [card] }).card(card.cardId)),
    ).toEqual(migrated.cards);
    expect(Scheduler.fromJSON(copyJson(migrated)).toJSON()).toEqual(migrated);
  });

  test("keeps each card's recall", () => {
    const scheduler = Scheduler.fromJSON(stored);
    for (const [cardId, ...expected] of recalls) {
      for (const [i, time] of times.entries())
        expect(scheduler.recall(cardId, time)).toBeCloseTo(expected[i], 9);
    }
  });

  test("counts its reviews as applied, a re-dated one too, and does not undo them", () => {
    const scheduler = Scheduler.fromJSON(stored);
    const before = scheduler.toJSON();
    scheduler.replay(
      cards.flatMap(({ cardId, answers }) =>
        answers.map(([time, rating]) => ({ cardId, time, rating })),
      ),
    );
    scheduler.review({ cardId: 8, time: Date.UTC(2200, 0, 1), rating: 1 });
    expect([scheduler.mergeCards(cards), scheduler.undoCard(9), scheduler.toJSON()]).toEqual([
      [],
      false,
      before,
    ]);
  });

  test("continues each card, and merges with a device that has not been upgraded", () => {
    const scheduler = Scheduler.fromJSON(stored);
    for (const { cardId, due, reviews } of cards)
      expect(scheduler.review({ cardId, time: due, rating: 3 }).reviews).toBe(reviews + 1);
    expect(scheduler.mergeCards(cards)).toEqual([]);
  });

  test("with no reviews becomes today's empty state", () => {
    expect(Scheduler.fromJSON(readFixture("scheduler-empty")).toJSON()).toEqual(
      new Scheduler().toJSON(),
    );
  });

  test("is rejected if it is corrupt", () => {
    const load = (changes) => () => new Scheduler({ cards: [{ ...cards[0], ...changes }] });
    expect(load({ memory: [] })).toThrow(/memory must be 21 numbers.*cards\[0\]/);
    expect(load({ memory: cards[0].memory.with(0, 99) })).toThrow(/corrupt.*99/);
    expect(load({ answers: null })).toThrow(/answers/);
    expect(() => new Scheduler({ learner: { ...learner, habits: [] } })).toThrow(/learner.habits/);
  });
});
