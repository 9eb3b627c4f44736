// Runs a reference case against the library. Also used by the accuracy benchmark.

import type * as Library from "ebisu-wasm";

export interface ReferenceCase {
  fn: string;
  args: unknown[];
  want: unknown;
  tol: number;
  /** The minimum denominator of the relative error. */
  floor?: number;
}

function callFunction(library: typeof Library, { fn, args }: ReferenceCase): unknown {
  const callArguments = args.map((argument) => argument ?? undefined);
  if (fn === "ensemble.initModel") {
    const [firstHalflife, lastHalflife, firstWeight, numAtoms, initialAlphaBeta] = args as number[];
    const options = { firstHalflife, lastHalflife, firstWeight, numAtoms, initialAlphaBeta };
    return library.ensemble.initModel(options);
  }
  const [namespace, name] = fn.replace("logRecall", "predictRecall").split(".");
  return Reflect.get(library, namespace)[name](...callArguments);
}

export function flattenNumbers(value: unknown): number[] {
  return typeof value === "object" && value !== null
    ? Object.values(value).flatMap(flattenNumbers)
    : [value as number];
}

/** The largest relative error among the numbers of the result. */
export function computeRelativeError(library: typeof Library, reference: ReferenceCase): number {
  const actual = flattenNumbers(callFunction(library, reference));
  const expected = flattenNumbers(reference.want);
  if (actual.length !== expected.length) return Infinity;
  const minMagnitude = reference.floor ?? Number.MIN_VALUE;
  return Math.max(
    ...expected.map((x, i) => Math.abs(actual[i] - x) / Math.max(Math.abs(x), minMagnitude)),
  );
}
