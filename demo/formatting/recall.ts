// Classification of recall probabilities into bands.

/** In descending order. A card is in the first band whose `minPercent` it reaches. */
export const RECALL_BANDS = [
  { key: "high", name: "Solid", range: "90% or more", minPercent: 90 },
  { key: "medium", name: "Slipping", range: "50% to 89%", minPercent: 50 },
  { key: "low", name: "Probably forgotten", range: "under 50%", minPercent: 0 },
] as const;

export type RecallBand = (typeof RECALL_BANDS)[number]["key"];

/** Uses the rounded percentage, so that two cards displayed as "90%" are in the same band. */
export const getRecallBand = (recall: number): RecallBand =>
  (RECALL_BANDS.find(({ minPercent }) => Math.round(100 * recall) >= minPercent) ?? RECALL_BANDS[2])
    .key;

/** The number of days over which the decay of recall is measured. */
export const DECAY_HORIZON_DAYS = 30;

/** A card is fading only if it loses this much recall in that time, so that the loss is visible. */
export const MIN_DECAY = 0.01;

/** Anki's default leech threshold. */
export const LEECH_LAPSE_COUNT = 8;

export type Point = [time: number, value: number];
