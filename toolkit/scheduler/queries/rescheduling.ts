// Plans new due times for many cards. Nothing here changes a card.

import { compareIds } from "../../../bindings/checks/ids";
import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import { DAY } from "../../reviews/review";
import { getEffectiveDue } from "../events/clock-skew";
import type { Recorder } from "../events/recorder";
import { DailyLoad, getCountedDue } from "../intervals/load";
import { type PackedCard, unpackCard } from "../storage/card";
import { isBuried, wasReviewed } from "./queue";

/** The cards whose due time changes, each with its new one. */
export type DueTimes = [card: PackedCard, due: number][];

const MAX_BACKLOG_DAYS = 36_500;
/** Ranking by one day's loss instead would postpone forgotten cards, which have no recall left to lose. */
const GAIN_HORIZON = 30 * DAY;

/** The due times of `cards` under the current settings and learner. */
export function planReschedule(
  { planner, decks, settings, tracker }: Recorder,
  cards: readonly PackedCard[],
): DueTimes {
  const load = settings.balance ? new DailyLoad(tracker) : undefined;
  const dueTimes: DueTimes = [];
  // The load starts from the cards that stay, so that a second call gives the same dates.
  const isMovable = (card: PackedCard): boolean =>
    card.phase === "review" && !unpackCard(card).isDueManual;
  const movableCards = cards.filter((card) => {
    if (isMovable(card)) return true;
    load?.move(Number.NaN, getCountedDue(card));
    return false;
  });
  for (const card of movableCards) {
    const due = planner.reschedule(
      card.id,
      unpackCard(card),
      decks.get(card.deckId),
      load?.exclude(Number.NaN),
    );
    if (!card.suspended) load?.move(Number.NaN, due);
    if (due !== card.due) dueTimes.push([card, due]);
  }
  return dueTimes;
}

interface BacklogEntry {
  card: PackedCard;
  /** The day on which the card is due now, and the first on which it can be reviewed. */
  dueDay: number;
  day: number;
  memory: MemoryState;
  /** True for a learning step or a manual due time, which moves last. */
  isFixed: boolean;
  /** What a review now adds to the card's recall `GAIN_HORIZON` later. */
  gain: number;
}

/** The most urgent entry is last. */
const compareUrgency = (a: BacklogEntry, b: BacklogEntry): number =>
  Number(a.isFixed) - Number(b.isFixed) || a.gain - b.gain || compareIds(b.card.id, a.card.id);

/** Fills each day, from that of `time`, with the waiting cards that gain most recall from a review. */
export function planBacklog(
  { planner, tracker, settings }: Recorder,
  cards: readonly PackedCard[],
  time: number,
  reviewsPerDay: number,
): DueTimes {
  const { calendar, model } = tracker;
  const firstDay = calendar.getDayIndex(time);
  const [dayStart, dayEnd] = [calendar.getDayStart(firstDay), calendar.getDayEnd(firstDay)];
  const activeCards = cards.filter(({ suspended, phase }) => !suspended && phase !== "new");
  if (activeCards.length > reviewsPerDay * MAX_BACKLOG_DAYS)
    throw new RangeError(
      `reviewsPerDay must be at least ${Math.ceil(activeCards.length / MAX_BACKLOG_DAYS)}, but is ${reviewsPerDay}`,
    );
  // Cards reviewed today use up today's capacity, and their steps go on.
  const isReviewed = (card: PackedCard): boolean => wasReviewed(card, dayStart, dayEnd);
  const reviewedCards = cards.filter(isReviewed);
  const upcoming = activeCards
    .filter((card) => card.due > dayEnd || !isReviewed(card))
    .map((card): BacklogEntry => {
      const { memory, isDueManual } = unpackCard(card);
      const dueDay = Math.max(calendar.getDayIndex(getEffectiveDue(card, time)), firstDay);
      const day = Math.max(dueDay, firstDay + Number(isBuried(card, dayStart, dayEnd)));
      return {
        card,
        dueDay,
        day,
        memory,
        isFixed: card.due >= dayStart && (isDueManual || card.phase !== "review"),
        gain: 0,
      };
    })
    .sort((a, b) => b.day - a.day);
  const dueTimes: DueTimes = [];
  // Ranking the whole backlog daily would be quadratic. So it is ranked again at growing intervals,
  // and the cards that fall due in between wait in a second, short list.
  let [ranked, recent]: BacklogEntry[][] = [[], []];
  for (
    let day = firstDay, rankingDay = firstDay;
    upcoming.length + ranked.length + recent.length > 0;
    day++
  ) {
    if (ranked.length + recent.length === 0) day = Math.max(day, upcoming[upcoming.length - 1].day);
    const startTime = Math.max(calendar.getDayStart(day), time);
    const openTime = day === firstDay ? time : planner.openDays.findOpenTime(day);
    const arrivals: BacklogEntry[] = [];
    while (upcoming.length > 0 && upcoming[upcoming.length - 1].day === day)
      arrivals.push(upcoming.pop() as BacklogEntry);
    // Nothing moves onto a closed day, but cards that are due on one stay if they fit.
    if (openTime === undefined && arrivals.length === 0) continue;
    const rankEntries = (entries: BacklogEntry[], scored = entries): BacklogEntry[] => {
      for (const entry of scored)
        entry.gain = model.predictGain(
          entry.memory,
          startTime,
          startTime,
          startTime + GAIN_HORIZON,
        );
      return entries.sort(compareUrgency);
    };
    if (openTime === undefined) {
      const overflow = rankEntries(arrivals).slice(0, -reviewsPerDay);
      recent = rankEntries(recent.concat(overflow), []);
      continue;
    }
    if (day >= rankingDay) {
      [ranked, recent] = [rankEntries(ranked.concat(recent, arrivals)), []];
      rankingDay = day + 1 + ((day - firstDay) >> 2);
    } else recent = rankEntries(recent.concat(arrivals), arrivals);
    const dayCards = day === firstDay ? [...reviewedCards] : [];
    const noteIds = new Set(dayCards.map(({ noteId }) => noteId));
    const siblings: BacklogEntry[] = [];
    while (dayCards.length < reviewsPerDay && ranked.length + recent.length > 0) {
      const isRecentFirst =
        ranked.length === 0 ||
        (recent.length > 0 &&
          compareUrgency(recent[recent.length - 1], ranked[ranked.length - 1]) > 0);
      const entry = (isRecentFirst ? recent : ranked).pop() as BacklogEntry;
      const { card } = entry;
      // The queue would bury a sibling, so it must not use up the day's capacity.
      if (settings.burySiblings && card.noteId !== undefined && noteIds.has(card.noteId))
        siblings.push(entry);
      else {
        dayCards.push(card);
        noteIds.add(card.noteId);
        if (entry.dueDay !== day) dueTimes.push([card, openTime]);
      }
    }
    recent = recent.concat(siblings);
  }
  return dueTimes;
}
