// One simulated future, a day at a time. The block kernels evaluate the model for all of a day's cards,
// and the reducer schedules each. The learner's model is held constant.

import type { CardId } from "../../../bindings/checks/ids";
import { clamp } from "../../../bindings/math/scalar";
import {
  predictBaselineRecalls,
  simulateReviews,
  type TrialOutcome,
  type TrialReview,
} from "../../../bindings/scheduler/blocks";
import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import { type FailureTarget, NEW_CARD_PASS_RATE } from "../../../bindings/scheduler/model";
import { createRandom } from "../../data/random";
import { DAY, MINUTE } from "../../reviews/review";
import { CardAggregate } from "../events/aggregate";
import { getEffectiveDue } from "../events/clock-skew";
import { HistoryEvent, Kind } from "../events/event";
import type { Recorder } from "../events/recorder";
import { applyReview } from "../events/reducer";
import { MAX_LEARNER_FACTOR, MAX_SOLVED_DAYS, MIN_SOLVED_DAYS } from "../intervals/bounds";
import { DailyLoad, getCountedDue } from "../intervals/load";
import { computeFailureTarget } from "../intervals/policy";
import { type PackedCard, unpackCard } from "../storage/card";
import { createQuestion, type Timer } from "./question";
import { buildQueue, isBuried, wasReviewed } from "./queue";

export interface SimulationPlan {
  clock: Timer | undefined;
  from: number;
  days: number;
  newCardsPerDay: number;
  /** True if there are stored new cards, and `newCardsPerDay` limits them. */
  limitsNewCards: boolean;
  reviewsPerDay: number;
  exam: number | undefined;
}

/** Sums over all runs. */
export class Totals {
  readonly cards: number[];
  readonly reviews: number[];
  readonly minutes: number[];
  remembered = 0;
  size = 0;

  constructor(dayCount: number) {
    [this.cards, this.reviews, this.minutes] = [0, 0, 0].map((zero) => Array(dayCount).fill(zero));
  }
}

const STEP_PASS_RATE = 0.85;

class SimulatedCard extends CardAggregate {
  /** The last day on whose due list it was put. */
  listedDay = -1;

  /** Each card has its own `random`, so that different retentions get the same draws. */
  constructor(
    readonly id: CardId,
    readonly random: () => number,
  ) {
    super();
  }
}

interface SimulatedReview extends TrialReview {
  readonly card: SimulatedCard;
}

/** A card is reviewed at its due time if that is within the day, and otherwise at the time of day of its last review. */
function getReviewTime(card: SimulatedCard, dayStart: number, dayEnd: number): number {
  if (card.due >= dayStart && card.due <= dayEnd) return card.due;
  const dayLength = dayEnd + 1 - dayStart;
  return card.lastReview - dayLength * Math.floor((card.lastReview - dayStart) / dayLength);
}

export class Simulation {
  private readonly load: DailyLoad | undefined;
  private readonly cards: SimulatedCard[] = [];
  /** The cards due on each day from the first. An entry is stale if its card has moved since. */
  private readonly dueLists: SimulatedCard[][];
  private readonly firstDay: number;

  constructor(
    private readonly recorder: Recorder,
    private readonly plan: SimulationPlan,
    private readonly drawSeed: () => number,
    private readonly totals: Totals,
  ) {
    const { tracker, settings } = recorder;
    this.load = settings.balance ? new DailyLoad(tracker) : undefined;
    this.dueLists = Array.from({ length: plan.days }, () => []);
    this.firstDay = tracker.calendar.getDayIndex(plan.from);
  }

  /** If `shouldReschedule`, each card first gets the due time of the recorder's settings, unless it was set by hand. */
  run(storedCards: readonly PackedCard[], shouldReschedule: boolean): void {
    const { calendar } = this.recorder.tracker;
    const { from, days, newCardsPerDay, limitsNewCards, exam = Infinity } = this.plan;
    this.addStoredCards(storedCards, shouldReschedule);
    let measureTime = Math.min(calendar.getDayStart(this.firstDay + days), exam);
    let backlog: SimulatedCard[] = [];
    for (let day = 0; day < days; day++) {
      const dayStart = calendar.getDayStart(this.firstDay + day);
      const start = Math.max(dayStart, from);
      const dayEnd = calendar.getDayEnd(this.firstDay + day);
      const end = Math.min(dayEnd, measureTime);
      const dueCards = backlog.concat(this.dueLists[day]).filter((card) => {
        const isListed = card.listedDay === day;
        card.listedDay = day;
        return !isListed && card.due <= dayEnd;
      });
      const reviews = this.selectCards(dueCards, start, day === 0).map((card) =>
        this.createReview(card, clamp(getReviewTime(card, dayStart, dayEnd), start, end)),
      );
      const storedNewCount = limitsNewCards
        ? dueCards.filter(({ memory }) => memory.isNew).length
        : 0;
      for (let i = storedNewCount; i < newCardsPerDay; i++)
        reviews.push(this.createReview(this.addCard(`\0${this.cards.length}`), start));
      this.runReviews(reviews, day, end);
      backlog = dueCards.filter((card) => card.due <= dayEnd);
      if (measureTime > dayEnd + 1) continue;
      this.measureRecall(measureTime);
      measureTime = Infinity;
    }
  }

  private measureRecall(time: number): void {
    const seenCards = this.cards.filter(({ memory }) => !memory.isNew);
    for (const recall of predictBaselineRecalls(this.recorder.tracker.model, seenCards, time))
      this.totals.remembered += recall;
    this.totals.size += this.cards.length;
  }

  private addCard(id: CardId): SimulatedCard {
    const card = new SimulatedCard(id, createRandom(2 ** 32 * this.drawSeed()));
    this.cards.push(card);
    return card;
  }

  private addStoredCards(storedCards: readonly PackedCard[], shouldReschedule: boolean): void {
    const { planner, decks, tracker } = this.recorder;
    const { from } = this.plan;
    const dayStart = tracker.calendar.getDayStart(this.firstDay);
    const dayEnd = tracker.calendar.getDayEnd(this.firstDay);
    for (const stored of storedCards) {
      const card = this.addCard(stored.id);
      unpackCard(stored, card);
      card.retention = undefined;
      if (shouldReschedule && card.phase === "review" && !card.isDueManual)
        card.due = planner.reschedule(
          card.id,
          card,
          decks.get(card.deckId),
          this.load?.exclude(Number.NaN),
        );
      card.due = getEffectiveDue(card, from);
      if (isBuried(card, dayStart, dayEnd)) card.due = Math.max(card.due, dayEnd + 1);
      if (card.lastReview > from + DAY) card.memory.lastReview = from - DAY;
      this.load?.move(Number.NaN, card.due);
      this.listCard(card, 0);
    }
  }

  private listCard(card: SimulatedCard, minDay: number): void {
    const day = this.recorder.tracker.calendar.getDayIndex(card.due) - this.firstDay;
    this.dueLists[Math.max(day, minDay)]?.push(card);
  }

  /** On the first day, cards that were already reviewed count against the limit and exclude their siblings. */
  private selectCards(
    dueCards: SimulatedCard[],
    time: number,
    isFirstDay: boolean,
  ): SimulatedCard[] {
    const { tracker } = this.recorder;
    const { reviewsPerDay, newCardsPerDay, limitsNewCards, exam } = this.plan;
    if (reviewsPerDay < Infinity || limitsNewCards) {
      const isBeforeExam = reviewsPerDay < Infinity && exam !== undefined && time <= exam;
      const rules = {
        limit: Infinity,
        reviewsPerDay,
        newCardsPerDay: limitsNewCards ? newCardsPerDay : Infinity,
        deckId: undefined,
        exam: isBeforeExam ? exam : undefined,
      };
      return buildQueue(
        this.recorder,
        isBeforeExam || isFirstDay ? this.cards : dueCards,
        time,
        rules,
      );
    }
    if (!this.recorder.settings.burySiblings) return dueCards;
    // With no limit the order does not matter, so any one card of each note is reviewed, and every recent step.
    const dayStart = tracker.calendar.getDayStart(this.firstDay);
    const reviewedCards = isFirstDay
      ? this.cards.filter((card) => wasReviewed(card, dayStart, time))
      : [];
    const cardByNote = new Map(reviewedCards.map((card) => [card.noteId, card]));
    return dueCards.filter((card) => {
      if (card.noteId === undefined) return true;
      if (!cardByNote.has(card.noteId)) cardByNote.set(card.noteId, card);
      return cardByNote.get(card.noteId) === card || (card.step !== 0 && card.due >= time - DAY);
    });
  }

  /** Draws the outcome. The card's recall decides it only on a later day. */
  private createReview(card: SimulatedCard, minTime: number): SimulatedReview {
    const { memory } = card;
    const time = memory.isNew ? minTime : Math.max(minTime, memory.lastReview);
    const isLaterDay = this.recorder.tracker.isLaterDay(memory, time);
    const uniform = card.random();
    const isPass = uniform < (memory.isNew ? NEW_CARD_PASS_RATE : STEP_PASS_RATE);
    return { card, time, isLaterDay, passThreshold: isLaterDay ? uniform : isPass ? -1 : 1 };
  }

  /** Applies `firstReviews`, and then each round of steps that is due by `endTime`. */
  private runReviews(firstReviews: SimulatedReview[], day: number, endTime: number): void {
    const { tracker, decks } = this.recorder;
    const getTarget = ({ card }: SimulatedReview, memory: MemoryState): FailureTarget => {
      const { retention, retentionPolicy } = decks.get(card.deckId);
      return computeFailureTarget(memory, retention, retentionPolicy);
    };
    this.totals.cards[day] += firstReviews.length;
    for (let reviews = firstReviews; reviews.length > 0;) {
      const outcomes = simulateReviews(
        tracker.model,
        reviews,
        getTarget,
        MIN_SOLVED_DAYS,
        MAX_SOLVED_DAYS,
        MAX_LEARNER_FACTOR,
      );
      const steps: SimulatedReview[] = [];
      reviews.forEach((review, i) => {
        const { card } = review;
        this.applyOutcome(review, outcomes[i], day);
        if (card.due > endTime) this.listCard(card, day + 1);
        else steps.push(this.createReview(card, card.due));
      });
      reviews = steps;
    }
  }

  private applyOutcome(
    { card, time, isLaterDay, passThreshold }: SimulatedReview,
    outcome: TrialOutcome,
    day: number,
  ): void {
    const { tracker, planner, decks } = this.recorder;
    const { totals, load } = this;
    const { clock } = this.plan;
    const { isNew } = card.memory;
    totals.reviews[day]++;
    if (clock) {
      const question = createQuestion(
        card.id,
        card.memory,
        time,
        isNew ? 0 : outcome.recall,
        isLaterDay,
      );
      totals.minutes[day] += clock.meanDuration(question) / MINUTE;
    }
    const review = new HistoryEvent(Kind.review, time);
    review.rating = isNew ? (passThreshold < 0 ? 3 : 1) : outcome.memory.lastRating;
    review.day = tracker.calendar.getDayIndex(time);
    review.settings = decks.getPacked(card.deckId);
    load?.move(getCountedDue(card), Number.NaN);
    applyReview(
      planner,
      card.id,
      card,
      review,
      load?.exclude(Number.NaN),
      isNew ? undefined : outcome,
    );
    load?.move(Number.NaN, card.due);
  }
}
