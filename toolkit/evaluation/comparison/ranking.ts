// Ranks models by loss, with confidence intervals from a paired bootstrap.

import { createRandom } from "../../data/random";
import { computeQuantile } from "../../data/statistics";

/**
 * The best model's relative loss reduction against the model `over`: `gain` = 1 − best loss / its
 * loss.
 */
export interface Lead {
  over: string;
  gain: number;
  /** The 95% confidence interval of `gain`. */
  low: number;
  high: number;
}

export interface Standing {
  best: string;
  /**
   * The runner-up, excluding variants of the best model (such as `fsrs7` for `fsrs7:fitted`) unless
   * there are only variants.
   */
  rival: Lead;
  /**
   * Whether the loss reduction against every candidate for `rival` is statistically significant.
   */
  isClear: boolean;
  /** The loss reduction against every other model, in ascending order. */
  leads: Lead[];
}

/** A model's loss per independent sampling unit, such as a card or a learner. */
export interface ModelLosses {
  model: string;
  byUnit: ArrayLike<number>;
}

const RESAMPLE_COUNT = 2000;
/**
 * Above this unit count, units are merged into groups for resampling. The groups are also
 * independent.
 */
const MAX_GROUPS = 500;
const Z_95 = 1.96;

const getFamilyName = (model: string): string => model.split(":")[0];

/** Returns each model's total loss: the observed total at index 0, then one per resample. */
function bootstrapTotals(losses: readonly ModelLosses[], groupCount: number): Float64Array[] {
  const sums = losses.map(({ byUnit }) => {
    const groupSums = new Float64Array(groupCount);
    for (let unit = 0; unit < byUnit.length; unit++) groupSums[unit % groupCount] += byUnit[unit];
    return groupSums;
  });
  const totals = losses.map(() => new Float64Array(1 + RESAMPLE_COUNT));
  const sampledGroups = new Int32Array(groupCount).map((_, group) => group);
  const random = createRandom(1);
  for (let resample = 0; resample <= RESAMPLE_COUNT; resample++) {
    sums.forEach((groupSums, model) => {
      let total = 0;
      for (let i = 0; i < groupCount; i++) total += groupSums[sampledGroups[i]];
      totals[model][resample] = total;
    });
    for (let i = 0; i < groupCount; i++) sampledGroups[i] = groupCount * random();
  }
  return totals;
}

/**
 * Returns √(n / (n − 1)) · t / z for n = `unitCount`, the factor by which percentile intervals are
 * too narrow. Student's t uses Fisher's series, accurate to 1% for n ≥ 6.
 */
function computeSmallSampleFactor(unitCount: number): number {
  const degreesOfFreedom = unitCount - 1;
  const tOverZ =
    1 +
    (Z_95 ** 2 + 1) / (4 * degreesOfFreedom) +
    (5 * Z_95 ** 4 + 16 * Z_95 ** 2 + 3) / (96 * degreesOfFreedom ** 2);
  return Math.sqrt(unitCount / degreesOfFreedom) * tOverZ;
}

/**
 * Ranks `losses`, which need at least two units. Returns null for fewer than two models.
 * Deterministic.
 */
export function rankModels(losses: readonly ModelLosses[]): Standing | null {
  if (losses.length < 2) return null;
  const groupCount = Math.min(losses[0].byUnit.length, MAX_GROUPS);
  const [best, ...otherModels] = bootstrapTotals(losses, groupCount)
    .map((totals, i) => ({ model: losses[i].model, totals }))
    .sort((a, b) => a.totals[0] - b.totals[0]);
  const lossDifferences = otherModels.map(({ model, totals }): Lead => {
    // A due-date cost can be 0, so the gain is clamped to at least −1.
    const gains = totals.map((total, i) =>
      total === best.totals[i] ? 0 : Math.max(1 - best.totals[i] / total, -1),
    );
    const [gain, resampledGains] = [gains[0], gains.subarray(1).sort()];
    const [low, high] = [0.025, 0.975].map((probability) =>
      Math.min(
        gain +
          computeSmallSampleFactor(groupCount) *
            (computeQuantile(resampledGains, probability) - gain),
        1,
      ),
    );
    return { over: model, gain, low, high };
  });
  const competitors = selectCompetitors({ best: best.model, leads: lossDifferences });
  return {
    best: best.model,
    rival: competitors[0],
    isClear: competitors.every(({ low }) => low > 0),
    leads: lossDifferences,
  };
}

export function selectCompetitors<Entry extends Pick<Lead, "over">>({
  best,
  leads,
}: {
  best: string;
  leads: Entry[];
}): Entry[] {
  const otherFamilies = leads.filter(({ over }) => getFamilyName(over) !== getFamilyName(best));
  return otherFamilies.length > 0 ? otherFamilies : leads;
}

/** Sums `values` per distinct key, in order of first appearance. NaN values are skipped. */
export function sumByKey(keys: ArrayLike<number>, values: ArrayLike<number>): number[] {
  const sums = new Map<number, number>();
  for (let i = 0; i < values.length; i++)
    if (!Number.isNaN(values[i])) sums.set(keys[i], (sums.get(keys[i]) ?? 0) + values[i]);
  return [...sums.values()];
}
