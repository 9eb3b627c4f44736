export type { CardId } from "../../bindings/checks/ids";
export {
  type Batch,
  type MessupOptions,
  type MixingOptions,
  type MixupOptions,
  messup,
  mixup,
} from "../learning/mixing";
export type { ByteSource, Bytes } from "../logs/source";
export type { Instant } from "../reviews/review";
export type { Boosting } from "../tracing/boosting";
export { fitTracer, loadTracer, type TracerOptions, type ValidationScore } from "../tracing/fit";
export type { Forest } from "../tracing/forest";
export type { Interaction, TraceQuery } from "../tracing/interactions";
export type { ItemStatistics } from "../tracing/item-statistics";
export { readInteractions } from "../tracing/read";
export type { Architecture } from "../tracing/sequence/architecture";
export type { SavedLearner, SavedTracer } from "../tracing/serialization";
export type { Tracer } from "../tracing/tracer";
