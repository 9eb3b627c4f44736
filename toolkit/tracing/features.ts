// Computes a query's features from the learner's history. Saved trees depend on the feature order.

import { createIndexMap } from "../data/id-interner";
import { AbilityCounters, type Counters, DECAY_RATES } from "./counters";
import type { History } from "./history";
import type { EncodedQuery } from "./interactions";
import {
  computeEmbeddingScore,
  computeLogLag,
  decodeItem,
  EMPTY_KEY,
  encodePairKey,
  getBaseLogOdds,
  type ItemStatistics,
  PAIR_WINDOW,
} from "./item-statistics";

export const QUERY_INDEX = createIndexMap([
  "ease",
  "skillEase",
  "itemAnswers",
  "itemLag",
  "pairScore",
  "embeddingScore",
  // Three log-odds of a correct outcome: from both abilities; plus the pair and embedding scores;
  // and that minus the skill ability.
  "abilityLogOdds",
  "combinedLogOdds",
  "logOddsWithoutSkill",
  "lastEase",
  "skillCount",
  "newItemFraction",
]);

/** Feature indices within a counter block. An item's block ends before `residual`. */
export const COUNTER_INDEX = createIndexMap([
  "count",
  "passRate",
  "interactionsSince",
  "lag",
  "lastOutcomes",
  "residual",
  "ability",
  "variance",
  "movingAverages",
]);

// Offsets of the blocks that follow the query features.
const ABILITY_FEATURE_COUNT = COUNTER_INDEX.movingAverages + 2 * DECAY_RATES.length;
const PAIR_OFFSET = Object.keys(QUERY_INDEX).length;
export const OVERALL_OFFSET = PAIR_OFFSET + PAIR_WINDOW;
export const SKILL_OFFSET = OVERALL_OFFSET + ABILITY_FEATURE_COUNT;
export const ITEM_OFFSET = SKILL_OFFSET + ABILITY_FEATURE_COUNT;
export const FEATURE_COUNT = ITEM_OFFSET + COUNTER_INDEX.residual;

const EMPTY_COUNTERS = new AbilityCounters();
const UNKNOWN_ITEM = Infinity;

function writeCounterFeatures(
  out: Float32Array,
  offset: number,
  counters: Counters,
  position: number,
  time: number,
): void {
  const { count } = counters;
  out[offset + COUNTER_INDEX.count] = count;
  out[offset + COUNTER_INDEX.passRate] = (counters.passCount + 1) / (count + 2);
  out[offset + COUNTER_INDEX.interactionsSince] = count > 0 ? position - counters.lastPosition : -1;
  out[offset + COUNTER_INDEX.lag] = computeLogLag(time, counters.lastTime);
  out[offset + COUNTER_INDEX.lastOutcomes] = count > 0 ? counters.lastOutcomes : -1;
}

function writeAbilityFeatures(out: Float32Array, offset: number, counters: AbilityCounters): void {
  out[offset + COUNTER_INDEX.residual] = counters.residual;
  out[offset + COUNTER_INDEX.ability] = counters.ability;
  out[offset + COUNTER_INDEX.variance] = counters.variance;
  for (let k = 0; k < counters.movingAverages.length; k++)
    out[offset + COUNTER_INDEX.movingAverages + k] = counters.movingAverages[k];
}

/**
 * Writes the pair effect of each of `recentKeys` on `item`, and returns their recency-weighted sum.
 */
function writePairFeatures(
  out: Float32Array,
  recentKeys: number[],
  { pairs }: ItemStatistics,
  item: number,
): number {
  let sum = 0;
  for (let lagIndex = 0; lagIndex < PAIR_WINDOW; lagIndex++) {
    const pairEffect = pairs.get(encodePairKey(recentKeys[lagIndex], item)) ?? 0;
    out[PAIR_OFFSET + lagIndex] = pairEffect;
    sum += pairEffect / (1.5 + lagIndex);
  }
  return sum;
}

/** Writes all FEATURE_COUNT features to `out`, in constant time. */
export function writeFeatures(
  out: Float32Array,
  history: History,
  statistics: ItemStatistics,
  { item, skill, time }: EncodedQuery,
): void {
  const { overall, recentKeys, embeddingSum } = history;
  const skillCounters = history.skills.get(skill) ?? EMPTY_COUNTERS;
  const isTrainedItem = item < statistics.itemEase.length;
  const ease = getBaseLogOdds(statistics, item, skill);
  const pairScore = writePairFeatures(out, recentKeys, statistics, item);
  const embeddingScore = isTrainedItem
    ? computeEmbeddingScore(statistics.embeddings, item, embeddingSum)
    : 0;
  const abilityLogOdds = ease + overall.ability + skillCounters.ability;
  out[QUERY_INDEX.ease] = ease;
  out[QUERY_INDEX.skillEase] = getBaseLogOdds(statistics, UNKNOWN_ITEM, skill);
  out[QUERY_INDEX.itemAnswers] = isTrainedItem ? statistics.itemAnswers[item] : 0;
  out[QUERY_INDEX.itemLag] = isTrainedItem ? statistics.itemLag[item] : 0;
  out[QUERY_INDEX.pairScore] = pairScore;
  out[QUERY_INDEX.embeddingScore] = embeddingScore;
  out[QUERY_INDEX.abilityLogOdds] = abilityLogOdds;
  out[QUERY_INDEX.combinedLogOdds] = abilityLogOdds + pairScore + embeddingScore;
  out[QUERY_INDEX.logOddsWithoutSkill] = ease + overall.ability + pairScore + embeddingScore;
  out[QUERY_INDEX.lastEase] =
    recentKeys[0] === EMPTY_KEY
      ? ease
      : getBaseLogOdds(statistics, decodeItem(recentKeys[0]), history.lastSkill);
  out[QUERY_INDEX.skillCount] = history.skillCount;
  out[QUERY_INDEX.newItemFraction] = history.itemCount / (overall.count + 1);

  writeCounterFeatures(out, OVERALL_OFFSET, overall, overall.count, time);
  writeAbilityFeatures(out, OVERALL_OFFSET, overall);
  writeCounterFeatures(out, SKILL_OFFSET, skillCounters, overall.count, time);
  writeAbilityFeatures(out, SKILL_OFFSET, skillCounters);
  writeCounterFeatures(
    out,
    ITEM_OFFSET,
    history.items.get(item) ?? EMPTY_COUNTERS,
    overall.count,
    time,
  );
}
