// Two regularisers that train on convex combinations of examples: Messup across batches, Mixup
// within a batch.

import {
  checkBetween,
  checkInteger,
  checkObject,
  checkOptionNames,
  describeValue,
} from "../../bindings/checks/values";
import { createRandom } from "../data/random";

/**
 * Named flat arrays, such as inputs and one-hot labels. All contain the same examples in the same
 * order.
 */
export type Batch = Record<string, ArrayLike<number>>;

export interface MessupOptions {
  /** The weight a of the new batch, in (0, 1]. Default 0.7. */
  smoothing?: number;
  /** The cycle length C: the moving average is reset every C steps. Default 10. */
  cycle?: number;
}

export interface MixupOptions {
  /** The mixing weight is drawn from Beta(alpha, alpha). Default 0.2, at most 1. */
  alpha?: number;
  seed?: number;
}

export interface MixingOptions {
  /** `true` selects the default options. `messup` and `mixup` are mutually exclusive. */
  messup?: boolean | MessupOptions;
  mixup?: boolean | MixupOptions;
}

export interface Mixer {
  mix<BatchType extends Batch>(batch: BatchType): BatchType;
  /**
   * Converts a gradient with respect to an array of the last mixed batch to one with respect to the
   * input array.
   */
  backpropagate(gradient: Float32Array): Float32Array;
}

function mapNumbers<NumberArray extends ArrayLike<number>>(
  values: NumberArray,
  transform: (value: number, i: number) => number,
): NumberArray {
  // Integer arrays, such as one-hot labels, would truncate the mixed values.
  const floatValues =
    Array.isArray(values) || values instanceof Float32Array ? values : Float64Array.from(values);
  return (floatValues as number[]).map(transform) as unknown as NumberArray;
}

function mapBatch<BatchType extends Batch>(
  batch: BatchType,
  transform: (values: ArrayLike<number>, name: string) => ArrayLike<number>,
): BatchType {
  checkObject("batch", batch);
  const entries = Object.entries(batch).map(([name, values]) => {
    if (typeof values?.[0] === "number") return [name, transform(values, name)];
    throw new TypeError(
      `batch.${name} must be a flat array of numbers, but is ${describeValue(values)}`,
    );
  });
  return Object.fromEntries(entries);
}

function createMessupMixer(options: MessupOptions): Mixer {
  checkOptionNames(options, ["smoothing", "cycle"]);
  const { smoothing = 0.7, cycle = 10 } = options;
  checkBetween("smoothing", smoothing, Number.MIN_VALUE, 1);
  checkInteger("cycle", cycle, 1, Infinity);
  let previousBatch: Batch | undefined;
  let [step, mixWeight] = [0, 1];
  return {
    mix(batch) {
      mixWeight = step++ % cycle === 0 ? 1 : smoothing;
      const mixedBatch = mapBatch(batch, (values, name) => {
        const previousValues = previousBatch === undefined ? values : previousBatch[name];
        if (previousValues?.length !== values.length)
          throw new RangeError(
            `batches must be of equal size, but batch.${name} has length ${values.length} at step ${step - 1}, expected ${previousValues?.length ?? 0}`,
          );
        return mapNumbers(values, (value, i) =>
          mixWeight === 1 ? value : mixWeight * value + (1 - mixWeight) * previousValues[i],
        );
      });
      // Copy, since the caller may mutate the returned batch.
      previousBatch = mapBatch(mixedBatch, (values) => Float64Array.from(values));
      return mixedBatch;
    },
    backpropagate: (gradient) => gradient.map((value) => mixWeight * value),
  };
}

function createMixupMixer(size: number, options: MixupOptions): Mixer {
  checkOptionNames(options, ["alpha", "seed"]);
  const { alpha = 0.2, seed = 1 } = options;
  checkInteger("size", size, 1, Infinity);
  checkBetween("alpha", alpha, 0.01, 1);
  const random = createRandom(checkInteger("seed", seed, 0, Number.MAX_SAFE_INTEGER));
  let mixWeight = 1;
  // Example i is paired with example size − 1 − i, so the mixing matrix is symmetric.
  const mixValues = <NumberArray extends ArrayLike<number>>(values: NumberArray): NumberArray => {
    const width = values.length / size;
    if (!Number.isInteger(width))
      throw new RangeError(
        `batch array length must be a multiple of size (${size}), but is ${values.length}`,
      );
    return mapNumbers(
      values,
      (value, i) =>
        mixWeight * value + (1 - mixWeight) * values[values.length - width - i + 2 * (i % width)],
    );
  };
  return {
    mix(batch) {
      // Jöhnk's method for sampling a Beta variable.
      let [x, y] = [1, 1];
      while (!(x + y > 0 && x + y <= 1))
        [x, y] = [random() ** (1 / alpha), random() ** (1 / alpha)];
      mixWeight = x / (x + y);
      return mapBatch(batch, mixValues);
    },
    backpropagate: mixValues,
  };
}

/**
 * Creates a mixer for batches of `batchSize` examples. With neither option set, it is the identity.
 */
export function createMixer(
  { messup, mixup }: MixingOptions,
  batchSize: number,
  seed: number,
): Mixer {
  if (messup && mixup)
    throw new RangeError("options messup and mixup are mutually exclusive, but both are set");
  if (messup) return createMessupMixer(messup === true ? {} : messup);
  if (mixup) return createMixupMixer(batchSize, { seed, ...(mixup === true ? {} : mixup) });
  return { mix: (batch) => batch, backpropagate: (gradient) => gradient };
}

function* mixBatches<BatchType extends Batch>(
  batches: Iterable<BatchType>,
  mixer: Mixer,
): Generator<BatchType> {
  for (const batch of batches) yield mixer.mix(batch);
}

/**
 * Yields a · batch + (1 − a) · the previously yielded batch. Each cycle starts with an unmixed
 * batch. Throws a RangeError or TypeError for an invalid option or batch.
 * @example for (const { inputs, labels } of messup(batches, { smoothing: 0.7 })) step(inputs, labels);
 */
export function messup<BatchType extends Batch>(
  batches: Iterable<BatchType>,
  options: MessupOptions = {},
): Generator<BatchType> {
  return mixBatches(batches, createMessupMixer(options));
}

/**
 * Mixes each of a batch's `size` examples with another example of that batch. Throws a RangeError
 * or TypeError for an invalid option or batch.
 * @example for (const { inputs, labels } of mixup(batches, 64)) step(inputs, labels);
 */
export function mixup<BatchType extends Batch>(
  batches: Iterable<BatchType>,
  size: number,
  options: MixupOptions = {},
): Generator<BatchType> {
  return mixBatches(batches, createMixupMixer(size, options));
}
