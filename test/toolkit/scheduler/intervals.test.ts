// The retention policy and the bounds on intervals.

import { Scheduler } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { auditReviews } from "../../support/interval-properties";
import {
  DAY,
  getDayIndex,
  getIntervalDays,
  getOnTimeIntervals,
  MINUTE,
  parseRatings,
  playHistory,
  simulatePassRate,
  T0,
} from "../../support/schedules";

const createGoods = (count, days) => Array(count).fill({ rating: 3, days });

test.each([
  ["one Good", parseRatings("3"), 2, 10],
  ["five Goods", parseRatings("33333"), 200, 700],
  ["three Easys", parseRatings("444"), 100, 900],
  ["eight Hards", parseRatings("22222222"), 1, 90],
  ["four Goods, Again and Good", parseRatings("333313"), 1, 14],
  ["Good, and Good a year later", createGoods(2, 365), 45, 400],
  ["sixty daily Goods", createGoods(60, 1), 5, 20],
  ["twenty-one Goods, 100 hours apart", createGoods(21, 100 / 24), 4, 50],
  ["twenty Goods, five minutes apart", createGoods(20, 5 / 1440), 1, 14],
])("the default interval after %s is in its range", (_, steps, minDays, maxDays) => {
  const days = getIntervalDays(playHistory(new Scheduler(), steps).at(-1));
  expect(days).toBeGreaterThanOrEqual(minDays);
  expect(days).toBeLessThanOrEqual(maxDays);
});

const log = simulateLog({ cards: 700, days: 90 });
const endTime = log.at(-1).time;
const replaceRatings = (rating) => log.map((review) => ({ ...review, rating }));
const fittedParameters = {
  default: undefined,
  typical: await fit(log),
  weak: await fit(simulateLog({ cards: 300, days: 90, ability: 0.1 })),
  strong: await fit(simulateLog({ cards: 700, days: 200, ability: 30 })),
  "always passing": await fit(replaceRatings(3)),
  "always failing": await fit(replaceRatings(1)),
};

/** Each review is of one of three cards, from a minute to two years after the previous review. */
const arbitraryReviews = fc
  .array(
    fc.record({
      cardId: fc.nat(2),
      delayExponent: fc.nat({ max: 200 }),
      rating: fc.constantFrom(3, 3, 3, 1, 2, 4),
      duration: fc.nat({ max: 90_000 }),
    }),
    { minLength: 5, maxLength: 20 },
  )
  .map((steps) => {
    let time = endTime + 200 * DAY;
    return steps.map(({ delayExponent, ...review }) => {
      time += Math.round(MINUTE * 2 ** (delayExponent / 10));
      return { ...review, time };
    });
  });

describe.each(["adaptive", "fixed"])("under the %s policy", (retentionPolicy) => {
  test.each(Object.entries(fittedParameters))(
    "the properties hold on random histories of the %s learner",
    (_, parameters) => {
      const property = (reviews) => {
        expect(
          auditReviews(new Scheduler({ retentionPolicy, parameters }), reviews).violations,
        ).toEqual([]);
      };
      return fc.assert(fc.property(arbitraryReviews, property), { numRuns: 12 });
    },
  );

  test("the properties hold at every review of a log", () => {
    const audit = auditReviews(
      new Scheduler({ retentionPolicy }),
      simulateLog({ cards: 250, days: 70, ability: 0.3 }),
    );
    expect(audit.violations).toEqual([]);
    expect([
      audit.maxDailyRatio > 1,
      audit.causeCounts.model > 100,
      audit.causeCounts.upper > 0,
    ]).toEqual([true, true, true]);
  });

  test("no day of reviews changes a new card's intervals by over 1.5 times", () => {
    const { learner, cards } = new Scheduler().replay(log).toJSON();
    const probeNewCard = (state) =>
      getOnTimeIntervals("33333", { retentionPolicy, learner: state }, endTime + 400 * DAY);
    const before = probeNewCard(learner);
    const property = (ratings, delayDays, cardCount) => {
      const reviews = cards.slice(0, cardCount).map(({ cardId }, i) => ({
        cardId,
        time: endTime + delayDays * DAY + 1000 * i,
        rating: ratings[i % ratings.length],
      }));
      const after = probeNewCard(new Scheduler({ learner, cards }).replay(reviews).learner);
      for (const [i, days] of after.entries())
        expect(Math.abs(Math.log(days / before[i]))).toBeLessThan(Math.log(1.5));
    };
    const ratings = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 3 });
    return fc.assert(
      fc.property(ratings, fc.integer({ min: 1, max: 365 }), fc.constantFrom(20, 700), property),
      { numRuns: 25 },
    );
  });
});

// Relearning cards at the one-day minimum, and cards at the other bounds, are below their target.
test.each([
  [0.8, 1, 0.05],
  [0.9, 1, 0.05],
  [0.8, 3, 0.07],
  [0.9, 3, 0.07],
])(
  "under the fixed policy at %f, a learner who forgets %i times as fast as FSRS-7 passes within %f of that",
  (retention, speed, tolerance) => {
    expect(
      Math.abs(simulatePassRate({ retention, retentionPolicy: "fixed" }, speed) - retention),
    ).toBeLessThan(tolerance);
  },
);

test.each(Object.entries(fittedParameters))(
  "a higher retention forecasts more reviews and more recall for the %s learner",
  (name, parameters) => {
    const options = { from: endTime, days: 200, retentions: [0.7, 0.8, 0.9, 0.97] };
    const forecasts = new Scheduler({ parameters })
      .replay(log.filter(({ cardId }) => cardId <= 200))
      .forecast(options);
    const expectAscending = (values) => expect(values).toEqual(values.toSorted((a, b) => a - b));
    expectAscending(forecasts.map(({ reviewsPerDay }) => reviewsPerDay));
    // If reviews fail at any interval, more of them do not raise recall.
    if (name !== "always failing") expectAscending(forecasts.map(({ finalRecall }) => finalRecall));
  },
);

test("a stronger learner gets longer intervals", () => {
  const [weak, typical, strong] = ["weak", "typical", "strong"].map(
    (name) => getOnTimeIntervals("333", { parameters: fittedParameters[name] })[2],
  );
  expect([typical / weak > 1.3, strong / typical > 2]).toEqual([true, true]);
});

test("under the fixed policy recall at the due time is the retention, for a deck too", () => {
  for (const retention of [0.88, 0.9]) {
    const scheduler = new Scheduler({ decks: { exact: { retention, retentionPolicy: "fixed" } } });
    const { due } = scheduler.review({ cardId: 1, time: T0, rating: 3, deckId: "exact" });
    expect(scheduler.recall(1, due)).toBeCloseTo(retention, 3);
  }
  expect(
    Scheduler.fromJSON(new Scheduler({ retentionPolicy: "fixed" }).toJSON()).toJSON()
      .retentionPolicy,
  ).toBe("fixed");
  expect(() => new Scheduler({ retentionPolicy: "flat" })).toThrow(
    /retentionPolicy must be "adaptive" or "fixed"/,
  );
});

test("under the adaptive policy the target rises with the interval", () => {
  const scheduler = new Scheduler();
  const recalls = parseRatings("33333").map((step) =>
    scheduler.recall("card", playHistory(scheduler, [step])[0].due),
  );
  expect(recalls[4]).toBeGreaterThan(recalls[0] + 0.04);
});

test.each([
  [3, 90, 95],
  [300, 0, 70],
])(
  "the first reviews of imported cards, of %i days and %i overdue, change no other card's intervals",
  (intervalDays, overdueDays, passCount) => {
    const scheduler = new Scheduler();
    for (let cardId = 0; cardId < 100; cardId++) {
      const due = T0 - overdueDays * DAY;
      scheduler.importCard({ cardId, lastReview: due - intervalDays * DAY, due });
      scheduler.review({ cardId, time: T0 + cardId, rating: cardId < passCount ? 3 : 1 });
    }
    const expected = getOnTimeIntervals("3333");
    for (const [i, card] of playHistory(scheduler, parseRatings("3333"), T0 + DAY).entries())
      expect(getIntervalDays(card) / expected[i]).toBeCloseTo(1, 2);
  },
);

test("a weak learner's forecast tapers", () => {
  const weakLog = simulateLog({ cards: 300, days: 90, ability: 0.1 });
  const [{ reviews }] = new Scheduler()
    .replay(weakLog)
    .forecast({ from: weakLog.at(-1).time, days: 360 });
  const sumMonth = (start) => reviews.slice(start, start + 30).reduce((a, b) => a + b);
  expect(sumMonth(330)).toBeLessThan(sumMonth(10) / 2);
});

test.each([
  ["maximumInterval", { maximumInterval: 30 }],
  ["the upper bound", { parameters: fittedParameters["always passing"] }],
  ["the lower bound", { parameters: fittedParameters["always failing"] }],
])("fuzz separates cards whose interval is set by %s", (_, options) => {
  const scheduler = new Scheduler({ ...options, fuzzSeed: 1 });
  const days = Array.from({ length: 200 }, (_, cardId) => {
    scheduler.importCard({ cardId, lastReview: T0 - 25 * DAY, due: T0 });
    return getDayIndex(scheduler.review({ cardId, time: T0, rating: 3 }).due);
  });
  expect(
    Math.max(...Object.values(Object.groupBy(days, (day) => day)).map(({ length }) => length)),
  ).toBeLessThan(90);
  expect(Math.max(...days) - getDayIndex(T0)).toBeLessThanOrEqual(options.maximumInterval ?? 114);
});

test("the ratings are in order with no relearning step, or a long one", () => {
  const property = (reviews, relearningSteps, parameters) => {
    const scheduler = new Scheduler({ relearningSteps, parameters });
    for (const review of reviews) {
      const dues = Object.values(scheduler.preview(review.cardId, review.time)).map(
        ({ due }) => due,
      );
      expect(dues).toEqual(dues.toSorted((a, b) => a - b));
      scheduler.review(review);
    }
  };
  return fc.assert(
    fc.property(
      arbitraryReviews,
      fc.constantFrom([], [4000], [10, 9000]),
      fc.constantFrom(...Object.values(fittedParameters)),
      property,
    ),
  );
});
