import { auc } from "ebisu-wasm/fit";
import { fitTracer, loadTracer, messup, mixup, readInteractions } from "ebisu-wasm/tracing";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../../toolkit/data/random";
import { expectClose } from "../../support/models";
import { createTempDirectory, runCliJson, runModule } from "../../support/run";

/** Simulates `userCount` learners with per-skill abilities, on items of varying difficulty. */
function simulateInteractions(firstUserId, userCount) {
  const random = createRandom(firstUserId);
  return Array.from({ length: userCount }, (_, user) => {
    const abilities = [0, 1, 2].map(() => 4 * random() - 2);
    return Array.from({ length: 30 }, (_, step) => {
      const itemId = Math.floor(24 * random());
      const correct = random() < 1 / (1 + Math.exp(itemId / 6 - 2 - abilities[itemId % 3]));
      return {
        userId: firstUserId + user,
        itemId,
        skillId: `skill ${itemId % 3}`,
        time: 9000 * step,
        correct,
      };
    });
  }).flat();
}

const [trainingSet, testSet] = [simulateInteractions(1, 200), simulateInteractions(1000, 20)];
const createScratchFile = createTempDirectory();
const outcomes = testSet.map(({ correct }) => Number(correct));
const SMALL_MODEL_OPTIONS = { window: 8, width: 8, layers: 1, epochs: 16 };
const roundTripJson = (value) => JSON.parse(JSON.stringify(value));

describe.each(["trees", "sequence", "blend"])("the %s model", async (model) => {
  const savedTracer = roundTripJson(
    await fitTracer(trainingSet, { model, ...SMALL_MODEL_OPTIONS }),
  );
  const batchPredictions = await (await loadTracer(savedTracer)).replay(testSet);

  test("predicts unseen learners", () => {
    expect(auc(batchPredictions, outcomes)).toBeGreaterThan(0.76);
  });

  test("predict matches replay across serialization", async () => {
    let tracer = await loadTracer(savedTracer);
    const singlePredictions = [];
    for (const { correct, ...query } of testSet.slice(0, 60)) {
      if (singlePredictions.length === 45) tracer = await loadTracer(roundTripJson(tracer));
      singlePredictions.push(await tracer.predict(query));
      tracer.observe({ ...query, correct });
    }
    expectClose(singlePredictions, batchPredictions.slice(0, 60), 1e-5);
  });

  test("has no prediction that depends on the predicted outcome or a later one", async () => {
    const flippedSet = testSet.map((interaction, i) => ({
      ...interaction,
      correct: i < 43 ? interaction.correct : !interaction.correct,
    }));
    const modifiedPredictions = await (await loadTracer(savedTracer)).replay(flippedSet);
    expect(modifiedPredictions.slice(0, 44)).toEqual(batchPredictions.slice(0, 44));
    expect(modifiedPredictions[44]).not.toBe(batchPredictions[44]);
  });

  test("accepts unseen items and skills, and missing times", async () => {
    const edgeCases = [
      { itemId: "new" },
      { itemId: "new", skillId: "new" },
      { itemId: 3, time: new Date() },
    ];
    const predictions = await (await loadTracer(savedTracer)).replay(
      edgeCases.map((interaction) => ({ userId: 1, correct: true, ...interaction })),
    );
    expect(predictions.every((p) => p > 0.01 && p < 0.99)).toBe(true);
  });
});

test("item statistics are out of fold: single-learner items do not leak labels", async () => {
  const random = createRandom(9);
  const randomInteractions = Array.from({ length: 6000 }, (_, i) => ({
    userId: i % 100,
    itemId: i,
    correct: random() < 0.5,
  }));
  let validationAuc = 1;
  await fitTracer(randomInteractions, {
    onValidation: ({ auc }) => {
      validationAuc = auc;
    },
  });
  expect(validationAuc).toBeLessThan(0.56);
});

test("one interaction suffices to fit, and invalid input leaves the state unchanged", async () => {
  const tracer = await fitTracer(trainingSet.slice(0, 1));
  const savedTracer = roundTripJson(tracer);
  await expect(tracer.replay([testSet[0], { ...testSet[1], correct: "yes" }])).rejects.toThrow(
    /correct.*interactions\[1\]/,
  );
  expect(() => tracer.observe({ userId: 1, correct: true })).toThrow(/itemId/);
  await expect(fitTracer([])).rejects.toThrow(/empty/);
  await expect(loadTracer({ ...savedTracer, version: 3 })).rejects.toThrow(/newer/);
  await expect(loadTracer({ ...savedTracer, items: [1, 0, 2, 0] })).rejects.toThrow(
    "duplicate id 0 in items",
  );
  await expect(
    loadTracer({ ...savedTracer, forest: { ...savedTracer.forest, leaves: [] } }),
  ).rejects.toThrow(/forest.leaves/);
  expect(roundTripJson(tracer)).toEqual(savedTracer);
});

test("the JavaScript fallback builds the same trees as WebAssembly", async () => {
  const trainingSubset = trainingSet.slice(0, 900);
  const leaves = runModule(`
    WebAssembly.Module = function () { throw new Error("WebAssembly is disabled"); };
    const { fitTracer } = await import("ebisu-wasm/tracing");
    console.log(JSON.stringify((await fitTracer(${JSON.stringify(trainingSubset)}, { rounds: 1 })).toJSON().forest.leaves));`);
  expectClose(
    leaves,
    (await fitTracer(trainingSubset, { rounds: 1 })).toJSON().forest.leaves,
    1e-9,
    1e-3,
  );
});

describe("Messup", () => {
  const batches = [1, 2, 4, 8].map((x) => ({
    inputs: [x, -x],
    labels: Uint8Array.of(x === 2, x !== 2),
  }));

  test("mixes inputs and labels with the same weights, and resets each cycle", () => {
    const mixedBatches = [...messup(batches, { smoothing: 0.75, cycle: 3 })];
    expect(mixedBatches.map(({ inputs }) => inputs[0])).toEqual([1, 1.75, 3.4375, 8]);
    expect([...mixedBatches[2].labels]).toEqual([0.1875, 0.8125]);
    expect(() => [...messup([{ x: [1] }, { x: [1, 2] }])]).toThrow(/equal size/);
  });

  test("equals unmixed training only if smoothing is 1", async () => {
    const trainWeights = async (options) =>
      (
        await fitTracer(trainingSet.slice(0, 1500), {
          model: "sequence",
          ...SMALL_MODEL_OPTIONS,
          epochs: 1,
          ...options,
        })
      ).toJSON().sequence;
    const baselineWeights = await trainWeights({});
    expect(await trainWeights({ messup: { smoothing: 1 } })).toEqual(baselineWeights);
    expect(await trainWeights({ messup: true })).not.toEqual(baselineWeights);
    expect(await trainWeights({ mixup: true })).not.toEqual(baselineWeights);
  });

  test("Mixup mixes entire examples, with one weight for inputs and labels", () => {
    const [{ x, y }] = mixup([{ x: [0, 10, 1, 20], y: [0, 1] }], 2, { alpha: 1 });
    expect(y[0]).toSatisfy((weight) => weight > 0 && weight < 1);
    expectClose(x, [y[0], 10 + 10 * y[0], 1 - y[0], 20 - 10 * y[0]], 1e-12);
  });
});

test("the trace command reads both formats", async () => {
  const toGenericTsv = (rows) =>
    [
      "user_id\titem_id\ttimestamp\tcorrect",
      ...rows.map((row) => [row.userId, row.itemId, row.time, +row.correct].join("\t")),
    ].join("\n");
  const toRiiidCsv = (rows) =>
    [
      "user_id,content_id,content_type_id,timestamp,answered_correctly,prior_question_elapsed_time",
      "1,77,1,5,-1,",
      ...rows.map((row) => [row.userId, row.itemId, 0, row.time, +row.correct, ""]),
    ].join("\n");
  const [genericScores, riiidScores] = [toGenericTsv, toRiiidCsv].map((format) =>
    runCliJson(
      "trace",
      createScratchFile("train", format(trainingSet)),
      createScratchFile("test", format(testSet)),
    ),
  );
  expect(riiidScores).toEqual(genericScores);
  expect(genericScores[0]).toMatchObject({
    learners: "test",
    auc: expect.toSatisfy((value) => value > 0.7),
  });
  await expect(readInteractions(Buffer.from("user_id,item_id,correct\n1,2,maybe"))).rejects.toThrow(
    /line 2: correct/,
  );
});
