// Moves a due time off holidays, low-weight weekdays and busy days. The map is monotone: the cost
// is convex in the days moved, and a time that moves goes to the near end of its new day.

import { clamp } from "../../../bindings/math/scalar";
import { MINUTE } from "../../reviews/review";
import type { Tracker } from "../model/tracker";
import type { Holiday, Settings } from "../settings";
import type { LoadFunction } from "./load";

/** Balancing searches this many open days on each side, plus the square root of the interval. */
const MIN_RADIUS = 2;
const MAX_RADIUS = 10;
/** A move of d days must lower √load by this times d². Random variation moves √load by about ½. */
const DISTANCE_COST = 0.03;
/** Day 0 was a Thursday. */
const FIRST_WEEKDAY = 3;

/** Sorts `holidays`, and merges those that overlap or are adjacent. */
function mergeHolidays(holidays: readonly Holiday<number>[]): Holiday<number>[] {
  const merged: Holiday<number>[] = [];
  for (const { from, to } of [...holidays].sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last !== undefined && from <= last.to + 2 * MINUTE) last.to = Math.max(last.to, to);
    else merged.push({ from, to });
  }
  return merged;
}

export interface Placement {
  due: number;
  /** The permitted range. If it has no open day, the result is the first one after it. */
  earliest: number;
  latest: number;
  /** Balancing leaves this narrower range only to reach an open day. */
  balanceFrom: number;
  balanceTo: number;
  /** From 0 to 1. Without balancing, a weekday is open if its relative weight exceeds this. */
  uniform: number;
  /** Defined if the load is to be balanced. */
  getLoad: LoadFunction | undefined;
}

export class OpenDays {
  /** True if no day is closed and all weekdays have the same weight. */
  readonly isUniform: boolean;
  private readonly weights: number[];
  private readonly holidays: Holiday<number>[];

  constructor(
    { weekdays, holidays }: Settings,
    private readonly tracker: Tracker,
  ) {
    this.weights = weekdays.map((weight) => weight / Math.max(...weekdays));
    this.holidays = mergeHolidays(holidays);
    this.isUniform = holidays.length === 0 && this.weights.every((weight) => weight === 1);
  }

  findDue(placement: Placement): number {
    const { calendar } = this.tracker;
    const { due, getLoad } = placement;
    const dueDay = calendar.getDayIndex(due);
    const intervalDays = Math.max(dueDay - calendar.getDayIndex(placement.earliest), 0);
    const radius = getLoad
      ? Math.min(MIN_RADIUS + Math.floor(Math.sqrt(intervalDays)), MAX_RADIUS)
      : 1;
    const earlierTimes = this.listOpenTimes(placement, dueDay, -1, radius + 1);
    const isClosed = earlierTimes.length === 0 || calendar.getDayIndex(earlierTimes[0]) !== dueDay;
    // The radius also counts calendar days, or a longer interval could reach further back than a shorter one.
    const isNear = (time: number, i: number): boolean =>
      i < MIN_RADIUS || calendar.getDayIndex(time) >= dueDay - radius;
    const times = [
      ...earlierTimes.filter(
        (time, i) => i === 0 || (time >= placement.balanceFrom && isNear(time, i)),
      ),
      ...this.listOpenTimes(placement, dueDay + 1, 1, radius).filter(
        (time, i) => time <= placement.balanceTo || (i === 0 && isClosed),
      ),
    ];
    if (times.length === 0)
      return this.listOpenTimes({ ...placement, latest: Infinity }, dueDay, 1, 1)[0];
    const costs = times.map((time) => {
      if (getLoad === undefined) return Math.abs(time - due);
      const day = calendar.getDayIndex(time);
      return (
        Math.sqrt((1 + getLoad(day)) / this.getWeight(day)) + DISTANCE_COST * (day - dueDay) ** 2
      );
    });
    return times[costs.indexOf(Math.min(...costs))];
  }

  /** The first time on `day` that is in no holiday, or undefined if the day is closed. */
  findOpenTime(day: number): number | undefined {
    const { calendar } = this.tracker;
    const dayStart = calendar.getDayStart(day);
    return this.getWeight(day) > 0
      ? this.avoidHolidays(dayStart, dayStart, calendar.getDayEnd(day))
      : undefined;
  }

  private getWeight(day: number): number {
    return this.weights[(((day + FIRST_WEEKDAY) % 7) + 7) % 7];
  }

  /** The time nearest to `placement.due` on each of the first `count` open days from `firstDay`, in `direction`. */
  private listOpenTimes(
    placement: Placement,
    firstDay: number,
    direction: number,
    count: number,
  ): number[] {
    const { calendar } = this.tracker;
    const times: number[] = [];
    let targetCount = count;
    for (let day = firstDay; times.length < targetCount; day += direction) {
      const from = Math.max(calendar.getDayStart(day), placement.earliest);
      const to = Math.min(calendar.getDayEnd(day), placement.latest);
      if (from > to) break;
      const isOpen = this.getWeight(day) > (placement.getLoad ? 0 : placement.uniform);
      const time = isOpen ? this.avoidHolidays(placement.due, from, to) : undefined;
      if (time !== undefined) times.push(time);
      // A backward search starts on the due day, which counts even if it is closed.
      else if (day === firstDay && direction < 0) targetCount--;
    }
    return times;
  }

  /** The time from `from` to `to` that is nearest to `due` and in no holiday, if there is one. */
  private avoidHolidays(due: number, from: number, to: number): number | undefined {
    const time = clamp(due, from, to);
    const holiday = this.holidays.find((span) => time >= span.from && time <= span.to);
    if (holiday === undefined) return time;
    const [before, after] = [holiday.from - 1, holiday.to + 1];
    if (before < from) return after <= to ? after : undefined;
    return after <= to && after - due < due - before ? after : before;
  }
}
