import { evaluate, models } from "ebisu-wasm/fit";
import {
  checkFSRS6Parameters,
  clipFSRS6Parameters,
  FSRS6_DEFAULT_WEIGHTS,
  FSRS6Model,
} from "ts-fsrs/models/fsrs-6";
import {
  checkFSRS7Parameters,
  FSRS7_DEFAULT_WEIGHTS,
  FSRS7Model,
  FSRS7ParameterBounds,
} from "ts-fsrs/models/fsrs-7";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../../toolkit/data/random";
import { createDataset } from "../../../toolkit/evaluation/dataset";
import { computeFsrsStates } from "../../../toolkit/evaluation/fsrs/replay";
import { FSRS6, FSRS7 } from "../../../toolkit/evaluation/fsrs/versions";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { expectClose } from "../../support/models";

const DAY = 864e5;
const random = createRandom(5);
/**
 * Covers every rating, elapsed times from a minute to a year, and more reviews than fit in one
 * block.
 */
const reviews = Array.from({ length: 300 }, (_, cardId) => {
  let time = 1e12;
  return Array.from({ length: 1 + (cardId % 16) }, () => {
    time += Math.round(6e4 * 5e5 ** random());
    return { cardId, time, rating: 1 + Math.floor(4 * random()), duration: 9000 };
  });
}).flat();
const data = createDataset(
  reviews.sort((a, b) => a.time - b.time),
  {},
);

describe.each([
  {
    version: FSRS6,
    ReferenceModel: FSRS6Model,
    defaultWeights: FSRS6_DEFAULT_WEIGHTS,
    bounds: FSRS6_DEFAULT_WEIGHTS.map((_, j) =>
      [-1e9, 1e9].map((extremeValue) => clipFSRS6Parameters(Array(21).fill(extremeValue))[j]),
    ),
    checkWeights: checkFSRS6Parameters,
    getElapsedDays: (row) => data.daysSince(row),
  },
  {
    version: FSRS7,
    ReferenceModel: FSRS7Model,
    defaultWeights: FSRS7_DEFAULT_WEIGHTS,
    bounds: FSRS7ParameterBounds(),
    checkWeights: checkFSRS7Parameters,
    getElapsedDays: (row, time) => (time - reviews[data.previous[row]].time) / DAY,
  },
])(
  "$version.name",
  ({ version, ReferenceModel, defaultWeights, bounds, checkWeights, getElapsedDays }) => {
    const createReference = (weights) =>
      ReferenceModel.create({ config: { weights, enableShortTerm: true, numRelearningSteps: 1 } });

    /** Returns the ts-fsrs memory state of the card before each scored review. */
    function computeStates(reference) {
      const statesAfterReview = [];
      for (const [row, { time, rating }] of reviews.entries()) {
        const memoryState = statesAfterReview[data.previous[row]] ?? null;
        statesAfterReview.push(
          reference.step({
            memoryState,
            rating,
            elapsedDays: memoryState ? getElapsedDays(row, time) : 0,
          }),
        );
      }
      return Array.from(data.scored, (row) => statesAfterReview[data.previous[row]]);
    }

    test("has the weights and bounds of ts-fsrs", () => {
      expect(version.weights).toEqual(defaultWeights.map((weight, j) => [weight, ...bounds[j]]));
    });

    test.each([0, 0.3, 0.6])(
      "agrees with ts-fsrs, with weights perturbed by %d of their range",
      (fraction) => {
        const reference = createReference(
          defaultWeights.map(
            (weight, j) => weight + fraction * (bounds[j][j % 2] - weight) * random(),
          ),
        );
        const weights = fraction === 0 ? undefined : [...reference.config.weights];
        const states = computeStates(reference);
        const recalls = Array.from(data.scored, (row, i) =>
          reference.forgettingCurve(states[i], getElapsedDays(row, data.asked[row])),
        );
        // ts-fsrs rounds each state to eight decimals, which is 1e-4 of the minimum stability.
        expectClose(models[version.name].predict(data, weights), recalls, 1e-4);
        const actualStates = computeFsrsStates(
          version,
          reference.config.weights,
          data,
          data.scored,
        );
        for (const name of ["stability", "difficulty"])
          expectClose(
            actualStates[name],
            states.map((state) => state[name]),
            1e-3,
          );
      },
    );

    test("areDue is set once the ts-fsrs interval has elapsed", () => {
      const reference = createReference([...defaultWeights]);
      const retentions = [0.8, 0.95];
      const expected = retentions.map((retention) =>
        Uint8Array.from(computeStates(reference), (state, i) =>
          Number(
            data.daysSince(data.scored[i]) >= Math.round(reference.nextInterval(state, retention)),
          ),
        ),
      );
      expect(models[version.name].areDue(data, undefined, retentions)).toEqual(expected);
    });

    test("fitted weights pass ts-fsrs validation unmodified", () => {
      const weights = models[`${version.name}:fitted`].fit(data);
      expect(checkWeights(weights)).not.toEqual(defaultWeights);
    });

    test("a fit approaches the log loss of the weights that generated the log", async () => {
      const trueWeights = defaultWeights.map((weight, j) => (j < 4 ? weight / 8 : weight));
      const reference = createReference(trueWeights);
      const states = new Map();
      const log = simulateLog({ cards: 400, days: 100 }).map(({ cardId, time }) => {
        const { memoryState = null, last = time } = states.get(cardId) ?? {};
        const days = (time - last) / DAY;
        const elapsedDays = version.usesCalendarDays ? Math.round(days) : days;
        const rating =
          random() < (memoryState ? reference.forgettingCurve(memoryState, elapsedDays) : 0.7)
            ? 3
            : 1;
        states.set(cardId, {
          memoryState: reference.step({ memoryState, elapsedDays, rating }),
          last: time,
        });
        return { cardId, time, rating };
      });
      const oracle = {
        name: "oracle",
        predict: (dataset) => models[version.name].predict(dataset, trueWeights),
      };
      const scores = await evaluate(log, {
        models: [oracle, `${version.name}:fitted`, version.name],
      });
      const [oracleLoss, fittedLoss, unfittedLoss] = [
        "oracle",
        `${version.name}:fitted`,
        version.name,
      ].map((name) => scores.find(({ model }) => model === name).logLoss);
      expect(fittedLoss - oracleLoss).toBeLessThan(0.2 * (unfittedLoss - oracleLoss));
    });
  },
);
