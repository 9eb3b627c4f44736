// Queries over one learner's cards at any date.

import { type CardId, Scheduler, type SchedulerOptions } from "ebisu-wasm";
import type { CardDetails, ReviewLog } from "ebisu-wasm/logs";
import { type Day, getDayStart, getQueryTime, MS_PER_DAY, toDay } from "../formatting/days";
import { ALL_DECKS, isInDeck, labelDecks } from "../formatting/decks";
import {
  DECAY_HORIZON_DAYS,
  getRecallBand,
  LEECH_LAPSE_COUNT,
  MIN_DECAY,
  type Point,
  type RecallBand,
} from "../formatting/recall";
import { type CardSelection, createSelection, hasAnkiIds } from "./card-selection";
import { buildNotes } from "./notes";
import type { PictureReader } from "./pictures";
import { sampleHistoryDays, sumRecallByDeck } from "./recall-history";
import { iterateHistory } from "./replay";
import { buildReviewHistory, computeIntervalCurves, type ReviewHistory } from "./review-history";
import { type DeckSnapshot, sampleCards } from "./snapshots";
import { computeStudyAverages, type StudyAverages } from "./study-averages";
import { type CardRecall, computeTotals, type Totals } from "./totals";

export type CardText = Pick<CardDetails, "front" | "back" | "deck"> &
  Partial<Pick<CardDetails, "frontHtml" | "backHtml">>;

export interface CollectionSource {
  log: ReviewLog;
  getCardText(id: CardId): CardText | undefined;
  readPicture?: PictureReader;
}

export interface CollectionMetadata {
  /** The time for which this was computed, and the time from which its day or study day is over. */
  now: number;
  expiryTime: number;
  cardCount: number;
  reviewCount: number;
  firstDay: Day;
  /** The day of the last review at or before `now`. */
  lastDay: Day;
  /** The last day that can be queried. */
  horizonDay: Day;
  /** The label of each selectable deck, in tree order. */
  deckLabels: Map<string, string>;
  hasText: boolean;
  studyAverages: StudyAverages;
  warnings: readonly string[];
  notes: string[];
}

export type SortOrder = "weakest" | "decay" | "lapses";

export type CardFilter = RecallBand | "leeches";

export interface Query {
  now: number;
  day: Day;
  deck: string;
  search: string;
  filter: CardFilter | undefined;
  order: SortOrder;
  limit: number;
  expandedCardId: CardId | undefined;
}

export interface CardRow extends CardRecall {
  front: string;
  back: string;
  lapses: number;
  /** Defined only for the card `query.expandedCardId`. */
  details?: { reviewHistory: ReviewHistory } & Pick<CardText, "frontHtml" | "backHtml">;
}

/** The complete result of a query, so that all components display the same date. */
export interface View {
  query: Query;
  totals: Totals;
  rows: CardRow[];
  /** The cards of `rows`, and all cards that match the query. */
  listedCards: CardSelection;
  matchingCards: CardSelection;
}

const HORIZON_DAYS = 365;

/** Lower-cases `text` and removes diacritics, so that "cafe" matches "Café". */
const normalizeSearchText = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

const getLapseCount = (scheduler: Scheduler, id: CardId): number => scheduler.card(id)?.lapses ?? 0;

export class Collection {
  private readonly log: ReviewLog;
  private readonly hasAnkiIds: boolean;
  private readonly decks: Map<CardId, string>;
  private readonly searchTexts = new Map<CardId, string>();
  /** Cache keyed by replayed review count: today's entry and the last other date queried. */
  private readonly schedulers = new Map<number, Scheduler>();
  private readonly pendingCurveIds = new Set<CardId>();
  private recallHistory: { now: number; sumsByDeck: Promise<Map<string, number>[]> } | undefined;

  constructor(
    private readonly source: CollectionSource,
    private readonly options: SchedulerOptions,
    private readonly fitFailureReason: string | undefined,
  ) {
    const { log, getCardText } = source;
    const activeIds = log.cardIds.filter((id) => !log.inactive.has(id));
    this.log = log;
    this.hasAnkiIds = hasAnkiIds(log);
    this.decks = new Map(activeIds.map((id) => [id, getCardText(id)?.deck ?? ALL_DECKS]));
  }

  getMetadata(now: number): CollectionMetadata {
    const { log } = this;
    const { time } = log.columns;
    const reviewCount = this.countReviewsUntil(now);
    return {
      now,
      expiryTime: Math.min(getDayStart(toDay(now) + 1), this.getScheduler(now).endOfDay(now) + 1),
      cardCount: this.decks.size,
      reviewCount: log.length,
      firstDay: toDay(time[0]),
      lastDay: toDay(time[reviewCount - 1]),
      horizonDay: toDay(now) + HORIZON_DAYS,
      deckLabels: labelDecks(this.decks.values()),
      hasText: this.source.getCardText(log.cardIds[0]) !== undefined,
      studyAverages: computeStudyAverages(log, reviewCount),
      warnings: log.warnings,
      notes: buildNotes(log, now, this.fitFailureReason),
    };
  }

  getView(query: Query): View {
    const time = getQueryTime(query.day, query.now);
    const scheduler = this.getScheduler(query.now, time);
    const cards = this.predictCards(scheduler, time).filter(({ deck }) =>
      isInDeck(deck, query.deck),
    );
    const matches = this.findMatches(cards, scheduler, query);
    const rows = matches.slice(0, query.limit).map((card): CardRow => {
      const { id } = card;
      const text = this.source.getCardText(id);
      return {
        ...card,
        // The batch is single precision, so recompute in double precision to match the card's curve.
        recall: scheduler.recall(id, time),
        front: text?.front || `Card ${id}`,
        back: text?.back ?? "",
        lapses: getLapseCount(scheduler, id),
        details:
          id === query.expandedCardId
            ? {
                reviewHistory: buildReviewHistory(this.log, id, scheduler, time),
                frontHtml: text?.frontHtml,
                backHtml: text?.backHtml,
              }
            : undefined,
      };
    });
    const [listedCards, matchingCards] = [rows, matches].map((selectedCards) =>
      createSelection(
        selectedCards.map(({ id }) => id),
        this.hasAnkiIds,
      ),
    );
    return { query, totals: computeTotals(cards), rows, listedCards, matchingCards };
  }

  /** Returns the sum of recall over `deck` at days from the first review to the horizon. */
  async getRecallHistory(deck: string, now: number): Promise<Point[]> {
    const { firstDay, lastDay, horizonDay } = this.getMetadata(now);
    const days = sampleHistoryDays(firstDay, lastDay, toDay(now), horizonDay);
    if (this.recallHistory?.now !== now) {
      const times = days.map((day) => getQueryTime(day, now));
      const sumsByDeck = sumRecallByDeck(this.log, this.options, this.decks, times);
      this.recallHistory = { now, sumsByDeck };
    }
    return (await this.recallHistory.sumsByDeck).map((recallSums, i) => [
      getDayStart(days[i]),
      recallSums
        .entries()
        .reduce((sum, [deckPath, count]) => sum + (isInDeck(deckPath, deck) ? count : 0), 0),
    ]);
  }

  /**
   * Returns the recall curves between the reviews of card `id`. `cancelCardCurves` stops it early.
   */
  getCardCurves(id: CardId): Promise<Point[][]> {
    this.pendingCurveIds.add(id);
    return computeIntervalCurves(this.log, this.options, id, () => this.pendingCurveIds.has(id));
  }

  cancelCardCurves(id: CardId): void {
    this.pendingCurveIds.delete(id);
  }

  async readPicture(name: string): Promise<string | undefined> {
    return this.source.readPicture?.(name);
  }

  /** If `isSampled`, the snapshot of a large deck holds only a sample of its cards. */
  createDeckSnapshot(deck: string, now: number, isSampled: boolean): DeckSnapshot {
    const state = this.getScheduler(now).toJSON();
    const deckCards = state.cards.filter(({ cardId }) =>
      isInDeck(this.decks.get(cardId) ?? ALL_DECKS, deck),
    );
    const cards = isSampled ? sampleCards(deckCards) : deckCards;
    return {
      state: new Blob([JSON.stringify({ ...state, cards })]),
      now,
      cardCount: deckCards.length,
      sampleSize: cards.length,
      hasAnkiIds: this.hasAnkiIds,
    };
  }

  /** Returns the `cards` that pass the filters of `query`, in its order. */
  private findMatches(cards: CardRecall[], scheduler: Scheduler, query: Query): CardRecall[] {
    const { search, filter, order } = query;
    const searchTerms = normalizeSearchText(search).split(/\s+/).filter(Boolean);
    const leechIds = new Set(scheduler.findLeeches({ minLapses: LEECH_LAPSE_COUNT }));
    const matchesFilter = ({ id, recall }: CardRecall): boolean =>
      filter === "leeches"
        ? leechIds.has(id)
        : filter === undefined || getRecallBand(recall) === filter;
    const getSortKey = {
      weakest: () => 0,
      decay: ({ recall, laterRecall }: CardRecall) => recall - laterRecall,
      lapses: ({ id }: CardRecall) => getLapseCount(scheduler, id),
    }[order];
    return cards
      .filter(matchesFilter)
      .filter(({ id }) => searchTerms.every((term) => this.getSearchText(id).includes(term)))
      .map((card) => ({ card, sortKey: getSortKey(card) }))
      .filter(({ sortKey }) => order !== "decay" || sortKey >= MIN_DECAY)
      .sort((a, b) => b.sortKey - a.sortKey || a.card.recall - b.card.recall)
      .map(({ card }) => card);
  }

  private countReviewsUntil(time: number): number {
    return this.log.columns.time.findLastIndex((reviewTime) => reviewTime <= time) + 1;
  }

  /** Returns a scheduler that has replayed the reviews up to `time`. */
  private getScheduler(now: number, time = now): Scheduler {
    const { log, schedulers } = this;
    const [reviewCount, currentReviewCount] = [
      this.countReviewsUntil(time),
      this.countReviewsUntil(now),
    ];
    const cachedScheduler = schedulers.get(reviewCount);
    if (cachedScheduler) return cachedScheduler;
    for (const key of schedulers.keys()) if (key !== currentReviewCount) schedulers.delete(key);
    const reviews = reviewCount === log.length ? log : iterateHistory(log).take(reviewCount);
    const scheduler = new Scheduler(this.options).replay(reviews, (id) => this.decks.has(id));
    schedulers.set(reviewCount, scheduler);
    return scheduler;
  }

  private predictCards(scheduler: Scheduler, time: number): CardRecall[] {
    const recalls = scheduler.predictRecall(time);
    const laterRecalls = scheduler.predictRecall(time + DECAY_HORIZON_DAYS * MS_PER_DAY);
    return scheduler.ids.map((id, i) => ({
      id,
      deck: this.decks.get(id) ?? ALL_DECKS,
      recall: recalls[i],
      laterRecall: laterRecalls[i],
    }));
  }

  private getSearchText(id: CardId): string {
    return this.searchTexts.getOrInsertComputed(id, () => {
      const text = this.source.getCardText(id);
      return normalizeSearchText(text ? `${text.front} ${text.back}` : `Card ${id}`);
    });
  }
}
