// The single-precision prefilters of the Ebisu families.

import { ROUNDING_TOLERANCE } from "../../assembly/models/bound";
import { isAtomInMask, POWER_LAW } from "../../assembly/models/kinds";
import { ALPHA, BETA, BLOCK_SIZE, RATE, RESULT, TIME, WEIGHT } from "../../assembly/runtime/layout";
import { backend, getNumerics } from "../runtime/backend";
import { ESTIMATE_ERROR, type Prefilter, type RecallKernel } from "../store/search";
import { type AtomColumns, ColumnScanner, FloatColumnScanner, getFloatScratchBuffer } from "./scan";

export function createAtomKernel(store: AtomColumns, now: number): RecallKernel {
  const core = getNumerics();
  const { kind, atomCount } = store;
  const sharedAtomMask = store.getSharedAtomMask();
  const balancedAtomMask = store.getBalancedAtomMask();

  function createFloatScanner(
    startAtom: number,
    listFields: (atom: number) => number[],
  ): FloatColumnScanner {
    const scanner = new FloatColumnScanner(store);
    for (let atom = startAtom; atom < atomCount; atom++) {
      for (const field of listFields(atom)) scanner.addColumn(store.getColumn(atom, field), field);
    }
    return scanner;
  }

  /** Bounds the recall from below by the terms of the atoms from `startAtom`. */
  const createBound = (startAtom: number, maxFalsePositiveRate: number): Prefilter => ({
    maxFalsePositiveRate,
    getTolerance: (threshold) => threshold * ROUNDING_TOLERANCE + 1e-30,
    start() {
      const fields = kind === POWER_LAW ? [WEIGHT, BETA, RATE, TIME] : [WEIGHT, BETA, RATE];
      const scanner = createFloatScanner(startAtom, () => fields);
      return (blockIndex, rowCount) => {
        scanner.loadBlock(blockIndex, rowCount);
        core.computeLowerBounds(kind, atomCount, rowCount, now, startAtom);
      };
    },
  });

  const estimate: Prefilter = {
    maxFalsePositiveRate: 1 / 8,
    getTolerance: () => ESTIMATE_ERROR,
    start() {
      const scanner = createFloatScanner(0, (atom) => {
        if (isAtomInMask(sharedAtomMask, atom)) return [RATE];
        return isAtomInMask(balancedAtomMask, atom)
          ? [WEIGHT, ALPHA, RATE]
          : [WEIGHT, ALPHA, BETA, TIME];
      });
      return (blockIndex, rowCount) => {
        scanner.loadBlock(blockIndex, rowCount);
        core.estimateRows(kind, atomCount, rowCount, now, sharedAtomMask, balancedAtomMask);
      };
    },
  };

  // The first atom's term is usually near 0 for low-recall cards, so the cheapest bound omits it.
  const partialBounds = atomCount > 1 ? [createBound(1, 1 / 32)] : [];
  return {
    scanner: new ColumnScanner(store, store.predictionColumns),
    predictRows(rowCount) {
      core.computeElapsed(rowCount, now);
      core.predictRows(kind, atomCount, rowCount, sharedAtomMask);
    },
    prefilters: [...partialBounds, createBound(0, 1 / 8), estimate],
    estimate: backend() === "wasm" ? estimate : undefined,
    floatResults: getFloatScratchBuffer().subarray(RESULT, RESULT + BLOCK_SIZE),
    selectCandidates: core.selectCandidates,
  };
}
