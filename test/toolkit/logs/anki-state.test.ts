// Tests the scheduling state that is read from a collection: due times, suspension and initial states.

import { Scheduler } from "ebisu-wasm";
import { importCollection, readReviews } from "ebisu-wasm/logs";
import { describe, expect, test } from "vitest";
import { createCollection, createContainers, DAY, T0 } from "../../support/anki";
import { createTempDirectory, runCli, runCliJson } from "../../support/run";

const getTempPath = createTempDirectory();
const created = Date.UTC(2024, 0, 1, 4);
const readCollection = (options) => readReviews(createCollection({ created, ...options }));

describe("details(id).due", () => {
  const readDue = async (card, options) => {
    const log = await readCollection({
      revlog: [[T0, 1, 3, 0]],
      cards: [{ id: 1, ...card }],
      ...options,
    });
    return log.details(1).due;
  };
  const [dueDay, stepEnd] = [created + 9 * DAY, T0 + 600_000];

  test.each([
    ["a review card", { due: 9 }, dueDay],
    ["a card in a step of over a day", { type: 1, queue: 3, due: 9 }, dueDay],
    ["a card in a short step", { type: 3, queue: 1, due: stepEnd / 1000 }, stepEnd],
    ["a suspended review card", { queue: -1, due: 9 }, dueDay],
    ["a buried learning card", { type: 1, queue: -2, due: stepEnd / 1000 }, stepEnd],
    [
      "a card in a filtered deck",
      { deck: 3, originalDeck: 1, due: -100_000, originalDue: 9 },
      dueDay,
    ],
    ["a first-scheduler lapse", { queue: 1, due: stepEnd / 1000, originalDue: 9 }, stepEnd],
    ["a card that is new again", { type: 0, queue: 0, due: 9 }, undefined],
    ["a card with an out-of-range value", { due: 9e8 }, undefined],
  ])("of %s", async (_, card, expected) => {
    expect(await readDue(card)).toBe(expected);
  });

  test.each([
    [{}, "2024-01-01T22:30Z", "2024-01-10T22:30Z"],
    [{ schedVer: 2, rollover: 6, localOffset: 0 }, "2024-01-01T02:00Z", "2024-01-10T06:00Z"],
    [{ schedVer: 2, localOffset: -540 }, "2023-12-31T19:00Z", "2024-01-10T04:00+09:00"],
    [
      { schedVer: 2, creationOffset: -540, localOffset: 300 },
      "2023-12-31T19:00Z",
      "2024-01-10T04:00-05:00",
    ],
  ])("counts days under %j from %s", async (conf, creationTime, expected) => {
    expect(await readDue({ due: 9 }, { conf, created: Date.parse(creationTime) })).toBe(
      Date.parse(expected),
    );
  });
});

describe("a collection's due dates", async () => {
  const ids = Array.from({ length: 12 }, (_, i) => i + 1);
  const revlog = ids.flatMap((id) => [
    [T0 + id, id, 3, 0],
    [T0 + DAY + id, id, 3, 1],
  ]);
  const cards = [
    { id: 2, type: 0, queue: 0, due: 5 },
    { id: 3, queue: -1, due: 50 },
    ...ids.slice(3).map((id) => ({ id, due: id < 6 ? 50 : 70 })),
  ];
  const log = await readCollection({ revlog, cards });
  const listDueIds = (scheduler, day) =>
    scheduler.due(created + day * DAY).map(({ cardId }) => cardId);

  test("are kept by importCollection, with suspended cards suspended", () => {
    const scheduler = importCollection(new Scheduler(), log);
    expect(new Set(scheduler.ids)).toEqual(new Set(ids.slice(2)));
    expect([49, 50].map((day) => listDueIds(scheduler, day))).toEqual([[], [4, 5]]);
    expect(scheduler.card(3)).toMatchObject({ suspended: true, due: log.details(3).due });
    expect(scheduler.undo()).toBe(false);
  });

  test("are the same from saved JSON, and after a repeated import", async () => {
    const scheduler = importCollection(new Scheduler(), log);
    const state = scheduler.toJSON();
    const json = JSON.stringify(log);
    for (const reviews of [JSON.parse(json), await readReviews(Buffer.from(json))])
      expect(importCollection(new Scheduler(), reviews).toJSON()).toEqual(state);
    expect(importCollection(scheduler, log).toJSON()).toEqual(state);
  });

  test.each([0, 6])("stay on their day if dayStart is %i", (dayStart) => {
    expect(importCollection(new Scheduler({ dayStart }), log).card(4).due).toBe(
      Date.UTC(2024, 0, 51, dayStart),
    );
  });

  test("follow a newer export, except for a card that the app has reviewed since", async () => {
    const scheduler = importCollection(new Scheduler(), log);
    const { due } = scheduler.review({ cardId: 5, time: T0 + 9 * DAY, rating: 3 });
    const newerCards = cards.map((card) => ({ ...card, due: 20 }));
    importCollection(scheduler, await readCollection({ revlog, cards: newerCards }));
    expect([4, 5].map((id) => scheduler.card(id).due)).toEqual([created + 20 * DAY, due]);
  });

  test("are where forecast starts, unless --at precedes a card's last review", () => {
    const path = getTempPath("due.anki2", createCollection({ created, revlog, cards }));
    const countCards = (at) =>
      runCliJson("forecast", path, "--at", at, "--days", "20").map((forecast) => forecast.cards);
    for (const counts of countCards("2024-02-19")) expect(counts.slice(0, 2)).toEqual([0, 2]);
    expect(Math.max(...countCards("2024-01-02")[2])).toBeGreaterThan(0);
  });
});

describe("the initial state of a card with no learning step", () => {
  test.each([
    [[1, 2500, 0, 200, 500], { intervalDays: 200, ease: 2.5 }],
    [[1, 600, 0, 200, -600], { intervalDays: 200, difficulty: 5.5 }],
    [[2, 2000, 0, -600, 40], { intervalDays: 20, ease: 2 }],
    [[2, 2000, 0, -600, 1], undefined],
    [[0, 2500, 0, 200, 500], undefined],
  ])("is read from its first row %j, and saved", async (row, state) => {
    const revlog = [
      [T0, 1, 3, ...row],
      [T0 + DAY, 1, 3, 1, 2500, 0, 7, 9],
    ];
    const log = await readCollection({ revlog });
    expect(log.initialStates.get(1)).toEqual(state && { firstReview: T0, ...state });
    expect((await readReviews(Buffer.from(JSON.stringify(log)))).initialStates).toEqual(
      log.initialStates,
    );
  });
});

test.each([
  [{ schedule: { due: null, isDayStart: true, lastReview: T0 } }, /logFacts.schedule.due/],
  [{ schedule: { due: T0, lastReview: T0 } }, /logFacts.schedule.isDayStart/],
  [{ initialState: { firstReview: T0, intervalDays: -1 } }, /initialState.intervalDays.*-1/],
])("a saved log with logFacts %j is rejected", (logFacts, message) => {
  expect(() =>
    importCollection(new Scheduler(), [{ cardId: 1, time: T0, rating: 3, logFacts }]),
  ).toThrow(message);
});

describe("a package that does not record the day start", () => {
  const createPackage = (conf) =>
    createContainers({ conf, revlog: [[T0, 1, 3, 0]], cards: [{ id: 1 }] })["latest package"];
  const bytes = createPackage({ schedVer: 2, creationOffset: -330 });
  const warning = /assumed to start at 04:00 UTC\+05:30.*\.colpkg.*dayStart.*--day-start/;

  test("has a warning, unlike one that does", async () => {
    expect((await readReviews(bytes)).warnings).toEqual([expect.stringMatching(warning)]);
    for (const conf of [{ schedVer: 2, rollover: 4 }, {}])
      expect((await readReviews(createPackage(conf))).warnings).toEqual([]);
  });

  test("is reported on stderr, unless --day-start is set", () => {
    const path = getTempPath("deck.apkg", bytes);
    expect(runCli("rank", path).stderr).toMatch(warning);
    expect(runCli("rank", path, "--day-start", "6").stderr).toBe("");
  });
});
