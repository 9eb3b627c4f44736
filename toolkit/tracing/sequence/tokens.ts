// Encodes a query as a sequence model token: five categorical fields and four numeric fields.

import { clamp } from "../../learning/logistic";
import { COUNTER_INDEX, ITEM_OFFSET, OVERALL_OFFSET, QUERY_INDEX, SKILL_OFFSET } from "../features";
import type { EncodedQuery } from "../interactions";

const MAX_LAG_SECONDS = 300;
const DISTANCE_BUCKET_COUNT = 12;

/**
 * Embedding widths of the item, the skill, the last outcome, the lag, and the last interaction with
 * this item.
 */
export const EMBEDDING_WIDTHS = [24, 12, 4, 4, 4];
const CATEGORICAL_FIELD_COUNT = EMBEDDING_WIDTHS.length;
export const TOKEN_LENGTH = CATEGORICAL_FIELD_COUNT + 4;
export const INPUT_COUNT = 52;

export function getCategoryCounts(itemCount: number, skillCount: number): number[] {
  return [itemCount, skillCount, 3, MAX_LAG_SECONDS + 2, 2 * DISTANCE_BUCKET_COUNT + 1];
}

/** The token includes the last outcome before the query's bundle, never the query's outcome. */
export function createToken({ item, skill }: EncodedQuery, features: Float32Array): number[] {
  const getLastOutcome = (blockOffset: number): number =>
    (features[blockOffset + COUNTER_INDEX.lastOutcomes] >> 2) + 1;
  const lag = features[OVERALL_OFFSET + COUNTER_INDEX.lag];
  const distance = Math.min(
    Math.floor(Math.log2(features[ITEM_OFFSET + COUNTER_INDEX.interactionsSince])),
    DISTANCE_BUCKET_COUNT - 1,
  );
  return [
    item,
    skill,
    getLastOutcome(OVERALL_OFFSET),
    lag < 0 ? 0 : 1 + Math.min(Math.round(Math.expm1(lag)), MAX_LAG_SECONDS),
    getLastOutcome(ITEM_OFFSET) === 0 ? 0 : 2 * distance + getLastOutcome(ITEM_OFFSET),
    clamp(features[QUERY_INDEX.ease] - 1, -5, 5),
    clamp(2 * features[OVERALL_OFFSET + COUNTER_INDEX.ability], -5, 5),
    clamp(2 * features[SKILL_OFFSET + COUNTER_INDEX.ability], -5, 5),
    2 * features[OVERALL_OFFSET + COUNTER_INDEX.residual],
  ];
}

/**
 * Writes the embeddings and numeric fields of `token` to `out` at `start`. A category absent from
 * training is left zero.
 */
export function embedToken(
  out: Float32Array,
  start: number,
  token: ArrayLike<number>,
  tables: readonly Float32Array[],
): void {
  let offset = start;
  for (let field = 0; field < CATEGORICAL_FIELD_COUNT; offset += EMBEDDING_WIDTHS[field++]) {
    const width = EMBEDDING_WIDTHS[field];
    const tableOffset = token[field] * width;
    if (tableOffset < tables[field].length)
      for (let k = 0; k < width; k++) out[offset + k] = tables[field][tableOffset + k];
  }
  for (let field = CATEGORICAL_FIELD_COUNT; field < TOKEN_LENGTH; field++)
    out[offset++] = token[field];
}
