import { test } from "vitest";
import { averageTimeScores } from "../../../toolkit/review-time/pooling";
import { scoreTimes } from "../../../toolkit/review-time/scores";
import { expectClose } from "../../support/models";

const RECALLS = [0.62, 0.72, 0.87, 0.97];

/**
 * Scores a learner with `counts[i]` reviews at RECALLS[i], each taking `scale` × `curve[i]`
 * seconds. Predictions are half the actual duration.
 */
function scoreLearner(scale, curve, counts) {
  const createColumn = (values) =>
    Float64Array.from(counts.flatMap((count, i) => Array(count).fill(values[i])));
  const actualSeconds = createColumn(curve).map((time) => scale * time);
  return scoreTimes(
    "method",
    actualSeconds,
    actualSeconds.map((time) => time / 2),
    createColumn(RECALLS),
  );
}

test.each([
  ["flat", [1, 1, 1, 1]],
  ["falling", [2, 1.5, 1, 0.8]],
])(
  "pooling preserves a %s duration-recall curve given a slow learner with high recall",
  (_, curve) => {
    const learners = [
      scoreLearner(3, curve, [500, 300, 100, 0]),
      scoreLearner(21, curve, [0, 1, 20, 70]),
    ];
    const { buckets, mae } = averageTimeScores(learners);
    expectClose(
      buckets.map(({ trueRatio }) => trueRatio),
      curve,
      1e-4,
    );
    expectClose(
      buckets.map(({ trueMean, predictedMean }) => [trueMean, predictedMean]),
      curve.map((time) => [12 * time, 6 * time]),
      1e-4,
    );
    expectClose(mae, (learners[0].mae + learners[1].mae) / 2, 1e-12);
  },
);

test("pooling preserves a constant prediction of 7 seconds across learner scales", () => {
  const learners = [
    [3, [0.62, 0.62, 0.87]],
    [21, [0.87, 0.97, 0.97]],
  ].map(([seconds, recalls]) => {
    const createFilledArray = (value) => new Float64Array(3).fill(value);
    return scoreTimes(
      "const",
      createFilledArray(seconds),
      createFilledArray(7),
      Float64Array.from(recalls),
    );
  });
  const predictedMeans = averageTimeScores(learners).buckets.map(
    ({ predictedMean }) => predictedMean,
  );
  expectClose(predictedMeans, [7, 7, 7], 1e-9);
});
