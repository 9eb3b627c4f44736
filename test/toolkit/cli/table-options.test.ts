import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { simulateLog, toCsv } from "../../../toolkit/reviews/simulated-log";
import { createTempDirectory, runCli, runCliJson } from "../../support/run";

const getTempPath = createTempDirectory();
const reviews = simulateLog({ cards: 60, days: 60 });
const GRADES = ["", "miss", "slow", "ok", "instant"];
const rows = reviews.map(({ cardId, time, rating, duration }) => [
  cardId,
  time,
  GRADES[rating],
  duration,
]);
const CUSTOM_CSV = ["<b>word,when,result,took", ...rows, ""].join("\n");
const CUSTOM_PATH = getTempPath("custom.csv", CUSTOM_CSV);
const STANDARD_PATH = getTempPath("standard.csv", toCsv(reviews));
const COLUMN_ARGS = ["--columns", "cardId=<b>word, time=when, rating=result, duration=took"];
const TABLE_ARGS = [...COLUMN_ARGS, "--ratings", '{"miss":1,"slow":2,"ok":3,"instant":4}'];

test.each([
  ["rank", "--at", "last"],
  ["fit"],
  ["forecast", "--at", "last", "--days", "3"],
  ["grid", "--alpha-betas", "2", "--halflives", "24"],
  ["hlr"],
  ["evaluate", "--models", "leitner"],
  ["time", "--method", "const", "--cache", getTempPath("cache")],
])("%s applies --columns and --ratings", (command, ...args) => {
  expect(runCliJson(command, CUSTOM_PATH, ...args, ...TABLE_ARGS)).toEqual(
    runCliJson(command, STANDARD_PATH, ...args),
  );
});

test("workers apply --ratings, and stored results of other ratings are not reused", () => {
  const args = ["evaluate", CUSTOM_PATH, getTempPath("copy.csv", CUSTOM_CSV), ...COLUMN_ARGS];
  args.push("--models", "average", "--workers", "2", "--results", getTempPath("results.jsonl"));
  const [first, second] = [1, 2].map(
    (rating) => runCliJson(...args, "--ratings", `miss=1,slow=${rating},ok=3,instant=4`)[0].logLoss,
  );
  expect(first).not.toBe(second);
});

test("the report applies the options, and lists them as text", () => {
  const path = getTempPath("report.html");
  runCliJson("evaluate", CUSTOM_PATH, "--models", "leitner", "--report", path, ...TABLE_ARGS);
  const html = readFileSync(path, "utf8");
  expect(html).toContain("cardId = &lt;b&gt;word");
  expect(html).toContain("These have the lowest chance of recall");
});

test.each([
  [[], /headings found: "<b>word", "when", "result", "took".*--columns/],
  [["--columns", "word"], /expected KEY=VALUE/],
  [["--columns", "card=word"], /"card" is not a key of columns/],
  [["--ratings", "ok=3,ok=1"], /duplicate key "ok"/],
  [["--ratings", "ok="], /ratings\["ok"\] must be an integer/],
])("%j is rejected with its cause", (args, message) => {
  const { status, stderr } = runCli("rank", CUSTOM_PATH, ...args);
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});
