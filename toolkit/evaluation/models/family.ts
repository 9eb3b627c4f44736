import { replayFamily } from "../../../bindings/families/replay";
import { gatherRows } from "../../data/columns";
import type { Prior } from "../../learning/optimizer";
import { HOUR } from "../../reviews/review";
import { FAMILIES, INITIAL_HALFLIFE } from "../families";
import { toHistories } from "../histories";
import type { MemoryModel } from "../memory-model";
import { createParametricModel } from "./parametric";

function createLogPrior(defaultValue: number, standardDeviation: number): Prior {
  const mean = Math.log(defaultValue);
  return { mean, standardDeviation, min: mean - 12, max: mean + 12 };
}

/**
 * The parameters are the logarithms of: a halflife, its factor for each first rating, α = β, and
 * the family's `extraParameters`.
 */
export function createFamilyModel(name: string, isFitted: boolean): MemoryModel<number[]> {
  const { family, alphaBeta, extraParameters, create } = FAMILIES[name];
  const priors = [
    createLogPrior(INITIAL_HALFLIFE, 3),
    ...[1, 2, 3, 4].map(() => createLogPrior(1, 1.5)),
    { ...createLogPrior(alphaBeta, 1), min: Math.log(0.3), max: Math.log(100) },
    ...extraParameters.map((defaultValue) => createLogPrior(defaultValue, 2)),
  ];
  return createParametricModel(name, isFitted, priors, (data) => {
    const { rows } = data.byCard;
    const histories = toHistories(data.log.columns, data.byCard);
    const queryHours = gatherRows(data.askedGaps(true, HOUR), rows);
    const positions = new Int32Array(rows.length);
    for (let position = 0; position < rows.length; position++) positions[rows[position]] = position;
    const scoredPositions = gatherRows(positions, data.scored);
    const predictions = new Float64Array(rows.length);
    return (parameters) => {
      const values = parameters.map(Math.exp);
      const ratingModels = values
        .slice(1, 5)
        .map((factor) => create(values[0] * factor, values[5], values.slice(6)));
      replayFamily(family, ratingModels, histories, { queryHours, predictions });
      return gatherRows(predictions, scoredPositions);
    };
  });
}
