import { type CardId, checkId, compareIds } from "../../bindings/checks/ids";
import {
  checkInteger,
  checkOptionNames,
  describeValue,
  throwTypeError,
} from "../../bindings/checks/values";
import type { RankedCard } from "../../bindings/deck/ranking";
import { Calendar, type DaySettings, hasDaySettings, resolveCalendar } from "../reviews/calendar";
import {
  checkCardId,
  checkDuration,
  checkRating,
  checkTime,
  checkTimestamp,
} from "../reviews/checks";
import { type Instant, NEVER, type Rating } from "../reviews/review";
import { createActiveFilter } from "../reviews/select";
import { getEffectiveDue } from "./events/clock-skew";
import { type CardContext, CONTEXT_NAMES, checkContext } from "./events/context";
import type { CardEditor } from "./events/editor";
import { type HistoryEvent, Kind } from "./events/event";
import { addImport, createImportEvent, type ImportedCard } from "./events/import";
import { mergeRows } from "./events/merge";
import { createEvent, Recorder } from "./events/recorder";
import { replayTimeline } from "./events/replay";
import { type Entry, type SchedulerReview, toTimeline } from "./events/timeline";
import { revertChange, UndoHistory, undoLatestEvent } from "./events/undo";
import { DailyLoad, getCountedDue } from "./intervals/load";
import { type LearnerState, serializeLearner } from "./model/learner";
import { VERSION } from "./model/parameters";
import { Tracker } from "./model/tracker";
import { CardStore } from "./queries/card-store";
import { type Forecast, type ForecastOptions, forecastWorkload } from "./queries/forecast";
import {
  buildQueue,
  checkQueueOptions,
  countPhases,
  type QueueCounts,
  type QueueOptions,
} from "./queries/queue";
import { findWeakest, predictRecalls } from "./queries/recall";
import { type DueTimes, planBacklog, planReschedule } from "./queries/rescheduling";
import { type CardStats, computeCardStats, findLeeches } from "./queries/statistics";
import { checkSettings } from "./settings";
import { decodeScheduler, encodeScheduler } from "./storage/bytes";
import type { PackedCard } from "./storage/card";
import { type CardState, serializeCard } from "./storage/row";
import {
  loadCards,
  loadLearner,
  loadParameters,
  OPTION_NAMES,
  type SchedulerOptions,
  type SchedulerState,
  toOptions,
} from "./storage/state";

/** A card that has had no review. */
export interface NewCard<Id extends CardId = CardId> {
  cardId: Id;
  /** When it is added and due. Default: now. New cards enter the queue in this order, with ties by id. */
  time?: Instant | undefined;
  deckId?: CardId | null | undefined;
  noteId?: CardId | null | undefined;
}

const sortById = (cards: Iterable<PackedCard>): PackedCard[] =>
  [...cards].sort((a, b) => compareIds(a.id, b.id));

function checkOptionalFunction(name: string, value: unknown): void {
  if (value !== undefined && typeof value !== "function") throwTypeError(name, value, "a function");
}

/**
 * One learner's cards: predicts their recall, and sets their due dates. Times are epoch milliseconds,
 * Dates or ISO 8601 strings. Bad input throws a RangeError or TypeError, and changes nothing.
 *
 * @example
 * const scheduler = new Scheduler<string>({ retention: 0.9 });
 * const { due } = scheduler.review({ cardId: "hola", time: Date.now(), rating: 3 });
 * scheduler.queue(due); // ["hola"]
 */
export class Scheduler<Id extends CardId = CardId> {
  /** The calendar options as the caller gave them. */
  private readonly daySettings: DaySettings;
  private readonly stamp: number;
  private readonly tracker: Tracker;
  private readonly recorder: Recorder;
  private readonly store: CardStore;
  private readonly history: UndoHistory;

  /** Every option is optional. States and parameters of earlier format versions are accepted. */
  constructor(options: SchedulerOptions<Id> = {}) {
    checkOptionNames(options, OPTION_NAMES);
    const { dayStart, timeZone, countDue, now, cards = [] } = options;
    checkOptionalFunction("countDue", countDue);
    checkOptionalFunction("now", now);
    const settings = checkSettings(options);
    const parameters = loadParameters(options);
    const learner = loadLearner(options, parameters);
    const tracker = new Tracker(parameters, new Calendar(options), learner.vector);
    this.daySettings = { dayStart, timeZone };
    this.stamp = learner.stamp;
    this.tracker = tracker;
    this.recorder = new Recorder(tracker, settings, () =>
      checkTime("the result of now", now ? now() : Date.now()),
    );
    this.store = new CardStore(
      tracker.model,
      settings.balance ? new DailyLoad(tracker, countDue) : undefined,
    );
    this.history = new UndoHistory(tracker);
    for (const card of loadCards("cards", cards, this.recorder, options)) {
      if (this.store.get(card.id))
        throw new RangeError(`duplicate cardId ${describeValue(card.id)} in cards`);
      this.store.put(card);
    }
  }

  /** Loads the result of `toJSON`. `changes` replaces settings or parameters from here on. */
  static fromJSON<Id extends CardId = CardId>(
    state: SchedulerState<Id>,
    changes: SchedulerOptions<Id> = {},
  ): Scheduler<Id> {
    return new Scheduler(toOptions(state, changes));
  }

  /** Loads the result of `toBytes`. It throws a RangeError if `bytes` is corrupt or of a newer version. */
  static fromBytes<Id extends CardId = CardId>(
    bytes: Uint8Array,
    changes: SchedulerOptions<Id> = {},
  ): Scheduler<Id> {
    const { header, cards } = decodeScheduler(bytes);
    const scheduler = Scheduler.fromJSON(
      { ...header, cards: [] } as unknown as SchedulerState<Id>,
      changes,
    );
    if (changes.cards === undefined) scheduler.store.fill(cards);
    return scheduler;
  }

  /** The settings, the parameters, the learner and the cards, as plain JSON. */
  toJSON(): SchedulerState<Id> {
    const { cards, tombstones } = this.store;
    const serializeAll = (list: Iterable<PackedCard>) => sortById(list).map(serializeCard<Id>);
    return {
      ...this.serializeHeader(),
      cards: serializeAll(cards),
      ...(tombstones.size > 0 && { removedCards: serializeAll(tombstones.values()) }),
    };
  }

  /** The same as checksummed bytes, which open faster and have no limit on their length. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return encodeScheduler(this.serializeHeader(), this.store.listAll());
  }

  get size(): number {
    return this.store.cards.length;
  }

  /** The cards' ids, in the order of `predictRecall`. Only a removal changes that order. */
  get ids(): Id[] {
    return this.store.cards.map(({ id }) => id as Id);
  }

  /** The small state that all cards share. Store it after each review or merge. */
  get learner(): LearnerState {
    return serializeLearner({ vector: this.tracker.model.learner, stamp: this.stamp });
  }

  has(cardId: Id): boolean {
    return this.store.get(cardId)?.exists === true;
  }

  /** A copy of a card's state, if the card exists. */
  card(cardId: Id): CardState<Id> | undefined {
    const card = this.store.get(cardId);
    return card?.exists ? serializeCard(card) : undefined;
  }

  /**
   * Records a review of a known or a new card, and returns the card's new state. A late review is
   * inserted in time order, and a duplicate changes nothing.
   */
  review(review: SchedulerReview<Id>): CardState<Id> {
    const id = checkCardId(review);
    const time = this.checkInstant("time", review.time);
    const rating = checkRating(review.rating);
    const duration = checkDuration(review.duration);
    const context = checkContext(review);
    const before = this.store.get(id);
    const editor = this.recorder.edit(id, before);
    const getLoad = this.store.load?.exclude(getCountedDue(before));
    const observed = this.recorder.addReview(editor, time, rating, duration, context, getLoad);
    if (observed === undefined) return serializeCard(before as PackedCard);
    const after = editor.toCard();
    this.history.pushReview(before, after, observed);
    this.tracker.observe(observed.memory, observed.observation);
    this.store.put(after);
    return serializeCard(after);
  }

  /** The card's state after each rating. Nothing changes. */
  preview(cardId: Id, time: Instant, context: CardContext = {}): Record<Rating, CardState<Id>> {
    checkOptionNames(context, CONTEXT_NAMES);
    const [reviewTime, checkedContext] = [this.checkInstant("time", time), checkContext(context)];
    const card = this.store.get(checkId("cardId", cardId));
    const getLoad = this.store.load?.exclude(getCountedDue(card));
    const previewRating = (rating: Rating): CardState<Id> => {
      const editor = this.recorder.edit(cardId, card);
      const isNew = this.recorder.addReview(
        editor,
        reviewTime,
        rating,
        Number.NaN,
        checkedContext,
        getLoad,
      );
      return serializeCard(isNew ? editor.toCard() : (card as PackedCard));
    };
    return { 1: previewRating(1), 2: previewRating(2), 3: previewRating(3), 4: previewRating(4) };
  }

  /** The probability of recalling a card. It throws for a card that is new. */
  recall(cardId: Id, time: Instant): number {
    const queryTime = this.checkInstant("time", time);
    const card = this.store.get(checkId("cardId", cardId));
    if (card === undefined || card.phase === "new")
      throw new RangeError(`cardId ${describeValue(cardId)} has no reviews`);
    return this.tracker.model.predictRecall(card.memory, queryTime);
  }

  /** The `k` cards least likely to be recalled, lowest first, with ties by id. Suspended and new cards are excluded. */
  weakest(time: Instant, k: number): RankedCard<Id>[] {
    const queryTime = this.checkInstant("time", time);
    return findWeakest(
      this.tracker.model,
      this.store,
      queryTime,
      checkInteger("k", k, 0, Infinity),
    ) as RankedCard<Id>[];
  }

  /** Every card's recall probability, within 1e-5, in the order of `ids`. A new card's is 0. It throws if `out` is too short. */
  predictRecall(time: Instant, out: Float32Array = new Float32Array(this.size)): Float32Array {
    const queryTime = this.checkInstant("time", time);
    if (out?.[Symbol.toStringTag] !== "Float32Array") throwTypeError("out", out, "a Float32Array");
    checkInteger("out.length", out.length, this.size, Infinity);
    return predictRecalls(this.store, queryTime, out.subarray(0, this.size));
  }

  /** The cards that are due by `time` and not suspended, earliest first. */
  due(time: Instant): CardState<Id>[] {
    const queryTime = this.checkInstant("time", time);
    return this.store.cards
      .filter((card) => !card.suspended && getEffectiveDue(card, queryTime) <= queryTime)
      .sort((a, b) => a.due - b.due || compareIds(a.id, b.id))
      .map(serializeCard<Id>);
  }

  /**
   * The ids of the cards to review on the day of `time`, in order, with siblings on different days.
   * Due cards that lose most by waiting come first, or with an `exam` those that gain most for it.
   */
  queue(time: Instant, options: QueueOptions = {}): Id[] {
    return this.selectQueue(time, options).map(({ id }) => id as Id);
  }

  /** The number of new, learning and review cards in `queue(time, options)`. */
  getQueueCounts(time: Instant, options: QueueOptions = {}): QueueCounts {
    return countPhases(this.selectQueue(time, options));
  }

  /** A card's stability and difficulty, for display and sorting. It throws for an unknown card. */
  getCardStats(cardId: Id): CardStats {
    return computeCardStats(this.tracker.model, this.getExistingCard(cardId).memory);
  }

  /** The ids of the cards with at least `minLapses` lapses, worst first. Suspended cards are included. */
  findLeeches(options: { minLapses?: number } = {}): Id[] {
    checkOptionNames(options, ["minLapses"]);
    return findLeeches(
      this.store.cards,
      checkInteger("minLapses", options.minLapses ?? 8, 1, Infinity),
    ) as Id[];
  }

  /** The last millisecond of the learner's day that contains `time`. */
  endOfDay(time: Instant): number {
    const { calendar } = this.tracker;
    return calendar.getDayEnd(calendar.getDayIndex(this.checkInstant("time", time)));
  }

  /** Simulates the reviews of the coming days, for each retention. */
  forecast(options: ForecastOptions = {}): Forecast[] {
    return forecastWorkload(this.recorder, sortById(this.store.cards), options);
  }

  /** Adds a card in phase "new". A card that already exists is returned unchanged. */
  addCard(card: NewCard<Id>): CardState<Id> {
    const id = checkCardId(card) as Id;
    checkOptionNames(card, ["cardId", "time", "deckId", "noteId"]);
    const { deckId, noteId } = checkContext(card);
    const time = card.time === undefined ? undefined : this.checkInstant("time", card.time);
    return this.change(id, (editor) => {
      if (editor.seek().exists) return;
      const event = createEvent(Kind.add, time ?? this.recorder.getCommandTime(editor));
      this.recorder.addEvent(editor, Object.assign(event, { deckId, noteId }));
    });
  }

  /** Keeps a card out of the queue for the rest of the day of `time`, or of today. Its due time does not change. */
  buryCard(cardId: Id, time?: Instant): CardState<Id> {
    return this.addEvent(cardId, Kind.bury, time, {
      due: this.endOfDay(time ?? this.recorder.now()) + 1,
    });
  }

  /** Moves a card to `deckId`, or to no deck if that is null. The deck's settings apply from its next review. */
  moveCard(cardId: Id, deckId: CardId | null, time?: Instant): CardState<Id> {
    return this.addEvent(cardId, Kind.move, time, {
      deckId: deckId === null ? undefined : checkId("deckId", deckId),
    });
  }

  /**
   * Recomputes due times under the current settings and learner, except those set by hand and those of
   * learning steps. Returns the rows that changed. One `undo` reverts them all.
   */
  rescheduleCards(time?: Instant): CardState<Id>[] {
    const commandTime = time === undefined ? this.recorder.now() : this.checkInstant("time", time);
    return this.setDueTimes(planReschedule(this.recorder, sortById(this.store.cards)), commandTime);
  }

  /**
   * Postpones cards so that no day from that of `time` has over `reviewsPerDay` due, starting with those
   * that lose least by waiting. Returns the rows that changed. One `undo` reverts them all.
   */
  spreadBacklog(time: Instant, options: { reviewsPerDay: number }): CardState<Id>[] {
    const commandTime = this.checkInstant("time", time);
    checkOptionNames(options, ["reviewsPerDay"]);
    const reviewsPerDay = checkInteger("reviewsPerDay", options.reviewsPerDay, 1, Infinity);
    return this.setDueTimes(
      planBacklog(this.recorder, this.store.cards, commandTime, reviewsPerDay),
      commandTime,
    );
  }

  /** Makes a card new, and due, as of `time`. It keeps its deck and note. */
  reset(cardId: Id, time: Instant): CardState<Id> {
    const card = this.getExistingCard(cardId);
    const resetTime = this.checkInstant("time", time);
    // At equal times a reset precedes a review, so one that follows the card's last review applies 1 ms later.
    const delay = Number(card.lastReview === resetTime && card.phase !== "new");
    return this.change(cardId, (editor) => {
      if (editor.find(createEvent(Kind.reset, resetTime))?.isLive) return;
      this.recorder.addEvent(editor, createEvent(Kind.reset, resetTime + delay, resetTime));
    });
  }

  /** Excludes a card from `due`, `queue`, `weakest` and `forecast`, as of `time` or now. */
  suspend(cardId: Id, time?: Instant): CardState<Id> {
    return this.addEvent(cardId, Kind.suspend, time);
  }

  unsuspend(cardId: Id, time?: Instant): CardState<Id> {
    return this.addEvent(cardId, Kind.unsuspend, time);
  }

  /** Sets a card's due time, as of `time` or now. Its memory state does not change. */
  setDue(cardId: Id, due: Instant, time?: Instant): CardState<Id> {
    return this.addEvent(cardId, time === undefined ? Kind.untimedSetDue : Kind.setDue, time, {
      due: this.checkInstant("due", due),
    });
  }

  /** Removes a card as of `time` or now, and returns whether it existed. Only a later review restores it. */
  remove(cardId: Id, time?: Instant): boolean {
    if (!this.has(cardId)) return false;
    this.addEvent(cardId, Kind.remove, time);
    return true;
  }

  /** Adds a card from SM-2 or FSRS with its due time, in place of any card with that id. */
  importCard(card: ImportedCard<Id>): CardState<Id> {
    const id = checkCardId(card) as Id;
    const event = createImportEvent(this.recorder, card, (name, time) =>
      this.checkInstant(name, time),
    );
    return this.change(id, (editor) => addImport(this.recorder, editor, event));
  }

  /** Reverts this scheduler's last change to a card, up to 1,000 deep. Returns whether there was one. */
  undo(): boolean {
    const step = this.history.pop();
    if (step === undefined) return false;
    for (const change of [step, ...(step.otherChanges ?? [])]) {
      const editor = this.recorder.edit(change.after.id, this.store.get(change.after.id));
      revertChange(this.recorder, editor, change);
      this.store.put(editor.toCard());
    }
    return true;
  }

  /** Reverts a card's latest event, also after reloading, and returns whether there was one. The learner does not change. */
  undoCard(cardId: Id): boolean {
    const before = this.store.get(checkId("cardId", cardId));
    if (before !== undefined) this.change(cardId, undoLatestEvent);
    return this.store.get(cardId) !== before;
  }

  /** The rows of `cardIds`, or of all cards, to send to another device. Removed cards are included. */
  exportCards(cardIds?: Iterable<Id>): CardState<Id>[] {
    const { store } = this;
    if (cardIds === undefined) return sortById(store.listAll()).map(serializeCard<Id>);
    if (typeof cardIds !== "object" || typeof cardIds?.[Symbol.iterator] !== "function")
      throwTypeError("cardIds", cardIds, "a list of ids");
    return Array.from(cardIds, (id) => store.get(checkId("cardId", id)))
      .filter((card) => card !== undefined)
      .map(serializeCard<Id>);
  }

  /** Merges `rows` from another device, all or none. Returns the rows that changed here, to be stored. */
  mergeCards(rows: Iterable<CardState<Id>>): CardState<Id>[] {
    const cards = loadCards("rows", rows, this.recorder, {});
    const { changedCards, isLearnerChanged } = mergeRows(this.recorder, this.store, cards);
    if (isLearnerChanged) this.history.dropSnapshots();
    return changedCards.map(serializeCard<Id>);
  }

  /**
   * Records reviews and events in time order, all or none, and clears the undo history. Every review
   * updates the learner, but a card is stored only if `keeps` accepts it: by default, unless Anki has
   * it deleted, suspended or new again. A scheduler that has had no review and no `dayStart` or
   * `timeZone` adopts the log's calendar.
   */
  replay(entries: Iterable<Entry<Id>>, keeps?: (cardId: Id) => boolean): this {
    checkOptionalFunction("keeps", keeps);
    const timeline = toTimeline(entries, this.latestTime);
    const { log } = timeline;
    const filter = keeps ?? createActiveFilter(log);
    const isKept = log.cardIds.map((id) => Boolean(filter(id as Id)));
    if (this.latestTime === NEVER) this.tracker.calendar = resolveCalendar(log, this.daySettings);
    this.history.clear();
    replayTimeline(this.recorder, this.store, timeline, isKept);
    return this;
  }

  private serializeHeader(): Omit<SchedulerState<Id>, "cards"> {
    const { calendar, parameters } = this.tracker;
    return {
      version: VERSION,
      ...checkSettings(this.recorder.settings),
      dayStart: calendar.dayStart,
      timeZone: calendar.timeZone,
      ...(this.latestTime === NEVER &&
        !hasDaySettings(this.daySettings) && { awaitsCalendar: true }),
      parameters: parameters.toJSON(),
      learner: this.learner,
    };
  }

  /** The time of a recent review, or NEVER. */
  private get latestTime(): number {
    const { lastReview } = this.tracker.model;
    return lastReview === NEVER ? (this.store.cards[0]?.lastReview ?? NEVER) : lastReview;
  }

  private checkInstant(name: string, time: Instant): number {
    return checkTimestamp(name, time, this.latestTime);
  }

  private getExistingCard(cardId: Id): PackedCard {
    const card = this.store.get(checkId("cardId", cardId));
    if (!card?.exists) throw new RangeError(`cardId ${describeValue(cardId)} is not a known card`);
    return card;
  }

  /** Without a `time`, the event is dated by the clock, and after the card's other events. */
  private addEvent(
    cardId: Id,
    kind: number,
    time: Instant | undefined,
    fields?: Partial<Pick<HistoryEvent, "due" | "deckId">>,
  ): CardState<Id> {
    this.getExistingCard(cardId);
    return this.change(cardId, (editor) => {
      const eventTime =
        time === undefined ? this.recorder.getCommandTime(editor) : this.checkInstant("time", time);
      this.recorder.addEvent(editor, Object.assign(createEvent(kind, eventTime), fields));
    });
  }

  private selectQueue(time: Instant, options: QueueOptions): PackedCard[] {
    const queryTime = this.checkInstant("time", time);
    return buildQueue(
      this.recorder,
      this.store.cards,
      queryTime,
      checkQueueOptions(options, queryTime),
      this.store,
    );
  }

  /** Sets `dueTimes` as one undo step. */
  private setDueTimes(dueTimes: DueTimes, time: number): CardState<Id>[] {
    const changes = dueTimes.map(([before, due]) => {
      const editor = this.recorder.edit(before.id, before);
      this.recorder.addDueTime(editor, due, time);
      return { before, after: editor.toCard() };
    });
    if (changes.length > 0) this.history.push({ ...changes[0], otherChanges: changes.slice(1) });
    for (const { after } of changes) this.store.put(after);
    return changes.map(({ after }) => serializeCard<Id>(after));
  }

  /** Applies `edit` to a card as one undo step. */
  private change(cardId: Id, edit: (editor: CardEditor) => void): CardState<Id> {
    const before = this.store.get(cardId);
    const editor = this.recorder.edit(cardId, before);
    edit(editor);
    if (!editor.isChanged) return serializeCard(before as PackedCard);
    const after = editor.toCard();
    this.history.push({ before, after });
    this.store.put(after);
    return serializeCard(after);
  }
}
