// The workload of the coming days, as the mean of simulations.

import type { CardId } from "../../../bindings/checks/ids";
import { checkList } from "../../../bindings/checks/lists";
import { checkInteger, checkOptionNames, throwTypeError } from "../../../bindings/checks/values";
import { createRandom } from "../../data/random";
import { computeMean } from "../../data/statistics";
import { checkTimestamp } from "../../reviews/checks";
import type { Instant } from "../../reviews/review";
import { Recorder } from "../events/recorder";
import { checkRetention } from "../settings";
import type { PackedCard } from "../storage/card";
import type { Timer } from "./question";
import { checkExam, checkLimit } from "./queue";
import { Simulation, type SimulationPlan, Totals } from "./simulation";

export interface ForecastOptions {
  /** From `fitReviewTime`. With it, a forecast has minutes too. */
  clock?: Timer;
  /** Default: now. */
  from?: Instant;
  /** At most 3,650. Default 30, or up to the day of `exam`. */
  days?: number;
  /** Default: the scheduler's own. A deck's own retention is not replaced. */
  retentions?: readonly number[];
  /** The cards to begin each day: the scheduler's new cards, and then further ones. By default, its new cards have no limit. */
  newCardsPerDay?: number;
  /** The maximum number of cards from each day's queue. Their learning steps, and any further new cards, are additional. */
  reviewsPerDay?: number;
  /** Until then, `reviewsPerDay` cards come from the exam queue. With no limit, the due cards are reviewed. */
  exam?: Instant;
  seed?: number;
}

export interface Forecast {
  retention: number;
  /** The expected cards reviewed on each day, from the day of `from`. Overdue cards fall on the first. */
  cards: number[];
  /** The same, with every learning step counted. */
  reviews: number[];
  /** Expected minutes on each day, given a `clock`. */
  minutes?: number[];
  /** The cards' mean recall at the end, or at the `exam` if that is sooner. */
  finalRecall: number;
  /** The number of cards in that mean: those not suspended, and the new ones. */
  size: number;
  /** The expected number of them that are recalled then. */
  remembered: number;
  /** The means over the days. */
  reviewsPerDay: number;
  minutesPerDay?: number;
}

/** A small deck is simulated repeatedly, up to about this many cards in all. */
const SIMULATED_CARD_COUNT = 5000;
/** A partition's simulated cards stay in the cache and in the young generation. */
const PARTITION_SIZE = 2048;
const MAX_RUNS = 20;
const MAX_DAYS = 3650;

function checkPlan(
  { tracker, now }: Recorder,
  cards: readonly PackedCard[],
  options: ForecastOptions,
): SimulationPlan {
  const { clock, newCardsPerDay = 0 } = options;
  if (clock !== undefined && typeof clock?.meanDuration !== "function") {
    throwTypeError("clock", clock, "the awaited result of fitReviewTime");
  }
  const from = checkTimestamp("from", options.from ?? now(), tracker.model.lastReview);
  const exam = checkExam(options.exam, from);
  const { calendar } = tracker;
  const days =
    options.days ??
    (exam === undefined
      ? 30
      : Math.max(calendar.getDayIndex(exam - 1) - calendar.getDayIndex(from), 0) + 1);
  return {
    clock,
    from,
    exam,
    days: checkInteger("days", days, 1, MAX_DAYS),
    newCardsPerDay: checkInteger("newCardsPerDay", newCardsPerDay, 0, 1000),
    limitsNewCards:
      options.newCardsPerDay !== undefined && cards.some(({ phase }) => phase === "new"),
    reviewsPerDay: checkLimit("reviewsPerDay", options.reviewsPerDay),
  };
}

const OPTION_NAMES = [
  "from",
  "days",
  "retentions",
  "newCardsPerDay",
  "reviewsPerDay",
  "exam",
  "seed",
  "clock",
];

/** Splits `cards` into groups of about PARTITION_SIZE, with each note's cards in one group. */
function partitionByNote(cards: readonly PackedCard[]): PackedCard[][] {
  const partitions: PackedCard[][] = [[]];
  const partitionByNoteId = new Map<CardId | undefined, PackedCard[]>();
  for (const card of cards) {
    const { noteId } = card;
    if (partitions[partitions.length - 1].length >= PARTITION_SIZE) partitions.push([]);
    const partition = partitionByNoteId.get(noteId) ?? partitions[partitions.length - 1];
    if (noteId !== undefined) partitionByNoteId.set(noteId, partition);
    partition.push(card);
  }
  return partitions;
}

/** @internal */
export function forecastWorkload(
  recorder: Recorder,
  storedCards: readonly PackedCard[],
  options: ForecastOptions,
): Forecast[] {
  checkOptionNames(options, OPTION_NAMES);
  const { tracker, settings, now } = recorder;
  const cards = storedCards.filter(({ suspended }) => !suspended);
  const plan = checkPlan(recorder, cards, options);
  const { retentions = [settings.retention], seed = 1 } = options;
  checkInteger("seed", seed, 0, Number.MAX_SAFE_INTEGER);
  checkList("retentions", retentions);
  const runCount = Math.min(
    Math.ceil(SIMULATED_CARD_COUNT / (cards.length + plan.days * plan.newCardsPerDay)),
    MAX_RUNS,
  );
  // Without a daily limit or balancing, only siblings affect each other.
  const partitions =
    plan.reviewsPerDay < Infinity || plan.limitsNewCards || settings.balance
      ? [cards]
      : partitionByNote(cards);
  return Array.from(retentions, (retention) => checkRetention(retention)).map((retention) => {
    const totals = new Totals(plan.days);
    const simulatedRecorder = new Recorder(tracker, { ...settings, retention }, now);
    const drawSeed = createRandom(seed);
    for (let run = 0; run < runCount; run++) {
      partitions.forEach((partition, i) => {
        const partitionPlan = i === 0 ? plan : { ...plan, newCardsPerDay: 0 };
        new Simulation(simulatedRecorder, partitionPlan, drawSeed, totals).run(
          partition,
          retention !== settings.retention,
        );
      });
    }
    const averageRuns = (sums: number[]): number[] => sums.map((sum) => sum / runCount);
    return {
      retention,
      cards: averageRuns(totals.cards),
      reviews: averageRuns(totals.reviews),
      ...(plan.clock && { minutes: averageRuns(totals.minutes) }),
      finalRecall: totals.remembered / Math.max(totals.size, 1),
      size: totals.size / runCount,
      remembered: totals.remembered / runCount,
      reviewsPerDay: computeMean(totals.reviews) / runCount,
      ...(plan.clock && { minutesPerDay: computeMean(totals.minutes) / runCount }),
    };
  });
}
