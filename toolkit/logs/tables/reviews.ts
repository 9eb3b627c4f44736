import { GrowingColumns } from "../../data/columns";
import { LogBuilder, MAX_REVIEWS, selectRows } from "../../reviews/builder";
import type { ReviewLog } from "../../reviews/log";
import { MetadataReader } from "../../reviews/metadata";
import { RevlogBuilder } from "../anki/history";
import type { ByteSource } from "../source";
import { isMissing, parseDuration, parseId, parseInteger } from "./cells";
import { checkDottedIds, checkDurationUnit, checkRatingScale } from "./column-checks";
import { deduplicateRows } from "./duplicates";
import type { Cell, Layout } from "./layout";
import type { ColumnHeadings, TableOptions } from "./options";
import { RatingParser } from "./ratings";
import { readTable } from "./table";
import { parseTime } from "./times";

export interface ReviewLayout extends Layout {
  finish(): ReviewLog;
}

const COLUMNS_HINT =
  "select the columns with the columns option (--columns cardId=HEADING,time=HEADING,rating=HEADING)";
const SECONDS_SUFFIX = /(?:[^\p{L}'](?:s|secs?|seconds)|^seconds)\W*$/iu;

/** Returns the selected heading of each field of the general layout. */
function listSelectedHeadings(columns: ColumnHeadings): (string | undefined)[] {
  const { cardId, time, rating, duration, durationSeconds } = columns;
  const isInSeconds = SECONDS_SUFFIX.test(duration?.replace(/(?<=[a-z])(?=Sec)/, " ") ?? "");
  return [
    cardId,
    time,
    rating,
    ...(isInSeconds ? [undefined, duration] : [duration, durationSeconds]),
  ];
}

/** The FSRS log, and any other table with one review per row. */
function createGeneralLayout(columns: ColumnHeadings, ratingParser: RatingParser): ReviewLayout {
  const selectedHeadings = listSelectedHeadings(columns);
  const [
    idName = "card_id",
    timeName = "review_time",
    ratingName = "review_rating",
    durationName = "review_duration",
    secondsName = "duration_seconds",
  ] = selectedHeadings;
  const hasSelectedDuration = (columns.duration ?? columns.durationSeconds) !== undefined;
  const builder = new LogBuilder();
  const metadata = new MetadataReader();
  const headerRows = new Set<number>();
  let namedManualCount = 0;
  let isInSeconds = false;
  let areIdsTyped = false;
  return {
    fields: [
      ["card_id", "card"],
      [
        "review_time",
        "review_datetime",
        "reviewed_at",
        "timestamp",
        "datetime",
        "review_date",
        "time",
        "date",
        "review_time_s",
        "timestamp_s",
      ],
      ["review_rating", "rating", "grade"],
      hasSelectedDuration ? [] : ["review_duration", "duration"],
      hasSelectedDuration ? [] : ["duration_seconds", "review_duration_seconds"],
      ["logFacts"],
    ],
    requiredCount: 3,
    selectedHeadings,
    missingColumnHint: COLUMNS_HINT,
    truncatableField: 1,
    onHeader: () => headerRows.add(builder.length),
    addRow(cells, columnIndexes, isJson) {
      const id = parseId(idName, cells[columnIndexes[0]], isJson);
      const time = parseTime(timeName, cells[columnIndexes[1]]);
      const rating = ratingParser.parse(ratingName, cells[columnIndexes[2]]);
      const hasSeconds =
        cells[columnIndexes[4]] !== undefined && !isMissing(cells[columnIndexes[4]]);
      const duration = hasSeconds
        ? parseDuration(secondsName, cells[columnIndexes[4]], 1000)
        : parseDuration(durationName, cells[columnIndexes[3]]);
      isInSeconds ||= hasSeconds;
      areIdsTyped = isJson === true;
      if (isJson) metadata.add(id, cells[columnIndexes[5]]);
      // Rating 0 may denote a failure, which `checkRatingScale` decides later. "Manual" is
      // unambiguous.
      if (rating === 0 && !ratingParser.isAmbiguousZero(cells[columnIndexes[2]]))
        namedManualCount++;
      else builder.add(id, time, rating, duration);
    },
    finish() {
      const { columns, cardIds } = builder;
      if (!areIdsTyped) checkDottedIds(cardIds);
      const rows = deduplicateRows(columns, cardIds.length, headerRows);
      const warnings = checkRatingScale(columns, rows);
      checkDurationUnit(isInSeconds ? secondsName : durationName, columns.duration, isInSeconds);
      const reviewRows = columns.rating.includes(0)
        ? rows.filter((row) => columns.rating[row] > 0)
        : rows;
      const manualCount = namedManualCount + rows.length - reviewRows.length;
      const leftOut = {
        cramming: 0,
        manual: manualCount,
        beforeReset: 0,
        repeated: builder.length - rows.length,
      };
      return selectRows(columns, cardIds, reviewRows, { ...metadata, leftOut, warnings });
    },
  };
}

function createRevlogLayout(ratingParser: RatingParser): ReviewLayout {
  const builder = new LogBuilder();
  const scheduling = new GrowingColumns(4, MAX_REVIEWS);
  const parseInterval = (name: string, cell: Cell): number =>
    cell === undefined || isMissing(cell) ? 0 : parseInteger(name, cell);
  return {
    fields: [["cid"], ["id"], ["ease"], ["type"], ["factor"], ["time"], ["lastIvl"], ["ivl"]],
    requiredCount: 5,
    truncatableField: 1,
    addRow(cells, columnIndexes) {
      builder.add(
        parseId("cid", cells[columnIndexes[0]]),
        parseTime("id", cells[columnIndexes[1]]),
        ratingParser.parse("ease", cells[columnIndexes[2]]),
        parseDuration("time", cells[columnIndexes[5]]),
      );
      scheduling.add([
        parseInteger("type", cells[columnIndexes[3]]),
        parseInteger("factor", cells[columnIndexes[4]]),
        parseInterval("lastIvl", cells[columnIndexes[6]]),
        parseInterval("ivl", cells[columnIndexes[7]]),
      ]);
    },
    finish() {
      const { columns, cardIds } = builder;
      const { card, time, rating, duration } = columns;
      const [type, factor, lastInterval, interval] = scheduling.columns;
      const rows = deduplicateRows(columns, cardIds.length, new Set());
      // The table does not record the scheduler version, so ratings are not remapped.
      const revlog = new RevlogBuilder(false);
      for (const row of rows) {
        revlog.add(
          cardIds[card[row]],
          time[row],
          rating[row],
          duration[row],
          type[row],
          factor[row],
          lastInterval[row],
          interval[row],
        );
      }
      const log = revlog.finish();
      log.leftOut.repeated = builder.length - rows.length;
      return log;
    },
  };
}

/** Returns the layouts that a table may have. Selecting any column rules out Anki's `revlog`. */
export function createReviewLayouts({ columns = {}, ratings }: TableOptions): ReviewLayout[] {
  const ratingParser = new RatingParser(ratings);
  const generalLayout = createGeneralLayout(columns, ratingParser);
  return Object.keys(columns).length > 0
    ? [generalLayout]
    : [generalLayout, createRevlogLayout(ratingParser)];
}

export async function readReviewTable(
  source: ByteSource,
  options: TableOptions,
): Promise<ReviewLog> {
  return ((await readTable(source, createReviewLayouts(options))) as ReviewLayout).finish();
}
