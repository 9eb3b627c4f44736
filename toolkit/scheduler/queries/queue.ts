// The cards to review on one day, in order.

import { type CardId, checkId, compareIds } from "../../../bindings/checks/ids";
import { checkInteger, checkOptionNames } from "../../../bindings/checks/values";
import { checkTimestamp } from "../../reviews/checks";
import { DAY, type Instant } from "../../reviews/review";
import { getEffectiveDue } from "../events/clock-skew";
import type { Recorder } from "../events/recorder";
import { isInDeck } from "../settings";
import type { PackedCard } from "../storage/card";
import type { CardStore } from "./card-store";
import { prioritizeByGain, prioritizeByLoss, selectByPriority } from "./priority";

export interface QueueOptions {
  /** The maximum number of ids to return. */
  limit?: number;
  /** The maximum number of cards for the day. Those already reviewed count, and learning steps are exempt. */
  reviewsPerDay?: number;
  /** The maximum number of new cards for the day. Those already begun count. By default there is no limit. */
  newCardsPerDay?: number;
  /** Only this deck and its subdecks. */
  deckId?: CardId;
  /** If given, selects the cards whose review today adds most to recall at that time, due or not. */
  exam?: Instant;
}

/** The cards of a queue by phase. `learning` includes relearning. */
export interface QueueCounts {
  new: number;
  learning: number;
  review: number;
}

export interface QueueRules {
  limit: number;
  reviewsPerDay: number;
  newCardsPerDay: number;
  deckId: string | undefined;
  exam: number | undefined;
}

/** @internal A stored card or a simulated one. */
export type QueueCard = Pick<
  PackedCard,
  | "id"
  | "due"
  | "lastReview"
  | "phase"
  | "suspended"
  | "deckId"
  | "noteId"
  | "buriedUntil"
  | "memory"
>;

export function checkLimit(name: string, limit: number | undefined): number {
  return limit === undefined ? Infinity : checkInteger(name, limit, 0, Infinity);
}

export function checkExam(exam: Instant | undefined, time: number): number | undefined {
  if (exam === undefined) return undefined;
  const examTime = checkTimestamp("exam", exam, time);
  if (examTime >= time) return examTime;
  throw new RangeError(
    `exam must not be before ${new Date(time).toISOString()}, but is ${new Date(examTime).toISOString()}`,
  );
}

export function checkQueueOptions(options: QueueOptions, time: number): QueueRules {
  checkOptionNames(options, ["limit", "reviewsPerDay", "newCardsPerDay", "deckId", "exam"]);
  const { deckId } = options;
  return {
    limit: checkLimit("limit", options.limit),
    reviewsPerDay: checkLimit("reviewsPerDay", options.reviewsPerDay),
    newCardsPerDay: checkLimit("newCardsPerDay", options.newCardsPerDay),
    deckId: deckId === undefined ? deckId : String(checkId("deckId", deckId)),
    exam: checkExam(options.exam, time),
  };
}

/** @internal */
export function wasReviewed({ lastReview, phase }: QueueCard, from: number, to: number): boolean {
  return lastReview >= from && lastReview <= to && phase !== "new";
}

/** @internal True if `card` was buried on the day from `dayStart` to `dayEnd`. */
export function isBuried({ buriedUntil }: QueueCard, dayStart: number, dayEnd: number): boolean {
  return buriedUntil !== undefined && buriedUntil > dayStart && buriedUntil <= dayEnd + 1;
}

const compareDues = (a: QueueCard, b: QueueCard): number => a.due - b.due || compareIds(a.id, b.id);

/** One day's cards, before the limits are applied. */
interface DayCards<Card> {
  stepCards: Card[];
  reviewCards: Card[];
  newCards: Card[];
  /** Each note's card for the day: one that has been reviewed, or is at a step. */
  cardByNote: Map<CardId | undefined, Card>;
  /** The cards that were reviewed today or are at a step, and those of them that were new today. */
  usedCount: number;
  introducedCount: number;
}

function collectDayCards<Card extends QueueCard>(
  cards: readonly Card[],
  time: number,
  dayStart: number,
  dayEnd: number,
  { deckId, exam }: QueueRules,
): DayCards<Card> {
  const day: DayCards<Card> = {
    stepCards: [],
    reviewCards: [],
    newCards: [],
    cardByNote: new Map(),
    usedCount: 0,
    introducedCount: 0,
  };
  for (const card of cards) {
    const isReviewed = wasReviewed(card, dayStart, dayEnd);
    const isDue = getEffectiveDue(card, time) <= dayEnd;
    if (!isDue && !isReviewed && exam === undefined) continue;
    const { phase, noteId } = card;
    // A step that has been due since before yesterday counts as any other due card.
    const isRecent = isReviewed || (exam === undefined && card.due >= dayStart - DAY);
    const isAtStep =
      (phase === "learning" || phase === "relearning") && card.due <= dayEnd && isRecent;
    const isIncluded = deckId === undefined || isInDeck(card.deckId, deckId);
    const isAvailable = isIncluded && !card.suspended && !isBuried(card, dayStart, dayEnd);
    if (noteId !== undefined && (isReviewed || (isAtStep && isAvailable)))
      day.cardByNote.set(noteId, card);
    if (isIncluded && isReviewed) {
      const { passCount, lapseCount } = card.memory;
      if (passCount + lapseCount === 0) day.introducedCount++;
    }
    if (isIncluded && (isReviewed || (isAtStep && isAvailable))) day.usedCount++;
    if (!isAvailable) continue;
    if (isAtStep) day.stepCards.push(card);
    else if (exam === undefined ? isDue : !isReviewed)
      (phase === "new" ? day.newCards : day.reviewCards).push(card);
  }
  return day;
}

/**
 * Spreads `newCards` evenly among `reviewCards`, which is a prefix of `reviewCount` cards. The cards
 * done today count, so the order is the same when the queue is built again after each review.
 */
function interleaveNewCards<Card>(
  reviewCards: Card[],
  reviewCount: number,
  newCards: Card[],
  { usedCount, introducedCount }: DayCards<Card>,
): Card[] {
  const doneCount = usedCount - introducedCount;
  const reviewsPerNewCard = (doneCount + reviewCount) / (introducedCount + newCards.length);
  const merged: Card[] = [];
  let reviewIndex = 0;
  newCards.forEach((card, i) => {
    const position = Math.min(
      (introducedCount + i + 0.5) * reviewsPerNewCard - doneCount - 0.5,
      reviewCards.length,
    );
    while (reviewIndex < position) merged.push(reviewCards[reviewIndex++]);
    merged.push(card);
  });
  return merged.concat(reviewCards.slice(reviewIndex));
}

/**
 * @internal Learning steps that are due come first, and those due later in the day come last. If `store`
 * is given, `cards` must be its cards.
 */
export function buildQueue<Card extends QueueCard>(
  { tracker, settings }: Recorder,
  cards: readonly Card[],
  time: number,
  rules: QueueRules,
  store?: CardStore,
): Card[] {
  const { calendar, model } = tracker;
  const { burySiblings } = settings;
  const { limit, exam } = rules;
  const dayIndex = calendar.getDayIndex(time);
  const dayStart = calendar.getDayStart(dayIndex);
  const day = collectDayCards(cards, time, dayStart, calendar.getDayEnd(dayIndex), rules);
  const { stepCards, cardByNote } = day;
  const isNoteFree = (card: Card): boolean =>
    !burySiblings || (cardByNote.get(card.noteId) ?? card) === card;
  /** Reserves the note of `card` for it, and returns false if a sibling has it. */
  const claimNote = (card: Card): boolean => {
    if (!isNoteFree(card)) return false;
    if (card.noteId !== undefined) cardByNote.set(card.noteId, card);
    return true;
  };
  const candidates = day.reviewCards.filter(isNoteFree);
  const capacity = Math.max(rules.reviewsPerDay - day.usedCount, 0);
  const maxNewCount = Math.max(rules.newCardsPerDay - day.introducedCount, 0);
  const dueSteps = stepCards.sort(compareDues).filter(({ due }) => due <= time);
  const maxCount = Math.min(limit - dueSteps.length, capacity);
  day.newCards.sort(compareDues);
  let selected: Card[];
  if (exam === undefined) {
    // Due reviews have the first claim on their notes and on the day's capacity.
    const reviewCount = Math.min(
      day.newCards.length === 0 ? candidates.length : candidates.filter(claimNote).length,
      capacity,
    );
    const newCards = day.newCards
      .filter(claimNote)
      .slice(0, Math.min(maxNewCount, capacity - reviewCount));
    const reviewCards = selectByPriority(
      candidates,
      prioritizeByLoss(model, time, store),
      Math.min(maxCount, reviewCount),
      burySiblings,
    );
    selected = interleaveNewCards(reviewCards, reviewCount, newCards, day);
  } else {
    const pool = candidates.concat(day.newCards.filter(claimNote).slice(0, maxNewCount));
    selected = selectByPriority(
      pool,
      prioritizeByGain(model, time, dayStart, exam),
      Math.min(maxCount, pool.length),
      burySiblings,
    );
  }
  return dueSteps.concat(selected, stepCards.slice(dueSteps.length)).slice(0, limit);
}

/** @internal */
export function countPhases(queue: readonly QueueCard[]): QueueCounts {
  const counts = { new: 0, learning: 0, review: 0 };
  for (const { phase } of queue) counts[phase === "relearning" ? "learning" : phase]++;
  return counts;
}
