import { logit } from "../../learning/logistic";
import { minimizeLogLoss, type Prior } from "../../learning/optimizer";
import type { Dataset } from "../dataset";
import { addCurveDueFlags } from "../due-cost";
import type { MemoryModel } from "../memory-model";

/** Preprocesses `data`, and returns a function from parameters to predictions. */
export type ReplayerFactory = (data: Dataset) => (parameters: readonly number[]) => Float64Array;

/** A fit stops when an iteration reduces the mean log loss by less than this. */
const LOSS_TOLERANCE = 3e-5;

/**
 * Creates a model that is fitted per learner if `isFitted`, and otherwise uses the means of
 * `priors` (the published values).
 */
export function createParametricModel(
  name: string,
  isFitted: boolean,
  priors: readonly Prior[],
  createReplayer: ReplayerFactory,
): MemoryModel<number[]> {
  const fitParameters = (training: Dataset, start?: number[]): number[] => {
    const replay = createReplayer(training);
    const computeLogOdds = (parameters: readonly number[]): Float64Array =>
      replay(parameters).map(logit);
    const { outcomes } = training;
    return minimizeLogLoss(
      { priors, outcomes, model: computeLogOdds },
      { start, tolerance: LOSS_TOLERANCE * outcomes.length },
    );
  };
  return addCurveDueFlags({
    name: isFitted ? `${name}:fitted` : name,
    fit: isFitted ? fitParameters : undefined,
    predict: (data, parameters = priors.map(({ mean }) => mean)) =>
      createReplayer(data)(parameters),
  });
}
