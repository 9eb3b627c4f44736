import { argsort } from "../../bindings/math/argsort";

type Numbers = ArrayLike<number>;

export function computeMean(values: Numbers, weights?: Numbers): number {
  let sum = 0;
  let totalWeight = 0;
  for (let i = 0; i < values.length; i++) {
    const weight = weights === undefined ? 1 : weights[i];
    sum += weight * values[i];
    totalWeight += weight;
  }
  return sum / totalWeight;
}

/** Returns the mean of the non-null `values`, or null if there are none. */
export function computeNonNullMean(values: readonly (number | null)[]): number | null {
  const nonNullValues = values.filter((value) => value !== null);
  return nonNullValues.length > 0 ? computeMean(nonNullValues) : null;
}

/** Returns the `probability` quantile of `sorted`, with linear interpolation. */
export function computeQuantile(sorted: Numbers, probability: number): number {
  const position = probability * (sorted.length - 1);
  const lowerValue = sorted[Math.floor(position)];
  return lowerValue + (position % 1) * (sorted[Math.ceil(position)] - lowerValue);
}

/** Returns 0-based ranks. Ties get their mean rank. */
export function computeRanks(values: Float64Array): Float64Array {
  const order = argsort(values);
  const ranks = new Float64Array(values.length);
  for (let start = 0, end = 0; start < order.length; start = end) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let i = start; i < end; i++) ranks[order[i]] = (start + end - 1) / 2;
  }
  return ranks;
}

/** Returns the weighted Pearson correlation, or null if `a` or `b` is constant. */
export function computePearson(a: Float64Array, b: Float64Array, weights?: Numbers): number | null {
  const subtractMean = (values: Float64Array): Float64Array => {
    const mean = computeMean(values, weights);
    return values.map((value) => value - mean);
  };
  const [x, y] = [subtractMean(a), subtractMean(b)];
  const computeMeanProduct = (u: Float64Array, v: Float64Array): number =>
    computeMean(
      u.map((value, i) => value * v[i]),
      weights,
    );
  const scale = Math.sqrt(computeMeanProduct(x, x) * computeMeanProduct(y, y));
  return scale > 0 ? computeMeanProduct(x, y) / scale : null;
}

export function computeSpearman(
  a: Float64Array,
  b: Float64Array,
  weights?: Numbers,
): number | null {
  return computePearson(computeRanks(a), computeRanks(b), weights);
}
