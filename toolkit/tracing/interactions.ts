import { type CardId, checkId } from "../../bindings/checks/ids";
import { appendIndexToError } from "../../bindings/checks/lists";
import { checkObject, throwTypeError } from "../../bindings/checks/values";
import { argsort } from "../../bindings/math/argsort";
import { GrowingColumns, gatherRows } from "../data/columns";
import { IdInterner } from "../data/id-interner";
import { checkTime } from "../reviews/checks";
import { HOUR, type Instant } from "../reviews/review";

export interface TraceQuery {
  userId: CardId;
  itemId: CardId;
  skillId?: CardId | null;
  /** In milliseconds. Only the differences between one learner's times are used. */
  time?: Instant | null;
  /**
   * A learner's consecutive interactions with the same `bundleId` were submitted together, and are
   * not used to predict each other.
   */
  bundleId?: CardId | null;
}

export interface Interaction extends TraceQuery {
  correct: boolean;
}

/** The key shared by a bundle's consecutive interactions: `bundleId` as JSON, or else the time. */
export type BundleKey = string | number | undefined;

/** A query with its ids encoded as indices. */
export interface EncodedQuery {
  item: number;
  /** 0 if the query has no skill. */
  skill: number;
  /** NaN if the query has no time. */
  time: number;
  bundle: BundleKey;
}

export interface CheckedQuery {
  userId: CardId;
  itemId: CardId;
  skillId: CardId;
  time: number;
  bundleId: CardId | undefined;
}

export const MAX_INTERACTIONS = 5_000_000;
const NO_SKILL = "";

/** The length of the shortest calendar day, at the start of daylight saving time. */
const MIN_DAY_MS = 23 * HOUR;

export function checkQuery(query: TraceQuery): CheckedQuery {
  checkObject("interaction", query);
  const { time = null, bundleId = null } = query;
  return {
    userId: checkId("userId", query.userId),
    itemId: checkId("itemId", query.itemId),
    skillId: checkId("skillId", query.skillId ?? NO_SKILL),
    time: time === null ? Number.NaN : checkTime("time", time),
    bundleId: bundleId === null ? undefined : checkId("bundleId", bundleId),
  };
}

export function getBundleKey(
  bundleId: CardId | undefined,
  time: number,
  hasExactTimes: boolean,
): BundleKey {
  if (bundleId !== undefined) return JSON.stringify(bundleId);
  return hasExactTimes && !Number.isNaN(time) ? time : undefined;
}

export function checkCorrect(correct: unknown): number {
  if (correct === true || correct === false || correct === 0 || correct === 1)
    return Number(correct);
  return throwTypeError("correct", correct, "true or false");
}

export function forEachInteraction(
  interactions: Iterable<Interaction>,
  callback: (interaction: Interaction) => void,
): void {
  if (typeof interactions?.[Symbol.iterator] !== "function")
    throwTypeError("interactions", interactions, "iterable");
  let index = 0;
  for (const interaction of interactions) {
    try {
      callback(interaction);
    } catch (error) {
      throw appendIndexToError(error, "interactions", index);
    }
    index++;
  }
}

/** Returns the stable ascending order of `times`, or undefined if any is NaN. */
function computeTimeOrder(times: Float64Array): Int32Array | undefined {
  return times.some(Number.isNaN) ? undefined : argsort(times);
}

export function sortByTime(interactions: Interaction[]): Interaction[] {
  const order = computeTimeOrder(
    Float64Array.from(interactions, ({ time }) => Number(time ?? Number.NaN)),
  );
  return order ? Array.from(order, (i) => interactions[i]) : interactions;
}

/** Interactions in columns: in time order if all have times, and otherwise in input order. */
export class InteractionTable {
  readonly users = new IdInterner();
  readonly items = new IdInterner();
  readonly skills = new IdInterner([NO_SKILL]);
  readonly user: Int32Array;
  readonly item: Int32Array;
  readonly skill: Int32Array;
  readonly time: Float64Array;
  readonly correct: Float64Array;
  /** Whether times have sub-day resolution. If false, equal times do not imply a bundle. */
  readonly hasExactTimes: boolean;
  private readonly bundleIds: (CardId | undefined)[];

  constructor(interactions: Iterable<Interaction>) {
    const rows = new GrowingColumns(5, MAX_INTERACTIONS);
    const bundleIds: (CardId | undefined)[] = [];
    forEachInteraction(interactions, (interaction) => {
      const { userId, itemId, skillId, time, bundleId } = checkQuery(interaction);
      bundleIds.push(bundleId);
      rows.add([
        this.users.add(userId),
        this.items.add(itemId),
        this.skills.add(skillId),
        time,
        checkCorrect(interaction.correct),
      ]);
    });
    if (rows.length === 0) throw new RangeError("interactions must not be empty");
    const order = computeTimeOrder(rows.columns[3]);
    const [user, item, skill, time, correct] = rows.columns.map((column) =>
      order ? gatherRows(column, order) : column,
    );
    [this.user, this.item, this.skill] = [user, item, skill].map(
      (column) => new Int32Array(column),
    );
    [this.time, this.correct] = [time, correct];
    this.bundleIds = order ? Array.from(order, (row) => bundleIds[row]) : bundleIds;
    const lastTimes = new Float64Array(this.users.ids.length).fill(Number.NaN);
    this.hasExactTimes = time.some((currentTime, row) => {
      const elapsedMs = Math.abs(currentTime - lastTimes[user[row]]);
      lastTimes[user[row]] = currentTime;
      return elapsedMs > 0 && elapsedMs < MIN_DAY_MS;
    });
  }

  getInteraction(row: number): Interaction {
    return {
      userId: this.users.ids[this.user[row]],
      itemId: this.items.ids[this.item[row]],
      skillId: this.skills.ids[this.skill[row]],
      time: Number.isNaN(this.time[row]) ? undefined : this.time[row],
      bundleId: this.bundleIds[row],
      correct: this.correct[row] === 1,
    };
  }

  getQuery(row: number): EncodedQuery {
    const time = this.time[row];
    const bundle = getBundleKey(this.bundleIds[row], time, this.hasExactTimes);
    return { item: this.item[row], skill: this.skill[row], time, bundle };
  }

  /**
   * Returns true if `row` and `nextRow`, which are consecutive in learner order, are in the same
   * bundle.
   */
  isSameBundle(row: number, nextRow: number): boolean {
    const { user, bundleIds, time } = this;
    if (user[row] !== user[nextRow] || bundleIds[row] !== bundleIds[nextRow]) return false;
    return bundleIds[row] !== undefined || (this.hasExactTimes && time[row] === time[nextRow]);
  }
}
