import { readFileSync } from "node:fs";
import { Scheduler, split3 } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import { fitFsrs } from "ebisu-wasm/fsrs";
import { ankiSearch, readReviews } from "ebisu-wasm/logs";
import { expect, test } from "vitest";
import { expectClose } from "../../support/models";
import { runCli, runCliJson } from "../../support/run";

const SAMPLE_PATH = "samples/simulated.csv";
const QUIZZES = { 1: [0, 1], 2: [1, 1, 0.2], 3: [1, 1], 4: [2, 2] };

test("rank at a date agrees with single calls on the reviews up to it", async () => {
  const rankTime = Date.UTC(2025, 5, 1);
  const cards = new Map();
  for (const { cardId, time, rating } of await readReviews(readFileSync(SAMPLE_PATH))) {
    if (time > rankTime) break;
    const [successes, total, q0] = QUIZZES[rating];
    const card = cards.get(cardId);
    const model = card
      ? split3.updateRecall(card.model, successes, total, (time - card.time) / 36e5, q0)
      : split3.initModel({ halflife: 24 });
    cards.set(cardId, { model, time });
  }
  const expected = [...cards]
    .map(([id, { model, time }]) => [split3.predictRecall(model, (rankTime - time) / 36e5), id])
    .sort(([a], [b]) => a - b);
  const ranked = runCliJson(
    "rank",
    SAMPLE_PATH,
    "--model",
    "split3",
    "--at",
    "2025-06-01",
    "--top",
    "999",
  );
  expectClose(
    ranked.map(({ id, recall }) => [recall, id]),
    expected,
    1e-8,
  );
});

test.each([
  [["rank", "missing.csv"], /missing.csv: no such file/],
  [["rank", "test"], /expected a file, but found a directory/],
  [["rank", SAMPLE_PATH, "--top", "x"], /--top/],
  [["rank", SAMPLE_PATH, "--at", "03/04/2025"], /ambiguous/],
  [["rank", SAMPLE_PATH, "--at", "2001-01-01"], /no reviews by/],
  [["rank", SAMPLE_PATH, "--deck", "a"], /only an Anki file/],
  [["rank", SAMPLE_PATH, "--model", "a"], /split3/],
  [["rank", SAMPLE_PATH, "--model", "v2", "--time-zone", "Nope"], /Nope/],
  [["rank", SAMPLE_PATH, "--leeches", "--model", "v2"], /--leeches needs the scheduler/],
  [["rank", SAMPLE_PATH, "--leeches", "--exam", "2030-01-01"], /cannot be used with/],
  [["fit", SAMPLE_PATH, "--model", "fsrs5"], /fsrs6, fsrs7/],
  [["rank", "package.json"], /card_id/],
  [["evaluate", SAMPLE_PATH, "--results", "test"], /--results.*found a directory/],
  [["evaluate", SAMPLE_PATH, "--report", "new/"], /--report.*found a directory/],
  [["evaluate", SAMPLE_PATH, "--report", "a.html", "--results", "./a.html"], /two outputs/],
  [["time", SAMPLE_PATH, "--save", "package.json"], /--save.*expected a directory/],
  [["time", SAMPLE_PATH, "--networks", "package.json"], /^error: package.json: networks/],
])("%j exits with status 1 and a one-line error", (args, message) => {
  const { status, stdout, stderr } = runCli(...args);
  expect([status, stdout, stderr.trim().split("\n")]).toEqual([
    1,
    "",
    [expect.stringMatching(message)],
  ]);
});

test("rank, fit and forecast match the library's results", async () => {
  const log = await readReviews(readFileSync(SAMPLE_PATH));
  const [parameters, endTime] = [await fit(log), [...log].at(-1).time];
  const scheduler = new Scheduler({ parameters }).replay(log);
  expect(runCliJson("fit", SAMPLE_PATH)).toEqual(parameters);
  expect(runCliJson("rank", SAMPLE_PATH, "--at", "last")).toMatchObject(
    scheduler.weakest(endTime, 20),
  );
  expect(
    runCliJson("forecast", SAMPLE_PATH, "--at", "last", "--days", "9", "--retention", "0.85"),
  ).toMatchObject(scheduler.forecast({ from: endTime, days: 9, retentions: [0.85] }));
});

test("rank --search prints the ranked ids as an Anki query, with and without --exam", () => {
  const baseArgs = ["rank", "samples/simulated.csv", "--at", "2025-09-01", "--top", "12"];
  const searches = [[], ["--exam", "2025-12-01"]].map((exam) => {
    const { stdout } = runCli(...baseArgs, ...exam, "--search");
    expect(stdout).toBe(`cid:${runCliJson(...baseArgs, ...exam).map(({ id }) => id)}\n`);
    return stdout;
  });
  expect(searches[0]).not.toBe(searches[1]);
  expect(runCli(...baseArgs, "--exam", "2025-08-01").stderr).toMatch(/exam must not be before/);
  expect(runCli(...baseArgs, "--exam", "2025-12-01", "--model", "v2").stderr).toMatch(
    /needs the scheduler/,
  );
});

test.each(["UTC", "+09:00", "-08:00"])(
  "the exam date is excluded from the study days, in %s",
  (zone) => {
    const baseArgs = [SAMPLE_PATH, "--at", "2025-09-01T13:00Z", "--time-zone", zone, "--exam"];
    expect(runCliJson("forecast", ...baseArgs, "2025-09-03", "--limit", "5")[0].cards).toEqual([
      5, 5,
    ]);
    expect(runCliJson("rank", ...baseArgs, "2025-09-01", "--top", "3")).toHaveLength(3);
  },
);

test("forecast reports the first day's backlog separately", () => {
  const { stdout } = runCli("forecast", SAMPLE_PATH, "--at", "2026-09-01", "--retention", "0.9");
  const [{ minutes }] = runCliJson(
    "forecast",
    SAMPLE_PATH,
    "--at",
    "2026-09-01",
    "--retention",
    "0.9",
  );
  expect(stdout).toContain(`catching up on the first day takes ${minutes[0].toFixed(0)} minutes`);
});

test("ankiSearch accepts only integer ids", () => {
  expect([ankiSearch(new Set([1, "22"])), ankiSearch([])]).toEqual(["cid:1,22", "cid:0"]);
  expect(() => ankiSearch(["1 or deck:*"])).toThrow(
    /non-negative integers, but one is "1 or deck:\*"/,
  );
});

test("forecast prints a summary with the retention of highest gain per minute", () => {
  const args = ["forecast", "samples/simulated.csv", "--at", "last", "--days", "200"];
  const forecasts = runCliJson(...args);
  const [{ remembered: baselineRemembered }] = runCliJson(...args, "--limit", "0");
  const computeEfficiency = ({ remembered, minutesPerDay }) =>
    (remembered - baselineRemembered) / minutesPerDay;
  const [best] = forecasts.toSorted((a, b) => computeEfficiency(b) - computeEfficiency(a));
  const summary = runCli(...args).stdout.split(/^ +Day /m)[0];
  expect(summary).toContain(`A retention of ${best.retention} remembers most`);
  for (const { retention, reviewsPerDay, minutesPerDay, remembered } of forecasts) {
    const cells = [
      retention,
      reviewsPerDay.toFixed(1),
      minutesPerDay.toFixed(1),
      remembered.toFixed(0),
    ];
    expect(summary).toMatch(new RegExp(cells.join(" +")));
  }
});

test("rank matches the recalls and due dates of a fitted scheduler with all cards", async () => {
  const log = await readReviews(readFileSync("samples/simulated.csv"));
  const scheduler = new Scheduler({ parameters: await fit(log) }).replay(log);
  const expected = scheduler
    .weakest(new Date("2025-09-01"), 7)
    .map((card) => ({ ...card, due: new Date(scheduler.card(card.id).due).toISOString() }));
  expect(
    runCliJson("rank", "samples/simulated.csv", "--at", "2025-09-01", "--top", "7"),
  ).toMatchObject(expected);
});

test.each([6, 7] as const)("fit --model fsrs%i prints the weights as one line", async (version) => {
  const log = await readReviews(readFileSync(SAMPLE_PATH));
  const weights = await fitFsrs(log, { version, dayStart: 15 });
  const args = ["fit", SAMPLE_PATH, "--model", `fsrs${version}`, "--day-start", "15"];
  expect(runCliJson(...args)).toEqual({ weights });
  expect(runCli(...args).stdout).toBe(`${weights.map((weight) => weight.toFixed(4)).join(", ")}\n`);
});

test("rank --leeches lists the scheduler's leeches, worst first", async () => {
  const log = await readReviews(readFileSync(SAMPLE_PATH));
  const scheduler = new Scheduler({ parameters: await fit(log) }).replay(log);
  const listLeeches = (minLapses) =>
    scheduler.findLeeches({ minLapses }).map((id) => ({ id, lapses: scheduler.card(id).lapses }));
  const args = ["rank", SAMPLE_PATH, "--at", "last", "--top", "5"];
  expect(runCliJson(...args, "--leeches")).toMatchObject(listLeeches(8).slice(0, 5));
  const expected = listLeeches(2).slice(0, 5);
  expect(expected).toHaveLength(5);
  expect(runCliJson(...args, "--min-lapses", "2")).toMatchObject(expected);
  expect(runCli(...args, "--min-lapses", "2", "--search").stdout).toBe(
    `cid:${expected.map(({ id }) => id)}\n`,
  );
  expect(runCli(...args, "--min-lapses", "999").stderr).toMatch(/No active card is a leech/);
});
