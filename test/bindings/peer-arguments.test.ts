// Positional arguments of other Ebisu libraries are either implemented or rejected by name.

import { ensemble, powerLaw, split3, v2 } from "ebisu-wasm";
import { describe, expect, test } from "vitest";
import { expectClose } from "../support/models";

// The weights are about 0.9, 0.09, 0.009, 0.0009 and 0.00009.
const prior = ensemble.initModel({ firstHalflife: 10 });
const listUpdatedIndices = (model) =>
  [...model.keys()].filter((index) => model[index].time !== prior[index].time);

describe("ensemble thresholds", () => {
  // After 50 hours, a failure multiplies each time by 0.618 to 0.896, and a pass by more than 1.
  test.each([
    [0, undefined, undefined, [0]],
    [0, null, null, [0]],
    [0, 0, undefined, [0, 1, 2, 3, 4]],
    [0, undefined, 0.05, [0, 1]],
    [0, undefined, 0.005, [0, 1, 2]],
    [0, undefined, 2, []],
    [1, undefined, undefined, [0, 1, 2, 3, 4]],
    [1, 1.01, undefined, [0, 1, 2]],
    [1, Infinity, undefined, [0]],
  ])(
    "successes %d with thresholds %s and %s updates atoms %j",
    (successes, ratio, weight, indices) => {
      const model = ensemble.updateRecall(prior, successes, 1, 50, undefined, ratio, weight);
      expect(listUpdatedIndices(model)).toEqual(indices);
    },
  );

  test("weightThreshold applies to the sum of an atom's weight and the later ones", () => {
    // Atom 1 has a weight of 0.09 alone, and 0.1 with atoms 2 to 4.
    const model = ensemble.updateRecall(prior, 0, 1, 50, undefined, 1, 0.095);
    expect(listUpdatedIndices(model)).toEqual([0, 1]);
  });

  test.each([
    [1, 1, 30, undefined],
    [0, 1, 30, undefined],
    [0, 1, 0, undefined],
    [0.8, 1, 300, 0.1],
    [2, 5, 3000, undefined],
  ])("thresholds near the defaults give the default result for %d of %d at %d", (...quiz) => {
    const listNumbers = (model) => model.flatMap(Object.values);
    expectClose(
      listNumbers(ensemble.updateRecall(prior, ...quiz, 0.9 + 1e-9, 0.9 + 1e-9)),
      listNumbers(ensemble.updateRecall(prior, ...quiz)),
      1e-10,
    );
  });

  test.each([
    [RangeError, /updateThreshold.*-1/, [-1]],
    [TypeError, /updateThreshold.*false/, [false]],
    [RangeError, /weightThreshold.*NaN/, [0.9, Number.NaN]],
  ])("throws %o matching %s", (errorClass, message, thresholds) => {
    const update = () => ensemble.updateRecall(prior, 1, 1, 5, undefined, ...thresholds);
    expect(update).toThrow(errorClass);
    expect(update).toThrow(message);
  });
});

describe.each([
  ["split3", split3, split3.initModel({ halflife: 24 })],
  ["powerLaw", powerLaw, powerLaw.initModel({ halflife: 24 })],
  ["ensemble", ensemble, prior],
])("%s", (_, family, model) => {
  test("predictRecall accepts exact = true, and rejects false", () => {
    expect(family.predictRecall(model, 5, true)).toBe(family.predictRecall(model, 5));
    expect(() => family.predictRecall(model, 5, false)).toThrow(/exact.*false.*logDomain/);
  });

  test("predictRecall works as an array callback", () => {
    const expected = [5, 50].map((elapsed) => family.predictRecall(model, elapsed));
    expect([5, 50].map(family.predictRecall.bind(null, model))).toEqual(expected);
    expect([model, model].map(family.predictRecall)[1]).toBe(family.predictRecall(model, 1));
  });

  test("updateRecallBatch rejects thresholds", () => {
    expect(() => family.updateRecallBatch([model], 1, 1, 5, undefined, undefined, 0.5)).toThrow(
      /after q0, but got 0.5.*weightThreshold/,
    );
  });
});

test.each([
  ["split3", split3],
  ["powerLaw", powerLaw],
])("%s.updateRecall rejects rebalance, and accepts unset arguments", (_, family) => {
  const model = family.initModel({ halflife: 24 });
  expect(() => family.updateRecall(model, 1, 1, 5, undefined, false)).toThrow(/false; rebalance/);
  expect(family.updateRecall(model, 1, 1, 5, undefined, undefined, null)).toEqual(
    family.updateRecall(model, 1, 1, 5),
  );
});

test("ensemble.predictRecallApprox rejects logDomain", () => {
  expect(() => ensemble.predictRecallApprox(prior, 5, true)).toThrow(/logDomain.*true/);
});

test.each([1, 3])("v2.updateRecall rejects rebalance in place of q0, with total %d", (total) => {
  expect(() => v2.updateRecall([3, 3, 24], 1, total, 5, false)).toThrow(/q0.*rebalance.*false/);
});
