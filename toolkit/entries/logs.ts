export type { CardId } from "../../bindings/checks/ids";
export { importCollection } from "../logs/anki/import-collection";
export type { PackageMedia } from "../logs/anki/media";
export { ankiSearch } from "../logs/anki/search";
export { openMedia } from "../logs/open-media";
export { type ReadOptions, readReviews } from "../logs/read";
export type { ByteSource, Bytes } from "../logs/source";
export type { ColumnHeadings } from "../logs/tables/options";
export type { DaySettings, LogCalendar } from "../reviews/calendar";
export type { CardDetails, Columns, LeftOut, LogFacts, ReviewLog } from "../reviews/log";
export type {
  CardSchedule,
  CardStatus,
  InitialState,
  SavedFacts,
  SavedReview,
} from "../reviews/metadata";
export type { Rating, Review } from "../reviews/review";
