import { fitHlr, reviewTraces, studyTraces } from "ebisu-wasm/fit";
import { pretrainNetworks, sampleLearner } from "ebisu-wasm/review-time";
import { messup, mixup } from "ebisu-wasm/tracing";
import { expect, test } from "vitest";
import { simulateLog } from "../../toolkit/reviews/simulated-log";

const reviews = simulateLog({ cards: 20, days: 20 });
const traces = reviewTraces(reviews);

test.each([
  ["epoch", (options) => fitHlr(traces, options)],
  ["rate", (options) => studyTraces(traces, options)],
  ["timezone", (options) => reviewTraces(reviews, options)],
  ["daystart", (options) => sampleLearner(reviews, options)],
  ["seeds", (options) => pretrainNetworks([], options)],
  ["cycles", (options) => messup([], options)],
  ["beta", (options) => mixup([], 2, options)],
])("the misspelt option %s is rejected", (name, callWithOptions) =>
  expect(async () => callWithOptions({ [name]: 1 })).rejects.toThrow(`"${name}" is not an option`),
);
