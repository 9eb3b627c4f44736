// Histogram gradient boosting for log loss, compiled as a separate module.

import {
  addPair,
  allocateBytes,
  allocateDoubles,
  allocateInts,
  Bytes,
  Doubles,
  Int,
  Ints,
  toInt,
} from "../runtime/host";
import {
  BIN_COUNT,
  BUFFER_LENGTH,
  FEATURE_MASK,
  LEAF_VALUES,
  MAX_DEPTH,
  SPLIT_BINS,
  SPLIT_FEATURES,
} from "./layout";

export const buffer: Doubles = /* @__PURE__ */ allocateDoubles(BUFFER_LENGTH);

const L2_PENALTY: number = 30.0;
const MIN_CHILD_HESSIAN: number = 5.0;

/**
 * `fillHistogram` processes four features per pass, so it may access this many slots past the last.
 */
const PADDING_SLOTS: Int = 3;

let featureCount: Int = 0;
let rowCount: Int = 0;
let maxDepth: Int = 0;
let shrinkage: number = 0.0;
/** The bin indices, in feature-major order. */
let bins: Bytes = allocateBytes(0);
let columnLength: Int = 0;
let labels: Doubles = allocateDoubles(0);
let scores: Doubles = allocateDoubles(0);
/** The gradient and Hessian of the loss, interleaved per row. */
let derivatives: Doubles = allocateDoubles(0);
/** `derivatives` permuted by `rowOrder`. */
let orderedDerivatives: Doubles = allocateDoubles(0);
let rowOrder: Ints = allocateInts(0);
let rightRows: Ints = allocateInts(0);
/** The features that this tree may split on. */
let allowedFeatures: Ints = allocateInts(0);
let allowedCount: Int = 0;
/**
 * Two histograms per level, each with a gradient and a Hessian sum per bin of each allowed feature.
 */
let histograms: Doubles = allocateDoubles(0);

/** Allocates storage for `rowCapacity` rows of `columnCount` features. Call once per instance. */
export function allocateDataset(rowCapacity: Int, columnCount: Int): void {
  featureCount = columnCount;
  rowCount = 0;
  bins = allocateBytes(rowCapacity * featureCount);
  columnLength = rowCapacity;
  labels = allocateDoubles(rowCapacity);
  scores = allocateDoubles(rowCapacity);
  derivatives = allocateDoubles(2 * rowCapacity);
  orderedDerivatives = allocateDoubles(2 * rowCapacity);
  rowOrder = allocateInts(rowCapacity);
  rightRows = allocateInts(rowCapacity);
  allowedFeatures = allocateInts(featureCount + PADDING_SLOTS);
  histograms = allocateDoubles(2 * MAX_DEPTH * 2 * BIN_COUNT * (featureCount + PADDING_SLOTS));
}

/**
 * Appends `newRowCount` rows from the buffer. Each row is its feature bins followed by its label.
 */
export function addRows(newRowCount: Int): void {
  for (let i: Int = 0, offset: Int = 0; i < newRowCount; i++, rowCount++) {
    for (let j: Int = 0; j < featureCount; j++)
      bins[j * columnLength + rowCount] = toInt(buffer[offset++]);
    labels[rowCount] = buffer[offset++];
  }
}

export function resetScores(logOdds: number): void {
  for (let row: Int = 0; row < rowCount; row++) scores[row] = logOdds;
}

function getHistogramLength(): Int {
  return 2 * BIN_COUNT * (allowedCount + PADDING_SLOTS);
}

/**
 * Accumulates four features per pass, so that each row's derivatives are loaded once for all four.
 */
function fillHistogram(histogramOffset: Int, startIndex: Int, endIndex: Int): void {
  const sums = histograms;
  const binMatrix = bins;
  const rows = rowOrder;
  const pairs = orderedDerivatives;
  for (let i = startIndex; i < endIndex; i++) {
    pairs[2 * i] = derivatives[2 * rows[i]];
    pairs[2 * i + 1] = derivatives[2 * rows[i] + 1];
  }
  for (let i: Int = 0; i < getHistogramLength(); i++) sums[histogramOffset + i] = 0.0;
  for (
    let slot: Int = 0, offset = histogramOffset;
    slot < allowedCount;
    slot += 4, offset += 8 * BIN_COUNT
  ) {
    const a = allowedFeatures[slot] * columnLength;
    const b = allowedFeatures[slot + 1] * columnLength;
    const c = allowedFeatures[slot + 2] * columnLength;
    const d = allowedFeatures[slot + 3] * columnLength;
    for (let i = startIndex; i < endIndex; i++) {
      const row = rows[i];
      const binA = binMatrix[a + row];
      const binB = binMatrix[b + row];
      const binC = binMatrix[c + row];
      const binD = binMatrix[d + row];
      addPair(sums, offset + 2 * binA, pairs, 2 * i);
      addPair(sums, offset + 2 * (BIN_COUNT + binB), pairs, 2 * i);
      addPair(sums, offset + 2 * (2 * BIN_COUNT + binC), pairs, 2 * i);
      addPair(sums, offset + 2 * (3 * BIN_COUNT + binD), pairs, 2 * i);
    }
  }
}

/** Writes the node's best split, and returns its feature's slot. With none, all rows go left. */
function findSplit(node: Int, histogramOffset: Int, gradient: number, hessian: number): Int {
  let bestSlot: Int = 0;
  let bestGain = (gradient * gradient) / (hessian + L2_PENALTY);
  buffer[SPLIT_BINS + node] = BIN_COUNT - 1;
  for (let slot: Int = 0; slot < allowedCount; slot++) {
    let leftGradient = 0.0;
    let leftHessian = 0.0;
    for (
      let bin: Int = 0, offset = histogramOffset + 2 * BIN_COUNT * slot;
      bin < BIN_COUNT - 1;
      bin++, offset += 2
    ) {
      leftGradient += histograms[offset];
      leftHessian += histograms[offset + 1];
      if (hessian - leftHessian < MIN_CHILD_HESSIAN) break;
      const gain =
        (leftGradient * leftGradient) / (leftHessian + L2_PENALTY) +
        ((gradient - leftGradient) * (gradient - leftGradient)) /
          (hessian - leftHessian + L2_PENALTY);
      if (gain > bestGain && leftHessian >= MIN_CHILD_HESSIAN) {
        bestGain = gain;
        bestSlot = slot;
        buffer[SPLIT_BINS + node] = bin;
      }
    }
  }
  buffer[SPLIT_FEATURES + node] = allowedFeatures[bestSlot];
  return bestSlot;
}

/** Stable, branchless partition that moves the left child's rows first. Returns their end index. */
function partition(startIndex: Int, endIndex: Int, feature: Int, bin: Int): Int {
  const columnOffset = feature * columnLength;
  let leftEnd = startIndex;
  let rightCount: Int = 0;
  for (let i = startIndex; i < endIndex; i++) {
    const row = rowOrder[i];
    const isRightChild = (bin - bins[columnOffset + row]) >>> 31;
    rowOrder[leftEnd] = row;
    rightRows[rightCount] = row;
    leftEnd += 1 - isRightChild;
    rightCount += isRightChild;
  }
  for (let i: Int = 0; i < rightCount; i++) rowOrder[leftEnd + i] = rightRows[i];
  return leftEnd;
}

function setLeaf(
  node: Int,
  startIndex: Int,
  endIndex: Int,
  gradient: number,
  hessian: number,
): void {
  const value = (shrinkage * gradient) / (hessian + L2_PENALTY);
  buffer[LEAF_VALUES + node - ((1 << maxDepth) - 1)] = value;
  for (let i = startIndex; i < endIndex; i++) scores[rowOrder[i]] = scores[rowOrder[i]] + value;
}

/** Recursively splits the node whose histogram is at `histogramOffset`. */
function growNode(
  node: Int,
  level: Int,
  histogramOffset: Int,
  startIndex: Int,
  endIndex: Int,
  gradient: number,
  hessian: number,
): void {
  if (level === maxDepth) {
    setLeaf(node, startIndex, endIndex, gradient, hessian);
    return;
  }
  const slot = findSplit(node, histogramOffset, gradient, hessian);
  const bin = toInt(buffer[SPLIT_BINS + node]);
  const splitIndex = partition(startIndex, endIndex, allowedFeatures[slot], bin);
  let leftGradient = 0.0;
  let leftHessian = 0.0;
  for (
    let i: Int = 0, offset = histogramOffset + 2 * BIN_COUNT * slot;
    i <= bin;
    i++, offset += 2
  ) {
    leftGradient += histograms[offset];
    leftHessian += histograms[offset + 1];
  }
  const histogramLength = getHistogramLength();
  const leftOffset = 2 * (level + 1) * histogramLength;
  const rightOffset = leftOffset + histogramLength;
  if (level + 1 < maxDepth) {
    // Only the smaller child's histogram is accumulated. Its sibling's is obtained by subtraction.
    const isLeftSmaller = splitIndex - startIndex < endIndex - splitIndex;
    const smallerOffset = isLeftSmaller ? leftOffset : rightOffset;
    fillHistogram(
      smallerOffset,
      isLeftSmaller ? startIndex : splitIndex,
      isLeftSmaller ? splitIndex : endIndex,
    );
    const largerOffset = leftOffset + rightOffset - smallerOffset;
    for (let i: Int = 0; i < histogramLength; i++)
      histograms[largerOffset + i] =
        histograms[histogramOffset + i] - histograms[smallerOffset + i];
  }
  growNode(2 * node + 1, level + 1, leftOffset, startIndex, splitIndex, leftGradient, leftHessian);
  growNode(
    2 * node + 2,
    level + 1,
    rightOffset,
    splitIndex,
    endIndex,
    gradient - leftGradient,
    hessian - leftHessian,
  );
}

/**
 * Trains a tree on the first `trainingRowCount` rows and writes it to the buffer. Returns the
 * summed loss of the remaining rows.
 */
export function growTree(trainingRowCount: Int, treeDepth: Int, learningRate: number): number {
  maxDepth = treeDepth;
  shrinkage = learningRate;
  allowedCount = 0;
  for (let feature: Int = 0; feature < featureCount; feature++) {
    if (buffer[FEATURE_MASK + feature] > 0.0) allowedFeatures[allowedCount++] = feature;
  }
  if (allowedCount === 0) allowedFeatures[allowedCount++] = 0;
  let gradient = 0.0;
  let hessian = 0.0;
  for (let row: Int = 0; row < trainingRowCount; row++) {
    const p = 1.0 / (1.0 + Math.exp(-scores[row]));
    rowOrder[row] = row;
    derivatives[2 * row] = labels[row] - p;
    derivatives[2 * row + 1] = p * (1.0 - p);
    gradient += labels[row] - p;
    hessian += p * (1.0 - p);
  }
  fillHistogram(0, 0, trainingRowCount);
  growNode(0, 0, 0, 0, trainingRowCount, gradient, hessian);

  let loss = 0.0;
  for (let row = trainingRowCount; row < rowCount; row++) {
    let node: Int = 0;
    for (let level: Int = 0; level < maxDepth; level++) {
      const bin = bins[toInt(buffer[SPLIT_FEATURES + node]) * columnLength + row];
      node = 2 * node + 1 + ((toInt(buffer[SPLIT_BINS + node]) - bin) >>> 31);
    }
    scores[row] = scores[row] + buffer[LEAF_VALUES + node - ((1 << maxDepth) - 1)];
    loss += Math.log(1.0 + Math.exp(labels[row] > 0.5 ? -scores[row] : scores[row]));
  }
  return loss;
}
