// Tests that `replay` applies the state that Anki records beside the reviews.

import { Scheduler } from "ebisu-wasm";
import { readReviews } from "ebisu-wasm/logs";
import { describe, expect, test } from "vitest";
import { createCollection, DAY, T0 } from "../../support/anki";
import { createTempDirectory, runCliJson } from "../../support/run";

const getTempPath = createTempDirectory();
const readCollection = (options) => readReviews(createCollection(options));
const keepAll = () => true;

describe("a card whose log starts with a Good after 200 days", async () => {
  const matureRow = [T0, 1, 3, 1, 2500, 4000, 200, 500];
  const revlog = [matureRow, [T0 + 1, 2, 3, 0], [T0 + DAY, 2, 3, 1], [T0 + 300 * DAY, 3, 3, 0]];
  const cards = [1, 2, 3].map((id) => ({ id }));
  const log = await readCollection({ revlog, cards });

  test("is scheduled as if it had been imported", () => {
    const expected = new Scheduler();
    expected.importCard({ cardId: 1, lastReview: T0 - 200 * DAY, due: T0, ease: 2.5 });
    const { due } = expected.review({ cardId: 1, time: T0, rating: 3, duration: 4000 });
    expect(due).toBeGreaterThan(T0 + 200 * DAY);
    expect(new Scheduler().replay(log).card(1).due).toBe(due);
  });

  test("is the same from saved JSON, after reloading and after a repeated replay", () => {
    const state = new Scheduler().replay(log).toJSON();
    expect(new Scheduler().replay(JSON.parse(JSON.stringify(log))).toJSON()).toEqual(state);
    expect(Scheduler.fromJSON(state).replay(log).toJSON()).toEqual(state);
  });

  test("has the same effect on the learner if it is not kept", async () => {
    const longerLog = await readCollection({
      cards,
      revlog: [...revlog, [T0 + 400 * DAY, 1, 3, 1]],
    });
    expect(new Scheduler().replay(longerLog, (id) => id !== 1).learner).toEqual(
      new Scheduler().replay(longerLog).learner,
    );
  });

  test("is mature after an earlier reset", async () => {
    const resetRows = [
      [T0 - 9 * DAY, 1, 3, 0],
      [T0 - 8 * DAY, 1, 0, 4, 0],
    ];
    const resetLog = await readCollection({ cards, revlog: [...resetRows, matureRow] });
    expect(new Scheduler().replay(resetLog).card(1).due).toBeGreaterThan(T0 + 100 * DAY);
  });

  test("is the same from the revlog as CSV", async () => {
    const csv = `id,cid,ease,ivl,lastIvl,factor,time,type\n${T0},1,3,500,200,2500,4000,1\n`;
    const { initialStates } = await readReviews(new TextEncoder().encode(csv));
    expect([...initialStates]).toEqual([[1, log.initialStates.get(1)]]);
  });

  test("is not ranked as the weakest", () => {
    const path = getTempPath("mature.anki2", createCollection({ revlog, cards }));
    expect(runCliJson("rank", path, "--at", "last", "--top", "1")[0].id).toBe(2);
  });
});

describe("a suspended card that keeps accepts", async () => {
  const revlog = [[T0, 1, 3, 0]];
  const suspendedLog = await readCollection({ revlog, cards: [{ id: 1, queue: -1 }] });
  const activeLog = await readCollection({
    revlog: [...revlog, [T0 + DAY, 1, 3, 1]],
    cards: [{ id: 1 }],
  });

  test("is suspended until a newer export has it active", () => {
    const scheduler = new Scheduler().replay(suspendedLog, keepAll);
    expect([scheduler.card(1).suspended, scheduler.due(T0 + 99 * DAY)]).toEqual([true, []]);
    expect(scheduler.replay(activeLog, keepAll).due(T0 + 99 * DAY)).toHaveLength(1);
  });

  test("keeps the app's own later suspension or unsuspension", () => {
    const scheduler = new Scheduler().replay(suspendedLog, keepAll);
    scheduler.unsuspend(1, T0 + 2 * DAY);
    expect(scheduler.replay(suspendedLog, keepAll).due(T0 + 99 * DAY)).toHaveLength(1);
    scheduler.suspend(1, T0 + 3 * DAY);
    expect(scheduler.replay(activeLog, keepAll).card(1).suspended).toBe(true);
  });
});
