import * as ebisuJs from "ebisu-js";
import { Deck, split3, v2 } from "ebisu-wasm";
import * as dropIn from "ebisu-wasm/v2";
import { expect, test } from "vitest";
import { expectClose } from "../support/models";

const model = [3, 4, 24];

test.each([
  ["updateRecall", [model, true, 1, 30]],
  ["updateRecall", [model, false, 1, 30]],
  ["updateRecall", [[3, 4, "24"], "0.8", 1, "30", "0.1"]],
  ["updateRecall", [model, 1, 2, 30, Number.NaN]],
  ["updateRecall", [model, 1, 1, 30, undefined, false, "12"]],
  ["updateRecall", [model, 1, 1, 30, undefined, false, false]],
  ["updateRecall", [model, 1, 1, 30, undefined, true, -1]],
  ["updateRecall", [Float64Array.from(model), 1, 1, 30]],
  ["predictRecall", [model, "10", true]],
  ["predictRecall", [model, { valueOf: () => 10 }]],
  ["predictRecall", [Float32Array.from(model), 10]],
  ["predictRecall", [[...model, "2027-01-04"], 10]],
  ["modelToPercentileDecay", [model, 1]],
  ["modelToPercentileDecay", [Int32Array.from(model), "0.8"]],
  ["rescaleHalflife", [[...model, 1], "2"]],
  ["defaultModel", ["24", "3"]],
])("%s%j matches ebisu-js", (name, args) => {
  const [expected, ...actualResults] = [ebisuJs, dropIn, v2].map((api) =>
    [api[name](...args)].flat(),
  );
  // ebisu-js solves for the halflife with a tolerance of 1e-4, which gives a larger error in α.
  for (const result of actualResults) expectClose(result, expected.map(Number), 1e-3);
});

test("Deck accepts the v2 module as a family, and coerces models as v2 does", () => {
  const deck = new Deck(dropIn).set("a", [3, 4, "24", "note"], 0);
  expect(Deck.fromBytes(deck.toBytes(), dropIn).get("a").model).toEqual(model);
});

test.each([0.05, 1.25, 4, 1e6])("split3.fromV2 preserves the halflife at α = %d", (alpha) => {
  for (const time of [1e-6, 1, 242, 87600, 1e12]) {
    for (const prior of [
      [alpha, alpha, time],
      [alpha, 3, time],
    ]) {
      const converted = split3.fromV2(prior);
      expectClose(split3.modelToPercentileDecay(converted), v2.modelToPercentileDecay(prior), 1e-8);
      expect(converted[0][1]).toBe(v2.rescaleHalflife(prior)[0]);
    }
  }
});
