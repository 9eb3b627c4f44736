import { auc } from "ebisu-wasm/fit";
import { fitTracer, loadTracer } from "ebisu-wasm/tracing";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../../toolkit/data/random";
import { expectClose } from "../../support/models";
import { createTempDirectory, runCliJson } from "../../support/run";

const createScratchFile = createTempDirectory();
const roundTripJson = (value) => JSON.parse(JSON.stringify(value));
const getOutcomes = (interactions) => interactions.map(({ correct }) => Number(correct));

/**
 * Each page of four questions has one random outcome, so earlier pages have no predictive value.
 */
function simulateRandomBundles(firstUserId, userCount, getBundleFields) {
  const random = createRandom(firstUserId);
  return Array.from({ length: 10 * userCount }, (_, i) => {
    const [userId, page] = [firstUserId + Math.floor(i / 10), i % 10];
    const [correct, firstItemId] = [random() < 0.5, 4 * Math.floor(6 * random())];
    return [0, 1, 2, 3].map((k) => ({
      userId,
      itemId: firstItemId + k,
      skillId: k % 2,
      correct,
      ...getBundleFields(page, k),
    }));
  }).flat();
}

async function computeAucs(getBundleFields) {
  let validationAuc = Number.NaN;
  const onValidation = (score) => {
    validationAuc = score.auc;
  };
  const tracer = await fitTracer(simulateRandomBundles(1, 300, getBundleFields), {
    onValidation,
    rounds: 60,
  });
  const testSet = simulateRandomBundles(1000, 100, getBundleFields);
  return [validationAuc, auc(await tracer.replay(testSet), getOutcomes(testSet))];
}

test.each([
  ["a bundleId", (page, k) => ({ bundleId: page, time: 9000 * (4 * page + k) })],
  ["a bundleId with no times", (page) => ({ bundleId: `page ${page}` })],
  ["a timestamp", (page) => ({ time: 9000 * page })],
])("interactions that share %s do not leak outcomes to each other", async (_, getBundleFields) => {
  for (const score of await computeAucs(getBundleFields))
    expect(Math.abs(score - 0.5)).toBeLessThan(0.06);
});

test.each([
  ["a placeholder timestamp", () => ({ time: 0 })],
  ["only a date", (page) => ({ time: new Date(2025, 2, 25 + page) })],
  ["a timestamp but not their bundleId", (page, k) => ({ time: 9000 * page, bundleId: k })],
])("interactions that share %s are not bundled", async (_, getBundleFields) => {
  for (const score of await computeAucs(getBundleFields)) expect(score).toBeGreaterThan(0.9);
});

describe.each(["trees", "blend"])("the %s model", async (model) => {
  const getBundleFields = (page) => ({ bundleId: page, time: page % 3 ? 9000 * page : undefined });
  // Users with odd ids are always correct, so the history has predictive value.
  const applyAbility = (interaction) => ({
    ...interaction,
    correct: interaction.correct || interaction.userId % 2 === 1,
  });
  const options = { model, window: 8, width: 8, layers: 1, epochs: 2, rounds: 30 };
  const savedTracer = roundTripJson(
    await fitTracer(simulateRandomBundles(1, 60, getBundleFields).map(applyAbility), options),
  );
  const testSet = simulateRandomBundles(1000, 1, getBundleFields);
  const batchPredictions = await (await loadTracer(savedTracer)).replay(testSet);

  test("applies all of a bundle's outcomes, and only after the bundle ends", async () => {
    for (const flippedIndex of [8, 9, 10, 11]) {
      const modifiedPredictions = await (await loadTracer(savedTracer)).replay(
        testSet.with(flippedIndex, {
          ...testSet[flippedIndex],
          correct: !testSet[flippedIndex].correct,
        }),
      );
      expect(modifiedPredictions.slice(0, 12)).toEqual(batchPredictions.slice(0, 12));
      expect(modifiedPredictions.slice(12, 16)).not.toEqual(batchPredictions.slice(12, 16));
    }
  });

  test("predict matches replay despite mid-bundle serialization and queries for other bundles", async () => {
    let tracer = await loadTracer(savedTracer);
    const singlePredictions = [];
    for (const { correct, ...query } of testSet) {
      if (singlePredictions.length % 13 === 1) tracer = await loadTracer(roundTripJson(tracer));
      await tracer.predict({ ...query, bundleId: "another" });
      singlePredictions.push(await tracer.predict(query));
      tracer.observe({ ...query, correct });
    }
    expectClose(singlePredictions, batchPredictions, 1e-5);
  });
});

test("an invalid bundleId or a corrupt saved bundle is rejected", async () => {
  const tracer = await fitTracer([{ userId: 1, itemId: 1, bundleId: 1, correct: true }]);
  const savedTracer = roundTripJson(tracer);
  await expect(tracer.predict({ userId: 1, itemId: 1, bundleId: {} })).rejects.toThrow(/bundleId/);
  for (const corruptFields of [{ waiting: [[0, 0, 2]] }, { bundle: null }]) {
    const learners = [{ ...savedTracer.learners[0], ...corruptFields }];
    await expect(loadTracer({ ...savedTracer, learners })).rejects.toThrow(
      /learner\.(waiting|bundle)/,
    );
  }
});

test("the trace command treats Riiid's task containers as bundles", () => {
  const writeRiiidFile = (name, firstUserId, userCount) => {
    const rows = simulateRandomBundles(firstUserId, userCount, (page, k) => ({
      page,
      time: 9000 * page + k,
    })).map(({ userId, itemId, time, page, correct }) => [time, userId, itemId, 0, page, +correct]);
    const header =
      "timestamp,user_id,content_id,content_type_id,task_container_id,answered_correctly";
    return createScratchFile(name, [header, ...rows].join("\n"));
  };
  const scores = runCliJson(
    "trace",
    writeRiiidFile("train.csv", 1, 300),
    writeRiiidFile("test.csv", 1000, 100),
  );
  expect(scores.map((score) => Math.abs(score.auc - 0.5) < 0.06)).toEqual([true, true]);
});
