// The pure backend's implementation of estimate.ts. Single precision is no faster in JavaScript, so
// nothing is estimated and every row is a candidate for exact evaluation.

import { Int } from "../runtime/host";
import { CANDIDATE_ROWS } from "../runtime/layout";
import { buffer } from "./common";

export function estimateCards(
  _version: Int,
  _rowCount: Int,
  _now: number,
  _usesTable: boolean,
): void {}

export function selectCandidates(rowCount: Int, _threshold: number): Int {
  for (let row = 0; row < rowCount; row++) buffer[CANDIDATE_ROWS + row] = row;
  return rowCount;
}
