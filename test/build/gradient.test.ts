import { expect, test } from "vitest";
import { buffer } from "../../assembly/scheduler/buffer";
import { computeCurve, computeCurveLogOdds } from "../../assembly/scheduler/curve";
import { NETWORK_LENGTH, STATE_VECTOR_LENGTH } from "../../assembly/scheduler/layout";
import { applyRating } from "../../assembly/scheduler/state";
import { addGradient, setNetwork } from "../../build/data/scheduler/gradient";
import { createRandom } from "../../toolkit/data/random";

test("training's gradient matches finite differences in every weight", () => {
  const random = createRandom(3);
  const network = Float64Array.from({ length: NETWORK_LENGTH }, () => 0.5 * (random() - 0.5));
  const lossTerms = [{ days: 4, slope: 0.8, strength: 0.3, offset: 0, getDerivative: () => 1 }];
  const histories = ["1324312", "43", "23"].map((ratings) =>
    Array.from(ratings, (rating, i) => ({
      time: 3e7 * i * i,
      rating: Number(rating),
      isLaterDay: i > 1,
      lossTerms,
    })),
  );
  const lossAt = (weights) => {
    setNetwork(weights);
    let loss = 0;
    for (const history of histories) {
      buffer.fill(0, 0, STATE_VECTOR_LENGTH);
      for (const { time, rating, isLaterDay } of history) {
        applyRating(time, rating, isLaterDay);
        computeCurve();
        loss += 0.8 * computeCurveLogOdds(4) + 0.3 * computeCurveLogOdds(30);
      }
    }
    return loss;
  };
  const gradient = new Float64Array(NETWORK_LENGTH);
  setNetwork(network);
  for (const history of histories) addGradient(gradient, history, 1);
  const errors = gradient.map((slope, i) => {
    const [up, down] = [1e-6, -1e-6].map((step) => lossAt(network.with(i, network[i] + step)));
    return Math.abs((up - down) / 2e-6 - slope);
  });
  expect(Math.max(...errors)).toBeLessThan(1e-6);
  expect(gradient.filter((slope) => slope !== 0).length).toBeGreaterThan(0.95 * NETWORK_LENGTH);
});
