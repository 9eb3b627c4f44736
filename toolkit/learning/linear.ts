/** Returns the product X · `coefficients`, where X has the given `columns`. */
export function combineColumns(
  columns: readonly Float64Array[],
  coefficients: ArrayLike<number>,
  rowCount: number,
): Float64Array {
  const sums = new Float64Array(rowCount);
  for (let j = 0; j < columns.length; j++) {
    const column = columns[j];
    const coefficient = coefficients[j];
    for (let i = 0; i < rowCount; i++) sums[i] += coefficient * column[i];
  }
  return sums;
}

/**
 * Solves (matrix + diag(ridge)) x = rightHandSide. The sum is positive definite, so no pivoting is
 * needed.
 */
export function solveRidge(
  matrix: number[][],
  ridge: readonly number[],
  rightHandSide: number[],
): number[] {
  const size = rightHandSide.length;
  const rows = matrix.map((row, j) => [...row.with(j, row[j] + ridge[j]), rightHandSide[j]]);
  for (let j = 0; j < size; j++) {
    for (const row of rows) {
      if (row === rows[j]) continue;
      const factor = row[j] / rows[j][j];
      for (let k = j; k <= size; k++) row[k] -= factor * rows[j][k];
    }
  }
  return rows.map((row, j) => row[size] / row[j]);
}
