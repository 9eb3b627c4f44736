// The events of a card's history, their total order, and the rule that merges two versions of one.

import type { CardId } from "../../../bindings/checks/ids";
import type { CardAggregate } from "./aggregate";

/** The values are stored, and order the events that have the same time. */
export const Kind = {
  add: 0,
  reset: 1,
  review: 2,
  import: 3,
  /** A checkpoint that replaces the history of an older format. */
  migration: 4,
  move: 5,
  /** A due time that the scheduler computed. */
  reschedule: 6,
  setDue: 7,
  /** A `setDue` with no time from the caller. */
  untimedSetDue: 8,
  bury: 9,
  suspend: 10,
  unsuspend: 11,
  remove: 12,
} as const;

export class HistoryEvent {
  /** The time at which it applies. It is earlier than `time` only after clock skew was corrected. */
  effectiveTime: number;
  /** Odd while the event is live, and even once it is undone. Each change raises it. */
  counter = 1;
  deckId: CardId | undefined = undefined;
  noteId: CardId | undefined = undefined;
  /** The due time that it set. */
  due = 0;
  /** The state that an import or a migration sets. */
  checkpoint: CardAggregate | undefined = undefined;

  // A review records its inputs from the settings and the learner, so that folding reads neither.
  rating = 0;
  day = 0;
  duration = Number.NaN;
  /** See storage/settings-codec.ts. */
  settings = "";
  retention: number | undefined = undefined;
  durationResidual = 0;
  excessFailureRate = 0;
  /** ln of the learner's factor on the interval. It is NaN until the review is scheduled. */
  logFactor = Number.NaN;
  /** The card's digest when `due` was computed. */
  digest = -1;

  constructor(
    readonly kind: number,
    readonly time: number,
  ) {
    this.effectiveTime = time;
  }

  get isLive(): boolean {
    return this.counter % 2 === 1;
  }

  /** A copy that supersedes the version whose counter is `counter`. */
  revise(counter: number, isLive: boolean): HistoryEvent {
    const revision = Object.assign(new HistoryEvent(this.kind, this.time), this);
    revision.counter = counter + (counter % 2 === Number(isLive) ? 2 : 1);
    return revision;
  }
}

function compareJson(a: unknown, b: unknown): number {
  const [first, second] = [JSON.stringify(a), JSON.stringify(b)];
  return first < second ? -1 : Number(first > second);
}

/** 0 for two versions of one event. A review's identity is its time and rating, and any other event's is its content. */
export function compareIdentities(a: HistoryEvent, b: HistoryEvent): number {
  const order = a.time - b.time || a.kind - b.kind || a.rating - b.rating;
  if (order !== 0 || a.kind === Kind.review) return order;
  return (
    a.due - b.due ||
    a.digest - b.digest ||
    compareJson([a.deckId, a.noteId, a.checkpoint], [b.deckId, b.noteId, b.checkpoint])
  );
}

/** The order in which events are folded. */
export function compareEvents(a: HistoryEvent, b: HistoryEvent): number {
  return a.effectiveTime - b.effectiveTime || compareIdentities(a, b);
}

/** Positive if version `a` of an event wins a merge with `b`, and 0 if they are equal. */
export function compareVersions(a: HistoryEvent, b: HistoryEvent): number {
  return a.counter - b.counter || compareJson(a, b);
}
