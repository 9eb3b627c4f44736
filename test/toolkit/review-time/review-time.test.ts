import { readdirSync, readFileSync } from "node:fs";
import { Scheduler } from "ebisu-wasm";
import {
  evaluateReviewTime,
  fitReviewTime,
  pretrainNetworks,
  sampleLearner,
} from "ebisu-wasm/review-time";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../../toolkit/data/random";
import { computeMean } from "../../../toolkit/data/statistics";
import { createDataset } from "../../../toolkit/evaluation/dataset";
import { FSRS7 } from "../../../toolkit/evaluation/fsrs/versions";
import { computeCovariates } from "../../../toolkit/review-time/covariates";
import { createDurationFilter } from "../../../toolkit/review-time/durations";
import { PUBLISHED_METHODS } from "../../../toolkit/review-time/methods";
import { buildNetworkInputs, computeHiddenColumns } from "../../../toolkit/review-time/network";
import bundledNetworks from "../../../toolkit/review-time/networks.json";
import { simulateLog, toCsv } from "../../../toolkit/reviews/simulated-log";
import { expectClose } from "../../support/models";
import { createTempDirectory, runCli, runCliJson } from "../../support/run";

const createScratchFile = createTempDirectory();
const log = simulateLog({ cards: 200, days: 90 });
const endTime = log.at(-1).time;
const untimedLog = log.map(({ duration, ...review }) => review);

describe.each(["absolute", "squared"])("by %s error", (loss) => {
  const random = createRandom(2);
  const createColumn = (getValue) => Float64Array.from({ length: 4000 }, getValue);
  const createIntegerColumn = (min, count) =>
    createColumn(() => min + Math.floor(count * random()));
  const covariates = {
    G: createIntegerColumn(1, 4),
    previousG: createIntegerColumn(1, 4),
    reps: createIntegerColumn(1, 30),
    agains: createIntegerColumn(0, 6),
    D: createIntegerColumn(1, 10),
    S: createIntegerColumn(1, 200),
    R: createColumn(random),
    days: createColumn(() => 5 * random()),
  };
  const network = bundledNetworks.networks[0].layers;
  const getRow = (i) =>
    Object.fromEntries(Object.entries(covariates).map(([name, values]) => [name, values[i]]));
  const fitMethod = (method, computeSeconds, settings = {}) => {
    const seconds = createColumn((_, i) => {
      // A fit by absolute error is robust to these outliers.
      return computeSeconds(getRow(i), i) + (loss === "absolute" && i % 20 === 0 ? 100 : 0);
    });
    return PUBLISHED_METHODS[method](
      { ...covariates, seconds },
      { loss, ridge: 0.01, network, ...settings },
    );
  };
  const computeMemoryStateSeconds = ({ R, S, reps, D }) =>
    4 + 6 * (1 - R) + 0.02 * S + 0.1 * reps + 0.5 * D;

  test.each([
    ["fsrs_r_linear", ({ R }) => 12 - 7 * R, [12, -7]],
    ["fsrs_r_grade_interact", ({ G, R }) => 20 - 2 * G - 9 * R + G * R, [20, -2, -9, 1]],
    ["fsrs_one_minus_r_s_reps_d_linear", computeMemoryStateSeconds, [4, 6, 0.02, 0.1, 0.5]],
  ])("%s recovers its coefficients", (method, computeSeconds, expected) => {
    expectClose(fitMethod(method, computeSeconds).weights, expected, 0.01);
  });

  // Under "absolute", 5% of rows are 100 seconds slower, which raises the mean by 5 and leaves the
  // median unchanged.
  test.each([
    ["fsrs_r_ridge", ({ R }) => 12 - 7 * R],
    ["fsrs_one_minus_r_s_reps_d_ridge", computeMemoryStateSeconds],
    [
      "poor_mans_fsrs",
      (row) =>
        9 +
        2 * Math.log1p(row.agains) -
        Math.log1p(row.reps) +
        3 * Math.exp(-0.3 * row.days) +
        row.G,
    ],
  ])("%s minimizes squared error regardless of the loss option", (method, computeSeconds) => {
    const residuals = fitMethod(method, computeSeconds)
      .predict(covariates)
      .map((seconds, i) => seconds - computeSeconds(getRow(i)));
    if (loss === "absolute") expect(computeMean(residuals)).toBeCloseTo(5, 3);
    else expect(Math.max(...residuals.map(Math.abs))).toBeLessThan(0.001);
  });

  test("per-rating methods recover each rating's coefficients", () => {
    expectClose(
      fitMethod("fsrs_r_linear_by_grades", ({ G, R }) => 5 * G - G * R).weights[3],
      [15, -3],
      0.01,
    );
    const scaledFit = fitMethod(
      "fsrs_one_minus_r_s_reps_d_linear_by_grade",
      (row) => row.G * computeMemoryStateSeconds(row),
    );
    expectClose(scaledFit.weights[2], [8, 12, 0.04, 0.2, 1], 0.01);
    expect(
      fitMethod("grade_median_4_4", ({ previousG, G }) => previousG + 10 * G).weights[23],
    ).toEqual([32]);
  });

  test("the network's last layer is fine-tuned on the learner", () => {
    const hiddenActivations = computeHiddenColumns(network, buildNetworkInputs(covariates));
    const computeSeconds = (_, i) =>
      2 * Math.exp(hiddenActivations.reduce((sum, units, j) => sum + units[i] * network[3][j], 0));
    expectClose(
      fitMethod("fsrs_dsr_grade_nn", computeSeconds).predict(covariates)[1],
      computeSeconds({}, 1),
      0.03,
    );
  });

  test("a large ridge penalty shrinks the slope to 0", () => {
    expect(
      Math.abs(fitMethod("fsrs_r_ridge", ({ R }) => 12 - 7 * R, { ridge: 1e7 }).weights[1]),
    ).toBeLessThan(0.01);
  });
});

test("a rating with too few rows falls back to the overall fit, and moving_avg updates after each row", () => {
  const G = Float64Array.from({ length: 41 }, (_, i) => (i === 0 ? 4 : 3));
  const covariates = { G, seconds: G.map((rating) => (rating === 4 ? 50 : 5)) };
  expect(PUBLISHED_METHODS.grade_median_4(covariates, {}).predict(covariates)[0]).toBe(5);
  expectClose(
    PUBLISHED_METHODS.moving_avg(covariates, {}).predict(covariates).slice(0, 2),
    [5, 5 * 10 ** 0.3],
    1e-5,
  );
});

describe("the duration predictor", () => {
  test("recovers a known effect of the rating, and adapts to a shift in mean duration", async () => {
    const random = createRandom(3);
    const slowAgainLog = log.map((review) => ({
      ...review,
      duration: (review.rating === 1 ? 9000 : 3000) * (0.9 + 0.2 * random()),
    }));
    const predictor = await fitReviewTime(slowAgainLog);
    const predictDuration = (rating) =>
      predictor.predict({ cardId: 7, time: endTime + 864e5, rating });
    expectClose([predictDuration(1), predictDuration(3)], [9000, 3000], 0.2);
    expect(predictDuration(undefined)).toSatisfy((time) => time > 2500 && time < 9000);
    for (let i = 0; i < 200; i++)
      predictor.observe({ cardId: `new ${i}`, time: endTime + i, rating: 3, duration: 30_000 });
    expect(predictDuration(3)).toBeGreaterThan(20_000);
    expect(() => predictDuration(5)).toThrow(/rating/);
  });

  test("has a lower MAE than every published method on heterogeneous cards", async () => {
    const scores = await evaluateReviewTime(log);
    expect([scores.length, scores[0].method]).toEqual([15, "log_duration"]);
    const scoresWithFirstReviews = await evaluateReviewTime(log, {
      methods: ["const"],
      firstReviews: true,
    });
    expect(scoresWithFirstReviews[0].reviews).toBeGreaterThan(scores[0].reviews);
  });

  test("yields forecast minutes that match the log's mean duration", async () => {
    const predictor = await fitReviewTime(log);
    const [{ reviews, minutes }] = new Scheduler()
      .replay(log)
      .forecast({ from: endTime, clock: predictor });
    const sumValues = (values) => values.reduce((a, b) => a + b);
    expectClose(
      (6e4 * sumValues(minutes)) / sumValues(reviews),
      sumValues(log.map(({ duration }) => duration)) / log.length,
      0.25,
    );
  });
});

test("durations of 0, over 30 minutes or at the cap are not scored", async () => {
  const counts = [];
  for (const duration of [5001, 0, 31 * 6e4, 60_000]) {
    const modifiedLog = log.map((review, i) => (i % 4 ? review : { ...review, duration }));
    counts.push((await evaluateReviewTime(modifiedLog, { methods: ["const"] }))[0].reviews);
  }
  expect(counts.map((count) => Math.round((4 * count) / counts[0]))).toEqual([4, 3, 3, 3]);
});

test.each([
  ["two caps", { 60000: 400, 120000: 300 }, [60000, 120000]],
  [
    "rare caps together with a frequent cap",
    { 30000: 900, 60000: 15, 180000: 12 },
    [30000, 60000, 180000],
  ],
  ["no cap at a frequent non-integer number of seconds", { 60001: 400 }, []],
  ["no cap in durations rounded to seconds", { 4000: 300, 5000: 400, 6000: 200 }, []],
  ["no cap where other values are nearly as frequent", { 4321: 50, 60000: 400 }, []],
])("cap detection finds %s", (_, counts, caps) => {
  const injectedDurations = Object.entries(counts).flatMap(([duration, count]) =>
    Array(count).fill(Number(duration)),
  );
  const duration = Float64Array.from([
    ...log.map((review) => review.duration),
    ...injectedDurations,
  ]);
  const isUsable = createDurationFilter({ columns: { duration } });
  expect([...new Set(duration)].filter((value) => !isUsable(value)).sort((a, b) => a - b)).toEqual(
    caps,
  );
});

test("the published methods use elapsed calendar days", () => {
  const reviews = [5, 27, 29, 100].map((hour) => ({
    cardId: 1,
    time: 1e4 * 864e5 + hour * 36e5,
    rating: 3,
  }));
  const weights = FSRS7.weights.map(([weight]) => weight);
  expect([
    ...computeCovariates(createDataset(reviews, {}), weights, Int32Array.of(0, 1, 2, 3)).days,
  ]).toEqual([0, 0, 1, 3]);
});

test("no learner is scored by a network that was pretrained on that learner's log", async () => {
  const samples = [
    await sampleLearner(log),
    await sampleLearner(simulateLog({ cards: 50, days: 60, seed: 2 })),
  ];
  const { version, networks } = pretrainNetworks(samples);
  const scoreNetworks = (networkSubset) =>
    evaluateReviewTime(log.slice(99), {
      methods: ["fsrs_dsr_grade_nn", "user_median"],
      networks: { version, networks: networkSubset },
    });
  expect((await scoreNetworks(networks.toReversed()))[0]).toEqual(
    (await scoreNetworks([networks[0]]))[0],
  );
  expect((await scoreNetworks([networks[0]]))[0].method).toBe("fsrs_dsr_grade_nn");
  expect((await scoreNetworks([networks[1]])).map(({ method }) => method)).toEqual(["user_median"]);
});

test("the time command caches, saves and reports", async () => {
  const reviews = log.map((review) => ({ ...review, cardId: `=${review.cardId}` }));
  const args = [
    "time",
    createScratchFile("log.csv", toCsv(reviews)),
    "--cache",
    createScratchFile("cache"),
  ];
  const firstScores = runCliJson(
    ...args,
    "--save",
    createScratchFile("saved"),
    "--report",
    createScratchFile("time.html"),
  );
  expect([readdirSync(createScratchFile("cache")).length, runCliJson(...args)]).toEqual([
    1,
    firstScores,
  ]);
  expect(firstScores.map(({ mae }) => mae)).toEqual(
    (await evaluateReviewTime(reviews)).map(({ mae }) => mae),
  );
  const [predictions, weights] = readdirSync(createScratchFile("saved")).map((name) =>
    readFileSync(createScratchFile(`saved/${name}`), "utf8"),
  );
  expect(predictions.split("\n")[1]).toMatch(/^"'=\d+"/);
  expect(JSON.parse(weights).weights.user_median).toHaveLength(5);
  expect(readFileSync(createScratchFile("time.html"), "utf8")).toMatch(/<svg.*log_duration/s);
});

test("a log without durations is rejected for timing, and its forecast has only review counts", async () => {
  const path = createScratchFile("untimed.csv", toCsv(untimedLog));
  await expect(fitReviewTime(untimedLog)).rejects.toThrow(/no durations/);
  expect(runCli("time", path)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/no durations/),
  });
  const [forecast] = runCliJson("forecast", path);
  expect([forecast.reviews.length, forecast.minutes]).toEqual([30, undefined]);
});
