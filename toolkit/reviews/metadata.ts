// A log's metadata in serialized form. The JSON is an array of reviews, so card metadata is stored
// in `logFacts` of the card's first review, and log metadata in that of the log's first review.

import { type CardId, checkId } from "../../bindings/checks/ids";
import { checkList } from "../../bindings/checks/lists";
import { checkBetween, checkObject, throwTypeError } from "../../bindings/checks/values";
import { Calendar, type LogCalendar } from "./calendar";
import { checkTime } from "./checks";
import type { Review } from "./review";

export const STATUS_NAMES = { deleted: "deleted", suspended: "suspended", newAgain: "new again" };

/** Why a reviewed card is not ranked. */
export type CardStatus = keyof typeof STATUS_NAMES;

/** The deck and the note that a card belongs to. */
export interface CardLocation {
  deckId: CardId;
  noteId: CardId;
}

export interface DueTime {
  /** Epoch milliseconds. */
  due: number;
  /** True if the card is due for a whole day, which starts at `due`. False for a learning step. */
  isDayStart: boolean;
}

/** Anki's own due time for a card. It is valid until the card's next review after `lastReview`. */
export interface CardSchedule extends DueTime {
  lastReview: number;
}

export const MAX_INTERVAL_DAYS = 36_500;

/** The state of a card before its first logged review, if its earlier reviews are missing. */
export interface InitialState {
  /** The time of the first logged review. */
  firstReview: number;
  /** The interval that preceded that review. */
  intervalDays: number;
  /** SM-2's ease factor, such as 2.5. */
  ease?: number;
  /** FSRS's difficulty, from 1 to 10. */
  difficulty?: number;
}

export interface SavedFacts extends Partial<CardLocation> {
  calendar?: LogCalendar;
  status?: CardStatus;
  incomplete?: boolean;
  restarted?: [CardId, number][];
  schedule?: CardSchedule;
  initialState?: InitialState;
}

/** A review in the JSON of a log. */
export interface SavedReview extends Review {
  logFacts?: SavedFacts;
}

function checkSchedule(schedule: CardSchedule): CardSchedule {
  const name = "logFacts.schedule";
  checkObject(name, schedule);
  const { due, isDayStart, lastReview } = schedule;
  if (typeof isDayStart !== "boolean")
    throwTypeError(`${name}.isDayStart`, isDayStart, "a boolean");
  return {
    due: checkTime(`${name}.due`, due),
    isDayStart,
    lastReview: checkTime(`${name}.lastReview`, lastReview),
  };
}

function checkInitialState(state: InitialState): InitialState {
  const name = "logFacts.initialState";
  checkObject(name, state);
  const { firstReview, intervalDays, ease, difficulty } = state;
  return {
    firstReview: checkTime(`${name}.firstReview`, firstReview),
    intervalDays: checkBetween(`${name}.intervalDays`, intervalDays, 1, MAX_INTERVAL_DAYS),
    ...(ease !== undefined && { ease: checkBetween(`${name}.ease`, ease, 1, 100) }),
    ...(difficulty !== undefined && {
      difficulty: checkBetween(`${name}.difficulty`, difficulty, 1, 10),
    }),
  };
}

/**
 * Accumulates the `logFacts` of serialized reviews. In concatenated logs, a card's last status
 * takes precedence.
 */
export class MetadataReader {
  calendar: LogCalendar | undefined;
  readonly inactive = new Map<CardId, CardStatus>();
  readonly incomplete = new Set<CardId>();
  readonly restarted = new Map<CardId, number>();
  readonly homes = new Map<CardId, CardLocation>();
  readonly schedules = new Map<CardId, CardSchedule>();
  readonly initialStates = new Map<CardId, InitialState>();

  add(cardId: CardId, metadata: unknown): void {
    if (metadata === undefined || metadata === null) return;
    checkObject("logFacts", metadata);
    const {
      calendar,
      status,
      incomplete = false,
      restarted = [],
      schedule,
      initialState,
      deckId,
      noteId,
    } = metadata as SavedFacts;
    if (calendar !== undefined) {
      checkObject("logFacts.calendar", calendar);
      const { dayStart, timeZone } = new Calendar(calendar);
      this.calendar = { dayStart, timeZone };
    }
    if (status !== undefined) {
      const validStatuses = Object.keys(STATUS_NAMES);
      if (!validStatuses.includes(status))
        throwTypeError("logFacts.status", status, validStatuses.join(" or "));
      this.inactive.set(cardId, status);
    } else this.inactive.delete(cardId);
    if (typeof incomplete !== "boolean")
      throwTypeError("logFacts.incomplete", incomplete, "a boolean");
    if (incomplete) this.incomplete.add(cardId);
    checkList("logFacts.restarted", restarted);
    for (const pair of restarted) {
      const id = checkId("an id in logFacts.restarted", pair?.[0]);
      const time = checkTime("a time in logFacts.restarted", pair[1]);
      this.restarted.set(id, Math.max(time, this.restarted.get(id) ?? time));
    }
    if (schedule !== undefined) this.schedules.set(cardId, checkSchedule(schedule));
    if (initialState !== undefined) this.initialStates.set(cardId, checkInitialState(initialState));
    if (deckId === undefined && noteId === undefined) return;
    this.homes.set(cardId, {
      deckId: checkId("logFacts.deckId", deckId),
      noteId: checkId("logFacts.noteId", noteId),
    });
  }
}
