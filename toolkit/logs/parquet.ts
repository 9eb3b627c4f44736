// Reads Parquet: the anki-revlogs-10k schema, which has each review's day and elapsed time but no
// time of day, or a table in one of the review layouts.

import { gunzipSync } from "fflate";
import { decompress } from "fzstd";
import {
  type Compressors,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
} from "hyparquet";
import { checkId } from "../../bindings/checks/ids";
import { checkInteger } from "../../bindings/checks/values";
import { LogBuilder, MAX_REVIEWS } from "../reviews/builder";
import { checkRating } from "../reviews/checks";
import type { ReviewLog } from "../reviews/log";
import { DAY, HOUR } from "../reviews/review";
import { inferTimestamps } from "./infer-timestamps";
import type { ByteSource } from "./source";
import { addErrorLocation, checkMatch, matchHeadings } from "./tables/layout";
import type { TableOptions } from "./tables/options";
import { RatingParser } from "./tables/ratings";
import { createReviewLayouts, type ReviewLayout } from "./tables/reviews";

const REQUIRED_COLUMNS = ["card_id", "day_offset", "rating", "elapsed_seconds"];
/** The timestamp assigned to `day_offset` 0. */
const DAY_ZERO_TIME = Date.UTC(2000, 0, 1) + 4 * HOUR;
const COMPRESSORS: Compressors = {
  GZIP: (bytes) => gunzipSync(bytes),
  ZSTD: (bytes) => decompress(bytes),
};
const CODECS = ["UNCOMPRESSED", "SNAPPY", ...Object.keys(COMPRESSORS)];

function checkCodecs({ row_groups }: FileMetaData, names: string[]): void {
  for (const { meta_data: chunk } of row_groups.flatMap(({ columns }) => columns)) {
    if (!chunk?.codec || !names.includes(chunk.path_in_schema?.[0]) || CODECS.includes(chunk.codec))
      continue;
    throw new Error(
      `the Parquet file is compressed with ${chunk.codec}, which is unsupported: save it with Snappy, gzip or zstd`,
    );
  }
}

/** Converts a timestamp to epoch milliseconds, and an int64 to a number, or to text if unsafe. */
function toCell(value: unknown): unknown {
  if (value instanceof Date) return value.getTime();
  if (typeof value !== "bigint") return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

interface ParquetFile {
  headings: string[];
  rowCount: number;
  readColumns(names: string[]): Promise<Record<string, unknown[]>>;
}

async function openParquet(source: ByteSource): Promise<ParquetFile> {
  const readSlice = async (start: number, end = source.size): Promise<ArrayBuffer> =>
    new Uint8Array(await source.read(start, end)).buffer;
  const file = { byteLength: source.size, slice: readSlice };
  const throwCorruptFile = (error: Error): never => {
    throw new Error(`the Parquet file is truncated or corrupt (${error.message})`);
  };
  const metadata = await parquetMetadataAsync(file).catch(throwCorruptFile);
  const rowCount = Number(metadata.num_rows);
  if (rowCount > MAX_REVIEWS)
    throw new RangeError(`row count ${rowCount} exceeds the limit of ${MAX_REVIEWS} reviews`);
  const readColumns = async (columns: string[]): Promise<Record<string, unknown[]>> => {
    checkCodecs(metadata, columns);
    const values = Object.fromEntries(columns.map((name) => [name, new Array<unknown>(rowCount)]));
    await parquetRead({
      file,
      metadata,
      columns,
      compressors: COMPRESSORS,
      onChunk({ columnName, columnData, rowStart }) {
        for (let i = 0; i < columnData.length; i++) {
          values[columnName][rowStart + i] = toCell(columnData[i]);
        }
      },
    }).catch(throwCorruptFile);
    return values;
  };
  const headings = parquetSchema(metadata).children.map(({ element }) => element.name);
  return { headings, rowCount, readColumns };
}

async function readLayoutRows(file: ParquetFile, options: TableOptions): Promise<ReviewLog> {
  const { headings, rowCount } = file;
  const match = matchHeadings(createReviewLayouts(options), headings);
  checkMatch(match, headings);
  const values = await file.readColumns(headings.filter((_, i) => match.columnIndexes.includes(i)));
  for (let row = 0; row < rowCount; row++) {
    try {
      match.layout.addRow(
        headings.map((name) => values[name]?.[row]),
        match.columnIndexes,
        true,
      );
    } catch (error) {
      throw addErrorLocation(`row ${row + 1}`, error);
    }
  }
  return (match.layout as ReviewLayout).finish();
}

async function readDayOffsetRows(file: ParquetFile, { ratings }: TableOptions): Promise<ReviewLog> {
  const values = await file.readColumns(
    [...REQUIRED_COLUMNS, "duration"].filter((name) => file.headings.includes(name)),
  );
  const ratingParser = new RatingParser(ratings);
  const builder = new LogBuilder();
  const elapsedMs = new Float64Array(values.rating.length);
  for (let row = 0; row < elapsedMs.length; row++) {
    try {
      const day = checkInteger("day_offset", values.day_offset[row], -1e5, 1e5);
      const seconds = checkInteger("elapsed_seconds", values.elapsed_seconds[row], -1e10, 1e10);
      const duration = Number(values.duration?.[row] ?? Number.NaN);
      const id = checkId("card_id", values.card_id[row]);
      const rating = checkRating(ratingParser.parse("rating", values.rating[row]));
      builder.add(id, DAY_ZERO_TIME + day * DAY, rating, duration >= 0 ? duration : Number.NaN);
      elapsedMs[row] = 1000 * Math.max(seconds, 0);
    } catch (error) {
      throw addErrorLocation(`row ${row + 1}`, error);
    }
  }
  const { columns } = builder;
  const unorderedRow = columns.time.findIndex((time, row) => time < columns.time[row - 1] - DAY);
  if (unorderedRow >= 0)
    throw new Error(`row ${unorderedRow + 1}: day_offset decreases, so the rows are out of order`);
  inferTimestamps(columns, elapsedMs, builder.cardIds.length);
  return builder.finish();
}

export async function readParquet(source: ByteSource, options: TableOptions): Promise<ReviewLog> {
  const file = await openParquet(source);
  const hasDayOffsets =
    options.columns?.time === undefined &&
    REQUIRED_COLUMNS.every((name) => file.headings.includes(name));
  return (hasDayOffsets ? readDayOffsetRows : readLayoutRows)(file, options);
}
