import { Scheduler } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import { describe, expect, test } from "vitest";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { expectClose } from "../../support/models";
import {
  copyJson,
  DAY,
  getDocumentedFields,
  getIntervalDays,
  getOnTimeIntervals,
  T0,
} from "../../support/schedules";

const log = simulateLog({ cards: 700, days: 90 });
const end = log.at(-1).time;
const parameters = await fit(log.slice(0, 2000));

test("a misspelt option is rejected", async () => {
  await expect(fit(log, { timezone: "UTC" })).rejects.toThrow(/"timezone" is not/);
  expect(() => new Scheduler({ timezone: "Asia/Tokyo" })).toThrow(/"timezone" is not.*timeZone/);
  expect(() => new Scheduler().forecast({ retention: 0.8 })).toThrow(/retentions/);
  expect(() => Scheduler.fromJSON(new Scheduler().toJSON(), { a: 1 })).toThrow(/"a" is not/);
});

test("a replay keeps the chosen cards, and learns from all", () => {
  const [complete, subset] = [undefined, (id) => id < 3].map((keeps) =>
    new Scheduler().replay(log, keeps),
  );
  expect([subset.size, subset.card(2), subset.learner]).toEqual([
    2,
    complete.card(2),
    complete.learner,
  ]);
  expect(subset.undo()).toBe(false);
});

test("the last twenty reviews move today's recall far more than next week's", () => {
  const [good, bad] = [3, 1].map((rating) => {
    const run = Array.from({ length: 20 }, (_, i) => ({
      cardId: 600 + i,
      time: end + DAY + i,
      rating,
    }));
    const scheduler = new Scheduler().replay([...log, ...run]);
    scheduler.review({ cardId: "fresh", time: end + DAY + 20, rating: 3 });
    return [scheduler.recall(9, end + DAY + 100), scheduler.recall("fresh", end + 8 * DAY)];
  });
  expect(good[0] - bad[0]).toBeGreaterThan(1.5 * (good[1] - bad[1]));
  expect(good[1]).toBeGreaterThan(bad[1]);
});

describe("state", () => {
  const options = {
    retention: 0.85,
    timeZone: "America/New_York",
    fuzzSeed: 1,
    parameters: parameters,
  };
  const getResults = (scheduler) => [
    scheduler.toJSON(),
    scheduler.weakest(end + DAY, 30),
    scheduler.due(end),
  ];
  const reference = new Scheduler(options);
  for (const review of log) reference.review(review);

  test("a replay, in any order, equals single reviews", () => {
    expect(getResults(new Scheduler(options).replay(log.toReversed()))).toEqual(
      getResults(reference),
    );
  });

  test("saving and loading midway changes nothing", () => {
    const saved = copyJson(new Scheduler(options).replay(log.slice(0, 1500)));
    expect(getResults(Scheduler.fromJSON(saved).replay(log.slice(1500)))).toEqual(
      getResults(reference),
    );
  });

  test("one row and the learner are enough to advance a card", () => {
    const rows = new Map();
    let { learner } = new Scheduler();
    for (const review of log.slice(0, 600)) {
      const cards = rows.has(review.cardId) ? [rows.get(review.cardId)] : [];
      const scheduler = new Scheduler({ ...options, learner, cards });
      rows.set(review.cardId, copyJson(scheduler.review(review)));
      learner = copyJson(scheduler.learner);
    }
    const complete = new Scheduler(options).replay(log.slice(0, 600));
    expect(new Scheduler({ ...options, learner, cards: rows.values() }).toJSON()).toEqual(
      complete.toJSON(),
    );
  });

  test("undoing reviews and removals changes nothing", () => {
    const scheduler = new Scheduler(options);
    expect(scheduler.undo()).toBe(false);
    log.forEach((review, i) => {
      scheduler.review(review);
      if (i % 50 > 0) return;
      scheduler.weakest(review.time, 1);
      scheduler.review({ cardId: "mistake", time: review.time + 9 * DAY, rating: 1 }).due = 0;
      scheduler.review({ ...review, time: review.time + 9 * DAY, rating: 4 });
      scheduler.remove(log[i >> 1].cardId);
      expect([scheduler.undo(), scheduler.undo(), scheduler.undo()]).toEqual([true, true, true]);
    });
    const describeState = (source) => [
      source.toJSON().cards.map(getDocumentedFields),
      source.learner,
      source.weakest(end + DAY, 30),
    ];
    expect(describeState(scheduler)).toEqual(describeState(reference));
  });

  test("a card with 10 reviews is at most 700 bytes, each further one adds at most 32, and a learner is under 4 kB", () => {
    const scheduler = new Scheduler(options).replay(log);
    const [cardId, deckId, noteId] = ["a", "b", "c"].map((letter) => letter.repeat(36));
    for (const [i, rating] of Array.from("1323134332".repeat(6), Number).entries()) {
      const time = end + 1234567891 * i * Math.min(i, 9);
      const card = scheduler.review({
        cardId,
        deckId,
        noteId,
        time,
        rating,
        duration: 900 + 77 * i,
        retention: 0.85,
      });
      expect(JSON.stringify(card).length).toBeLessThanOrEqual(700 + 32 * Math.max(i - 9, 0));
    }
    expect(JSON.stringify(scheduler.learner).length).toBeLessThan(4000);
  });

  test("two schedulers in turn do not disturb each other", () => {
    const [first, other] = [new Scheduler(options), new Scheduler()];
    for (const review of log) {
      first.review(review);
      other.review({ ...review, rating: 1 });
    }
    expect(getResults(first)).toEqual(getResults(reference));
  });

  test("weakest agrees with recall", () => {
    const expected = reference
      .toJSON()
      .cards.map(({ cardId }) => [reference.recall(cardId, end + DAY), cardId]);
    const weakest = reference
      .weakest(new Date(end + DAY), 9999)
      .map(({ id, recall }) => [recall, id]);
    expectClose(
      weakest,
      expected.sort(([a], [b]) => a - b),
      1e-9,
    );
  });

  test("the few weakest are the start of the whole ranking", () => {
    for (const days of [-200, 0, 3, 400]) {
      const time = end + days * DAY;
      expect(reference.weakest(time, 7)).toEqual(reference.weakest(time, 9999).slice(0, 7));
    }
  });

  test("absent values change nothing", () => {
    const saved = reference.toJSON();
    expect(Scheduler.fromJSON(saved, { retention: undefined, cards: undefined }).toJSON()).toEqual(
      saved,
    );
    expect(new Scheduler({ learner: null, parameters: null }).toJSON()).toEqual(
      new Scheduler().toJSON(),
    );
  });

  test("bad input names its cause and changes nothing", () => {
    const saved = reference.toJSON();
    const review = { cardId: 1, time: end, rating: 3 };
    const [card] = saved.cards;
    const cases = [
      [/rating.*5/, () => reference.review({ ...review, rating: 5 })],
      [/time.*NaN/, () => reference.review({ ...review, time: new Date("x") })],
      [/duration.*-1/, () => reference.review({ ...review, duration: -1 })],
      [/cardId/, () => reference.review({ ...review, cardId: undefined })],
      [/rating.*reviews\[1\]/, () => reference.replay([review, { ...review, rating: 0 }])],
      [/"new" has no reviews/, () => reference.recall("new", end)],
      [/retention/, () => new Scheduler({ retention: 90 })],
      [/timeZone/, () => new Scheduler({ timeZone: "Mars" })],
      [
        /parameters.network/,
        () => new Scheduler({ parameters: { ...saved.parameters, network: [] } }),
      ],
      [/version is 4, newer/, () => Scheduler.fromJSON({ ...saved, version: 4 })],
      [/state.learner/, () => Scheduler.fromJSON({ ...saved, learner: undefined })],
      [
        /state must be a string.*cards\[0\]/,
        () => new Scheduler({ cards: [{ ...card, state: null }] }),
      ],
      [
        /state is corrupt/,
        () => new Scheduler({ cards: [{ ...card, state: card.state.slice(0, 20) }] }),
      ],
      [/now must be a function/, () => new Scheduler({ now: 5 })],
      [
        /covariance is corrupt/,
        () =>
          new Scheduler({
            learner: {
              ...saved.learner,
              belief: {
                ...saved.learner.belief,
                covariance: "/".repeat(2816),
              },
            },
          }),
      ],
      [/learningSteps\[1\]/, () => new Scheduler({ learningSteps: [10, 1] })],
      [/decks.a.retention/, () => new Scheduler({ decks: { a: { retention: 2 } } })],
      [/weekdays must have a day/, () => new Scheduler({ weekdays: Array(7).fill(0) })],
      [/holidays\[0\] ends before/, () => new Scheduler({ holidays: [{ from: end, to: T0 }] })],
      [
        /event must be one of.*reviews\[1\]/,
        () => reference.replay([review, { ...review, event: "bury" }]),
      ],
      [/"x" is not a known card/, () => reference.suspend("x")],
      [/exam must not be before/, () => reference.queue(end, { exam: T0 })],
      [/retention.*90/, () => reference.review({ ...review, retention: 90 })],
      [/duplicate cardId/, () => new Scheduler({ cards: [card, card] })],
    ];
    for (const [message, call] of cases) expect(call).toThrow(message);
    expect(reference.toJSON()).toEqual(saved);
  });
});

test("a day ends at the local start of the next, through a change of the clocks", () => {
  const scheduler = new Scheduler({ timeZone: "Europe/Paris", dayStart: 4 });
  const ends = ["2025-03-29T02:59Z", "2025-03-29T03:00Z", "2025-10-25T12:00Z"].map((time) =>
    new Date(scheduler.endOfDay(new Date(time)) + 1).toISOString().slice(5, 16),
  );
  expect(ends).toEqual(["03-29T03:00", "03-30T02:00", "10-26T03:00"]);
});

describe("fit", () => {
  test("is deterministic, and stays near the defaults on little data", async () => {
    const defaults = new Scheduler().toJSON().parameters;
    expect(await fit(log.slice(0, 2000).toReversed())).toEqual(parameters);
    expect(await fit([])).toEqual(defaults);
    expectClose((await fit(log.slice(0, 40))).belief.weights, defaults.belief.weights, 0.5, 1);
  });

  test("the scheduler adapts without it, to the same belief", async () => {
    const weak = simulateLog({ cards: 300, days: 90, ability: 0.1 });
    const adapted = new Scheduler().replay(weak);
    expect(adapted.learner.belief).toEqual((await fit(weak)).belief);
    expect(getIntervalDays(adapted.preview("new", end + DAY)[3])).toBeLessThan(
      getOnTimeIntervals("3")[0] / 2,
    );
  });

  test("its log is not counted again, by replay or by review, and what follows it is", () => {
    const byReview = new Scheduler({ parameters });
    for (const review of log.slice(0, 2000)) byReview.review(review);
    expect(byReview.learner.belief).toEqual(parameters.belief);
    expect(new Scheduler({ parameters }).replay(log).learner.belief).toEqual(
      new Scheduler().replay(log).learner.belief,
    );
  });

  test("a log given twice, or with an review dated years ahead, still lets later reviews teach", async () => {
    const subset = log.slice(0, 2000);
    expect(await fit([...subset, ...subset])).toEqual(parameters);
    const skewedParameters = await fit([
      ...subset,
      { cardId: "x", time: end + 9000 * DAY, rating: 3 },
    ]);
    expect(
      new Scheduler({ parameters: skewedParameters }).replay(log).learner.belief.weights,
    ).not.toEqual(skewedParameters.belief.weights);
  });

  test("new parameters replace a stored learner's belief, once", async () => {
    const refitted = await fit(log.slice(0, 2500));
    const scheduler = Scheduler.fromJSON(
      new Scheduler({ parameters }).replay(log.slice(0, 2200)).toJSON(),
      { parameters: refitted },
    );
    expect(scheduler.learner.belief).toEqual(refitted.belief);
    const { learner } = scheduler.replay(log);
    for (const candidate of [refitted, undefined])
      expect(new Scheduler({ parameters: candidate, learner }).learner).toEqual(learner);
  });
});

test("a forecast is seeded, rises with retention, and changes nothing", () => {
  const scheduler = new Scheduler({ parameters }).replay(log);
  const saved = scheduler.toJSON();
  const options = { from: end + DAY, days: 60, retentions: [0.8, 0.9, 0.95] };
  const forecasts = scheduler.forecast(options);
  const totals = forecasts.map(({ reviews }) => reviews.reduce((a, b) => a + b));
  expect(totals).toEqual(totals.toSorted((a, b) => a - b));
  expect(forecasts[2].finalRecall).toBeGreaterThan(forecasts[0].finalRecall);
  const dueToday = scheduler.due(scheduler.endOfDay(options.from)).length;
  expect(forecasts[1].reviews[0] / dueToday).toSatisfy((ratio) => ratio >= 1 && ratio < 1.5);
  expect([scheduler.forecast(options), scheduler.toJSON()]).toEqual([forecasts, saved]);
  expect(new Scheduler().forecast({ days: 2, newCardsPerDay: 10 })[0].reviews[1]).toBeGreaterThan(
    10,
  );
});
