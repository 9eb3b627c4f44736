// The internal state of a tracer.

import type { CardId } from "../../bindings/checks/ids";
import type { IdInterner } from "../data/id-interner";
import type { Forest } from "./forest";
import type { History } from "./history";
import type { ItemStatistics } from "./item-statistics";
import type { SequencePredictor } from "./sequence/architecture";

export interface LearnerState {
  history: History;
  /**
   * The sequence model's most recent tokens. `firstPosition` is the history index of `tokens[0]`.
   */
  tokens: number[][];
  firstPosition: number;
}

export interface TracerState {
  items: IdInterner;
  skills: IdInterner;
  statistics: ItemStatistics;
  forest?: Forest;
  sequence?: SequencePredictor;
  /** The weight of the sequence model in the blended log-odds. */
  sequenceShare: number;
  /** Whether interactions with equal times form a bundle. */
  hasExactTimes: boolean;
  learners: Map<CardId, LearnerState>;
}
