import { checkObject } from "../../bindings/checks/values";
import { groupRows, type RowGroups } from "../data/columns";
import { toLog } from "../reviews/builder";
import { type Calendar, type DaySettings, resolveCalendar } from "../reviews/calendar";
import type { ReviewLog } from "../reviews/log";
import type { ReviewInput } from "../reviews/review";
import { selectFittableCards, truncateLog } from "../reviews/select";
import { buildProtocol, type Protocol } from "./protocol";

/** A review log with the derived columns that models use. `scored` lists the rows to predict. */
export class Dataset implements Protocol {
  readonly scored: Int32Array;
  readonly previous: Int32Array;
  readonly asked: Float64Array;
  /** For each scored review: 1 if it passed, else 0. */
  readonly outcomes: Float64Array;
  private cachedGroups: RowGroups | undefined;
  private readonly prefixCache = new Map<number, Dataset>();

  constructor(
    readonly log: ReviewLog,
    readonly calendar: Calendar,
  ) {
    ({
      scored: this.scored,
      previous: this.previous,
      asked: this.asked,
    } = buildProtocol(log, calendar));
    this.outcomes = new Float64Array(this.scored).map((row) =>
      log.columns.rating[row] > 1 ? 1 : 0,
    );
  }

  /** The row indices, grouped by card. */
  get byCard(): RowGroups {
    this.cachedGroups ??= groupRows(this.log.columns.card, this.log.cardIds.length);
    return this.cachedGroups;
  }

  /** Returns the calendar days between `row` and its card's previous review, which must exist. */
  daysSince(row: number): number {
    const { time } = this.log.columns;
    return (
      this.calendar.getDayIndex(time[row]) - this.calendar.getDayIndex(time[this.previous[row]])
    );
  }

  /**
   * Returns, for each row, the time from its card's previous review to its prompt time, in units of
   * `unit` milliseconds. The value is NaN for a first review and, if `scoredOnly`, for unscored
   * rows.
   */
  askedGaps(scoredOnly: boolean, unit: number): Float64Array {
    const { asked, previous } = this;
    const { time } = this.log.columns;
    const elapsedTimes = new Float64Array(time.length).fill(Number.NaN);
    for (const row of scoredOnly ? this.scored : time.keys()) {
      if (previous[row] >= 0) elapsedTimes[row] = (asked[row] - time[previous[row]]) / unit;
    }
    return elapsedTimes;
  }

  /** Returns the dataset of the rows before `row`. The result is cached. */
  before(row: number): Dataset {
    if (row === this.log.length) return this;
    const prefix =
      this.prefixCache.get(row) ?? new Dataset(truncateLog(this.log, row), this.calendar);
    this.prefixCache.set(row, prefix);
    return prefix;
  }
}

/** Validates `reviews` and builds a dataset, excluding cards whose first reviews are missing. */
export function createDataset(reviews: Iterable<ReviewInput>, settings: DaySettings): Dataset {
  checkObject("options", settings);
  const log = selectFittableCards(toLog(reviews));
  return new Dataset(log, resolveCalendar(log, settings));
}
