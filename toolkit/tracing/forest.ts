/**
 * Complete binary trees of equal depth, in concatenated arrays. A row goes left if its value is at
 * most the threshold.
 */
export interface Forest {
  base: number;
  depth: number;
  features: number[];
  thresholds: number[];
  leaves: number[];
}

export function predictForestLogOdds(
  { base, depth, features, thresholds, leaves }: Forest,
  row: Float32Array,
): number {
  const splitCount = (1 << depth) - 1;
  let sum = base;
  for (
    let splitOffset = 0, leafOffset = -splitCount;
    splitOffset < features.length;
    splitOffset += splitCount, leafOffset += splitCount + 1
  ) {
    let node = 0;
    while (node < splitCount)
      node =
        2 * node + 1 + Number(row[features[splitOffset + node]] > thresholds[splitOffset + node]);
    sum += leaves[leafOffset + node];
  }
  return sum;
}
