export type { CardId } from "../../bindings/checks/ids";
export type { MessupOptions, MixingOptions, MixupOptions } from "../learning/mixing";
export type { Loss } from "../learning/regression";
export { fitReviewTime, type ReviewClock, type TimeQuery } from "../review-time/duration-predictor";
export type { RowChoice } from "../review-time/durations";
export { evaluateReviewTime, type TimeOptions } from "../review-time/evaluate";
export {
  type PretrainOptions,
  pretrainNetworks,
  type Sample,
  sampleLearner,
} from "../review-time/pretrain";
export type { Pretrained } from "../review-time/pretrained";
export type { Bucket, TimeErrors, TimeScore } from "../review-time/scores";
export type { DaySettings } from "../reviews/calendar";
export type { Instant, Rating, Review, ReviewInput } from "../reviews/review";
export type { Question, Timer } from "../scheduler/queries/question";
export type { CardState } from "../scheduler/storage/row";
