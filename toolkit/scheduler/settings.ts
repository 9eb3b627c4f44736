import type { CardId } from "../../bindings/checks/ids";
import { checkList } from "../../bindings/checks/lists";
import {
  checkBetween,
  checkInteger,
  checkObject,
  checkOptionNames,
  throwTypeError,
} from "../../bindings/checks/values";
import type { DaySettings } from "../reviews/calendar";
import { checkTimestamp } from "../reviews/checks";
import { type Instant, NEVER } from "../reviews/review";

/** "adaptive" varies each card's target to save study time. "fixed" aims every card at `retention`. */
export type RetentionPolicy = "adaptive" | "fixed";

/** The settings that a deck can override. */
export interface DeckSettings {
  /** The mean pass rate to aim for, from 0.5 to 0.99. Default 0.9. */
  retention?: number;
  /** Default "adaptive". */
  retentionPolicy?: RetentionPolicy;
  /** Days. Default 36,500. */
  maximumInterval?: number;
  /** The minutes between a new card's first reviews. Default []. */
  learningSteps?: readonly number[];
  /** The minutes between reviews after a failure. Default [5]. */
  relearningSteps?: readonly number[];
}

/** Both ends are included. */
export interface Holiday<Time = Instant> {
  from: Time;
  to: Time;
}

export interface SchedulerSettings extends DeckSettings, DaySettings {
  /** If given, intervals over two days vary by about 5%, so that cards learned together separate. */
  fuzzSeed?: number;
  /** Overrides by deck id. Those of "es" also apply to "es::verbs". */
  decks?: Readonly<Record<string, DeckSettings>>;
  /** Moves due dates by a few days to even out the daily load. */
  balance?: boolean;
  /** The relative load of each day of the week, from Monday. */
  weekdays?: readonly number[];
  /** No card is scheduled within these time ranges. */
  holidays?: readonly Holiday[];
  /** Treats Hard as Again, for a learner who presses Hard on a forgotten card. */
  hardFails?: boolean;
  /** Keeps the cards of one note on different days in `queue` and `forecast`. Default true. */
  burySiblings?: boolean;
}

/** The settings that a review's event records. */
export interface ReviewSettings extends Required<DeckSettings> {
  fuzzSeed?: number;
  hardFails: boolean;
}

/** Checked settings, except for those of the calendar. */
export interface Settings extends ReviewSettings {
  decks: Record<string, DeckSettings>;
  balance: boolean;
  burySiblings: boolean;
  weekdays: number[];
  holidays: Holiday<number>[];
}

const DECK_SETTING_NAMES = [
  "retention",
  "retentionPolicy",
  "maximumInterval",
  "learningSteps",
  "relearningSteps",
];

/** The fitting functions accept these too, so that one object can configure them and the scheduler. */
export const SETTING_NAMES = /* @__PURE__ */ DECK_SETTING_NAMES.concat(
  "dayStart",
  "timeZone",
  "fuzzSeed",
  "decks",
  "balance",
  "weekdays",
  "holidays",
  "hardFails",
  "burySiblings",
);

export const MAX_STEP_COUNT = 20;
const MAX_STEP_MINUTES = 525_600;
const MAX_HOLIDAY_COUNT = 1000;

export function checkRetention(retention: unknown, name = "retention"): number {
  return checkBetween(name, retention, 0.5, 0.99);
}

export function checkMaxLength<Item>(
  name: string,
  list: readonly Item[],
  maxLength: number,
): readonly Item[] {
  if (checkList(name, list) <= maxLength) return list;
  throw new RangeError(`${name} must have at most ${maxLength} items, but has ${list.length}`);
}

export function checkFlag(name: string, flag: unknown = false): boolean {
  return typeof flag === "boolean" ? flag : throwTypeError(name, flag, "true or false");
}

/** Steps must not decrease, or Good would be due before Again. */
function checkSteps(name: string, steps: readonly number[]): number[] {
  return Array.from(checkMaxLength(name, steps, MAX_STEP_COUNT), (minutes, i) =>
    checkBetween(`${name}[${i}], in minutes,`, minutes, steps[i - 1] ?? 0.01, MAX_STEP_MINUTES),
  );
}

/** Returns a checked copy of the settings that `deck` defines. `prefix` starts their names in errors. */
function checkDeck(prefix: string, deck: DeckSettings): DeckSettings {
  const { retention, retentionPolicy, maximumInterval } = deck;
  const checked: DeckSettings = {};
  if (retention !== undefined) checked.retention = checkRetention(retention, `${prefix}retention`);
  if (retentionPolicy === "adaptive" || retentionPolicy === "fixed")
    checked.retentionPolicy = retentionPolicy;
  else if (retentionPolicy !== undefined)
    throwTypeError(`${prefix}retentionPolicy`, retentionPolicy, '"adaptive" or "fixed"');
  if (maximumInterval !== undefined)
    checked.maximumInterval = checkBetween(`${prefix}maximumInterval`, maximumInterval, 1, 36500);
  for (const name of ["learningSteps", "relearningSteps"] as const) {
    if (deck[name] !== undefined) checked[name] = checkSteps(prefix + name, deck[name]);
  }
  return checked;
}

function checkDecks(decks: Readonly<Record<string, DeckSettings>>): Record<string, DeckSettings> {
  checkObject("decks", decks);
  if (Symbol.iterator in decks)
    throwTypeError("decks", decks, "a plain object of settings by deck id");
  return Object.fromEntries(
    Object.entries(decks).map(([id, deck]) => {
      checkObject(`decks.${id}`, deck);
      checkOptionNames(deck, DECK_SETTING_NAMES);
      return [id, checkDeck(`decks.${id}.`, deck)];
    }),
  );
}

function checkWeekdays(weekdays: readonly number[]): number[] {
  if (checkList("weekdays", weekdays) !== 7)
    throwTypeError("weekdays", weekdays, "7 numbers, from Monday");
  const checked = Array.from(weekdays, (load, i) => checkBetween(`weekdays[${i}]`, load, 0, 1e6));
  if (checked.some((load) => load > 0)) return checked;
  throw new RangeError("weekdays must have a day above 0, but all are 0");
}

function checkHoliday(holiday: Holiday, i: number): Holiday<number> {
  checkObject(`holidays[${i}]`, holiday);
  const from = checkTimestamp(`holidays[${i}].from`, holiday.from, NEVER);
  const to = checkTimestamp(`holidays[${i}].to`, holiday.to, NEVER);
  if (from <= to) return { from, to };
  throw new RangeError(`holidays[${i}] ends before it starts: from is ${from}, to is ${to}`);
}

/** Returns a checked copy of `settings`, with the defaults filled in. */
export function checkSettings(settings: SchedulerSettings): Settings {
  const { fuzzSeed, decks = {}, weekdays = [1, 1, 1, 1, 1, 1, 1], holidays = [] } = settings;
  return {
    retention: 0.9,
    retentionPolicy: "adaptive",
    maximumInterval: 36500,
    learningSteps: [],
    relearningSteps: [5],
    ...checkDeck("", settings),
    ...(fuzzSeed !== undefined && {
      fuzzSeed: checkInteger("fuzzSeed", fuzzSeed, 0, Number.MAX_SAFE_INTEGER),
    }),
    decks: checkDecks(decks),
    balance: checkFlag("balance", settings.balance),
    weekdays: checkWeekdays(weekdays),
    holidays: Array.from(checkMaxLength("holidays", holidays, MAX_HOLIDAY_COUNT), checkHoliday),
    hardFails: checkFlag("hardFails", settings.hardFails),
    burySiblings: checkFlag("burySiblings", settings.burySiblings ?? true),
  };
}

/** The rating that the model and the steps see. */
export function getGrade(rating: number, hardFails: boolean): number {
  return rating === 2 && hardFails ? 1 : rating;
}

/** True if `deckId` is `parentId` or one of its subdecks, such as "es::verbs" in "es". */
export function isInDeck(deckId: CardId | undefined, parentId: string): boolean {
  return deckId !== undefined && `${deckId}::`.startsWith(`${parentId}::`);
}
