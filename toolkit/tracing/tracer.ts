import { sigmoid } from "../learning/logistic";
import { FEATURE_COUNT, writeFeatures } from "./features";
import { predictForestLogOdds } from "./forest";
import { History } from "./history";
import {
  type CheckedQuery,
  checkCorrect,
  checkQuery,
  type EncodedQuery,
  forEachInteraction,
  getBundleKey,
  type Interaction,
  type TraceQuery,
} from "./interactions";
import { createToken } from "./sequence/tokens";
import { type SavedTracer, serializeTracer } from "./serialization";
import type { LearnerState, TracerState } from "./state";

export function createLearnerState(): LearnerState {
  return { history: new History(), tokens: [], firstPosition: 0 };
}

function truncateTokens(learner: LearnerState, maxCount: number): void {
  learner.firstPosition += learner.tokens.splice(
    0,
    Math.max(learner.tokens.length - maxCount, 0),
  ).length;
}

/**
 * Predicts outcomes from each learner's history. The histories include the training interactions.
 */
export class Tracer {
  private readonly features = new Float32Array(FEATURE_COUNT);

  /** @internal */
  constructor(private readonly state: TracerState) {}

  /**
   * The sequence model's weight in the blend: 0 for trees only, and 1 for the sequence model only.
   */
  get sequenceShare(): number {
    return this.state.sequenceShare;
  }

  /**
   * Returns the probability of a correct answer. `query.time` is in milliseconds. Does not mutate
   * the tracer. Rejects if `query` is invalid.
   */
  async predict(query: TraceQuery): Promise<number> {
    const { items, skills, learners, statistics, sequence, hasExactTimes } = this.state;
    const { userId, itemId, skillId, time, bundleId } = checkQuery(query);
    const encodedQuery = {
      item: items.find(itemId) ?? items.ids.length,
      skill: skills.find(skillId) ?? skills.ids.length,
      time,
      bundle: getBundleKey(bundleId, time, hasExactTimes),
    };
    const { history, tokens, firstPosition } = learners.get(userId) ?? createLearnerState();
    writeFeatures(
      this.features,
      history.preview(encodedQuery, statistics),
      statistics,
      encodedQuery,
    );
    const sequenceLogOdds = sequence?.predict([
      { tokens: [...tokens, createToken(encodedQuery, this.features)], firstPosition, count: 1 },
    ]);
    return this.blendLogOdds(this.predictTreeLogOdds(), sequenceLogOdds?.[0][0]);
  }

  /**
   * Appends `interaction` to its learner's history. Throws a RangeError or TypeError if it is
   * invalid.
   */
  observe(interaction: Interaction): void {
    const query = checkQuery(interaction);
    truncateTokens(this.applyInteraction(query, checkCorrect(interaction.correct)), this.window);
  }

  /**
   * Equivalent to `predict` then `observe` for each of `interactions`, but faster. If any is
   * invalid, none is applied.
   */
  async replay(interactions: Iterable<Interaction>): Promise<Float64Array> {
    const checkedInteractions: [CheckedQuery, number][] = [];
    forEachInteraction(interactions, (interaction) =>
      checkedInteractions.push([checkQuery(interaction), checkCorrect(interaction.correct)]),
    );
    const logOdds = new Float64Array(checkedInteractions.length);
    const rowsByLearner = new Map<LearnerState, number[]>();
    checkedInteractions.forEach(([query, correct], row) => {
      const learner = this.applyInteraction(query, correct);
      logOdds[row] = this.predictTreeLogOdds();
      if (rowsByLearner.get(learner)?.push(row) === undefined) rowsByLearner.set(learner, [row]);
    });
    const groups = [...rowsByLearner];
    const sequenceLogOdds = this.state.sequence?.predict(
      groups.map(([learner, rows]) => ({ ...learner, count: rows.length })),
    );
    groups.forEach(([learner, rows], group) => {
      for (const [i, row] of rows.entries())
        logOdds[row] = this.blendLogOdds(logOdds[row], sequenceLogOdds?.[group][i]);
      truncateTokens(learner, this.window);
    });
    return logOdds;
  }

  /** Serializes the model and every learner's state, for `loadTracer`. */
  toJSON(): SavedTracer {
    return serializeTracer(this.state);
  }

  private get window(): number {
    return this.state.sequence?.weights.window ?? 0;
  }

  /** Records the interaction, and leaves in `this.features` the features computed before it. */
  private applyInteraction(
    { userId, itemId, skillId, time, bundleId }: CheckedQuery,
    correct: number,
  ): LearnerState {
    const { items, skills, learners, statistics, sequence, hasExactTimes } = this.state;
    const bundle = getBundleKey(bundleId, time, hasExactTimes);
    const encodedQuery: EncodedQuery = {
      item: items.add(itemId),
      skill: skills.add(skillId),
      time,
      bundle,
    };
    const learner = learners.getOrInsertComputed(userId, createLearnerState);
    learner.history.advanceTo(encodedQuery, statistics);
    writeFeatures(this.features, learner.history, statistics, encodedQuery);
    if (sequence) learner.tokens.push(createToken(encodedQuery, this.features));
    learner.history.observe(encodedQuery, correct, statistics);
    return learner;
  }

  private predictTreeLogOdds(): number {
    return this.state.forest ? predictForestLogOdds(this.state.forest, this.features) : 0;
  }

  private blendLogOdds(treeLogOdds: number, sequenceLogOdds = 0): number {
    return sigmoid(treeLogOdds + this.state.sequenceShare * (sequenceLogOdds - treeLogOdds));
  }
}
