// One learner's state, shared by training and inference.
//
// Interactions submitted together form a bundle. They are buffered, and applied to the counters only
// when a query from another bundle arrives, so that outcomes do not leak within a bundle.

import { sigmoid } from "../learning/logistic";
import { AbilityCounters, Counters, type RandomWalk } from "./counters";
import type { BundleKey, EncodedQuery } from "./interactions";
import {
  computeEmbeddingScore,
  EMBEDDING_SIZE,
  EMPTY_KEY,
  encodeOutcomeKey,
  getBaseLogOdds,
  type ItemStatistics,
  PAIR_WINDOW,
  updateEmbeddingSum,
} from "./item-statistics";

const OVERALL_ABILITY_PROCESS: RandomWalk = { initialVariance: 0.6, processVariance: 0.001 };
const SKILL_ABILITY_PROCESS: RandomWalk = { initialVariance: 0.4, processVariance: 0.03 };

export interface Observation extends Omit<EncodedQuery, "bundle"> {
  correct: number;
}

export class History {
  overall = new AbilityCounters();
  skills = new Map<number, AbilityCounters>();
  items = new Map<number, Counters>();
  /**
   * The numbers of distinct skills and items observed. A preview copies only some of their
   * counters.
   */
  skillCount = 0;
  itemCount = 0;
  /** The decayed sum of residual × item embedding. */
  embeddingSum: number[] = Array(EMBEDDING_SIZE).fill(0);
  /** The `encodeOutcomeKey` values of the most recent observations, newest first. */
  recentKeys: number[] = Array(PAIR_WINDOW).fill(EMPTY_KEY);
  lastSkill = 0;
  /** The buffered observations of the current bundle. */
  pendingObservations: Observation[] = [];
  bundle: BundleKey;

  /** Applies the pending observations, unless `query` is in the current bundle. */
  advanceTo(query: EncodedQuery, statistics: ItemStatistics): void {
    if (query.bundle === this.bundle) return;
    for (const observation of this.pendingObservations)
      this.applyObservation(observation, statistics);
    this.pendingObservations.length = 0;
    this.bundle = query.bundle;
  }

  /** Records the outcome of the query last passed to `advanceTo`. */
  observe({ item, skill, time }: EncodedQuery, correct: number, statistics: ItemStatistics): void {
    const observation = { item, skill, time, correct };
    if (this.bundle === undefined) this.applyObservation(observation, statistics);
    else this.pendingObservations.push(observation);
  }

  /**
   * Returns the state that `advanceTo` would produce, limited to the fields that `query` reads.
   * Does not mutate this history.
   */
  preview(query: EncodedQuery, statistics: ItemStatistics): History {
    if (query.bundle === this.bundle || this.pendingObservations.length === 0) return this;
    const copy = new History();
    copy.overall.loadFields(this.overall.toArray());
    for (const { item, skill } of [query, ...this.pendingObservations]) {
      const [skillCounters, itemCounters] = [this.skills.get(skill), this.items.get(item)];
      if (skillCounters)
        copy.skills.set(skill, new AbilityCounters().loadFields(skillCounters.toArray()));
      if (itemCounters) copy.items.set(item, new Counters().loadFields(itemCounters.toArray()));
    }
    copy.skillCount = this.skillCount;
    copy.itemCount = this.itemCount;
    copy.embeddingSum = [...this.embeddingSum];
    copy.recentKeys = [...this.recentKeys];
    for (const observation of this.pendingObservations)
      copy.applyObservation(observation, statistics);
    return copy;
  }

  private applyObservation(
    { item, skill, time, correct }: Observation,
    statistics: ItemStatistics,
  ): void {
    const { overall, embeddingSum } = this;
    const skillCounters = this.skills.getOrInsertComputed(skill, () => new AbilityCounters());
    const itemCounters = this.items.getOrInsertComputed(item, () => new Counters());
    if (skillCounters.count === 0) this.skillCount++;
    if (itemCounters.count === 0) this.itemCount++;

    const baseLogOdds = getBaseLogOdds(statistics, item, skill);
    const logOdds = baseLogOdds + overall.ability;
    if (item < statistics.itemEase.length) {
      const residual =
        correct -
        sigmoid(logOdds + computeEmbeddingScore(statistics.embeddings, item, embeddingSum));
      updateEmbeddingSum(embeddingSum, statistics.embeddings, item, residual);
    }
    skillCounters.updateAbility(correct, logOdds, SKILL_ABILITY_PROCESS);
    overall.updateAbility(correct, baseLogOdds, OVERALL_ABILITY_PROCESS);

    const position = overall.count;
    for (const counters of [overall, skillCounters, itemCounters])
      counters.add(correct, position, time);
    this.recentKeys.copyWithin(1, 0)[0] = encodeOutcomeKey(item, correct);
    this.lastSkill = skill;
  }
}
