// Turns commands into events, and passes each new review to the learner.

import type { CardId } from "../../../bindings/checks/ids";
import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import type { LoadFunction } from "../intervals/load";
import { Planner } from "../intervals/planner";
import type { Observation, Tracker } from "../model/tracker";
import { getGrade, type Settings } from "../settings";
import type { PackedCard } from "../storage/card";
import { DeckSettingsTable, unpackSettings } from "../storage/settings-codec";
import type { CardAggregate } from "./aggregate";
import { type Clock, isFutureTimestamp, redateEvents } from "./clock-skew";
import type { CheckedContext } from "./context";
import { CardEditor } from "./editor";
import { HistoryEvent, Kind } from "./event";
import { isLaterDay } from "./reducer";

/** The arguments of `Tracker.observe` for one review. */
export interface ObservedReview {
  memory: MemoryState;
  observation: Observation;
}

/** Creates the event of a `kind` other than a review or a checkpoint. */
export function createEvent(kind: number, time: number, due: number = time): HistoryEvent {
  const event = new HistoryEvent(kind, time);
  event.due = due;
  return event;
}

/** True if a checkpoint at or after `time` stands for the card's earlier reviews. */
export function isCoveredByCheckpoint(editor: CardEditor, time: number): boolean {
  if (time > editor.maxTime) return false;
  const { events } = editor;
  for (let i = events.length - 1; i >= 0 && events[i].effectiveTime >= time; i--) {
    if (events[i].isLive && events[i].checkpoint !== undefined) return true;
  }
  return false;
}

export class Recorder {
  readonly planner: Planner;
  readonly decks: DeckSettingsTable;

  constructor(
    readonly tracker: Tracker,
    readonly settings: Settings,
    readonly now: Clock,
  ) {
    this.planner = new Planner(tracker, settings);
    this.decks = new DeckSettingsTable(settings);
  }

  edit(id: CardId, card: PackedCard | undefined): CardEditor {
    return new CardEditor(this.planner, id, card);
  }

  /** The time of an event that must take effect: `time`, or just after the card's last event if that is later. */
  getCommandTime(editor: CardEditor, time: number = this.now()): number {
    if (time > editor.maxTime) return time;
    return Math.max(time, (editor.events.at(-1) as HistoryEvent).effectiveTime + 1);
  }

  /** Sets the due time that the scheduler computed for the card's current state. */
  addDueTime(editor: CardEditor, due: number, time: number): void {
    const event = createEvent(Kind.reschedule, this.getCommandTime(editor, time), due);
    event.digest = editor.seek().digest;
    editor.put(event);
  }

  /** Adds `event` unless it is already live. */
  addEvent(editor: CardEditor, event: HistoryEvent): void {
    const stored = editor.find(event);
    if (stored === undefined) editor.put(event);
    else if (!stored.isLive) editor.put(event.revise(stored.counter, true));
  }

  /**
   * Adds a review and schedules it, without changing the learner. Returns what the learner should
   * observe, or undefined if the card has already counted the review.
   */
  addReview(
    editor: CardEditor,
    time: number,
    rating: number,
    duration: number,
    context: CheckedContext,
    getLoad: LoadFunction | undefined,
  ): ObservedReview | undefined {
    const review = new HistoryEvent(Kind.review, time);
    review.rating = rating;
    const stored = editor.find(review);
    if (stored?.isLive) return undefined;
    if (stored !== undefined) review.counter = stored.counter + 1;
    redateEvents(editor, review, this.now);
    if (isCoveredByCheckpoint(editor, time)) return undefined;
    const card = editor.seek(review);
    const { durationResidual, excessFailureRate } = this.tracker.model.getReviewContext(duration);
    review.deckId = context.deckId;
    review.noteId = context.noteId;
    review.day = this.tracker.calendar.getDayIndex(time);
    review.duration = duration;
    review.settings = this.decks.getPacked(
      context.deckId ?? card.deckId ?? (card.isRemoved ? undefined : editor.storedDeckId),
    );
    review.retention = context.retention;
    review.durationResidual = durationResidual;
    review.excessFailureRate = excessFailureRate;
    const observed = this.createObservation(card, review);
    editor.put(review, getLoad);
    return observed;
  }

  /** What the learner observes of `review`, for a `card` in its state before it. */
  createObservation(card: CardAggregate, review: HistoryEvent): ObservedReview {
    const time = review.effectiveTime;
    const observation = {
      time,
      day: review.day,
      grade: getGrade(review.rating, unpackSettings(review.settings).hardFails),
      duration: review.duration,
      isLaterDay: isLaterDay(card, review),
      isEstimate: card.isEstimate,
      rewindsClock: isFutureTimestamp(this.tracker.model.lastReview, time, this.now),
    };
    return { memory: card.memory, observation };
  }
}
