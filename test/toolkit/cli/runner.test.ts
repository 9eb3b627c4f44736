import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { relative, resolve } from "node:path";
import { evaluate } from "ebisu-wasm/fit";
import { expect, test } from "vitest";
import { simulateLog, toCsv } from "../../../toolkit/reviews/simulated-log";
import { createTempDirectory, runCli, runCliJson } from "../../support/run";

const getTempPath = createTempDirectory();
const logs = [1, 2, 3].map((seed) => simulateLog({ cards: 60, days: 60, seed }));
logs.forEach((log, i) => {
  mkdirSync(getTempPath(`set/revlogs/user_id=${i + 9}`), { recursive: true });
  getTempPath(`set/revlogs/user_id=${i + 9}/data.csv`, toCsv(log));
});
getTempPath("set/decks.csv", "not a log");
const evaluateArgs = ["evaluate", getTempPath("set"), "--models", "scheduler,average"];
const expectedScores = runCliJson(...evaluateArgs, "--workers", "2");

test("a directory's score is the mean of its learners' scores", async () => {
  const learnerScores = await Promise.all(
    logs.map((log) => evaluate(log, { models: ["scheduler"] })),
  );
  const logLoss = expect.closeTo(
    learnerScores.reduce((sum, [score]) => sum + score.logLoss, 0) / 3,
    12,
  );
  expect(expectedScores.find(({ model }) => model === "scheduler")).toMatchObject({
    logLoss,
    learners: 3,
  });
  expect(runCliJson(...evaluateArgs, "--users", "10")).toContainEqual({
    ...learnerScores[1][0],
    learners: 1,
  });
});

test("shards and a killed run resume into the same result", () => {
  const resultsPath = getTempPath("results.jsonl");
  runCliJson(...evaluateArgs, "--results", resultsPath, "--shard", "1/2");
  writeFileSync(resultsPath, readFileSync(resultsPath, "utf8").slice(0, -200));
  runCliJson(...evaluateArgs, "--results", resultsPath, "--shard", "2/2");
  const { stdout, stderr } = runCli(...evaluateArgs, "--results", resultsPath, "--json");
  expect([JSON.parse(stdout), stderr]).toEqual([
    expectedScores,
    expect.stringMatching(/2 of 3 learners are done/),
  ]);
  expect(
    runCli("evaluate", getTempPath("set"), "--models", "v2", "--results", resultsPath).stderr,
  ).toBe("");
});

test("no score or fit is reused by another build", () => {
  cpSync("dist", getTempPath("other/dist"), {
    recursive: true,
    filter: (path) => !/types|jest/.test(path),
  });
  cpSync("package.json", getTempPath("other/package.json"));
  symlinkSync(resolve("node_modules"), getTempPath("other/node_modules"));
  const args = ["time", getTempPath("set"), "--users", "9", "--method", "const"];
  args.push("--results", getTempPath("builds.jsonl"), "--cache", getTempPath("fits"));
  const runOtherBuild = () => [
    spawnSync(process.execPath, [getTempPath("other/dist/cli.js"), ...args], { encoding: "utf8" })
      .stderr,
    readdirSync(getTempPath("fits")).length,
  ];
  runCli(...args);
  expect(runOtherBuild()).toEqual([expect.stringMatching(/1 of 1/), 1]);
  appendFileSync(getTempPath("other/dist/worker.js"), "// another build");
  expect(runOtherBuild()).toEqual(["", 2]);
});

test("an invalid file is reported, and the other files are scored", () => {
  const { stdout, stderr, status } = runCli(
    ...evaluateArgs,
    getTempPath("bad.csv", "card_id\n1"),
    "--json",
  );
  expect([JSON.parse(stdout), status]).toEqual([expectedScores, 1]);
  expect(stderr).toMatch(/^error: .*bad.csv: line 1: missing column.*\n$/);
});

test.each(["--results", "--report"])("%s does not overwrite an unrelated file", (option) => {
  expect(runCli(...evaluateArgs, option, getTempPath("mine.csv", "a,b\n")).status).toBe(1);
  expect(readFileSync(getTempPath("mine.csv"), "utf8")).toBe("a,b\n");
});

test("--report overwrites a report, and no other page", () => {
  const page = "<!doctype html><title>My site</title>";
  const writeReport = (path) =>
    runCli("evaluate", getTempPath("set"), "--models", "average", "--users", "9", "--report", path)
      .status;
  expect(
    [getTempPath("again.html"), getTempPath("again.html"), getTempPath("index.html", page)].map(
      writeReport,
    ),
  ).toEqual([0, 0, 1]);
  expect(readFileSync(getTempPath("index.html"), "utf8")).toBe(page);
});

test("symbolic links are followed and deduplicated, and a broken link is reported", () => {
  mkdirSync(getTempPath("links"));
  const links = { a: "set", b: "set/revlogs/user_id=9", loop: "links", gone: "nowhere" };
  for (const [name, target] of Object.entries(links))
    symlinkSync(getTempPath(target), getTempPath(`links/${name}`));
  symlinkSync(getTempPath("set/revlogs/user_id=9/data.csv"), getTempPath("links/c.csv"));
  const { stdout, stderr } = runCli(...evaluateArgs.with(1, getTempPath("links")), "--json");
  expect([JSON.parse(stdout), stderr]).toEqual([
    expectedScores,
    expect.stringMatching(/^Skipped .*gone: /),
  ]);
});

test("a resumed run rewrites missing or overwritten --save outputs", () => {
  const readSavedFiles = () =>
    readdirSync(getTempPath("saved")).map((name) =>
      readFileSync(getTempPath(`saved/${name}`), "utf8"),
    );
  const runTime = (method) =>
    runCli(
      "time",
      getTempPath("set"),
      "--users",
      "9",
      "--method",
      method,
      "--save",
      getTempPath("saved"),
      "--results",
      getTempPath("time.jsonl"),
      "--cache",
      getTempPath("cache"),
    );
  runTime("const");
  const expectedFiles = readSavedFiles();
  expect([expectedFiles.length, runTime("const").stderr]).toEqual([
    2,
    expect.stringMatching(/1 of 1/),
  ]);
  for (const invalidateOutputs of [
    () => rmSync(getTempPath("saved"), { recursive: true }),
    () => runTime("user_median"),
  ]) {
    invalidateOutputs();
    runTime("const");
    expect(readSavedFiles()).toEqual(expectedFiles);
  }
});

test("trace --save overwrites a tracer, and no other file", () => {
  const saveTracer = (path) =>
    runCli("trace", getTempPath("answers.csv", "user_id,item_id,correct\n1,1,1"), "--save", path)
      .status;
  expect(
    [getTempPath("t.json"), getTempPath("t.json"), getTempPath("mine.json", "{}")].map(saveTracer),
  ).toEqual([0, 0, 1]);
  expect(readFileSync(getTempPath("mine.json"), "utf8")).toBe("{}");
});

test("a run resumes with a relative directory path, and skips earlier outputs in the directory", () => {
  mkdirSync(getTempPath("own"));
  getTempPath("own/log.csv", toCsv(logs[0]));
  const options = ["--models", "average", "--results", getTempPath("own/results.jsonl")];
  const expectedOutput = runCliJson("evaluate", getTempPath("own"), ...options);
  expect(runCli("evaluate", relative(".", getTempPath("own")), ...options).stderr).toMatch(
    /1 of 1/,
  );
  runCliJson(
    "time",
    getTempPath("own"),
    "--method",
    "const",
    "--save",
    getTempPath("own"),
    "--cache",
    getTempPath("own/cache"),
  );
  expect(runCliJson("evaluate", getTempPath("own"), "--models", "average")).toEqual(expectedOutput);
});
