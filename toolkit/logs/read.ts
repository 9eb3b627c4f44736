import { checkOptionNames } from "../../bindings/checks/values";
import type { ReviewLog } from "../reviews/log";
import { type ByteSource, type Bytes, startsWith, toSource } from "./source";
import { checkTableOptions, type TableOptions } from "./tables/options";

export interface ReadOptions extends TableOptions {
  /** The `-wal` file beside an Anki collection, which holds its latest reviews while Anki is open. */
  wal?: Bytes;
}

/** Dispatches on the file signature. Each reader and its libraries are imported on demand. */
async function readContainer(source: ByteSource, options: ReadOptions): Promise<ReviewLog> {
  const { wal } = options;
  const tableOptions = checkTableOptions(options);
  const signature = await source.read(0, 16);
  if (startsWith(signature, "SQLite format 3")) {
    const { readCollectionFile } = await import("./anki/index");
    return readCollectionFile(source, wal === undefined ? wal : toSource("wal", wal));
  }
  if (startsWith(signature, "PK\x03\x04") || startsWith(signature, "PK\x05\x06")) {
    return (await import("./anki/index")).readPackage(source);
  }
  if (startsWith(signature, "PAR1"))
    return (await import("./parquet")).readParquet(source, tableOptions);
  return (await import("./tables/reviews")).readReviewTable(source, tableOptions);
}

/**
 * Reads one learner's reviews from an Anki collection or package, or from a CSV, JSON or Parquet
 * file. The format is detected from the first bytes. `bytes` is never modified.
 *
 * @returns A log that iterates over reviews in time order. `time` is in epoch milliseconds,
 * `duration` in milliseconds, and `rating` from 1 (Again) to 4 (Easy).
 * @throws {TypeError} If `bytes` or an option has the wrong type, or an option is unknown.
 * @throws {RangeError} If a value of `ratings` is not an integer from 0 to 4.
 * @throws {Error} If the file is empty, corrupt, ambiguous or too large, or holds no reviews. The
 * message names the cause, and in a table the line.
 * @example
 * const log = await readReviews(await readFile("collection.colpkg"));
 * const scheduler = new Scheduler({ parameters: await fit(log) }).replay(log);
 * for (const { id } of scheduler.weakest(Date.now(), 10)) console.log(log.details?.(id)?.front);
 */
export async function readReviews(bytes: Bytes, options: ReadOptions = {}): Promise<ReviewLog> {
  checkOptionNames(options, ["wal", "columns", "ratings"]);
  const source = toSource("bytes", bytes);
  if (source.size === 0) throw new Error("the file is empty");
  const log = await readContainer(source, options);
  if (log.length > 0) return log;
  const { cramming, manual, beforeReset } = log.leftOut;
  const excludedCount = cramming + manual + beforeReset;
  if (excludedCount > 0)
    throw new Error(`no reviews: all ${excludedCount} rows are cramming, manual or reset`);
  const hint = log.details ? "; export the deck with its scheduling information" : "";
  throw new Error(`the file contains no reviews${hint}`);
}
