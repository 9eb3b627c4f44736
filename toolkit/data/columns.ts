type Column = Float64Array | Float32Array | Int32Array | Uint8Array;

function createLike<ColumnType extends Column>(column: ColumnType, length: number): ColumnType {
  return new (column.constructor as new (length: number) => ColumnType)(length);
}

/** Returns a copy of `column` with twice the length. */
export function doubleCapacity<ColumnType extends Column>(column: ColumnType): ColumnType {
  const resized = createLike(column, 2 * column.length);
  resized.set(column);
  return resized;
}

/** Returns the values of `column` at the indexes `rows`. */
export function gatherRows<ColumnType extends Column>(
  column: ColumnType,
  rows: Int32Array,
): ColumnType {
  const gathered = createLike(column, rows.length);
  for (let i = 0; i < rows.length; i++) gathered[i] = column[rows[i]];
  return gathered;
}

/** Row indexes, stably sorted by key. Key k has `rows[starts[k]..starts[k + 1])`. */
export interface RowGroups {
  rows: Int32Array;
  starts: Int32Array;
}

export function groupRows(keys: Int32Array, keyCount: number): RowGroups {
  const starts = new Int32Array(keyCount + 1);
  for (let row = 0; row < keys.length; row++) starts[keys[row] + 1]++;
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const writeOffsets = starts.slice();
  const rows = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) rows[writeOffsets[keys[row]]++] = row;
  return { rows, starts };
}

/** Returns, for each row, the index of the previous row with the same key, or −1. */
export function findPreviousRows(keys: Int32Array, keyCount: number): Int32Array {
  const lastRows = new Int32Array(keyCount).fill(-1);
  const previous = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) {
    previous[row] = lastRows[keys[row]];
    lastRows[keys[row]] = row;
  }
  return previous;
}

/** Returns the indexes below `rowCount` that satisfy `predicate`. */
export function filterRows(rowCount: number, predicate: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(rowCount);
  let length = 0;
  for (let row = 0; row < rowCount; row++) if (predicate(row)) rows[length++] = row;
  return rows.subarray(0, length);
}

/** Growable float64 columns, appended to by row. */
export class GrowingColumns {
  length = 0;
  private buffers: Float64Array[];

  constructor(
    columnCount: number,
    private readonly maxRows: number,
  ) {
    this.buffers = Array.from({ length: columnCount }, () => new Float64Array(1024));
  }

  add(row: ArrayLike<number>): void {
    if (this.length === this.maxRows)
      throw new RangeError(`row count exceeds the limit of ${this.maxRows} rows`);
    if (this.length === this.buffers[0].length) this.buffers = this.buffers.map(doubleCapacity);
    for (let j = 0; j < this.buffers.length; j++) this.buffers[j][this.length] = row[j];
    this.length++;
  }

  get columns(): Float64Array[] {
    return this.buffers.map((column) => column.subarray(0, this.length));
  }
}
