// Orders quizzes in rounds: each card's first quiz, then its second, and so on. Within a round they
// are grouped by ranges of cards, so that the columns' reads and writes hit the cache.

const MAX_RANGE_COUNT = 256;

/**
 * Fills `rounds`, and returns their count. Cards whose indices collide in a hash table share their
 * rounds, which preserves each card's order.
 */
function assignRounds(indices: Int32Array, cardCount: number, rounds: Int32Array): number {
  const mask = -1 >>> Math.clz32(Math.min(cardCount, 4 * indices.length));
  const quizCounts = new Int32Array(mask + 1);
  let maxRound = 0;
  for (let i = 0; i < indices.length; i++) {
    rounds[i] = quizCounts[indices[i] & mask]++;
    maxRound = Math.max(maxRound, rounds[i]);
  }
  return maxRound + 1;
}

/** Replaces each of `rounds` with its sort key, and returns the count of each key. */
function countKeys(
  indices: Int32Array,
  rounds: Int32Array,
  roundCount: number,
  rangeCount: number,
  shift: number,
): Int32Array {
  const counts = new Int32Array(roundCount * rangeCount);
  for (let i = 0; i < indices.length; i++) {
    rounds[i] = rounds[i] * rangeCount + (indices[i] >> shift);
    counts[rounds[i]]++;
  }
  return counts;
}

function accumulateCounts(counts: Int32Array): void {
  for (let key = 1; key < counts.length; key++) counts[key] += counts[key - 1];
}

function assignPositions(keys: Int32Array, ends: Int32Array): void {
  for (let i = 0; i < keys.length; i++) keys[i] = --ends[keys[i]];
}

/**
 * A counting sort of the quizzes of the cards at `indices`, which must not be empty. Returns each
 * quiz's position, and the end position of each round.
 */
export function sortByRound(
  indices: Int32Array,
  cardCount: number,
): [positions: Int32Array, roundEnds: Int32Array] {
  const keys = new Int32Array(indices.length);
  const roundCount = assignRounds(indices, cardCount, keys);
  // There are at most as many keys as quizzes.
  const maxRangeCount = Math.min(MAX_RANGE_COUNT, Math.floor(indices.length / roundCount));
  const shift = 32 - Math.clz32(cardCount / maxRangeCount);
  const rangeCount = ((cardCount - 1) >> shift) + 1;
  const ends = countKeys(indices, keys, roundCount, rangeCount, shift);
  accumulateCounts(ends);
  const roundEnds = ends.filter((_, key) => (key + 1) % rangeCount === 0);
  assignPositions(keys, ends);
  return [keys, roundEnds];
}
