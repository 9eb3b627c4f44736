import { clamp, PROBABILITY_EPSILON } from "../learning/logistic";
import type { Dataset } from "./dataset";
import { createFolds, type Fold } from "./protocol";

/** A model under evaluation. */
export interface MemoryModel<Parameters = unknown> {
  name: string;
  /**
   * Fits parameters to the reviews before a fold. `previousParameters` is the previous fold's
   * result.
   */
  fit?(training: Dataset, previousParameters?: Parameters): Parameters | Promise<Parameters>;
  /**
   * Returns the pass probability of each row in `data.scored`, using only the reviews before that
   * row.
   */
  predict(data: Dataset, parameters: Parameters): ArrayLike<number> | Promise<ArrayLike<number>>;
  /**
   * Returns, for each retention and each row in `data.scored`, 1 if the review was on or after its
   * card's due day, else 0.
   */
  areDue?(
    data: Dataset,
    parameters: Parameters,
    retentions: readonly number[],
  ): ArrayLike<number>[] | Promise<ArrayLike<number>[]>;
}

export interface HeldOutResult<Parameters> {
  /** One per scored review from the start of the first fold, clipped by PROBABILITY_EPSILON. */
  predictions: Float64Array;
  /** The due flags of the same reviews, per retention. Empty if the model has no `areDue`. */
  areDue: Uint8Array[];
  /** The parameters fitted for the last fold. */
  parameters: Parameters;
}

function checkPredictions(name: string, predictions: ArrayLike<number>, { from, to }: Fold): void {
  if (predictions instanceof Int32Array || predictions instanceof Uint8Array) {
    throw new TypeError(
      `predict of model ${name} returned an integer typed array (${predictions.constructor.name}): use Array.from, since map preserves the array type`,
    );
  }
  for (let i = from; i < to; i++) {
    if (typeof predictions?.[i] === "number" && predictions[i] >= 0 && predictions[i] <= 1)
      continue;
    throw new RangeError(
      `model ${name} predicted ${predictions?.[i]} for scored review ${i}, but predictions must be numbers from 0 to 1`,
    );
  }
}

/** Predicts each fold with parameters fitted on all preceding rows. */
export async function crossValidate<Parameters>(
  model: MemoryModel<Parameters>,
  data: Dataset,
  retentions: readonly number[] = [],
): Promise<HeldOutResult<Parameters>> {
  const folds = createFolds(data);
  const [{ from: firstIndex }] = folds;
  const predictions = new Float64Array(data.scored.length - firstIndex);
  const areDue = (model.areDue ? retentions : []).map(() => new Uint8Array(predictions.length));
  let parameters = undefined as Parameters;
  // A model without `fit` is evaluated on all five folds in one pass.
  for (const fold of model.fit
    ? folds
    : [{ ...folds[0], to: data.scored.length, endRow: data.log.length }]) {
    if (model.fit) parameters = await model.fit(data.before(fold.firstRow), parameters);
    const foldPredictions = await model.predict(data.before(fold.endRow), parameters);
    checkPredictions(model.name, foldPredictions, fold);
    for (let i = fold.from; i < fold.to; i++)
      predictions[i - firstIndex] = clamp(
        foldPredictions[i],
        PROBABILITY_EPSILON,
        1 - PROBABILITY_EPSILON,
      );
    if (areDue.length === 0) continue;
    const foldFlags = await model.areDue?.(data.before(fold.endRow), parameters, retentions);
    areDue.forEach((heldOutFlags, j) => {
      if (!((foldFlags?.[j]?.length ?? 0) >= fold.to))
        throw new RangeError(
          `areDue of model ${model.name} returned ${foldFlags?.[j]?.length ?? 0} flags for retention ${retentions[j]}, expected ${fold.to}`,
        );
      for (let i = fold.from; i < fold.to; i++)
        heldOutFlags[i - firstIndex] = foldFlags?.[j][i] ? 1 : 0;
    });
  }
  return { predictions, areDue, parameters };
}
