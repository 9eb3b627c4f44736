import { compareLearners, compareModels, evaluate } from "ebisu-wasm/fit";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../../toolkit/data/random";
import { rankModels } from "../../../toolkit/evaluation/comparison/ranking";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";

const DAY = 864e5;
const createConstantModel = (name, p) => ({
  name,
  predict: ({ outcomes }) => outcomes.map(() => p),
});

/** Creates a log in which each of `cardCount` cards is reviewed daily for `dayCount` days. */
const createLog = (cardCount, dayCount, isPass) =>
  Array.from({ length: cardCount * dayCount }, (_, i) => ({
    cardId: i % cardCount,
    time: 1e12 + Math.floor(i / cardCount) * DAY + (i % cardCount),
    rating: isPass(i % cardCount, i) ? 3 : 1,
  }));

describe("the bootstrap confidence interval", () => {
  const random = createRandom(7);
  const sampleNormal = () =>
    Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const createLossPair = (differences) => [
    { model: "a", byUnit: differences.map((difference) => 10 - difference) },
    { model: "b", byUnit: differences.map(() => 10) },
  ];

  // 97.5% quantiles of Student's t, from published tables.
  test.each([
    [6, 2.571],
    [30, 2.045],
    [5000, 1.96],
  ])("of %d units has the width of Student's t interval", (count, t) => {
    const differences = Array.from({ length: count }, () => 2 + sampleNormal());
    const mean = differences.reduce((a, b) => a + b) / count;
    const variance =
      differences.reduce((sum, difference) => sum + (difference - mean) ** 2, 0) / (count - 1);
    const { gain, low, high } = rankModels(createLossPair(differences)).rival;
    expect(gain).toBeCloseTo(mean / 10, 12);
    const ratio = (10 * (high - low)) / (2 * t * Math.sqrt(variance / count));
    expect(ratio).toSatisfy((value) => value > 0.9 && value < 1.1);
  });

  test("has a false positive rate of about 5% for two equal models", () => {
    const trials = Array.from({ length: 400 }, () =>
      createLossPair(Array.from({ length: 8 }, sampleNormal)),
    );
    const falsePositiveCount = trials.filter((losses) => rankModels(losses).isClear).length;
    expect(falsePositiveCount).toSatisfy((count) => count >= 8 && count <= 34);
  });

  test("is finite when a cost is zero", () => {
    const costs = [
      [0, 0, 1, 0, 0, 0],
      [0, 0, 0, 0, 2, 0],
      [0, 0, 1, 0, 0, 0],
    ];
    const { leads } = rankModels(costs.map((byUnit, i) => ({ model: `m${i}`, byUnit })));
    expect(leads[0]).toEqual({ over: "m2", gain: 0, low: 0, high: 0 });
    expect([leads[1].gain, Number.isFinite(leads[1].low), leads[1].high]).toEqual([0.5, true, 1]);
  });
});

describe("one learner", () => {
  test("returns evaluate's scores, and the loss difference to the best model of another family", async () => {
    const log = createLog(100, 13, (card, i) => (card + Math.floor(i / 100)) % 5 > 0);
    const models = [
      createConstantModel("coin", 0.5),
      createConstantModel("true", 0.8),
      createConstantModel("true:near", 0.79),
    ];
    const progressValues = [];
    const { scores, verdict } = await compareModels(log, {
      models,
      onProgress: (fraction) => progressValues.push(fraction),
    });
    expect([scores, progressValues]).toEqual([await evaluate(log, { models }), [1 / 3, 2 / 3, 1]]);
    const gain = 1 + (0.8 * Math.log(0.8) + 0.2 * Math.log(0.2)) / Math.LN2;
    expect(verdict).toMatchObject({
      finding: "clear",
      headline: "true predicts recall best, by more than chance.",
      explanation: expect.stringMatching(/27\.8% lower .* coin .* 1,000 reviews.* 100 cards/s),
      prediction: { best: "true", rival: { over: "coin", gain: expect.closeTo(gain, 10) } },
      dueDates: null,
    });
  });

  test("resamples cards, so correlated reviews do not inflate significance", async () => {
    const models = [createConstantModel("high", 0.6), createConstantModel("low", 0.4)];
    const getVerdict = async (isPass) =>
      (await compareModels(createLog(20, 301, isPass), { models })).verdict;
    // Both logs have a pass rate of 60% over 5,000 scored reviews.
    expect((await getVerdict((_, i) => Math.floor(i / 20) % 5 < 3)).finding).toBe("clear");
    expect(await getVerdict((card) => card % 5 < 3)).toMatchObject({
      finding: "close",
      headline: "high predicts recall best, but its lead over low could be chance.",
    });
  });

  test("dueDates is ranked by dueCost", async () => {
    const log = simulateLog({ cards: 300, days: 90 });
    const { scores, verdict } = await compareModels(log, { models: ["fsrs7", "pimsleur"] });
    const [minCost, maxCost] = scores.map(({ dueCost }) => dueCost).sort((a, b) => a - b);
    expect(verdict.dueDates.rival.gain).toBeCloseTo(1 - minCost / maxCost, 10);
  });

  test.each([
    [/too few reviews: 2 are on a later day/, createLog(1, 3, () => true)],
    [/Only 5 reviews .* needs 100/, createLog(2, 5, (_, i) => i % 3)],
    [/Only 5 cards .* needs 20/, createLog(5, 90, (_, i) => i % 3)],
    [/Only 1 failed review .* needs 10/, createLog(50, 9, (_, i) => i !== 400)],
  ])("reports insufficient data: %s", async (reason, log) => {
    expect((await compareModels(log, { models: ["fsrs7", "average"] })).verdict).toEqual({
      finding: "tooLittle",
      headline: "There is too little to judge.",
      explanation: expect.stringMatching(reason),
      prediction: null,
      dueDates: null,
    });
  });

  test("invalid options are rejected even if the log is too short to score", async () => {
    const log = createLog(1, 2, () => true);
    await expect(compareModels(log, { models: ["sm2"] })).rejects.toThrow(/"sm2"/);
    await expect(compareModels(log, { onProgress: 1 })).rejects.toThrow(/onProgress/);
  });
});

describe("many learners", () => {
  const createScores = (a, b, reviews = 1000) =>
    Object.entries({ a, b })
      .map(([model, logLoss]) => ({
        model,
        logLoss,
        dueCost: 1 / logLoss,
        auc: null,
        rmse: 0,
        focalLoss: 0,
        reviews,
      }))
      .sort((x, y) => x.logLoss - y.logLoss);
  const sixLearners = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6].map((loss) => createScores(0.9 * loss, loss));

  test("a log with under 100 scored reviews is excluded", () => {
    const comparison = compareLearners([createScores(9, 0.1, 10), [], ...sixLearners]);
    expect(comparison).toEqual(compareLearners(sixLearners));
    expect(comparison).toMatchObject({
      learners: 6,
      scores: [{ model: "a", logLoss: expect.closeTo(0.315, 12), reviews: 6000 }, { model: "b" }],
      verdict: {
        finding: "clear",
        prediction: { best: "a", rival: { low: expect.closeTo(0.1, 12) } },
        dueDates: { best: "b" },
      },
    });
  });

  test("five learners are insufficient, and mixed results are not significant", () => {
    expect(compareLearners(sixLearners.slice(1)).verdict.finding).toBe("tooLittle");
    expect(compareLearners([]).verdict.finding).toBe("tooLittle");
    expect(compareLearners([...sixLearners, createScores(0.5, 0.35)]).verdict.finding).toBe(
      "close",
    );
  });

  test("mismatched model sets and incomplete scores are rejected", () => {
    expect(() => compareLearners([...sixLearners, sixLearners[0].slice(1)])).toThrow(
      /a has 6 for 7/,
    );
    expect(() => compareLearners([[{ model: "a" }]])).toThrow(/learners\[0\]\[0\].logLoss/);
  });
});
