// Tests that an Anki file's metadata propagates to every fit, ranking and command.

import { Scheduler } from "ebisu-wasm";
import { evaluate, fit, gridSearch } from "ebisu-wasm/fit";
import { readReviews } from "ebisu-wasm/logs";
import { evaluateReviewTime, fitReviewTime } from "ebisu-wasm/review-time";
import { describe, expect, test } from "vitest";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { createCollection, DAY, T0 } from "../../support/anki";
import { createTempDirectory, runCli, runCliJson } from "../../support/run";

const getTempPath = createTempDirectory();
const parseUtcTime = (time) => Date.parse(`2020-01-01T${time}Z`);
const simulatedReviews = simulateLog({ cards: 40, days: 60 });
const findFirstReview = (id) => simulatedReviews.find(({ cardId }) => cardId === id);
const cards = Array.from({ length: 40 }, (_, i) => ({ id: i + 1 }));
/** `hasLearningStep` selects the cards whose first review has the learning type. */
const createRevlog = (hasLearningStep = () => true) =>
  simulatedReviews.map((review) => {
    const { time, cardId, rating, duration } = review;
    const type = review === findFirstReview(cardId) && hasLearningStep(cardId) ? 0 : 1;
    return [time, cardId, rating, type, 2500, duration];
  });

describe.each([false, true])("with the config in a table: %s", (isModernSchema) => {
  test.each([
    [{}, "18:00", [18, "UTC"], "18:00"],
    [{ schedVer: 1, rollover: 9, localOffset: 60 }, "22:30", [22.5, "UTC"], "22:30"],
    [{ schedVer: 2 }, "22:30", [4, "+05:30"], "22:30"],
    [{ schedVer: 2, rollover: 5 }, "22:30", [5, "+05:30"], "23:30"],
    [{ schedVer: 2, rollover: 0 }, "14:00", [0, "-10:00"], "10:00"],
    [{ schedVer: 2, rollover: -1 }, "15:00", [23, "+13:00"], "10:00"],
    [{ schedVer: 2, creationOffset: 210 }, "04:00", [4, "-03:30"], "07:30"],
    [{ schedVer: 2, localOffset: 0, creationOffset: 300 }, "09:00", [4, "UTC"], "04:00"],
    [
      { schedVer: 2, rollover: "x", localOffset: null, creationOffset: 9999 },
      "03:00",
      [4, "+01:00"],
      "03:00",
    ],
  ])("%j, created at %s UTC", async (conf, created, [dayStart, timeZone], dayStartTime) => {
    const options = {
      isModernSchema,
      conf,
      created: parseUtcTime(created),
      revlog: [[T0, 1, 3, 0]],
    };
    const { calendar } = await readReviews(createCollection(options));
    expect(calendar).toEqual({ dayStart, timeZone });
    expect(new Scheduler(calendar).endOfDay(parseUtcTime(dayStartTime))).toBe(
      parseUtcTime(dayStartTime) + DAY - 1,
    );
  });
});

test.each([24, -0.5, Number.NaN, "4"])("dayStart %j is rejected", (dayStart) => {
  expect(() => new Scheduler({ dayStart })).toThrow(/dayStart must be an hour from 0 to under 24/);
});

describe("a day that starts in the middle of the learner's sessions", async () => {
  const calendar = { dayStart: 0, timeZone: "+05:30" };
  const conf = { schedVer: 2, rollover: 0, localOffset: -330 };
  const bytes = createCollection({ conf, cards, revlog: createRevlog() });
  const log = await readReviews(bytes);
  const question = { cardId: 1, time: simulatedReviews.at(-1).time + DAY };

  test.each(
    Object.entries({
      fit,
      evaluate: (reviews, daySettings) =>
        evaluate(reviews, { ...daySettings, models: ["average"] }),
      fitReviewTime: async (reviews, daySettings) =>
        (await fitReviewTime(reviews, daySettings)).predict(question),
      evaluateReviewTime: (reviews, daySettings) =>
        evaluateReviewTime(reviews, { ...daySettings, methods: ["const"] }),
      replay: (reviews, daySettings) => new Scheduler(daySettings).replay(reviews).learner,
    }),
  )("is used by %s, unless the caller sets dayStart or timeZone", async (_, runOperation) => {
    const [withLogCalendar, withDefaultCalendar] = [
      await runOperation(log),
      await runOperation([...log]),
    ];
    expect(withLogCalendar).toEqual(await runOperation([...log], calendar));
    expect(withLogCalendar).not.toEqual(withDefaultCalendar);
    expect(await runOperation(log, { dayStart: 4 })).toEqual(withDefaultCalendar);
    expect(await runOperation(log, { timeZone: "UTC" })).toEqual(withDefaultCalendar);
  });

  test("is ignored by a scheduler that has recorded a review", () => {
    const scheduler = new Scheduler();
    scheduler.review({ cardId: "mine", time: T0, rating: 3 });
    scheduler.remove("mine");
    expect(scheduler.replay(log).toJSON()).toMatchObject({ dayStart: 4, timeZone: "UTC" });
  });

  test.each([
    [["fit"]],
    [["rank", "--at", "last"]],
    [["forecast", "--at", "last", "--days", "3"]],
    [["hlr"]],
    [["evaluate", "--models", "average"]],
    [["time", "--method", "const", "--cache", getTempPath("cache")]],
  ])("is used by the command %j", ([command, ...options]) => {
    const runOperation = (...daySettings) =>
      runCliJson(command, getTempPath("days.anki2", bytes), ...options, ...daySettings);
    const withLogCalendar = runOperation();
    expect(withLogCalendar).toEqual(runOperation("--day-start", "18.5"));
    expect(withLogCalendar).not.toEqual(runOperation("--time-zone", "UTC"));
  });
});

describe("cards that are deleted, suspended or new again", async () => {
  const mixedCards = [
    { id: 2, queue: -1, deck: 3 },
    { id: 3, type: 0, queue: 0, deck: 3 },
    ...cards.slice(3),
  ];
  const bytes = createCollection({
    cards: mixedCards,
    conf: {},
    created: parseUtcTime("18:30"),
    revlog: createRevlog((id) => id !== 4),
  });
  const log = await readReviews(bytes);
  const path = getTempPath("mixed.anki2", bytes);
  const getRankedIds = (path) => runCliJson("rank", path, "--top", "99").map(({ id }) => id);

  test("are not ranked", () => {
    expect(Object.fromEntries(log.inactive)).toEqual({
      1: "deleted",
      2: "suspended",
      3: "newAgain",
    });
    expect([3, 4].map((id) => log.details(id).newAgain)).toEqual([true, false]);
    expect(new Set(getRankedIds(path))).toEqual(new Set(cards.slice(3).map(({ id }) => id)));
    expect(new Scheduler().replay(log).size).toBe(37);
  });

  test("remain excluded after a JSON round trip, which preserves the other metadata", async () => {
    const json = JSON.stringify(log);
    const { calendar, inactive, incomplete } = log;
    expect(await readReviews(Buffer.from(json))).toMatchObject({ calendar, inactive, incomplete });
    expect(getRankedIds(getTempPath("saved.json", json))).toEqual(getRankedIds(path));
    expect(await fit(JSON.parse(json))).toEqual(await fit(log));
    const [restored, original] = [JSON.parse(json), log].map((reviews) =>
      new Scheduler().replay(reviews),
    );
    expect(restored.toJSON()).toEqual(original.toJSON());
  });

  test.each([
    [{ status: "buried" }, /logFacts.status.*"buried"/],
    [{ incomplete: 1 }, /logFacts.incomplete.*1/],
    [{ calendar: { dayStart: 25 } }, /dayStart.*25/],
  ])("a saved log with logFacts %j is rejected", async (logFacts, message) => {
    const savedReviews = [{ ...simulatedReviews[0], logFacts }];
    expect(() => new Scheduler().replay(savedReviews)).toThrow(message);
    await expect(readReviews(Buffer.from(JSON.stringify(savedReviews)))).rejects.toThrow(message);
  });

  test("are counted in the error when no card is active", () => {
    const deleted = getTempPath("deleted.anki2", createCollection({ revlog: createRevlog() }));
    for (const args of [["rank"], ["forecast"], ["rank", "--model", "v2", "--deck", "Words"]]) {
      expect(runCli(...args, deleted)).toMatchObject({
        status: 1,
        stderr: "error: no reviewed card is active: 40 deleted\n",
      });
    }
    expect(runCli("rank", path, "--deck", "Maths").stderr).toMatch(
      /deck "Maths" is active: 1 suspended, 1 new again/,
    );
  });
});

describe("cards with no learning step", async () => {
  const bytes = createCollection({ cards, revlog: createRevlog(() => false) });
  const log = await readReviews(bytes);
  const reason = /nothing to fit: 40 cards have no learning step/;

  test.each(Object.entries({ fit, evaluate, gridSearch, evaluateReviewTime }))(
    "are named in the error that %s throws",
    (_, runOperation) => expect(async () => runOperation(log)).rejects.toThrow(reason),
  );

  test("are ranked with the default parameters, with a warning on stderr", () => {
    const { stdout, stderr } = runCli("rank", getTempPath("unlearned.anki2", bytes), "--json");
    expect([JSON.parse(stdout).length, stderr]).toEqual([20, expect.stringMatching(reason)]);
  });

  test("are named in the error for too few reviews", async () => {
    const revlog = [[T0, 99, 3, 0], [T0 + DAY, 99, 3, 1], ...createRevlog(() => false)];
    await expect(evaluate(await readReviews(createCollection({ revlog })))).rejects.toThrow(
      /too few reviews.*40 cards have no learning step/,
    );
  });
});

describe.each([
  ["as it is read", (log) => log],
  ["as parsed JSON", (log) => JSON.parse(JSON.stringify(log))],
  ["saved and read again", (log) => readReviews(Buffer.from(JSON.stringify(log)))],
])("a newer export of a collection, %s,", (_, convertLog) => {
  const createRows = (id) =>
    [0, 4, 18, 78].map((day) => [T0 + day * DAY + id, id, 3, Math.min(day, 1)]);
  const olderRevlog = [1, 2, 3].flatMap(createRows);
  const createResetRow = (id) => [T0 + 90 * DAY + id, id, 0, 4, 0];
  const readCollection = (revlog, ...cardRows) =>
    readReviews(createCollection({ revlog, cards: cardRows }));

  test("resets the cards that were reset in Anki, and moves those that changed deck", async () => {
    const olderLog = await readCollection(olderRevlog, { id: 1 }, { id: 2, note: 1 }, { id: 3 });
    const revlog = [...olderRevlog, createResetRow(1), [T0 + 91 * DAY, 1, 3, 0]];
    const newerLog = await convertLog(
      await readCollection(revlog, { id: 1 }, { id: 2, note: 1, deck: 3 }, { id: 3 }),
    );
    const scheduler = new Scheduler().replay(olderLog).replay(newerLog);
    expect(scheduler.card(1)).toMatchObject({ reviews: 1, deckId: 1, noteId: 1 });
    expect(scheduler.card(1).due).toBeLessThan(T0 + 101 * DAY);
    expect(scheduler.card(2)).toMatchObject({ reviews: 4, deckId: 3, noteId: 1 });
    const state = scheduler.toJSON();
    expect(scheduler.replay(newerLog).toJSON()).toEqual(state);
    expect(scheduler.replay(olderLog).card(1)).toEqual(state.cards[0]);
  });

  test("drops a card that was reset and not reviewed since, unless the app has reviewed it", async () => {
    const cardRows = [{ id: 1, type: 0 }, { id: 2 }, { id: 3 }];
    const scheduler = new Scheduler().replay(await readCollection(olderRevlog, ...cards));
    scheduler.review({ cardId: 2, time: T0 + 95 * DAY, rating: 3 });
    scheduler.replay(
      await convertLog(
        await readCollection([...olderRevlog, createResetRow(1), createResetRow(2)], ...cardRows),
      ),
    );
    expect([scheduler.has(1), scheduler.card(2).reviews, scheduler.card(3).reviews]).toEqual([
      false,
      1,
      4,
    ]);
  });

  test("takes precedence over an older export, whether concatenated or replayed first", async () => {
    const olderLog = await readCollection(olderRevlog, { id: 1 }, { id: 2, queue: -1 }, { id: 3 });
    const newerLog = await convertLog(
      await readCollection([...olderRevlog, createResetRow(1), [T0 + 91 * DAY, 1, 3, 0]], ...cards),
    );
    const joined = new Scheduler().replay([
      ...olderLog.toJSON(),
      ...(newerLog.toJSON?.() ?? newerLog),
    ]);
    expect([joined.card(1).reviews, joined.card(2).reviews]).toEqual([1, 4]);
    expect(new Scheduler().replay(newerLog).replay(olderLog).card(1).reviews).toBe(1);
  });
});

test("a scheduler serialized while empty adopts a log's calendar, unless dayStart was set", async () => {
  const log = await readReviews(
    createCollection({ cards, revlog: createRevlog(), conf: { schedVer: 2, rollover: 7 } }),
  );
  const dayStarts = [{}, { dayStart: 4 }].map(
    (options) => Scheduler.fromJSON(new Scheduler(options).toJSON()).replay(log).toJSON().dayStart,
  );
  expect(dayStarts).toEqual([7, 4]);
});
