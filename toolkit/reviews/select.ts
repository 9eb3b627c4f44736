// Selects subsets of a log.

import type { CardId } from "../../bindings/checks/ids";
import { describeValue } from "../../bindings/checks/values";
import { filterRows } from "../data/columns";
import { selectRows } from "./builder";
import type { ReviewLog } from "./log";
import { STATUS_NAMES } from "./metadata";

function filterLog(log: ReviewLog, predicate: (row: number) => boolean): ReviewLog {
  return selectRows(log.columns, log.cardIds, filterRows(log.length, predicate), log);
}

/** Returns the reviews of `log` up to and including `time`. */
export function truncateLogAtTime(log: ReviewLog, time: number): ReviewLog {
  const times = log.columns.time;
  if (times[log.length - 1] <= time) return log;
  if (times[0] <= time) return filterLog(log, (row) => times[row] <= time);
  const [requestedTime, firstTime] = [time, times[0]].map((timestamp) =>
    new Date(timestamp).toISOString(),
  );
  throw new RangeError(`no reviews by ${requestedTime}: the first is at ${firstTime}`);
}

/** Returns a predicate that excludes deleted, suspended and reset cards. */
export function createActiveFilter({ inactive }: ReviewLog): (id: CardId) => boolean {
  return (id) => !inactive.has(id);
}

function assertAnyActive({ inactive }: ReviewLog, ids: readonly CardId[], scope = ""): void {
  if (ids.some((id) => !inactive.has(id))) return;
  const counts = Object.entries(STATUS_NAMES).flatMap(([status, name]) => {
    const count = ids.filter((id) => inactive.get(id) === status).length;
    return count > 0 ? [`${count} ${name}`] : [];
  });
  throw new RangeError(`no reviewed card${scope} is active: ${counts.join(", ")}`);
}

/** Anki's names are case-insensitive, and each includes the names below it, after `::`. */
export interface CardSelection {
  deck?: string;
  tag?: string;
}

const MAX_LISTED_NAMES = 20;

/** Returns the `ids` that have the deck or tag `name`. Throws if no card of `log` has it. */
function selectByName(
  { details, cardIds }: ReviewLog,
  ids: readonly CardId[],
  kind: keyof CardSelection,
  name: string,
): CardId[] {
  if (details === undefined)
    throw new Error(`cannot select ${kind} ${describeValue(name)}: only an Anki file has ${kind}s`);
  const listNames = (id: CardId): string[] =>
    kind === "deck" ? [details(id)?.deck ?? ""] : (details(id)?.tags ?? []);
  const toPrefix = (text: string): string => `${text.normalize().toLowerCase()}::`;
  const allNames = [...new Set(cardIds.flatMap(listNames))].filter(Boolean).sort();
  const matchingNames = new Set(
    allNames.filter((text) => toPrefix(text).startsWith(toPrefix(name))),
  );
  if (matchingNames.size === 0) {
    throw new Error(
      `no reviewed ${kind} is named ${describeValue(name)}; there are: ${allNames.slice(0, MAX_LISTED_NAMES).join(", ") || "none"}`,
    );
  }
  return ids.filter((id) => listNames(id).some((text) => matchingNames.has(text)));
}

/** Returns a predicate for the active cards that match `selection`. Throws if there are none. */
export function createRankableFilter(
  log: ReviewLog,
  selection: CardSelection = {},
): (id: CardId) => boolean {
  const isActive = createActiveFilter(log);
  assertAnyActive(log, log.cardIds);
  let ids: readonly CardId[] = log.cardIds;
  const conditions: string[] = [];
  for (const kind of ["deck", "tag"] as const) {
    const name = selection[kind];
    if (name === undefined) continue;
    ids = selectByName(log, ids, kind, name);
    conditions.push(`${kind} ${describeValue(name)}`);
  }
  if (conditions.length === 0) return isActive;
  const scope = conditions.join(" and ");
  if (ids.length === 0) throw new RangeError(`no reviewed card has both ${scope}`);
  assertAnyActive(log, ids, ` of ${scope}`);
  const selectedIds = new Set(ids.filter(isActive));
  return (id) => selectedIds.has(id);
}

/** Returns the first `length` reviews of `log`. */
export function truncateLog(log: ReviewLog, length: number): ReviewLog {
  return length === log.length ? log : filterLog(log, (row) => row < length);
}

/** Returns `log` without the cards whose first reviews are missing. */
export function selectCompleteCards(log: ReviewLog): ReviewLog {
  if (log.incomplete.size === 0) return log;
  const isComplete = log.cardIds.map((id) => !log.incomplete.has(id));
  return filterLog(log, (row) => isComplete[log.columns.card[row]]);
}

function describeIncomplete({ incomplete: { size } }: ReviewLog): string {
  const cards = size === 1 ? "1 card has" : `${size} cards have`;
  return `${cards} no learning step in the log, and such cards are left out of fits`;
}

/**
 * Returns a suffix for an error about too few reviews, since the incomplete cards may be the cause.
 */
export function formatIncompleteClause(log: ReviewLog): string {
  return log.incomplete.size > 0 ? `; ${describeIncomplete(log)}` : "";
}

/**
 * Returns an error message if every card with two or more reviews is incomplete, or else undefined.
 */
export function getUnfittableReason(log: ReviewLog): string | undefined {
  if (log.incomplete.size === 0) return undefined;
  const counts = new Int32Array(log.cardIds.length);
  for (const card of log.columns.card) counts[card]++;
  const canFit = log.cardIds.some((id, card) => counts[card] > 1 && !log.incomplete.has(id));
  return canFit ? undefined : `nothing to fit: ${describeIncomplete(log)}`;
}

/** Like `selectCompleteCards`, but throws if no remaining card can be fitted. */
export function selectFittableCards(log: ReviewLog): ReviewLog {
  const reason = getUnfittableReason(log);
  if (reason !== undefined) throw new RangeError(reason);
  return selectCompleteCards(log);
}
