// The reducer: the only code that changes a card's state.

import type { CardId } from "../../../bindings/checks/ids";
import type { TrialOutcome } from "../../../bindings/scheduler/blocks";
import { MemoryState } from "../../../bindings/scheduler/memory-state";
import type { Rating } from "../../reviews/review";
import { EMPTY_PASS_RECORD, recordPass } from "../intervals/bounds";
import type { LoadFunction } from "../intervals/load";
import type { Planner } from "../intervals/planner";
import { getCurrentStep, getNextStep } from "../intervals/steps";
import { getGrade } from "../settings";
import { LOG_FACTOR_SCALE } from "../storage/event-codec";
import { unpackSettings } from "../storage/settings-codec";
import { CardAggregate } from "./aggregate";
import { type HistoryEvent, Kind } from "./event";

/** A 15-bit hash of `digest` and `event`. A collision only keeps a recorded due time, on every device. */
function extendDigest(digest: number, { effectiveTime, kind, rating }: HistoryEvent): number {
  const hash =
    Math.imul((digest << 7) ^ (kind << 3) ^ rating, 0x9e3779b1) ^ (effectiveTime % 0x7fffffff);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 17;
}

/** Makes `card` new and due at `time`. It keeps its deck, note and suspension only if it exists. */
function resetCard(card: CardAggregate, time: number): void {
  const { exists, suspended, deckId, noteId } = card;
  const memory = new MemoryState();
  memory.lastReview = time;
  Object.assign(
    card,
    new CardAggregate(),
    exists ? { suspended, deckId, noteId } : { suspended: false },
  );
  card.exists = true;
  card.memory = memory;
  card.due = time;
}

export function isLaterDay(card: CardAggregate, review: HistoryEvent): boolean {
  return review.day !== card.lastDay && !card.memory.isNew;
}

/**
 * The recorded due time stands if the review saw exactly the events before it, and is otherwise recomputed.
 * A simulation supplies the model's results as `outcome`.
 */
export function applyReview(
  planner: Planner,
  cardId: CardId,
  card: CardAggregate,
  review: HistoryEvent,
  getLoad?: LoadFunction,
  outcome?: TrialOutcome,
): void {
  if (!card.exists) card.suspended = card.isRemoved = false;
  const time = review.effectiveTime;
  const settings = unpackSettings(review.settings);
  const grade = getGrade(review.rating, settings.hardFails);
  const previousMemory = card.memory;
  const isLater = isLaterDay(card, review);
  const memory =
    outcome?.memory ??
    planner.tracker.model.applyReview(previousMemory, time, grade, isLater, review);
  const step = getCurrentStep(settings, card.step, previousMemory.isNew);
  const passRecord = recordPass(card, time, isLater);
  const digest = extendDigest(card.digest, review);
  let { due } = review;
  if (digest !== review.digest) {
    const { logFactor, retention = settings.retention } = review;
    due = planner.computeDue({
      cardId,
      time,
      grade,
      isLaterDay: isLater,
      step,
      previousMemory,
      memory,
      passRecord,
      settings,
      retention,
      logFactor,
      getLoad,
      learnerDays: outcome?.learnerDays,
    });
    if (Number.isNaN(logFactor)) {
      review.due = due;
      review.digest = digest;
      review.logFactor =
        Math.floor(LOG_FACTOR_SCALE * planner.lastLogFactor + 0.5) / LOG_FACTOR_SCALE;
    }
  }
  const record = grade === 1 ? EMPTY_PASS_RECORD : passRecord;
  card.exists = true;
  card.memory = memory;
  card.isEstimate &&= !isLater;
  card.due = due;
  card.isDueManual = false;
  card.step = getNextStep(settings, step, grade);
  card.isLearning &&= card.step !== 0;
  card.buriedUntil = undefined;
  card.lastRating = review.rating as Rating;
  card.lastDay = review.day;
  card.longestPassDays = record.longestPassDays;
  card.confirmedDays = record.confirmedDays;
  card.digest = digest;
  card.retention = review.retention;
}

function applyCheckpoint(card: CardAggregate, event: HistoryEvent): void {
  Object.assign(card, event.checkpoint);
  card.digest = extendDigest(0, event);
  if (event.effectiveTime === event.time) return;
  // The checkpoint was written under clock skew, so its elapsed times are not evidence.
  card.memory = Object.assign(new MemoryState(), card.memory, { lastReview: event.effectiveTime });
  Object.assign(card, EMPTY_PASS_RECORD);
}

function applyChange(card: CardAggregate, event: HistoryEvent): void {
  const { kind, effectiveTime } = event;
  if (kind === Kind.remove) {
    card.exists = false;
    resetCard(card, effectiveTime);
    card.exists = false;
    card.isRemoved = card.suspended = true;
    return;
  }
  if (kind === Kind.reset) resetCard(card, Math.min(event.due, effectiveTime));
  else if (!card.exists) resetCard(card, effectiveTime);
  if (kind === Kind.suspend || kind === Kind.unsuspend) card.suspended = kind === Kind.suspend;
  if (kind === Kind.setDue || kind === Kind.untimedSetDue) {
    card.due = event.due;
    card.isDueManual = true;
  }
  // A computed due time applies only to the state that it was computed from.
  if (kind === Kind.reschedule && event.digest === card.digest) {
    card.due = event.due;
    card.isDueManual = false;
  }
  if (kind === Kind.bury) card.buriedUntil = event.due;
  if (kind === Kind.move) card.deckId = undefined;
}

/**
 * Applies `event` to `card`. A review that is not yet scheduled is given its due time, digest and
 * factor here, from the current learner and `getLoad`. Any other event is only read.
 */
export function applyEvent(
  planner: Planner,
  cardId: CardId,
  card: CardAggregate,
  event: HistoryEvent,
  getLoad?: LoadFunction,
): void {
  if (!event.isLive) return;
  if (event.kind === Kind.review) applyReview(planner, cardId, card, event, getLoad);
  else if (event.checkpoint !== undefined) applyCheckpoint(card, event);
  else if (event.kind === Kind.add) {
    // Adding a card that exists only supplies a missing deck or note.
    if (!card.exists) resetCard(card, event.effectiveTime);
    card.deckId ??= event.deckId;
    card.noteId ??= event.noteId;
    return;
  }
  // No other event restores a removed card.
  else if (card.isRemoved) return;
  else applyChange(card, event);
  card.deckId = event.deckId ?? card.deckId;
  card.noteId = event.noteId ?? card.noteId;
}
