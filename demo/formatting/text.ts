// Formatting of numbers and dates for display.

import { type Day, getDayStart } from "./days";

const NUMBER_FORMAT = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const LONG_DATE_FORMAT = new Intl.DateTimeFormat("en-GB", { dateStyle: "long" });
const SHORT_DATE_FORMAT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

export const formatInteger = (value: number): string => NUMBER_FORMAT.format(Math.round(value));

/** Formats `value` with up to one decimal below `threshold`, and as an integer otherwise. */
export function formatDecimal(value: number, threshold = 10): string {
  if (value > 0 && value < 0.05) return "<0.1";
  return value < threshold ? NUMBER_FORMAT.format(value) : formatInteger(value);
}

export const formatCount = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatInteger(count)} ${Math.round(count) === 1 ? noun : plural}`;

/** Never rounds to 0% or 100%, since no prediction is certain. */
export function formatPercent(fraction: number): string {
  const roundedPercent = Math.round(100 * fraction);
  return roundedPercent < 1 ? "<1%" : roundedPercent > 99 ? ">99%" : `${roundedPercent}%`;
}

export const formatLongDate = (day: Day): string => LONG_DATE_FORMAT.format(getDayStart(day));

export const formatShortDate = (day: Day): string => SHORT_DATE_FORMAT.format(getDayStart(day));

export function formatDays(days: number): string {
  if (days < 60) return formatCount(days, "day");
  return days < 700 ? formatCount(days / 30.44, "month") : formatCount(days / 365.25, "year");
}

export function formatRelativeDay(day: Day, today: Day): string {
  const dayOffset = day - today;
  const dayName = ["yesterday", "today", "tomorrow"][dayOffset + 1];
  return (
    dayName ?? (dayOffset < 0 ? `${formatDays(-dayOffset)} ago` : `in ${formatDays(dayOffset)}`)
  );
}

/** Keeps three significant digits from 10 hours, so that similar totals remain distinct. */
export const formatHours = (minutes: number): string => formatDecimal(minutes / 60, 100);

export function formatMinutes(minutes: number): string {
  if (minutes < 1) return "under a minute";
  return minutes < 120 ? formatCount(minutes, "minute") : `${formatHours(minutes)} hours`;
}

const LIST_FORMAT = new Intl.ListFormat("en-GB");

export const formatList = (items: string[]): string => LIST_FORMAT.format(items);
