// The settings that change how a collection's reviews are read.

import type { Database } from "sql.js";
import { Calendar, formatUtcOffset, type LogCalendar } from "../../reviews/calendar";
import { buildJsonEachClause, forEachRow, hasTable } from "./query";

export interface Settings {
  isFirstScheduler: boolean;
  calendar: LogCalendar | undefined;
  /** True if `calendar.dayStart` is the default, because the config has no `rollover`. */
  isRolloverMissing: boolean;
  /** Returns the start of a day as `cards.due` counts them, in epoch milliseconds, or NaN. */
  getDayStart(day: number): number;
}

/** Anki's default start of the day, and the local hour to which it sets `col.crt`. */
const DEFAULT_ROLLOVER_HOUR = 4;
const DAY_MINUTES = 1440;
const DAY_SECONDS = 86_400;

const modulo = (value: number, period: number): number => ((value % period) + period) % period;

/** Reads the integer-valued settings. As in Anki, a value of another type is treated as absent. */
function readConfig(database: Database): Map<string, number> {
  const query = hasTable(database, "config")
    ? "select key, cast(val as text) from config"
    : `select key, value from ${buildJsonEachClause("conf")}`;
  const config = new Map<string, number>();
  forEachRow(database, query, ([key, value]) => {
    if (/^-?\d+$/.test(String(value))) config.set(String(key), Number(value));
  });
  return config;
}

/** Returns the offset in `config[key]`, in minutes east of UTC. */
function readUtcOffset(config: Map<string, number>, key: string): number | undefined {
  const minutesWest = config.get(key);
  return minutesWest !== undefined && Math.abs(minutesWest) < DAY_MINUTES
    ? -minutesWest
    : undefined;
}

/** Returns minutes east of UTC. `creationSecondOfDay` is the UTC time of day of `col.crt`. */
function inferUtcOffset(creationSecondOfDay: number): number {
  // A time of day determines the offset only modulo 24 hours: choose the one in (−11:00, +13:00].
  const maxMinutesEast = 13 * 60;
  const minutesEast = 60 * DEFAULT_ROLLOVER_HOUR - Math.round(creationSecondOfDay / 60);
  return maxMinutesEast - modulo(maxMinutesEast - minutesEast, DAY_MINUTES);
}

/** The day's start follows Anki's rslib/src/scheduler/timing.rs. */
export function readSettings(database: Database): Settings {
  const config = readConfig(database);
  const isFirstScheduler = (config.get("schedVer") ?? 1) === 1;
  const creationSeconds = database.exec("select crt from col")[0]?.values[0][0] as number;
  if (!Number.isSafeInteger(creationSeconds)) {
    const getDayStart = (): number => Number.NaN;
    return { isFirstScheduler, calendar: undefined, isRolloverMissing: false, getDayStart };
  }
  const creationSecondOfDay = modulo(creationSeconds, DAY_SECONDS);
  if (isFirstScheduler) {
    return {
      isFirstScheduler,
      calendar: { dayStart: creationSecondOfDay / 3600, timeZone: "UTC" },
      isRolloverMissing: false,
      getDayStart: (day) => 1000 * (creationSeconds + day * DAY_SECONDS),
    };
  }
  const creationOffset = readUtcOffset(config, "creationOffset");
  const utcOffset =
    readUtcOffset(config, "localOffset") ?? creationOffset ?? inferUtcOffset(creationSecondOfDay);
  const calendar = {
    // Old versions count a negative hour back from midnight.
    dayStart: modulo(Math.min(config.get("rollover") ?? DEFAULT_ROLLOVER_HOUR, 23), 24),
    timeZone: formatUtcOffset(utcOffset),
  };
  // Day 0 is the local date of creation, even if that was before the rollover hour.
  const firstDay = Math.floor((creationSeconds + 60 * (creationOffset ?? utcOffset)) / DAY_SECONDS);
  const days = new Calendar(calendar);
  return {
    isFirstScheduler,
    calendar,
    isRolloverMissing: !config.has("rollover"),
    getDayStart: (day) => days.getDayStart(firstDay + day),
  };
}
