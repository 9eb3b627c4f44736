import {
  describeValue,
  isBetween,
  throwNumberError,
  throwTypeError,
} from "../../bindings/checks/values";
import { DAY, HOUR, MINUTE } from "./review";

export interface DaySettings {
  /** The local hour at which a day starts, from 0 to under 24: 4.5 is 04:30. Default 4. */
  dayStart?: number;
  /** An IANA name such as "Europe/Paris", or an offset such as "+05:30". Default "UTC". */
  timeZone?: string;
}

/** The day start and time zone recorded in a log. */
export type LogCalendar = Required<DaySettings>;

const FIXED_ZONE = /^(UTC|[+-]([01]\d|2[0-3]):[0-5]\d)$/;

export function formatUtcOffset(minutesEast: number): string {
  if (minutesEast === 0) return "UTC";
  const time = new Date(Math.abs(minutesEast) * MINUTE).toISOString().slice(11, 16);
  return `${minutesEast > 0 ? "+" : "-"}${time}`;
}

/** Returns the UTC offset of a fixed `timeZone`, in milliseconds. */
function parseUtcOffset(timeZone: string): number {
  const [, sign, hours = 0, minutes = 0] = /^(\D)(\d+):(\d+)/.exec(timeZone) ?? [];
  return (sign === "+" ? 1 : -1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** Formats the local weekday and time. React Native has no option to format the offset itself. */
function createOffsetFormatter(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat("en-US", {
      timeZone,
      weekday: "short",
      hour: "numeric",
      minute: "numeric",
      hour12: false,
    });
  } catch {
    throw new RangeError(
      `timeZone must be an IANA name or an offset such as +05:30, but is ${describeValue(timeZone)}`,
    );
  }
}

/** Converts between timestamps and the learner's day indexes. */
export class Calendar {
  readonly dayStart: number;
  readonly timeZone: string;
  private readonly offsetFormatter: Intl.DateTimeFormat | undefined;
  private readonly fixedOffset: number;
  /** Milliseconds after local midnight. */
  private readonly dayStartMs: number;
  /** Keyed by UTC day; NaN for a day with an offset transition. */
  private readonly offsetCache = new Map<number, number>();

  private readonly dayStartCache = new Map<number, number>();

  constructor({ dayStart = 4, timeZone = "UTC" }: DaySettings = {}) {
    if (!isBetween(dayStart, 0, 24) || dayStart === 24) {
      throwNumberError("dayStart", dayStart, "an hour from 0 to under 24");
    }
    if (typeof timeZone !== "string") throwTypeError("timeZone", timeZone, "a string");
    this.dayStart = dayStart;
    this.dayStartMs = Math.round(dayStart * HOUR);
    this.timeZone = timeZone;
    this.offsetFormatter = FIXED_ZONE.test(timeZone) ? undefined : createOffsetFormatter(timeZone);
    this.fixedOffset = parseUtcOffset(timeZone);
  }

  /**
   * Returns the index of the day that contains `time`, in epoch milliseconds. Day 0 starts on 1
   * January 1970.
   */
  getDayIndex(time: number): number {
    const day = this.getWallClockDay(time);
    // A day that starts within a repeated hour continues after the backward transition.
    return this.offsetFormatter !== undefined && time >= this.getDayStart(day + 1) ? day + 1 : day;
  }

  private getWallClockDay(time: number): number {
    return Math.floor((time + this.getUtcOffset(time) - this.dayStartMs) / DAY);
  }

  /** Returns the start of `day`, in epoch milliseconds. */
  getDayStart(day: number): number {
    const localTime = day * DAY + this.dayStartMs;
    if (this.offsetFormatter === undefined) return localTime - this.fixedOffset;
    let start = this.dayStartCache.get(day);
    if (start === undefined) {
      start = this.findDayStart(day, localTime);
      this.dayStartCache.set(day, start);
    }
    return start;
  }

  private findDayStart(day: number, localTime: number): number {
    // The offsets of the adjacent days bracket any transition.
    const [a, b] = [localTime - DAY, localTime + DAY].map(
      (nearbyTime) => localTime - this.getUtcOffset(nearbyTime),
    );
    let [lowerBound, start] = [Math.min(a, b), Math.max(a, b)];
    if (this.getWallClockDay(lowerBound) >= day) return lowerBound;
    // If a forward transition skips the start hour, the day starts at the transition: find it by
    // bisection.
    while (start - lowerBound > 1) {
      const middle = Math.floor((lowerBound + start) / 2);
      if (this.getWallClockDay(middle) >= day) start = middle;
      else lowerBound = middle;
    }
    return start;
  }

  /** Returns the last millisecond of `day`. */
  getDayEnd(day: number): number {
    return this.getDayStart(day + 1) - 1;
  }

  /**
   * Returns `time + intervalMs`, clamped to the day that it would reach with no offset transition.
   */
  addInterval(time: number, intervalMs: number): number {
    if (this.offsetFormatter === undefined) return time + intervalMs;
    const day = Math.floor((time + intervalMs + this.getUtcOffset(time) - this.dayStartMs) / DAY);
    const actualDay = this.getDayIndex(time + intervalMs);
    if (actualDay === day) return time + intervalMs;
    return actualDay < day ? this.getDayStart(day) : this.getDayStart(day + 1) - MINUTE;
  }

  private getUtcOffset(time: number): number {
    if (this.offsetFormatter === undefined) return this.fixedOffset;
    const utcDay = Math.floor(time / DAY);
    let offset = this.offsetCache.get(utcDay);
    if (offset === undefined) {
      offset = this.queryUtcOffset(utcDay * DAY);
      if (offset !== this.queryUtcOffset((utcDay + 1) * DAY)) offset = Number.NaN;
      this.offsetCache.set(utcDay, offset);
    }
    return Number.isNaN(offset) ? this.queryUtcOffset(time) : offset;
  }

  private queryUtcOffset(time: number): number {
    const text = (this.offsetFormatter as Intl.DateTimeFormat).format(time);
    const [, hours, minutes] = /(\d+):(\d+)/.exec(text) as RegExpExecArray;
    // Day 0 was a Thursday. Some engines write midnight as hour 24.
    const weekday = "ThuFriSatSunMonTueWed".indexOf(text.slice(0, 3)) / 3;
    const localTime = weekday * DAY + (Number(hours) % 24) * HOUR + Number(minutes) * MINUTE;
    const difference = localTime - MINUTE * Math.floor(time / MINUTE);
    return difference - 7 * DAY * Math.round(difference / (7 * DAY));
  }
}

/** Returns the warning for an Anki package that does not record `dayStart`. */
export function describeAssumedDayStart({ dayStart, timeZone }: LogCalendar): string {
  const zone = timeZone === "UTC" ? timeZone : `UTC${timeZone}`;
  return (
    `This package does not record "Next day starts at", so days are assumed to start at ${String(dayStart).padStart(2, "0")}:00 ${zone}. ` +
    "If yours differ, export the collection as a .colpkg, which records it, " +
    "or set dayStart and timeZone (--day-start and --time-zone on the command line)."
  );
}

export function hasDaySettings({ dayStart, timeZone }: DaySettings): boolean {
  return dayStart !== undefined || timeZone !== undefined;
}

/** Returns `log.calendar`, unless `settings` has `dayStart` or `timeZone`. */
export function resolveCalendar(log: { calendar?: LogCalendar }, settings: DaySettings): Calendar {
  return new Calendar(hasDaySettings(settings) ? settings : log.calendar);
}
