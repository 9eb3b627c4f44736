// Fits a card's latent state to a given forgetting curve.

import { LATENT_BOUND, type MemoryState } from "../../../bindings/scheduler/memory-state";
import type { RecallModel } from "../../../bindings/scheduler/model";
import { DAY } from "../../reviews/review";
import { scaleToRecall } from "../model/estimate";

const LATENTS = ["logFast", "logMiddle", "logSlow", "ease"] as const;
/** The directions of the search, as lists of the components that move together. */
const DIRECTIONS: (typeof LATENTS)[number][][] = [
  ["logFast", "logMiddle", "logSlow"],
  ["logFast", "logMiddle"],
  ["logFast"],
  ["logSlow"],
  ["ease"],
];
/** The penalty on the squared distance from the starting state, in squared recall. */
const DISTANCE_PENALTY = 2e-5;

/** Minimizes `computeError` over the latent state of `memory`, by pattern search. */
function minimizeError(memory: MemoryState, computeError: () => number): void {
  const start = { ...memory };
  const computeCost = (): number =>
    LATENTS.reduce(
      (sum, name) => sum + DISTANCE_PENALTY * (memory[name] - start[name]) ** 2,
      computeError(),
    );
  let bestCost = computeCost();
  const tryStep = (names: (typeof DIRECTIONS)[number], step: number): boolean => {
    if (names.some((name) => Math.abs(memory[name] + step) > LATENT_BOUND)) return false;
    for (const name of names) memory[name] += step;
    const cost = computeCost();
    const isBetter = cost < bestCost;
    if (isBetter) bestCost = cost;
    else for (const name of names) memory[name] -= step;
    return isBetter;
  };
  for (let step = 2; step > 0.05 && bestCost > 1e-4; step /= 1.5) {
    for (const names of DIRECTIONS) if (!tryStep(names, step)) tryStep(names, -step);
  }
}

/** Fits `memory` to `predictRecall` around `intervalDays`, for a card that has waited `elapsedDays` so far. */
export function matchCurve(
  model: RecallModel,
  memory: MemoryState,
  intervalDays: number,
  elapsedDays: number,
  predictRecall: (days: number) => number,
): void {
  const sampleDays = [
    intervalDays + 1,
    Math.min(intervalDays, intervalDays / 4 + 0.25),
    2 * intervalDays + 7,
    Math.max(elapsedDays, 3 * intervalDays) + 30,
  ];
  const recalls = sampleDays.map(predictRecall);
  scaleToRecall(model, memory, sampleDays[0], recalls[0]);
  minimizeError(memory, () =>
    sampleDays.reduce(
      (sum, days, i) =>
        sum +
        (model.predictBaselineRecall(memory, memory.lastReview + days * DAY) - recalls[i]) ** 2,
      0,
    ),
  );
}
