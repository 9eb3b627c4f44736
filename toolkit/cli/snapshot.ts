import type { CardId } from "../../bindings/checks/ids";
import { type Calendar, resolveCalendar } from "../reviews/calendar";
import type { ReviewLog } from "../reviews/log";
import { DAY } from "../reviews/review";
import { createRankableFilter, getUnfittableReason, truncateLogAtTime } from "../reviews/select";
import type { Scheduler } from "../scheduler/scheduler";
import { checkDayOptions, type SnapshotOptions } from "./options";
import { loadLog, printDiagnostic } from "./output";
import type { Shortlist } from "./scheduler-from-log";

export interface LogSnapshot {
  /** The log truncated at `time`. */
  log: ReviewLog;
  time: number;
  exam: number | undefined;
  calendar: Calendar;
  isSelected(id: CardId): boolean;
}

export async function loadSnapshot(file: string, options: SnapshotOptions): Promise<LogSnapshot> {
  const { at, deck, tag } = options;
  const daySettings = checkDayOptions(options);
  const fullLog = await loadLog(file, options);
  const time = at === "last" ? fullLog.columns.time[fullLog.length - 1] : (at ?? Date.now());
  const log = truncateLogAtTime(fullLog, time);
  const calendar = resolveCalendar(log, daySettings);
  const exam =
    options.exam === undefined ? undefined : resolveExamTime(options.exam, time, calendar);
  return { log, time, exam, calendar, isSelected: createRankableFilter(log, { deck, tag }) };
}

/**
 * Maps a date-only `examDate` to the start of that learner day, or to `time` if `time` is within
 * that day.
 */
function resolveExamTime(examDate: number, time: number, calendar: Calendar): number {
  if (examDate % DAY !== 0) return examDate;
  return calendar.getDayIndex(time) === examDate / DAY
    ? time
    : calendar.getDayStart(examDate / DAY);
}

/**
 * A date-only `time` is midnight UTC, which may precede the start of the learner's day with that
 * date.
 */
export function clampToDayStart(time: number, calendar: Calendar): number {
  return time % DAY === 0 ? Math.max(calendar.getDayStart(time / DAY), time) : time;
}

/** Returns a scheduler fitted to the snapshot's log, with the selected cards. */
export async function buildScheduler(
  { log, calendar, isSelected }: LogSnapshot,
  topKOptions?: Shortlist,
): Promise<Scheduler> {
  const reason = getUnfittableReason(log);
  if (reason !== undefined) printDiagnostic(`The default parameters are used, with ${reason}.`);
  return (await import("./scheduler-from-log")).createSchedulerFromLog(
    log,
    calendar,
    isSelected,
    topKOptions,
  );
}
