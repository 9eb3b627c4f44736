import { evaluate } from "ebisu-wasm/fit";
import { expect, test } from "vitest";
import { addCurveDueFlags } from "../../../toolkit/evaluation/due-cost";

const DAY = 864e5;
const NOON = Date.UTC(2025, 0, 1, 12);

/**
 * Creates one two-review card per case: [firstRating, elapsedDays, secondRating]. The first case is
 * used for training only.
 */
const createLog = (cases) =>
  cases.flatMap(([firstRating, elapsedDays, secondRating], cardId) => [
    { cardId, time: NOON + (100 * cardId - elapsedDays) * DAY, rating: firstRating },
    { cardId, time: NOON + 100 * cardId * DAY, rating: secondRating },
  ]);

// Recall reaches 0.95, 0.9, 0.85 and 0.8 after 2.6, 5.2, 7.8 and 10.4 days, so the due days are 3,
// 5, 8 and 10.
const linearModel = addCurveDueFlags({
  name: "linear",
  predict: ({ scored, asked, previous, log }) =>
    Array.from(scored, (row) => 1 - (asked[row] - log.columns.time[previous[row]]) / (52 * DAY)),
});
const computeDueCost = async (cases, model = linearModel) =>
  (await evaluate(createLog(cases), { models: [model] }))[0].dueCost;

test.each([
  [
    "a failure before every due day costs 100 r for each retention r",
    [3, 2, 1],
    (95 + 90 + 85 + 80) / 4,
  ],
  [
    "a failure on a due day costs only for retentions with a later due day",
    [3, 5, 1],
    (85 + 80) / 4,
  ],
  ["a failure after every due day costs 0", [3, 10, 1], 0],
  ["a pass before every due day costs 0", [3, 2, 3], 0],
  ["a pass on or after a due day costs 100 (1 − r)", [2, 8, 2], (5 + 10 + 15) / 4],
  ["a pass one day before a due day costs 0 for that retention", [4, 7, 4], (5 + 10) / 4],
])("%s", async (_, review, expected) => {
  expect(await computeDueCost(Array(6).fill(review))).toBeCloseTo(expected, 10);
});

test("dueCost includes only test-fold reviews at least two days after a pass", async () => {
  const [trainingCase, afterLapseCase, nextDayCase] = [
    [3, 2, 1],
    [1, 2, 1],
    [3, 1, 1],
  ];
  const cases = [trainingCase, afterLapseCase, nextDayCase, [3, 5, 1], [3, 8, 3], [3, 2, 3]];
  expect(await computeDueCost(cases)).toBeCloseTo((41.25 + 7.5 + 0) / 3, 10);
  expect(await computeDueCost(Array(6).fill(nextDayCase))).toBeNull();
});

test("a custom areDue is optional, and is called and validated if present", async () => {
  const cases = Array(6).fill([3, 4, 3]);
  const { name, predict } = linearModel;
  const isAlwaysDue = ({ outcomes }, _, retentions) => retentions.map(() => outcomes.map(() => 1));
  expect(await computeDueCost(cases, { name, predict, areDue: isAlwaysDue })).toBeCloseTo(12.5, 10);
  expect(await computeDueCost(cases, { name, predict })).toBeNull();
  await expect(computeDueCost(cases, { name, predict, areDue: () => [] })).rejects.toThrow(
    /areDue of model linear returned 0 flags/,
  );
});
