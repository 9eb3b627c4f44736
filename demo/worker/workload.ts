// The workload of one retention: the backlog, the regular reviews and the new cards.

import {
  type CardState,
  type Forecast,
  type RetentionPolicy,
  Scheduler,
  type Timer,
} from "ebisu-wasm";
import type { WorkloadCosts } from "../formatting/workload";
import { type DeckSnapshot, getStudyDayStart, parseState } from "./snapshots";

export interface WorkloadQuery {
  retention: number;
  retentionPolicy: RetentionPolicy;
  /** The length of the forecast, including today. */
  days: number;
  /** The overdue cards are spread evenly over at most this many days. */
  backlogDays: number;
  newCardsPerDay: number;
}

export interface Workload extends WorkloadCosts {
  query: WorkloadQuery;
  /** The number of cards at the end, and the number of them that the forecast added. */
  cardCount: number;
  newCardCount: number;
  /** The number of existing cards that were simulated. */
  sampleSize: number;
}

function replaceCards(cards: CardState[], changedCards: CardState[]): CardState[] {
  const changedById = new Map(changedCards.map((card) => [card.cardId, card]));
  return cards.map((card) => changedById.get(card.cardId) ?? card);
}

export async function forecastWorkload(
  deck: DeckSnapshot,
  query: WorkloadQuery,
  clock: Timer | undefined,
): Promise<Workload> {
  const { retention, retentionPolicy, days, backlogDays, newCardsPerDay } = query;
  const { now, cardCount, sampleSize } = deck;
  const state = await parseState(deck);
  // Burying siblings would extend the backlog beyond backlogDays.
  const settings = { retention, retentionPolicy, burySiblings: false, now: () => now };
  const createScheduler = (cards: CardState[]): Scheduler =>
    Scheduler.fromJSON(state, { ...settings, cards });

  const scheduler = createScheduler(state.cards);
  const cards = replaceCards(state.cards, scheduler.rescheduleCards(now));
  // spreadBacklog caps every later day too, so it is applied to the overdue cards alone.
  const dayStart = getStudyDayStart(scheduler, now);
  const overdueCards = cards.filter(({ due }) => due < dayStart);
  const reviewsPerDay = Math.max(Math.ceil(overdueCards.length / backlogDays), 1);
  const postponedCards = createScheduler(overdueCards).spreadBacklog(now, { reviewsPerDay });

  const options = { clock, from: now, days };
  const [existing] = createScheduler(replaceCards(cards, postponedCards)).forecast(options);
  // New cards are simulated separately, since they are not scaled with the sample.
  const [added] = createScheduler([]).forecast({ ...options, newCardsPerDay });
  const scale = cardCount / Math.max(sampleSize, 1);
  const getCosts = ({ minutes, reviews }: Forecast): number[] => minutes ?? reviews;
  return {
    query,
    unit: clock ? "minute" : "answer",
    dailyCosts: getCosts(existing).map((cost, day) => scale * cost + getCosts(added)[day]),
    overdueCount: Math.round(scale * overdueCards.length),
    catchUpDays: Math.ceil(overdueCards.length / reviewsPerDay),
    cardCount: cardCount + added.size,
    newCardCount: added.size,
    sampleSize,
    expectedRecallCount: scale * existing.remembered + added.remembered,
  };
}
