// Loads stored state of any format version.

import type { CardId } from "../../../bindings/checks/ids";
import { checkId } from "../../../bindings/checks/ids";
import { appendIndexToError, checkList } from "../../../bindings/checks/lists";
import { checkObject, throwTypeError } from "../../../bindings/checks/values";
import { checkVersion } from "../../data/stored";
import type { Recorder } from "../events/recorder";
import { deserializeLearner, type Learner, type LearnerState } from "../model/learner";
import {
  getDefaultParameters,
  Parameters,
  type SchedulerParameters,
  VERSION,
} from "../model/parameters";
import { checkFlag, type SchedulerSettings, SETTING_NAMES } from "../settings";
import type { PackedCard } from "./card";
import { type CardState, deserializeCard } from "./row";
import { Version1 } from "./version1";
import { migrateCard, migrateLearner, migrateParameters, type Version2Card } from "./version2";

export interface SchedulerOptions<Id extends CardId = CardId> extends SchedulerSettings {
  /** From `fit`. */
  parameters?: SchedulerParameters | null;
  /** Stored state to continue from. `cards` may be only those that are needed. */
  learner?: LearnerState | null;
  cards?: Iterable<CardState<Id>>;
  /** For `balance` when `cards` is a subset: the number of all cards due from `from` to `to`, inclusive. */
  countDue?(from: number, to: number): number;
  /** The clock, in epoch milliseconds. Default `Date.now`. */
  now?(): number;
}

/** Everything but the undo history, as plain JSON. */
export interface SchedulerState<Id extends CardId = CardId> extends SchedulerSettings {
  version: number;
  /** True if there has been no review and no calendar option, so that a first `replay` may set the calendar. */
  awaitsCalendar?: boolean;
  parameters: SchedulerParameters;
  learner: LearnerState;
  cards: CardState<Id>[];
  /** The tombstones, if there are any. */
  removedCards?: CardState<Id>[];
}

export const OPTION_NAMES = /* @__PURE__ */ SETTING_NAMES.concat(
  "parameters",
  "learner",
  "cards",
  "countDue",
  "now",
);

const getVersion = (stored: unknown): unknown => (stored as { version: unknown })?.version;

/** The constructor options that restore `state`, with `changes` applied. */
export function toOptions<Id extends CardId>(
  state: SchedulerState<Id>,
  changes: SchedulerOptions<Id>,
): SchedulerOptions<Id> {
  if (getVersion(state) !== 1 && getVersion(state) !== 2) checkVersion("state", state, VERSION);
  checkObject("state.parameters", state.parameters);
  checkObject("state.learner", state.learner);
  const { cards, removedCards = [] } = state;
  checkList("state.cards", cards);
  checkList("state.removedCards", removedCards);
  for (const name of ["retention", "maximumInterval", "dayStart", "timeZone"] as const) {
    if (state[name] === undefined) throw new TypeError(`state.${name} is missing`);
  }
  checkObject("changes", changes);
  const unsetNames = checkFlag("state.awaitsCalendar", state.awaitsCalendar)
    ? ["dayStart", "timeZone"]
    : [];
  return Object.fromEntries([
    ...Object.entries(state).filter(
      ([name]) => OPTION_NAMES.includes(name) && !unsetNames.includes(name),
    ),
    ["cards", cards.concat(removedCards)],
    ...Object.entries(changes).filter(([, value]) => value !== undefined),
  ]);
}

export function loadParameters({ parameters }: SchedulerOptions): Parameters {
  if (parameters === undefined || parameters === null) return getDefaultParameters();
  if (getVersion(parameters) === 1)
    return new Parameters(new Version1(parameters, undefined).migrateParameters());
  return new Parameters(getVersion(parameters) === 2 ? migrateParameters(parameters) : parameters);
}

export function loadLearner(options: SchedulerOptions, parameters: Parameters): Learner {
  const { learner } = options;
  if (learner === undefined || learner === null)
    return { vector: parameters.learner, stamp: parameters.stamp };
  if (getVersion(learner) === 1)
    return deserializeLearner(
      new Version1(options.parameters, learner).migrateLearner(),
      parameters,
    );
  return deserializeLearner(
    getVersion(learner) === 2 ? migrateLearner(learner) : learner,
    parameters,
  );
}

/** @internal Checks `rows`, which are named `name` in errors. `options` has the old parameters and learner for rows of format 1. */
export function loadCards(
  name: string,
  rows: Iterable<CardState>,
  recorder: Recorder,
  options: SchedulerOptions,
): PackedCard[] {
  if (typeof rows?.[Symbol.iterator] !== "function") throwTypeError(name, rows, "iterable");
  const { tracker } = recorder;
  let version1: Version1 | undefined;
  const loadCard = (row: CardState): PackedCard => {
    const version = getVersion(row);
    if (version !== 1 && version !== 2) return deserializeCard(row);
    const editor = recorder.edit(checkId("cardId", row.cardId), undefined);
    if (version === 1) {
      version1 ??= new Version1(options.parameters, options.learner);
      editor.put(version1.migrateCard(row, tracker));
    } else
      for (const event of migrateCard(row as Version2Card, tracker.calendar)) editor.put(event);
    return editor.toCard();
  };
  const cards: PackedCard[] = [];
  try {
    for (const row of rows) cards.push(loadCard(row));
  } catch (error) {
    throw appendIndexToError(error, name, cards.length);
  }
  return cards;
}
