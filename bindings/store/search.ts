// Passes over every card of a store, with the kernel as a parameter. Only the candidates that a
// single-precision prefilter cannot exclude are evaluated exactly. No state persists between passes.

import { BLOCK_BITS, BLOCK_SIZE, CANDIDATE_ROWS, RESULT } from "../../assembly/runtime/layout";
import type { RecallArray } from "../checks/lists";
import { mapBlocks } from "../runtime/blocks";
import type { BlockScanner } from "./scanner";

/** The maximum absolute error of a single-precision recall. */
export const ESTIMATE_ERROR = 1e-5;

/** Computes a single-precision value per card: NaN, or at most its recall plus a tolerance. */
export interface Prefilter {
  /** The false-positive rate above which the next prefilter, or exact evaluation, is cheaper. */
  readonly maxFalsePositiveRate: number;
  getTolerance(threshold: number): number;
  /** Returns a function that fills `floatResults`, valid until another prefilter starts. */
  start(): (blockIndex: number, rowCount: number) => void;
}

/** Computes a store's recalls at one time. It is valid until the scratch buffer's next use. */
export interface RecallKernel {
  /** Loads the columns that `predictRows` reads. */
  readonly scanner: BlockScanner;
  /** Sets RESULT to the exact recall of the first `rowCount` rows. */
  predictRows(rowCount: number): void;
  /** In increasing order of cost and precision. */
  readonly prefilters: Prefilter[];
  /** A prefilter that is NaN or within ESTIMATE_ERROR of the recall, if faster than `predictRows`. */
  readonly estimate: Prefilter | undefined;
  readonly floatResults: Float32Array;
  /** Lists in CANDIDATE_ROWS the `floatResults` not above `threshold`, and returns their count. */
  selectCandidates(rowCount: number, threshold: number): number;
}

/** Receives the cards whose recall is at most `threshold`, which must never increase. */
interface Collector {
  readonly threshold: number;
  insert(index: number, recall: number): unknown;
}

const INITIAL_BUDGET = 128;

/** Above this candidate count, evaluating the whole block is faster than a gather. */
const MAX_GATHER_COUNT = BLOCK_SIZE / 4;
const FLUSH_COUNT = 32;
const pendingIndices = /* @__PURE__ */ new Int32Array(FLUSH_COUNT + MAX_GATHER_COUNT);

/** Evaluates candidates exactly, and passes them to `collector` in insertion order. */
class CandidateEvaluator {
  /** The number of candidates whose exact recall was at most the threshold. */
  truePositiveCount = 0;
  private pendingCount = 0;

  constructor(
    private readonly kernel: RecallKernel,
    private readonly collector: Collector,
  ) {}

  /** Adds the first `candidateCount` CANDIDATE_ROWS of a block of `rowCount` cards. */
  add(blockIndex: number, rowCount: number, candidateCount: number): void {
    const { scanner } = this.kernel;
    if (candidateCount > MAX_GATHER_COUNT || candidateCount === rowCount) {
      this.flush();
      scanner.loadBlock(blockIndex);
      this.evaluateRows(rowCount, blockIndex * BLOCK_SIZE);
      return;
    }
    for (let i = 0; i < candidateCount; i++)
      pendingIndices[this.pendingCount++] =
        blockIndex * BLOCK_SIZE + scanner.scratchBuffer[CANDIDATE_ROWS + i];
    if (this.pendingCount >= FLUSH_COUNT) this.flush();
  }

  flush(): void {
    if (this.pendingCount === 0) return;
    this.kernel.scanner.loadIndices(pendingIndices, this.pendingCount);
    this.evaluateRows(this.pendingCount, -1);
    this.pendingCount = 0;
  }

  /**
   * Passes the loaded rows' recalls to `collector`, as the cards from `startIndex`, or as
   * `pendingIndices` if it is negative.
   */
  private evaluateRows(rowCount: number, startIndex: number): void {
    const { kernel, collector } = this;
    const { scratchBuffer } = kernel.scanner;
    kernel.predictRows(rowCount);
    const { threshold } = collector;
    for (let row = 0; row < rowCount; row++) {
      const recall = scratchBuffer[RESULT + row];
      if (recall > threshold) continue;
      this.truePositiveCount++;
      if (recall <= collector.threshold)
        collector.insert(startIndex < 0 ? pendingIndices[row] : startIndex + row, recall);
    }
  }
}

/**
 * Passes `collector` every card whose recall is at most its threshold, visiting blocks in
 * `getBlockIndex` order.
 */
export function collectBelowThreshold(
  kernel: RecallKernel,
  cardCount: number,
  collector: Collector,
  getBlockIndex: (visitIndex: number) => number,
): void {
  const evaluator = new CandidateEvaluator(kernel, collector);
  const prefilters = cardCount > BLOCK_SIZE ? kernel.prefilters : [];
  let level = 0;
  let runPrefilter: ReturnType<Prefilter["start"]> | undefined;
  let falsePositiveBudget = INITIAL_BUDGET;
  for (let visitIndex = 0; visitIndex * BLOCK_SIZE < cardCount; visitIndex++) {
    const blockIndex = getBlockIndex(visitIndex);
    const rowCount = Math.min(BLOCK_SIZE, cardCount - blockIndex * BLOCK_SIZE);
    const { threshold } = collector;
    let candidateCount = rowCount;
    if (level < prefilters.length && threshold < 1) {
      const prefilter = prefilters[level];
      runPrefilter ??= prefilter.start();
      runPrefilter(blockIndex, rowCount);
      candidateCount = kernel.selectCandidates(
        rowCount,
        threshold + prefilter.getTolerance(threshold),
      );
      falsePositiveBudget += rowCount * prefilter.maxFalsePositiveRate;
    }
    evaluator.add(blockIndex, rowCount, candidateCount);
    falsePositiveBudget -= candidateCount;
    if (falsePositiveBudget + evaluator.truePositiveCount < 0) {
      level++;
      runPrefilter = undefined;
      falsePositiveBudget = INITIAL_BUDGET - evaluator.truePositiveCount;
    }
  }
  evaluator.flush();
}

/** Fills `out` with each card's exact recall. */
export function predictRecalls<Out extends RecallArray>(kernel: RecallKernel, out: Out): Out {
  return mapBlocks(kernel.scanner.scratchBuffer, out, (start, rowCount) => {
    kernel.scanner.loadBlock(start >> BLOCK_BITS);
    kernel.predictRows(rowCount);
  });
}

/** Fills `out` with each card's recall, within ESTIMATE_ERROR. */
export function estimateRecalls(kernel: RecallKernel, out: Float32Array): Float32Array {
  const { estimate, floatResults } = kernel;
  if (estimate === undefined) return predictRecalls(kernel, out);
  const estimateBlock = estimate.start();
  const insert = (index: number, recall: number): void => {
    out[index] = recall;
  };
  const evaluator = new CandidateEvaluator(kernel, { threshold: 1, insert });
  for (let start = 0; start < out.length; start += BLOCK_SIZE) {
    const rowCount = Math.min(BLOCK_SIZE, out.length - start);
    estimateBlock(start >> BLOCK_BITS, rowCount);
    out.set(rowCount === BLOCK_SIZE ? floatResults : floatResults.subarray(0, rowCount), start);
    evaluator.add(start >> BLOCK_BITS, rowCount, kernel.selectCandidates(rowCount, -1));
  }
  evaluator.flush();
  return out;
}
