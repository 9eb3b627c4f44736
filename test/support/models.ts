import { ensemble, powerLaw, split3, v2 } from "ebisu-wasm";
import { expect } from "vitest";
import { flattenNumbers } from "../oracle/check";

export const sampleLogUniform = (random, min, max) => min * (max / min) ** random();

function sampleAtom(random, min, max) {
  const alpha = sampleLogUniform(random, min, max);
  return [
    alpha,
    random() < 0.5 ? alpha : sampleLogUniform(random, min, max),
    sampleLogUniform(random, 0.1, 1e4),
  ];
}

function sampleWeights(random, atomCount) {
  const weights = Array.from({ length: atomCount }, () => 0.01 + random());
  const sum = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / sum);
}

/** Each family, with a generator of models with random weights, shapes and atom counts. */
export const families = [
  { name: "v2", family: v2, sampleModel: sampleAtom },
  { name: "powerLaw", family: powerLaw, sampleModel: sampleAtom },
  {
    name: "split3",
    family: split3,
    sampleModel: (random, min, max) =>
      sampleWeights(random, 3).map((weight) => [weight, ...sampleAtom(random, min, max)]),
  },
  {
    name: "ensemble",
    family: ensemble,
    sampleModel: (random, min, max) =>
      sampleWeights(random, 1 + Math.floor(6 * random())).map((weight) => {
        const [alpha, beta, time] = sampleAtom(random, min, max);
        return { log2weight: Math.log2(weight), alpha, beta, time };
      }),
  },
].map((entry) => ({
  ...entry,
  // Only v2 reads the third argument.
  predict: (model, elapsed) => entry.family.predictRecall(model, elapsed, true),
}));

export function expectClose(actual, expected, tolerance, minMagnitude = 1e-290) {
  const [actualNumbers, expectedNumbers] = [flattenNumbers(actual), flattenNumbers(expected)];
  expect(actualNumbers.length).toBe(expectedNumbers.length);
  const maxError = expectedNumbers.reduce((runningMax, value, i) => {
    if (actualNumbers[i] === value) return runningMax;
    return Math.max(
      runningMax,
      Math.abs(actualNumbers[i] - value) / Math.max(Math.abs(value), minMagnitude),
    );
  }, 0);
  expect(maxError).toBeLessThanOrEqual(tolerance);
}
