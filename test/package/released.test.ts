// Data stored by the first release still loads. Commit 8b2e481 wrote the files in test/fixtures/v1.

import { readFileSync } from "node:fs";
import { Deck } from "ebisu-wasm";
import { evaluateReviewTime } from "ebisu-wasm/review-time";
import { loadTracer } from "ebisu-wasm/tracing";
import { expect, test } from "vitest";
import { simulateLog } from "../../toolkit/reviews/simulated-log";
import { expectClose } from "../support/models";
import { createTempDirectory, readReleasedFixture, runCli } from "../support/run";

const expected = readReleasedFixture("expected.json");
const writeTempFile = createTempDirectory();

test.each(["split3", "ensemble", "powerLaw"])("loads a version 1 %s deck", (name) => {
  const deck = Deck.fromBytes(readFileSync(`test/fixtures/v1/deck-${name}.bin`));
  expect(deck.ids).toEqual(["a", 2, "é"]);
  expectClose(deck.predictRecall(100), expected[name], 1e-11);
});

test.each(["trees", "blend"])("loads a version 1 %s tracer", async (name) => {
  const tracer = await loadTracer(readReleasedFixture(`tracer-${name}.json`));
  expectClose(await tracer.replay(expected.answers), expected[name], 1e-6);
});

test("loads version 1 pretrained networks", async () => {
  const [network, constant] = await evaluateReviewTime(
    simulateLog({ cards: 90, days: 60, seed: 4 }),
    {
      methods: ["fsrs_dsr_grade_nn", "const"],
      networks: readReleasedFixture("networks.json"),
    },
  );
  expect([network.method, constant.method]).toEqual(["fsrs_dsr_grade_nn", "const"]);
});

test("appends to a version 1 results file, and reads neither it nor saved weights as a log", () => {
  const copyFixture = (name) => writeTempFile(name, readFileSync(`test/fixtures/v1/${name}`));
  const [resultsPath, originalText] = [
    copyFixture("results.jsonl"),
    readFileSync(writeTempFile("results.jsonl"), "utf8"),
  ];
  copyFixture("review-time.weights.json");
  writeTempFile("log.csv", readFileSync("samples/simulated.csv"));
  expect(
    runCli("evaluate", writeTempFile(), "--models", "average", "--results", resultsPath).status,
  ).toBe(0);
  const updatedText = readFileSync(resultsPath, "utf8");
  expect([updatedText.slice(0, originalText.length), updatedText.split("\n").length]).toEqual([
    originalText,
    4,
  ]);
});
