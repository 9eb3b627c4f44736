import { Scheduler } from "ebisu-wasm";
import {
  auc,
  binnedRmse,
  evaluate,
  fit,
  focalLogLikelihood,
  gridSearch,
  logLoss,
  models,
} from "ebisu-wasm/fit";
import { describe, expect, test } from "vitest";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { expectClose, families } from "../../support/models";

const [HOUR, DAY] = [36e5, 864e5];
const log = simulateLog({ cards: 150, days: 80 });
const getDayIndex = (time) => Math.floor((time - 4 * HOUR) / DAY);

/** Returns the predictions of `model` in the last cross-validation fold of `reviews`. */
async function collectPredictions(model, reviews) {
  let predictions = [];
  const predict = async (data, parameters) => {
    predictions = [...(await model.predict(data, parameters))];
    return predictions;
  };
  await evaluate(reviews, { models: [{ ...model, predict }] });
  return predictions;
}

const lastDayByCard = new Map();
const scoredRows = log.flatMap(({ cardId, time }, row) => {
  const isScored = getDayIndex(time) > (lastDayByCard.get(cardId) ?? Infinity);
  lastDayByCard.set(cardId, getDayIndex(time));
  return isScored ? [row] : [];
});

test.each(Object.keys(models))(
  "%s: no prediction depends on the predicted review or a later one",
  async (name) => {
    const firstModifiedIndex = scoredRows.length - 40;
    const modifiedLog = log.map((review, row) => {
      if (row < scoredRows[firstModifiedIndex]) return review;
      // Keep the predicted review's duration: it determines the prompt time, which is a valid
      // input.
      return {
        ...review,
        rating: review.rating > 1 ? 1 : 4,
        duration: row === scoredRows[firstModifiedIndex] ? review.duration : 1,
      };
    });
    const [originalPredictions, modifiedPredictions] = [
      await collectPredictions(models[name], log),
      await collectPredictions(models[name], modifiedLog),
    ];
    expect(originalPredictions).toHaveLength(scoredRows.length);
    expect(modifiedPredictions.slice(0, firstModifiedIndex + 1)).toEqual(
      originalPredictions.slice(0, firstModifiedIndex + 1),
    );
  },
);

test("the scheduler's score equals a reference computed with fit and Scheduler", async () => {
  const foldSize = Math.floor(scoredRows.length / 6);
  const [predictions, outcomes] = [[], []];
  for (let fold = 5; fold > 0; fold--) {
    const rows = scoredRows.slice(-fold * foldSize).slice(0, foldSize);
    const training = log.slice(0, rows[0]);
    const scheduler = new Scheduler({ parameters: await fit(training) }).replay(training);
    for (let row = rows[0]; row <= rows.at(-1); row++) {
      const { cardId, time, duration, rating } = log[row];
      if (rows.includes(row)) {
        predictions.push(scheduler.recall(cardId, Math.max(time - duration, log[row - 1].time)));
        outcomes.push(Number(rating > 1));
      }
      scheduler.review(log[row]);
    }
  }
  const [score] = await evaluate(log, { models: ["scheduler"] });
  expect(score).toMatchObject({ logLoss: logLoss(predictions, outcomes), reviews: 5 * foldSize });
});

test("fitting reduces the log loss of each fittable model", async () => {
  const scores = await evaluate(simulateLog({ cards: 150, days: 80, ability: 0.1 }), {
    models: Object.keys(models),
  });
  const getLogLoss = (name) => scores.find(({ model }) => model === name).logLoss;
  for (const name of ["split3", "ensemble", "powerLaw", "v2", "fsrs6", "fsrs7", "hlr"]) {
    expect(getLogLoss(`${name}:fitted`), name).toBeLessThan(getLogLoss(name));
  }
});

test("invalid models and logs with too few reviews are rejected", async () => {
  await expect(evaluate(log, { models: ["sm2"] })).rejects.toThrow(/scheduler.*"sm2"/);
  await expect(evaluate(log, { models: [{ name: "custom", predict: () => [] }] })).rejects.toThrow(
    /custom predicted undefined/,
  );
  await expect(evaluate(log.slice(0, 3))).rejects.toThrow(/too few reviews/);
});

describe("losses", () => {
  const [predictions, outcomes] = [
    [0.9, 0.6, 0.6, 0.2],
    [1, 1, 0, 0],
  ];

  test("log loss, AUC and binned RMSE match their closed forms", () => {
    expectClose(logLoss(predictions, outcomes), -Math.log(0.9 * 0.6 * 0.4 * 0.8) / 4, 1e-14);
    expect([auc(predictions, outcomes), auc([0.5], [1])]).toEqual([3.5 / 4, null]);
    expectClose(
      binnedRmse(predictions, outcomes, [0, 1, 1, 1]),
      Math.sqrt((0.01 + 3 * (0.4 / 3) ** 2) / 4),
      1e-14,
    );
    expect(() => logLoss([2], [1])).toThrow(/predictions\[0\]/);
  });

  test("the focal log-likelihood matches its closed form for each quiz type", () => {
    const [P, Q] = [0.7 ** 0.09, 0.3 ** 0.49];
    const actual = [[1], [0], [0.9, 1, 0.2], [0.1], [2, 5]].map((quiz) =>
      focalLogLikelihood(0.7, ...quiz),
    );
    const expected = [P, Q, 0.9 * P + 0.2 * (1 - P), 0.1 * (1 - Q) + 0.9 * Q, 10 * P ** 2 * Q ** 3];
    expectClose(actual, expected.map(Math.log), 1e-12);
  });
});

test("gridSearch collapses each run of reviews into its first failure", () => {
  const reviews = [
    [0, 3],
    [1, 3],
    [30, 3],
    [31, 1],
    [32, 1],
    [80, 4],
  ].map(([hour, rating]) => ({ cardId: 1, time: hour * HOUR, rating }));
  const { family, predict } = families[0];
  const firstPrediction = predict([3, 3, 20], 31);
  const secondPrediction = predict(family.updateRecall([3, 3, 20], 0, 1, 31), 49);
  const options = { model: "v2", alphaBetas: [3], halflives: [20, 1e6] };
  const expectedFocalLoss =
    -(focalLogLikelihood(firstPrediction, 0) + focalLogLikelihood(secondPrediction, 2, 2)) / 2;
  expectClose(
    gridSearch(reviews, options).best,
    { alphaBeta: 3, halflife: 20, loss: expectedFocalLoss },
    1e-9,
  );
  expectClose(
    gridSearch(reviews, { ...options, loss: "log" }).best.loss,
    logLoss([firstPrediction, secondPrediction], [0, 1]),
    1e-9,
  );
});

test("predictions truncated by an integer array are rejected", async () => {
  const truncatingModel = { name: "custom", predict: (data) => data.scored.map(() => 0.8) };
  await expect(evaluate(log, { models: [truncatingModel] })).rejects.toThrow(
    /returned an integer typed array/,
  );
});
