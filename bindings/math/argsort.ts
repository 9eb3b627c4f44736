// A stable, linear-time argsort of finite doubles.

const MAX_INSERTION_SORT_LENGTH = 24;

function insertionSort(
  values: Float64Array,
  order: Int32Array,
  startIndex: number,
  endIndex: number,
): void {
  for (let i = startIndex + 1; i < endIndex; i++) {
    const index = order[i];
    const value = values[index];
    let j = i;
    for (; j > startIndex && values[order[j - 1]] > value; j--) order[j] = order[j - 1];
    order[j] = index;
  }
}

/** Replaces `counts` with its exclusive prefix sum: the output offset of each digit. */
function convertCountsToOffsets(counts: Int32Array): void {
  for (let digit = 0, offset = 0; digit < counts.length; digit++) {
    const digitCount = counts[digit];
    counts[digit] = offset;
    offset += digitCount;
  }
}

/** Quantizes the range linearly to about 32 keys per item, and sorts by key in two radix passes. */
function radixSort(
  values: Float64Array,
  order: Int32Array,
  startIndex: number,
  endIndex: number,
): void {
  let minValue = Infinity;
  let maxValue = -Infinity;
  for (let i = startIndex; i < endIndex; i++) {
    const value = values[order[i]];
    if (value < minValue) minValue = value;
    if (value > maxValue) maxValue = value;
  }
  if (minValue === maxValue) return;
  const itemCount = endIndex - startIndex;
  const digitBits = Math.min((37 - Math.clz32(itemCount)) >> 1, 15);
  const mask = (1 << digitBits) - 1;
  const maxKey = (1 << (2 * digitBits)) - 1;
  const lowDigitOffsets = new Int32Array(mask + 1);
  const highDigitOffsets = new Int32Array(mask + 1);
  const keys = new Int32Array(itemCount);
  for (let i = 0; i < itemCount; i++) {
    const key = (((values[order[startIndex + i]] - minValue) / (maxValue - minValue)) * maxKey) | 0;
    keys[i] = key;
    lowDigitOffsets[key & mask]++;
    highDigitOffsets[key >> digitBits]++;
  }
  convertCountsToOffsets(lowDigitOffsets);
  convertCountsToOffsets(highDigitOffsets);
  const pairs = new Int32Array(2 * itemCount);
  for (let i = 0; i < itemCount; i++) {
    const offset = 2 * lowDigitOffsets[keys[i] & mask]++;
    pairs[offset] = keys[i];
    pairs[offset + 1] = order[startIndex + i];
  }
  for (let i = 0; i < 2 * itemCount; i += 2) {
    const offset = highDigitOffsets[pairs[i] >> digitBits]++;
    keys[offset] = pairs[i];
    order[startIndex + offset] = pairs[i + 1];
  }
  sortTies(values, order, startIndex, keys);
}

/** Sorts each run of equal `keys`, where keys[i] belongs to order[startIndex + i]. */
function sortTies(
  values: Float64Array,
  order: Int32Array,
  startIndex: number,
  keys: Int32Array,
): void {
  for (let runEnd = 1; runEnd < keys.length; runEnd++) {
    if (keys[runEnd] !== keys[runEnd - 1]) continue;
    const runStart = runEnd - 1;
    while (runEnd < keys.length && keys[runEnd] === keys[runStart]) runEnd++;
    sortRun(values, order, startIndex + runStart, startIndex + runEnd);
  }
}

function sortRun(
  values: Float64Array,
  order: Int32Array,
  startIndex: number,
  endIndex: number,
): void {
  if (endIndex - startIndex > MAX_INSERTION_SORT_LENGTH)
    radixSort(values, order, startIndex, endIndex);
  else insertionSort(values, order, startIndex, endIndex);
}

/** The indices of `values` from lowest value to highest; equal values stay in index order. */
export function argsort(values: Float64Array): Int32Array {
  const { length } = values;
  const order = new Int32Array(length);
  for (let i = 0; i < length; i++) order[i] = i;
  sortRun(values, order, 0, length);
  return order;
}
