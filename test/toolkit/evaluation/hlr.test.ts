import { gzipSync } from "node:zlib";
import { v2 } from "ebisu-wasm";
import { fitHlr, readTraces, studyTraces } from "ebisu-wasm/fit";
import { expect, test } from "vitest";
import { createRandom } from "../../../toolkit/data/random";
import { expectClose } from "../../support/models";
import { createTempDirectory, runCliJson } from "../../support/run";

const HEADER =
  "p_recall,timestamp,delta,user_id,learning_language,ui_language,lexeme_id,lexeme_string,history_seen,history_correct,session_seen,session_correct";
const TRUE_WEIGHTS = { right: 1.2, wrong: -0.9, bias: 3.5 };
const ITEM_WEIGHTS = { hard: -1, neutral: 0, "<easy>": 1 };

const createScratchFile = createTempDirectory();
const random = createRandom(1);
const rows = Array.from({ length: 20_000 }, (_, i) => {
  const [correctCount, incorrectCount] = [Math.floor(9 * random()), Math.floor(6 * random())];
  const [item, weight] = Object.entries(ITEM_WEIGHTS)[i % 3];
  const halflife =
    2 **
    (TRUE_WEIGHTS.right * Math.sqrt(1 + correctCount) +
      TRUE_WEIGHTS.wrong * Math.sqrt(1 + incorrectCount) +
      TRUE_WEIGHTS.bias +
      weight);
  const days = 0.5 + 30 * random();
  const recall = 2 ** (-days / halflife);
  return [
    recall,
    1e9 + i,
    days * 86400,
    `u:${i % 4000}`,
    "de",
    "en",
    item,
    item,
    correctCount + incorrectCount,
    correctCount,
    2,
    Math.round(2 * recall),
  ];
});
const csvText = [HEADER, ...rows].join("\n");

test.each([{}, { halflifeTerm: false }, { epochs: 20, learningRate: 0.1 }])(
  "half-life regression recovers known weights with %j",
  async (options) => {
    // The default L2 penalty would shrink the weights by about 10%.
    const { weights, items } = fitHlr(await readTraces(gzipSync(csvText)), {
      ...options,
      penalty: 0,
    });
    // The bias and the item weights share one degree of freedom.
    const [hardWeight, neutralWeight, easyWeight] = items.map(({ weight }) => weight);
    expect(items.map(({ item }) => item)).toEqual(["de:hard", "de:neutral", "de:<easy>"]);
    expectClose(
      [
        weights.right,
        weights.wrong,
        weights.bias + neutralWeight,
        hardWeight - neutralWeight,
        easyWeight - neutralWeight,
      ],
      [...Object.values(TRUE_WEIGHTS), -1, 1],
      0.01,
      1,
    );
  },
);

test("the hlr command ranks the full model above its variants and baselines", () => {
  const { scores } = runCliJson("hlr", createScratchFile("traces.csv", csvText), "--traces");

  const bestScore = scores.reduce((a, b) => (b.mae < a.mae ? b : a));
  expect(bestScore).toMatchObject({
    model: "hlr",
    halflifeCorrelation: expect.toSatisfy((r) => r > 0.8),
  });
});

test.each([[[]], [["--epochs", "300"]]])(
  "every variant fits a short log of long intervals, with %j",
  (args) => {
    const random = createRandom(2);
    const reviewRows = Array.from({ length: 600 }, (_, i) => {
      const day = 20 * Math.floor(i / 100);
      return [i % 100, 1.7e9 + 86400 * day + i, random() < 0.92 ? 3 : 1];
    });
    const path = createScratchFile("log.csv", ["card_id,time,rating", ...reviewRows].join("\n"));
    const { scores } = runCliJson("hlr", path, ...args);
    const fittedScores = scores.filter(({ model }) => /^(hlr|logistic)/.test(model));
    expect(fittedScores).toHaveLength(6);
    for (const { model, mae } of fittedScores) expect(mae, model).toBeLessThan(0.25);
  },
);

test.each([0, 1])("a constant recall of %i gives finite weights", async (recall) => {
  const csv = [HEADER, ...rows.slice(0, 50).map((row) => row.with(0, recall))].join("\n");
  const traces = await readTraces(Buffer.from(csv));
  for (const { model, mae } of studyTraces(traces).scores)
    if (/^(hlr|logistic)/.test(model)) expect(mae, model).toBeLessThan(0.06);
  expect(Object.values(fitHlr(traces, { penalty: 0 }).weights).every(Number.isFinite)).toBe(true);
});

test("sessions are passed to the families as binomial quizzes", async () => {
  const sessions = Array.from({ length: 10 }, (_, i) => [
    0.6,
    i,
    3600 * (20 + i),
    "u",
    "de",
    "en",
    "x",
    "x",
    5,
    3,
    5,
    3,
  ]);
  const { scores } = studyTraces(await readTraces(Buffer.from([HEADER, ...sessions].join("\n"))));
  let model = v2.defaultModel(24);
  for (let i = 0; i < 9; i++) model = v2.updateRecall(model, 3, 5, 20 + i);
  expectClose(
    scores.find((score) => score.model === "v2").mae,
    Math.abs(v2.predictRecall(model, 29, true) - 0.6),
    1e-8,
  );
});

test("the error for an invalid trace has its line number", async () => {
  const invalidCsv = Buffer.from([HEADER, rows[0], rows[1].with(11, 3)].join("\n"));
  await expect(readTraces(invalidCsv)).rejects.toThrow(/line 3: session_correct/);
});
