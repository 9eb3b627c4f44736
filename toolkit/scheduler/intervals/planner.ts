// Computes a review's due time: from the steps, or else the policy, the bounds, fuzz and the open days.

import type { CardId } from "../../../bindings/checks/ids";
import { clamp } from "../../../bindings/math/scalar";
import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import { createRandom } from "../../data/random";
import { MINUTE } from "../../reviews/review";
import type { CardAggregate } from "../events/aggregate";
import type { Tracker } from "../model/tracker";
import type { ReviewSettings, Settings } from "../settings";
import {
  EMPTY_PASS_RECORD,
  getMaxDays,
  getMinDays,
  MAX_HARD_RATIO,
  MAX_LEARNER_FACTOR,
  MAX_SOLVED_DAYS,
  MIN_EASY_RATIO,
  MIN_SOLVED_DAYS,
  type PassRecord,
} from "./bounds";
import type { LoadFunction } from "./load";
import { OpenDays } from "./open-days";
import { computeFailureTarget } from "./policy";
import { findLongestDelay, getNextStep, getStepList, getStepMinutes } from "./steps";

const DAY_MINUTES = 1440;
const FUZZ = 0.05;
const MIN_FUZZED_MINUTES = 2 * DAY_MINUTES;
/** Balancing delays a card at most to its interval at a retention this much lower. */
const MAX_RETENTION_SHORTFALL = 0.01;

export interface DueRequest {
  cardId: CardId;
  time: number;
  grade: number;
  isLaterDay: boolean;
  /** The card's step before the review. */
  step: number;
  /** The card's state before and after the review. */
  previousMemory: MemoryState;
  memory: MemoryState;
  /** The record after the review, if it is a pass. */
  passRecord: PassRecord;
  settings: ReviewSettings;
  retention: number;
  /** ln of the factor on the default learner's interval, or NaN to use the current learner. */
  logFactor: number;
  getLoad: LoadFunction | undefined;
  /** The learner's interval for `memory` and `retention`, if it has already been solved. */
  learnerDays: number | undefined;
}

/** From 0 to 1, and the same for all four ratings of a review. */
function drawUniform({ cardId, memory }: DueRequest, seed: number): number {
  let hash = seed ^ Math.imul(memory.reviewCount, 0x2c1b3c6d);
  for (const character of String(cardId))
    hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return createRandom(hash)();
}

/** A uniform point within 5% of `minutes`. At a bound the range shifts inward, so that it keeps its width. */
function applyFuzz(minutes: number, min: number, max: number, uniform: number): number {
  const low = Math.max(
    Math.min((1 - FUZZ) * minutes, (1 - 2 * FUZZ) * max),
    min,
    MIN_FUZZED_MINUTES,
  );
  const high = Math.min(Math.max((1 + FUZZ) * minutes, (1 + 2 * FUZZ) * min), max);
  return Math.round(low + uniform * (high - low));
}

export class Planner {
  /** ln of the learner's factor on the last interval that was computed, or 0 after a step. */
  lastLogFactor = 0;
  readonly openDays: OpenDays;

  constructor(
    readonly tracker: Tracker,
    settings: Settings,
  ) {
    this.openDays = new OpenDays(settings, tracker);
  }

  /** Good is scheduled first and the other grades relative to it, so they are always in order. */
  computeDue(request: DueRequest): number {
    const { time, grade, settings } = request;
    const nextStep = getNextStep(settings, request.step, grade);
    if (nextStep !== 0) {
      this.lastLogFactor = 0;
      const maxMinutes = DAY_MINUTES * settings.maximumInterval;
      const minutes = Math.min(getStepMinutes(settings, nextStep, grade), maxMinutes);
      if (minutes < DAY_MINUTES) return time + Math.round(minutes * MINUTE);
      return this.adjustDue(request, minutes, minutes, minutes, maxMinutes);
    }
    const goodDue = this.computeGradeDue(request, 3);
    if (grade === 3) return goodDue;
    const goodMinutes = (goodDue - time) / MINUTE;
    if (grade === 4)
      return Math.max(this.computeGradeDue(request, 4, MIN_EASY_RATIO * goodMinutes), goodDue);
    const hardDue = Math.min(
      this.computeGradeDue(request, 2, 0, MAX_HARD_RATIO * goodMinutes),
      goodDue,
    );
    return grade === 2 ? hardDue : Math.min(this.computeGradeDue(request, 1), hardDue);
  }

  /** The due time that `card`'s last review would get under `settings` and the current learner. */
  reschedule(
    cardId: CardId,
    card: CardAggregate,
    settings: ReviewSettings,
    getLoad?: LoadFunction,
  ): number {
    const { memory } = card;
    const request: DueRequest = {
      cardId,
      time: memory.lastReview,
      grade: memory.lastRating,
      isLaterDay: false,
      step: 0,
      previousMemory: memory,
      memory,
      passRecord: card,
      settings,
      retention: card.retention ?? settings.retention,
      logFactor: Number.NaN,
      getLoad,
      learnerDays: undefined,
    };
    return this.computeGradeDue(request, request.grade);
  }

  /** The due time after `grade`. The bounds override `minMinutes` and `maxMinutes`, and the settings override the bounds. */
  private computeGradeDue(
    request: DueRequest,
    grade: number,
    minMinutes = 0,
    maxMinutes = Infinity,
  ): number {
    const { time, settings, retention, step } = request;
    const memory =
      grade === request.grade
        ? request.memory
        : this.tracker.model.applyReview(request.previousMemory, time, grade, request.isLaterDay);
    const record = grade === 1 ? EMPTY_PASS_RECORD : request.passRecord;
    // A card waits at least a day, and at least the last step that it leaves or the step that Again gives.
    const stepMinutes =
      step === 0 ? settings.relearningSteps[0] : getStepList(settings, step).at(-1);
    const max = Math.floor(
      Math.min(
        Math.max(
          Math.min(DAY_MINUTES * getMaxDays(record, grade, retention), maxMinutes),
          DAY_MINUTES,
          stepMinutes ?? 0,
        ),
        DAY_MINUTES * settings.maximumInterval + 1e-6,
      ),
    );
    const min = Math.min(
      Math.ceil(
        Math.max(
          DAY_MINUTES * getMinDays(record, grade, retention),
          minMinutes,
          DAY_MINUTES,
          stepMinutes ?? 0,
        ),
      ),
      max,
    );
    const maxBalanced = request.getLoad ? Math.min(this.findMaxDelay(request, memory), max) : 0;
    let minutes = clamp(this.solveMinutes(request, memory, retention), min, max);
    if (settings.fuzzSeed !== undefined && minutes > MIN_FUZZED_MINUTES) {
      // Intervals at `maximumInterval` or a bound vary too, so those two alone limit the range.
      const uniform = drawUniform(request, settings.fuzzSeed);
      minutes = applyFuzz(
        minutes,
        min < max ? min : Math.max(minMinutes, (1 - 2 * FUZZ) * max),
        max,
        uniform,
      );
      minutes = Math.min(minutes, max);
    }
    return this.adjustDue(request, minutes, min < max ? min : 0, maxBalanced, max);
  }

  /** The longest interval, in minutes, that balancing may delay a card to. */
  private findMaxDelay(request: DueRequest, memory: MemoryState): number {
    const minutes = this.solveMinutes(request, memory, request.retention - MAX_RETENTION_SHORTFALL);
    // If the learner bound has lengthened that interval, recall is already lower.
    return this.lastLogFactor < 1e-6 - Math.log(MAX_LEARNER_FACTOR) ? 0 : minutes;
  }

  /** The model's interval for `memory` under the policy, in whole minutes. */
  private solveMinutes(request: DueRequest, memory: MemoryState, retention: number): number {
    if (
      request.learnerDays !== undefined &&
      memory === request.memory &&
      retention === request.retention
    )
      return Math.round(DAY_MINUTES * request.learnerDays);
    const isRecorded = !Number.isNaN(request.logFactor);
    const { defaultDays, learnerDays } = this.tracker.model.solveIntervals(
      memory,
      computeFailureTarget(memory, retention, request.settings.retentionPolicy),
      MIN_SOLVED_DAYS,
      MAX_SOLVED_DAYS,
      isRecorded ? 1 : MAX_LEARNER_FACTOR,
    );
    this.lastLogFactor = isRecorded ? request.logFactor : Math.log(learnerDays / defaultDays);
    return Math.round(
      DAY_MINUTES * (isRecorded ? defaultDays * Math.exp(request.logFactor) : learnerDays),
    );
  }

  /** Moves an interval of `minutes` to an open day. Balancing keeps it from `minBalanced` to `maxBalanced`. */
  private adjustDue(
    request: DueRequest,
    minutes: number,
    minBalanced: number,
    maxBalanced: number,
    max: number,
  ): number {
    const { calendar } = this.tracker;
    const { time, getLoad } = request;
    const due = calendar.addInterval(time, Math.round(minutes * MINUTE));
    if (getLoad === undefined && this.openDays.isUniform) return due;
    // Steps under a day never move, so no other due time may move before them.
    const stepEnd = time + Math.ceil(MINUTE * findLongestDelay(request.settings, DAY_MINUTES));
    return this.openDays.findDue({
      due,
      earliest: clamp(stepEnd, calendar.getDayStart(calendar.getDayIndex(time) + 1), due),
      latest: Math.max(time + max * MINUTE, due),
      balanceFrom: time + minBalanced * MINUTE,
      balanceTo: time + Math.floor(maxBalanced / DAY_MINUTES) * DAY_MINUTES * MINUTE,
      uniform: drawUniform(request, 1),
      getLoad,
    });
  }
}
