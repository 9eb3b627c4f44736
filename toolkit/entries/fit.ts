export type { CardId } from "../../bindings/checks/ids";
export type { Dynamics } from "../../bindings/scheduler/shared-weights";
export type { RowGroups as Groups } from "../data/columns";
export { compareLearners, type LearnersComparison } from "../evaluation/comparison/multi-learner";
export type { Lead, Standing } from "../evaluation/comparison/ranking";
export type { Summary, Verdict } from "../evaluation/comparison/result";
export {
  type CompareOptions,
  type Comparison,
  compareModels,
} from "../evaluation/comparison/single-learner";
export type { Dataset } from "../evaluation/dataset";
export { type EvaluateOptions, evaluate, type Score } from "../evaluation/evaluate";
export { focalLogLikelihood } from "../evaluation/focal";
export { type Grid, type GridCell, type GridOptions, gridSearch } from "../evaluation/grid";
export { type HlrStudy, studyTraces, type TraceScore } from "../evaluation/hlr/benchmark";
export { readTraces } from "../evaluation/hlr/duolingo";
export {
  fitHlr,
  type HlrModel,
  type HlrOptions,
  type ItemWeight,
  type TraceModel,
} from "../evaluation/hlr/regression";
export { reviewTraces, type Traces } from "../evaluation/hlr/traces";
export type { MemoryModel } from "../evaluation/memory-model";
export { models } from "../evaluation/models/index";
export type { Protocol } from "../evaluation/protocol";
export { auc, binnedRmse, logLoss } from "../learning/losses";
export type { ByteSource, Bytes } from "../logs/source";
export type { Calendar, DaySettings, LogCalendar } from "../reviews/calendar";
export type { CardDetails, Columns, LeftOut, LogFacts, ReviewLog } from "../reviews/log";
export type { CardStatus, SavedFacts, SavedReview } from "../reviews/metadata";
export type { Instant, Rating, Review, ReviewInput } from "../reviews/review";
export type { CardEvent, Entry, EventName, SchedulerReview } from "../scheduler/events/timeline";
export { fit } from "../scheduler/model/fit";
export type { SchedulerParameters } from "../scheduler/model/parameters";
export type { Belief } from "../scheduler/model/posterior";
export type { Span } from "../scheduler/model/spans";
export type {
  DeckSettings,
  Holiday,
  RetentionPolicy,
  SchedulerSettings,
} from "../scheduler/settings";
