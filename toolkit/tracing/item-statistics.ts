// Per-item statistics across learners. A training row's statistics exclude its own learner.

import { gatherRows, groupRows, type RowGroups } from "../data/columns";
import { createRandom } from "../data/random";
import { logit, sigmoid } from "../learning/logistic";
import type { InteractionTable } from "./interactions";

export const EMBEDDING_SIZE = 24;
/** The per-interaction decay of a learner's running sum of residual × embedding. */
const EMBEDDING_DECAY = 0.98;

export interface ItemStatistics {
  /** The log-odds of a correct outcome are base + skillEase + itemEase + the learner's ability. */
  base: number;
  skillEase: Float64Array;
  itemEase: Float64Array;
  itemAnswers: Float64Array;
  /** The mean of ln(1 + seconds since the learner's previous interaction). */
  itemLag: Float64Array;
  /** Item embeddings. Items with correlated residuals have similar directions. */
  embeddings: Float64Array;
  /**
   * An item's regularised mean residual after a given earlier outcome, keyed by `encodePairKey`.
   */
  pairs: Map<number, number>;
}

// The precision of each normal prior.
const ITEM_PRECISION = 1.5;
const SKILL_PRECISION = 2;
const ABILITY_PRECISION = 2;
const PAIR_PRECISION = 4;
const MIN_PAIR_COUNT = 3;
const NEWTON_ITERATIONS = 6;
const EMBEDDING_EPOCHS = 5;
const EMBEDDING_LEARNING_RATE = 0.04;

/** The number of a learner's most recent outcomes that are paired with the next item. */
export const PAIR_WINDOW = 4;

export const encodeOutcomeKey = (item: number, correct: number): number => 2 * item + correct;
export const decodeItem = (key: number): number => key >> 1;
export const EMPTY_KEY = encodeOutcomeKey(-1, 0);

/** Returns base + skillEase + itemEase. An `item` or `skill` absent from training contributes 0. */
export function getBaseLogOdds(
  { base, skillEase, itemEase }: ItemStatistics,
  item: number,
  skill: number,
): number {
  return (
    base +
    (skill < skillEase.length ? skillEase[skill] : 0) +
    (item < itemEase.length ? itemEase[item] : 0)
  );
}

/** Combines `previousKey`, from `encodeOutcomeKey`, with a later `item`. */
export function encodePairKey(previousKey: number, item: number): number {
  return previousKey * 2 ** 24 + item;
}

export function computeLogLag(time: number, previousTime: number): number {
  return time >= previousTime ? Math.log(1 + (time - previousTime) / 1000) : -1;
}

/** Fits the one-parameter logistic model by Newton steps on each group in turn. Returns each row's log-odds. */
function fitRaschModel(
  table: InteractionTable,
  rows: Int32Array,
  statistics: ItemStatistics,
): Float64Array {
  const logOdds = new Float64Array(rows.length).fill(statistics.base);
  const groups: [Int32Array, Float64Array, number][] = [
    [table.skill, statistics.skillEase, SKILL_PRECISION],
    [table.item, statistics.itemEase, ITEM_PRECISION],
    [table.user, new Float64Array(table.users.ids.length), ABILITY_PRECISION],
  ];
  for (let iteration = 0; iteration < NEWTON_ITERATIONS; iteration++) {
    for (const [keys, effects, precision] of groups) {
      const gradients = effects.map((effect) => -precision * effect);
      const curvatures = effects.map(() => precision);
      for (let i = 0; i < rows.length; i++) {
        const p = sigmoid(logOdds[i]);
        gradients[keys[rows[i]]] += table.correct[rows[i]] - p;
        curvatures[keys[rows[i]]] += p * (1 - p);
      }
      const steps = gradients.map((gradient, key) =>
        Math.max(Math.min(gradient / curvatures[key], 1.5), -1.5),
      );
      for (let key = 0; key < steps.length; key++) effects[key] += steps[key];
      for (let i = 0; i < rows.length; i++) logOdds[i] += steps[keys[rows[i]]];
    }
  }
  return logOdds;
}

/**
 * Returns, for each of `rows` (grouped by learner), the index in `rows` at which its bundle starts.
 */
function findBundleStarts(table: InteractionTable, rows: Int32Array): Int32Array {
  const starts = new Int32Array(rows.length);
  for (let i = 1; i < rows.length; i++)
    starts[i] = table.isSameBundle(rows[i - 1], rows[i]) ? starts[i - 1] : i;
  return starts;
}

function fitLags(
  { user, item, time }: InteractionTable,
  rows: Int32Array,
  bundleStarts: Int32Array,
  { itemAnswers, itemLag }: ItemStatistics,
): void {
  for (let i = 0; i < rows.length; i++) {
    const [row, previousRow] = [rows[i], rows[bundleStarts[i] - 1]];
    const lag =
      bundleStarts[i] > 0 && user[previousRow] === user[row]
        ? computeLogLag(time[row], time[previousRow])
        : -1;
    itemLag[item[row]] += (lag - itemLag[item[row]]) / ++itemAnswers[item[row]];
  }
}

function fitPairs(
  { user, item, correct }: InteractionTable,
  rows: Int32Array,
  bundleStarts: Int32Array,
  logOdds: Float64Array,
  { itemEase, pairs }: ItemStatistics,
): void {
  const byItem = groupRows(gatherRows(item, rows), itemEase.length);
  const users = gatherRows(user, rows);
  const outcomeKeys = rows.map((row) => encodeOutcomeKey(item[row], correct[row]));
  const [gradients, curvatures, counts] = [0, 1, 2].map(
    () => new Float64Array(2 * itemEase.length),
  );
  for (let targetItem = 0; targetItem < itemEase.length; targetItem++) {
    const visitedKeys: number[] = [];
    for (const i of byItem.rows.subarray(
      byItem.starts[targetItem],
      byItem.starts[targetItem + 1],
    )) {
      const p = sigmoid(logOdds[i]);
      const start = bundleStarts[i];
      for (let j = start - 1; j >= Math.max(start - PAIR_WINDOW, 0) && users[j] === users[i]; j--) {
        if (counts[outcomeKeys[j]]++ === 0) visitedKeys.push(outcomeKeys[j]);
        gradients[outcomeKeys[j]] += (outcomeKeys[i] & 1) - p;
        curvatures[outcomeKeys[j]] += p * (1 - p);
      }
    }
    for (const previousKey of visitedKeys) {
      // Skip rare pairs: they are the majority, carry little information, and would dominate memory
      // use.
      if (counts[previousKey] >= MIN_PAIR_COUNT)
        pairs.set(
          encodePairKey(previousKey, targetItem),
          gradients[previousKey] / (curvatures[previousKey] + PAIR_PRECISION),
        );
      gradients[previousKey] = curvatures[previousKey] = counts[previousKey] = 0;
    }
  }
}

/** Returns the dot product of the embedding of `item` with `embeddingSum`. */
export function computeEmbeddingScore(
  embeddings: Float64Array,
  item: number,
  embeddingSum: ArrayLike<number>,
): number {
  let sum = 0;
  for (let k = 0; k < EMBEDDING_SIZE; k++)
    sum += embeddings[EMBEDDING_SIZE * item + k] * embeddingSum[k];
  return sum;
}

export function updateEmbeddingSum(
  embeddingSum: number[],
  embeddings: Float64Array,
  item: number,
  residual: number,
): void {
  for (let k = 0; k < EMBEDDING_SIZE; k++)
    embeddingSum[k] =
      EMBEDDING_DECAY * embeddingSum[k] + residual * embeddings[EMBEDDING_SIZE * item + k];
}

/**
 * Runs stochastic gradient descent on log loss, with `computeEmbeddingScore` added to the log-odds.
 */
function fitEmbeddings(
  { user, item, correct }: InteractionTable,
  rows: Int32Array,
  bundleStarts: Int32Array,
  logOdds: Float64Array,
  { embeddings }: ItemStatistics,
): void {
  const embeddingSum: number[] = Array(EMBEDDING_SIZE).fill(0.5);
  const errors = new Float64Array(rows.length);
  for (let epoch = 0; epoch < EMBEDDING_EPOCHS; epoch++) {
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (user[rows[i - 1]] !== user[row]) embeddingSum.fill(0);
      const error =
        correct[row] -
        sigmoid(logOdds[i] + computeEmbeddingScore(embeddings, item[row], embeddingSum));
      for (let k = 0, offset = EMBEDDING_SIZE * item[row]; k < EMBEDDING_SIZE; k++, offset++) {
        embeddings[offset] +=
          EMBEDDING_LEARNING_RATE * (error * embeddingSum[k] - 0.02 * embeddings[offset]);
      }
      errors[i] = error;
      if (bundleStarts[i + 1] === bundleStarts[i]) continue;
      for (let j = bundleStarts[i]; j <= i; j++)
        updateEmbeddingSum(embeddingSum, embeddings, item[rows[j]], errors[j]);
    }
  }
}

/** Fits on the learners that satisfy `includeUser`. `byUser` groups the rows of `table` by user. */
export function fitItemStatistics(
  table: InteractionTable,
  byUser: RowGroups,
  includeUser: (user: number) => boolean,
): ItemStatistics {
  const rows = byUser.rows.filter((row) => includeUser(table.user[row]));
  const itemCount = table.items.ids.length;
  const random = createRandom(1);
  const statistics: ItemStatistics = {
    base: logit(rows.reduce((sum, row) => sum + table.correct[row], 1) / (rows.length + 2)),
    skillEase: new Float64Array(table.skills.ids.length),
    itemEase: new Float64Array(itemCount),
    itemAnswers: new Float64Array(itemCount),
    itemLag: new Float64Array(itemCount),
    embeddings: new Float64Array(EMBEDDING_SIZE * itemCount).map(() => 0.2 * (random() - 0.5)),
    pairs: new Map(),
  };
  const logOdds = fitRaschModel(table, rows, statistics);
  const bundleStarts = findBundleStarts(table, rows);
  fitLags(table, rows, bundleStarts, statistics);
  fitPairs(table, rows, bundleStarts, logOdds, statistics);
  fitEmbeddings(table, rows, bundleStarts, logOdds, statistics);
  return statistics;
}
