// The Ebisu families as models of a review log.

import { ensemble } from "../../bindings/families/ensemble";
import type { Family } from "../../bindings/families/family";
import { powerLaw } from "../../bindings/families/power-law";
import { split3 } from "../../bindings/families/split3";
import { v2 } from "../../bindings/families/v2";

/** The default initial halflife, in hours. */
export const INITIAL_HALFLIFE = 24;

export interface FamilyConfig<Model = unknown> {
  family: Family<Model>;
  alphaBeta: number;
  /** The published values of the family's remaining parameters, all positive. */
  extraParameters: number[];
  /** Creates the model of a new card. */
  create(halflife: number, alphaBeta: number, extraParameters: readonly number[]): Model;
}

const defineFamily = <Model>(config: FamilyConfig<Model>): FamilyConfig => config as FamilyConfig;

export const FAMILIES: Record<string, FamilyConfig> = {
  split3: defineFamily({
    family: split3,
    alphaBeta: 1.25,
    // The first two weights are expressed as ratios to the third.
    extraParameters: [0.35 / 0.3, 0.35 / 0.3, 5, 87600],
    create(halflife, alphaBeta, [weightRatio1, weightRatio2, scale2, longTermHalflife]) {
      const [w1, w2] = [weightRatio1, weightRatio2].map(
        (weight) => weight / (weightRatio1 + weightRatio2 + 1),
      );
      return split3.initModel({ halflife, alphaBeta, w1, w2, scale2, longTermHalflife });
    },
  }),
  ensemble: defineFamily({
    family: ensemble,
    alphaBeta: 2,
    extraParameters: [9, 9999],
    create: (firstHalflife, initialAlphaBeta, [firstWeightOdds, halflifeRange]) =>
      ensemble.initModel({
        firstHalflife,
        initialAlphaBeta,
        firstWeight: firstWeightOdds / (1 + firstWeightOdds),
        lastHalflife: firstHalflife * (1 + halflifeRange),
      }),
  }),
  powerLaw: defineFamily({
    family: powerLaw,
    alphaBeta: 1.25,
    extraParameters: [],
    create: (halflife, alphaBeta) => powerLaw.initModel({ halflife, alphaBeta }),
  }),
  v2: defineFamily({
    family: v2,
    alphaBeta: 4,
    extraParameters: [],
    create: (halflife, alphaBeta) => v2.defaultModel(halflife, alphaBeta),
  }),
};

/**
 * Returns the initial model for each of the four ratings, all identical. `halflife` and `alphaBeta`
 * default to the published values.
 */
export function createInitialModels(
  config: FamilyConfig,
  halflife = INITIAL_HALFLIFE,
  alphaBeta = config.alphaBeta,
): unknown[] {
  return Array(4).fill(config.create(halflife, alphaBeta, config.extraParameters));
}
