import { checkInteger } from "../../../bindings/checks/values";
import type { Tracker } from "../model/tracker";

/** Returns the number of other cards that are due on a day. */
export type LoadFunction = (day: number) => number;

/** The due time at which `card` counts in the load, or NaN if it does not. */
export function getCountedDue(card: { due: number; suspended: boolean } | undefined): number {
  return card === undefined || card.suspended ? Number.NaN : card.due;
}

/** The number of cards due on each day. */
export class DailyLoad {
  private readonly counts = new Map<number, number>();

  /** `countDue` replaces the counts, for a scheduler that holds only some of the cards. */
  constructor(
    private readonly tracker: Tracker,
    private readonly countDue?: (from: number, to: number) => number,
  ) {}

  /** Moves a card between two due times, either of which may be NaN. */
  move(oldDue: number, newDue: number): void {
    this.add(oldDue, -1);
    this.add(newDue, 1);
  }

  /** The load without the card that is counted at `ownDue`. With `isLocal` it does not call `countDue`. */
  exclude(ownDue: number, isLocal = false): LoadFunction {
    const { calendar } = this.tracker;
    const ownDay = Number.isNaN(ownDue) ? ownDue : calendar.getDayIndex(ownDue);
    const countDue = isLocal ? undefined : this.countDue;
    return (day) => {
      const count = countDue
        ? countDue(calendar.getDayStart(day), calendar.getDayEnd(day))
        : (this.counts.get(day) ?? 0);
      return Math.max(
        checkInteger("the result of countDue", count, 0, Infinity) - Number(day === ownDay),
        0,
      );
    };
  }

  private add(due: number, change: number): void {
    if (Number.isNaN(due)) return;
    const day = this.tracker.calendar.getDayIndex(due);
    this.counts.set(day, (this.counts.get(day) ?? 0) + change);
  }
}
