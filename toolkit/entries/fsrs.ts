// The entry point ebisu-wasm/fsrs.

export type { CardId } from "../../bindings/checks/ids";
export type { PerItem } from "../../bindings/checks/lists";
export type { FsrsModel } from "../../bindings/fsrs/memory-state";
export { createFsrs6, createFsrs7, type FsrsFamily } from "../fsrs/family";
export { type FitFsrsOptions, fitFsrs } from "../fsrs/fit";
export type { FsrsCard } from "../fsrs/replay";
export type { DaySettings } from "../reviews/calendar";
export type { Instant, Rating, ReviewInput } from "../reviews/review";
