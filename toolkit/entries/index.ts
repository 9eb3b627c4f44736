// The entry points ebisu-wasm and ebisu-wasm/pure.

export type { CardId } from "../../bindings/checks/ids";
export type { PerItem } from "../../bindings/checks/lists";
export type { DeckColumns } from "../../bindings/deck/bulk-input";
export {
  Deck,
  type DeckCard,
  type DeckFamily,
  type IndexedQuizzes,
  type Quiz,
} from "../../bindings/deck/deck";
export type { RankedCard } from "../../bindings/deck/ranking";
export type { Atom, Codec } from "../../bindings/families/codec";
export {
  type Ensemble,
  type EnsembleAtom,
  type EnsembleModel,
  type EnsembleOptions,
  ensemble,
} from "../../bindings/families/ensemble";
export type { Family, Given, Storable } from "../../bindings/families/family";
export { type PowerLaw, type PowerLawOptions, powerLaw } from "../../bindings/families/power-law";
export {
  type Split3,
  type Split3Model,
  type Split3Options,
  split3,
  type WeightedAtom,
} from "../../bindings/families/split3";
export {
  type BetaFunctions,
  type MinimizeParams,
  type V2Family,
  v2,
} from "../../bindings/families/v2";
export { math, type SpecialFunctions } from "../../bindings/math/special-functions";
export { backend } from "../../bindings/runtime/backend";
export type { Dynamics } from "../../bindings/scheduler/shared-weights";
export type { DaySettings } from "../reviews/calendar";
export { type Instant, Rating, type Review, type ReviewInput } from "../reviews/review";
export type { Phase } from "../scheduler/events/aggregate";
export type { CardContext } from "../scheduler/events/context";
export type { ImportedCard } from "../scheduler/events/import";
export type { CardEvent, Entry, EventName, SchedulerReview } from "../scheduler/events/timeline";
export type { LearnerState } from "../scheduler/model/learner";
export type { SchedulerParameters } from "../scheduler/model/parameters";
export type { Belief } from "../scheduler/model/posterior";
export type { Span } from "../scheduler/model/spans";
export type { Forecast, ForecastOptions } from "../scheduler/queries/forecast";
export type { Question, Timer } from "../scheduler/queries/question";
export type { QueueCounts, QueueOptions } from "../scheduler/queries/queue";
export type { CardStats } from "../scheduler/queries/statistics";
export type { NewCard } from "../scheduler/scheduler";
export { Scheduler } from "../scheduler/scheduler";
export type {
  DeckSettings,
  Holiday,
  RetentionPolicy,
  SchedulerSettings,
} from "../scheduler/settings";
export type { CardState, IdReference } from "../scheduler/storage/row";
export type { SchedulerOptions, SchedulerState } from "../scheduler/storage/state";
