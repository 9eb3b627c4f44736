// Selects the lowest-scoring cards exactly. A prefilter of approximate scores limits how many are scored.

import { type CardId, compareIds } from "../../../bindings/checks/ids";
import { argsort } from "../../../bindings/math/argsort";
import { findSmallestIndices } from "../../../bindings/math/top-k";

interface Candidate {
  id: CardId;
  noteId: CardId | undefined;
}

export interface Scored<Card> {
  card: Card;
  score: number;
}

export interface Selection<Card> {
  size: number;
  /** Returns the card at `index` with its exact score, or undefined if it is excluded. */
  score(index: number): Scored<Card> | undefined;
  /** Returns a key for each index, and the minimum score of any card with a given key or a higher one. */
  prefilter(): { keys: Float32Array; getMinScore(key: number): number };
  /** If true, only the first card of each note is selected. */
  separatesSiblings: boolean;
}

/** The first `count` of `entries` by score, with ties by id. */
function takeLowest<Card extends Candidate>(
  entries: Scored<Card>[],
  count: number,
  separatesSiblings: boolean,
): Scored<Card>[] {
  const order = argsort(new Float64Array(entries.map(({ score }) => score)));
  const noteIds = new Set<CardId>();
  const selected: Scored<Card>[] = [];
  for (let start = 0, end = 1; start < order.length && selected.length < count; start = end++) {
    while (end < order.length && entries[order[end]].score === entries[order[start]].score) end++;
    if (end > start + 1)
      order.subarray(start, end).sort((a, b) => compareIds(entries[a].card.id, entries[b].card.id));
    for (let i = start; i < end && selected.length < count; i++) {
      const { noteId } = entries[order[i]].card;
      if (separatesSiblings && noteId !== undefined) {
        if (noteIds.has(noteId)) continue;
        noteIds.add(noteId);
      }
      selected.push(entries[order[i]]);
    }
  }
  return selected;
}

/** Returns up to `count` cards, lowest score first. */
export function selectLowest<Card extends Candidate>(
  selection: Selection<Card>,
  count: number,
): Scored<Card>[] {
  if (count <= 0) return [];
  const { size, separatesSiblings } = selection;
  const entries: Scored<Card>[] = [];
  const addEntry = (index: number): void => {
    const entry = selection.score(index);
    if (entry !== undefined) entries.push(entry);
  };
  const initialCount = Math.ceil(1.25 * count) + 8;
  if (initialCount >= size) {
    for (let index = 0; index < size; index++) addEntry(index);
    return takeLowest(entries, count, separatesSiblings);
  }
  // Scores candidates in key order, until no other card can be among the lowest.
  const { keys, getMinScore } = selection.prefilter();
  for (let candidateCount = initialCount, scoredCount = 0; ; candidateCount *= 4) {
    const indices = findSmallestIndices(keys, candidateCount);
    while (scoredCount < indices.length) addEntry(indices[scoredCount++]);
    const selected = takeLowest(entries, count, separatesSiblings);
    const threshold = selected[count - 1]?.score ?? Infinity;
    if (scoredCount === size || getMinScore(keys[indices[scoredCount - 1]]) > threshold)
      return selected;
  }
}
