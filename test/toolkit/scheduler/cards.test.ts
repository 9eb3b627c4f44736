// Steps, events, imports, and settings by deck.

import { Scheduler } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import { describe, expect, test } from "vitest";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import {
  copyJson,
  DAY,
  getDocumentedFields,
  getIntervalDays,
  getOnTimeIntervals,
  playHistory,
  T0,
} from "../../support/schedules";

const getStepMinutes = (ratings, options) =>
  getOnTimeIntervals(ratings, options).map((days) =>
    days < 1 ? Math.round(2880 * days) / 2 : "days",
  );
const createGoods = (count) => Array(count).fill({ rating: 3 });

test.each([
  ["1213", {}, [5, "days", 5, "days"]],
  ["123313", { learningSteps: [1, 10], relearningSteps: [10] }, [1, 5.5, 10, "days", 10, "days"]],
  ["3214", { learningSteps: [1, 10] }, [10, 10, 1, "days"]],
  ["31333", { relearningSteps: [10, 30, 60] }, ["days", 10, 30, 60, "days"]],
  ["131", { relearningSteps: [] }, ["days", "days", "days"]],
  ["323", { hardFails: true }, ["days", 5, "days"]],
])("the ratings %s with %j wait %j minutes", (ratings, options, minutes) => {
  expect(getStepMinutes(ratings, options)).toEqual(minutes);
});

test("a card goes through its phases, and leaves its steps for no less than the last", () => {
  const cards = playHistory(
    new Scheduler({ learningSteps: [10, 28_800] }),
    [3, 3, 1, 3].map((rating) => ({ rating })),
  );
  expect(cards.map(({ phase }) => phase)).toEqual(["learning", "review", "relearning", "review"]);
  expect(getIntervalDays(new Scheduler({ learningSteps: [10, 288_000] }).preview(1, T0)[4])).toBe(
    200,
  );
});

test("with hardFails, Hard is Again to the scheduler and to fit", async () => {
  const log = simulateLog({ cards: 60, days: 60 });
  const asFailures = log.map((review) => ({
    ...review,
    rating: review.rating === 2 ? 1 : review.rating,
  }));
  expect(await fit(log, { hardFails: true })).toEqual(await fit(asFailures));
  const getDuesAndLapses = (scheduler) =>
    scheduler.toJSON().cards.map(({ due, lapses }) => [due, lapses]);
  expect(getDuesAndLapses(new Scheduler({ hardFails: true }).replay(log))).toEqual(
    getDuesAndLapses(new Scheduler().replay(asFailures)),
  );
});

describe("events", () => {
  const reviews = [0, 4, 20, 80].map((day) => ({
    cardId: "card",
    time: T0 + day * DAY,
    rating: 3,
    noteId: 7,
  }));
  const now = T0 + 90 * DAY;
  const eventArguments = { reset: [], suspend: [], unsuspend: [], remove: [], setDue: [now + DAY] };

  test.each(Object.entries(eventArguments))(
    "%s is undone, stored, and the same in a replay",
    (event, args) => {
      const earlier = [
        ...reviews,
        ...(event === "unsuspend" ? [{ cardId: "card", time: now - 1, event: "suspend" }] : []),
      ];
      const scheduler = new Scheduler().replay(earlier);
      const before = getDocumentedFields(scheduler.card("card"));
      scheduler[event]("card", ...args, now);
      const state = scheduler.toJSON();
      expect(state.cards.map(getDocumentedFields)).not.toEqual([before]);
      expect(Scheduler.fromJSON(copyJson(state)).toJSON()).toEqual(state);
      expect(
        new Scheduler()
          .replay([{ cardId: "card", time: now, event, due: now + DAY }, ...earlier])
          .toJSON(),
      ).toEqual(state);
      expect([scheduler.undo(), getDocumentedFields(scheduler.card("card"))]).toEqual([
        true,
        before,
      ]);
    },
  );

  test("commands at one time apply in the order of the calls", () => {
    const scheduler = new Scheduler({ now: () => now }).replay(reviews);
    expect(
      ["suspend", "unsuspend", "suspend"].map((method) => scheduler[method]("card").suspended),
    ).toEqual([true, false, true]);
    expect(scheduler.reset("card", reviews[3].time)).toMatchObject({
      phase: "new",
      due: reviews[3].time,
    });
  });

  test("an import replaces the card, whatever its later events", () => {
    const scheduler = new Scheduler().replay(reviews);
    scheduler.remove("card");
    expect(
      scheduler.importCard({ cardId: "card", lastReview: T0, due: T0 + DAY, reviews: 2 }),
    ).toMatchObject({ due: T0 + DAY, reviews: 2 });
  });

  test("a reset card starts as a new one does, whatever arrives from before", () => {
    const scheduler = new Scheduler().replay(reviews);
    expect(scheduler.reset("card", now)).toMatchObject({
      phase: "new",
      due: now,
      reviews: 0,
      noteId: 7,
    });
    scheduler.review({ cardId: "card", time: now - DAY, rating: 4 });
    expect([scheduler.queue(now), scheduler.weakest(now, 5)]).toEqual([["card"], []]);
    expect(() => scheduler.recall("card", now)).toThrow(/no reviews/);
    const { due } = scheduler.preview("other", now)[3];
    expect(scheduler.review({ cardId: "card", time: now, rating: 3 })).toMatchObject({
      due,
      reviews: 1,
    });
  });

  test("a reset that arrives late keeps the reviews after it", () => {
    expect(new Scheduler().replay(reviews).reset("card", T0 + 10 * DAY)).toMatchObject({
      reviews: 2,
      lastReview: T0 + 80 * DAY,
    });
  });

  test("fit does not bring back a reset card's history", async () => {
    const entries = [
      ...reviews,
      { cardId: "card", time: now, event: "reset" },
      { cardId: "card", time: now + DAY, rating: 3 },
    ];
    const parameters = await fit(entries);
    expect(parameters.belief).toEqual({ ...(await fit(reviews)).belief, reviewCount: 5 });
    expect(new Scheduler({ parameters }).replay(entries).card("card").reviews).toBe(1);
  });

  test("a suspended card is in no query", () => {
    const scheduler = new Scheduler().replay(reviews);
    scheduler.suspend("card");
    const far = now + 9000 * DAY;
    expect([
      scheduler.due(far),
      scheduler.queue(far),
      scheduler.queue(now, { exam: far }),
      scheduler.weakest(far, 1),
    ]).toEqual([[], [], [], []]);
    expect(scheduler.forecast({ from: far, days: 1 })[0].reviews).toEqual([0]);
  });

  test("a date set by hand outlasts a late review, but not a new one", () => {
    const scheduler = new Scheduler().replay(reviews);
    scheduler.setDue("card", now);
    expect(scheduler.review({ ...reviews[0], time: T0 + 50 * DAY }).due).toBe(now);
    expect(scheduler.review({ ...reviews[0], time: now }).due).toBeGreaterThan(now + DAY);
  });
});

test("a deck's settings, and one review's retention, set the interval", () => {
  const decks = { kanji: { retention: 0.95 }, 7: { maximumInterval: 2, learningSteps: [1, 3] } };
  const scheduler = new Scheduler({ decks });
  const previewNewCard = (context) => scheduler.preview(1, T0, context);
  const [expectedDays] = getOnTimeIntervals("3", { retention: 0.95 });
  expect(
    [{ deckId: "kanji" }, { retention: 0.95 }, { deckId: "constructor" }].map((context) =>
      getIntervalDays(previewNewCard(context)[3]),
    ),
  ).toEqual([expectedDays, expectedDays, ...getOnTimeIntervals("3")]);
  expect([3, 4].map((rating) => getIntervalDays(previewNewCard({ deckId: 7 })[rating]))).toEqual([
    3 / 1440,
    2,
  ]);
  const { due } = scheduler.review({
    cardId: "card",
    time: T0,
    rating: 4,
    deckId: 7,
    retention: 0.8,
  });
  const later = scheduler.review({ cardId: "card", time: due, rating: 3 });
  expect([later.deckId, later.retention, getIntervalDays(later)]).toEqual([7, undefined, 2]);
});

describe("importCard", () => {
  const variants = [
    {},
    { ease: 1.3, lapses: 6, reviews: 30 },
    { ease: 2.8, reviews: 3 },
    { difficulty: 9.5, lapses: 2 },
    { difficulty: 2, reviews: 1 },
  ];

  test.each([1, 3, 21, 180, 2000])("keeps an interval of %i days, and goes on from it", (days) => {
    for (const [variant, retention] of variants.flatMap((variant) => [
      [variant, 0.9],
      [variant, 0.8],
    ])) {
      const scheduler = new Scheduler({ retention });
      const due = T0 + days * DAY;
      const card = scheduler.importCard({ cardId: 1, lastReview: new Date(T0), due, ...variant });
      expect(card).toMatchObject({ due, lastReview: T0, lapses: variant.lapses ?? 0 });
      expect(scheduler.recall(1, due)).toBeCloseTo(retention, 2);
      expect(getIntervalDays(scheduler.preview(1, due)[3]) / days).toSatisfy(
        (ratio) => ratio >= 1.2 && ratio <= (4 + 14 / days) * Math.sqrt(10 - 10 * retention),
      );
      expect([
        Scheduler.fromJSON(copyJson(scheduler)).card(1),
        scheduler.undo(),
        scheduler.size,
      ]).toEqual([card, true, 0]);
    }
  });

  test("leaves a card that is due within a day at the nearest step", () => {
    const scheduler = new Scheduler({ learningSteps: [1, 10], relearningSteps: [10] });
    const phases = [
      [1, 0],
      [10, 0],
      [10, 2],
    ].map(([minutes, lapses]) => {
      const due = T0 + minutes * 6e4;
      const { phase } = scheduler.importCard({ cardId: 1, lastReview: T0, due, lapses });
      return `${phase}, then ${scheduler.preview(1, due)[3].phase}`;
    });
    expect(phases).toEqual([
      "learning, then learning",
      "learning, then review",
      "relearning, then review",
    ]);
  });

  test("lets a hard card grow more slowly, and reads a learning card's stability", () => {
    const getNextInterval = (fields) => {
      const scheduler = new Scheduler();
      const { due } = scheduler.importCard({
        cardId: 1,
        lastReview: T0,
        due: T0 + 30 * DAY,
        ...fields,
      });
      return getIntervalDays(scheduler.preview(1, due)[3]);
    };
    expect(getNextInterval({ difficulty: 9, lapses: 3 })).toBeLessThan(
      getNextInterval({ difficulty: 3 }),
    );
    const [stable, unstable] = [20, 0.2].map((stability) =>
      getNextInterval({ due: T0 + 600_000, stability }),
    );
    // The first is at the upper bound, since the card has passed no long interval.
    expect([stable, unstable < 5]).toEqual([14, true]);
  });

  test("names a bad field", () => {
    const createImportCall = (fields) => () =>
      new Scheduler().importCard({ cardId: 1, lastReview: T0, due: T0 + DAY, ...fields });
    expect(createImportCall({ ease: 2500 })).toThrow(/ease.*2500/);
    expect(createImportCall({ due: T0 - DAY })).toThrow(/due must not be before/);
    expect(createImportCall({ reps: 3 })).toThrow(/"reps" is not/);
    expect(createImportCall({ lastReview: undefined })).toThrow(/lastReview/);
  });
});

test("Goods on time never pass maximumInterval", () => {
  expect(
    playHistory(new Scheduler({ maximumInterval: 30, fuzzSeed: 1, balance: true }), createGoods(6))
      .map(getIntervalDays)
      .at(-1),
  ).toSatisfy((days) => days > 25 && days <= 30);
});
