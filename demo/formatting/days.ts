// Calendar days in the browser's time zone.

/** Days since 1 January 1970. */
export type Day = number;

export const MS_PER_DAY = 86_400_000;

export function toDay(time: number): Day {
  const date = new Date(time);
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / MS_PER_DAY;
}

export const getDayStart = (day: Day): number => new Date(1970, 0, 1 + day).getTime();

/**
 * Returns `now` if `day` is today, or else the last millisecond of `day`, after all its reviews.
 */
export const getQueryTime = (day: Day, now: number): number =>
  day === toDay(now) ? now : getDayStart(day + 1) - 1;
