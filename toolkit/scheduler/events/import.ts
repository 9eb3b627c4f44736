// A card from another scheduler, which has dates and counts but no reviews.

import type { CardId } from "../../../bindings/checks/ids";
import { checkBetween, checkInteger, checkOptionNames } from "../../../bindings/checks/values";
import { clamp } from "../../../bindings/math/scalar";
import { DAY, type Instant, MINUTE } from "../../reviews/review";
import { findNearestStep } from "../intervals/steps";
import { estimateMemory, INTERVAL_GROWTH, scaleToRecall } from "../model/estimate";
import { checkFlag } from "../settings";
import { createCheckpoint } from "../storage/event-codec";
import { CardAggregate } from "./aggregate";
import { type CardContext, CONTEXT_NAMES, checkContext } from "./context";
import type { CardEditor } from "./editor";
import { compareIdentities, type HistoryEvent, Kind } from "./event";
import type { Recorder } from "./recorder";

export interface ImportedCard<Id extends CardId = CardId> extends CardContext {
  cardId: Id;
  lastReview: Instant;
  due: Instant;
  /** FSRS's stability, in days. */
  stability?: number | null | undefined;
  /** FSRS's difficulty, from 1 to 10. */
  difficulty?: number | null | undefined;
  /** SM-2's ease factor, such as 2.5. */
  ease?: number | null | undefined;
  reviews?: number | null | undefined;
  lapses?: number | null | undefined;
  suspended?: boolean | null | undefined;
}

const FIELD_NAMES = [
  "cardId",
  "lastReview",
  "due",
  "stability",
  "difficulty",
  "ease",
  "reviews",
  "lapses",
  "suspended",
];

/** The first rating that would lead to about that `difficulty` or `ease`. */
function estimateFirstRating(card: ImportedCard): number {
  const difficulty = checkBetween("difficulty", card.difficulty ?? 4, 1, 10);
  const ease = checkBetween("ease", card.ease ?? 2.5, 1, 100);
  return difficulty > 7.5 || ease < 1.8 ? 1 : difficulty > 5.5 || ease < 2.3 ? 2 : 3;
}

/** @internal Checks `imported`, and returns a checkpoint whose recall on the due date is about the retention. */
export function createImportEvent(
  { tracker, decks }: Recorder,
  imported: ImportedCard,
  checkTime: (name: string, time: Instant) => number,
): HistoryEvent {
  checkOptionNames(imported, FIELD_NAMES.concat(CONTEXT_NAMES));
  const card = Object.assign(new CardAggregate(), checkContext(imported));
  const lastReview = checkTime("lastReview", imported.lastReview);
  card.due = checkTime("due", imported.due);
  const intervalDays = (card.due - lastReview) / DAY;
  if (intervalDays < 0)
    throw new RangeError(`due must not be before lastReview, but is ${-intervalDays} days before`);
  const stability = checkBetween(
    "stability",
    imported.stability ?? Math.min(intervalDays, 36500),
    0,
    36500,
  );
  // Outside a learning step the interval is the best evidence, and the stability adjusts it slightly.
  const days =
    intervalDays < 1
      ? Math.max(stability, 1)
      : intervalDays * clamp(stability / intervalDays, 0.5, 2) ** 0.25;
  const lapseCount = checkInteger("lapses", imported.lapses ?? 0, 0, 1e6);
  const passCount = Math.max(Math.round(Math.log(days) / Math.log(INTERVAL_GROWTH)), 1);
  const reviewCount = Math.max(
    checkInteger("reviews", imported.reviews ?? passCount + 2 * lapseCount, 0, 1e6),
    1,
  );
  const settings = decks.get(card.deckId);
  card.memory = estimateMemory(tracker.model, {
    lastReview,
    maxPassedDays: days / INTERVAL_GROWTH,
    reviewCount,
    lapseCount,
    firstRating: estimateFirstRating(imported),
    lastRating: 3,
  });
  scaleToRecall(tracker.model, card.memory, days, card.retention ?? settings.retention);
  card.isEstimate = true;
  card.suspended = checkFlag("suspended", imported.suspended ?? false);
  card.lastRating = 3;
  card.lastDay = tracker.calendar.getDayIndex(lastReview);
  card.longestPassDays = intervalDays;
  if (intervalDays < 1)
    card.step = findNearestStep(settings, (card.due - lastReview) / MINUTE, lapseCount > 0);
  return createCheckpoint(Kind.import, card);
}

/**
 * @internal Adds the import `event`, and undoes the events that would follow it, so that it replaces the card.
 * A repeat of the import of a card that has since been reviewed changes nothing.
 */
export function addImport(recorder: Recorder, editor: CardEditor, event: HistoryEvent): void {
  const laterEvents =
    event.time > editor.maxTime
      ? []
      : editor.events.filter((other) => other.isLive && other.effectiveTime >= event.time);
  const isRepeat = laterEvents.some(
    ({ time, checkpoint }) => time === event.time && checkpoint?.due === event.checkpoint?.due,
  );
  if (
    isRepeat &&
    editor.seek().exists &&
    laterEvents.some(({ kind, time }) => kind === Kind.review && time > event.time)
  )
    return;
  for (const other of laterEvents)
    if (compareIdentities(other, event) !== 0) editor.put(other.revise(other.counter, false));
  recorder.addEvent(editor, event);
}
