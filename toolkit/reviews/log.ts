import type { CardId } from "../../bindings/checks/ids";
import type { LogCalendar } from "./calendar";
import type {
  CardLocation,
  CardSchedule,
  CardStatus,
  InitialState,
  SavedFacts,
  SavedReview,
} from "./metadata";
import type { Rating, Review } from "./review";

/** Counts of the source rows excluded from the log, by reason. */
export interface LeftOut {
  /** Reviews in a filtered deck that does not reschedule. */
  cramming: number;
  /** Rows with no rating, such as a manual change of the due date. */
  manual: number;
  /** Reviews before a card was reset or restarted its learning steps. */
  beforeReset: number;
  /** Duplicate rows of a table, as in concatenated exports that overlap. */
  repeated: number;
}

/** A card's metadata from an Anki collection. */
export interface CardDetails {
  /** The question, as plain text on one line with no control characters. */
  front: string;
  /** The answer, in the same format as `front`. */
  back: string;
  /**
   * The rendered question template. It is untrusted HTML that may contain scripts: sanitize it, or
   * display it in a sandboxed frame.
   */
  frontHtml: string;
  /** The rendered answer template, without the repeated question. It is untrusted, like `frontHtml`. */
  backHtml: string;
  /** The note's tags, with `::` between levels. */
  tags: string[];
  /**
   * Anki's own due time, in epoch milliseconds: the start of the due day, or the end of a learning
   * step. It is absent for a card that is deleted or new again.
   */
  due?: number;
  /** The deck's full name, with `::` between levels. */
  deck: string;
  /** Anki's ids, absent for a deleted card. The cards of one note have the same `noteId`. */
  deckId?: number;
  noteId?: number;
  suspended: boolean;
  deleted: boolean;
  /** True if the card was reset and has not been reviewed since. */
  newAgain: boolean;
}

/** A row for each review, in time order. */
export interface Columns {
  /** Indexes into `cardIds`. */
  card: Int32Array;
  time: Float64Array;
  rating: Uint8Array;
  /** Milliseconds, or NaN if missing. */
  duration: Float64Array;
}

export interface LogFacts {
  leftOut: LeftOut;
  /** Cards whose first reviews are missing. They are ranked, but excluded from fitting. */
  incomplete: ReadonlySet<CardId>;
  /**
   * For each reset card, the time of its last review before the reset. Those reviews are excluded
   * from the log.
   */
  restarted: ReadonlyMap<CardId, number>;
  /** Each card's deck and note, where the source has them. */
  homes: ReadonlyMap<CardId, CardLocation>;
  /** Anki's own due time for each card that has one. */
  schedules: ReadonlyMap<CardId, CardSchedule>;
  /** For each `incomplete` card whose first row records an interval, its state before that row. */
  initialStates: ReadonlyMap<CardId, InitialState>;
  /** Cards that are included in fitting, but not ranked. */
  inactive: ReadonlyMap<CardId, CardStatus>;
  /**
   * The day start and time zone of the Anki collection. It can be spread into a Scheduler's
   * options.
   */
  calendar?: LogCalendar;
  /** Ambiguities that the reader could not resolve from the input. */
  warnings: readonly string[];
  /** Defined for an Anki collection. Returns undefined if `id` has no review in it. */
  details?: (id: CardId) => CardDetails | undefined;
}

/** One learner's reviews, stored in columns. It iterates over `Review` objects in time order. */
export class ReviewLog implements Iterable<Review>, LogFacts {
  readonly length: number;
  readonly leftOut: LeftOut;
  readonly incomplete: ReadonlySet<CardId>;
  readonly restarted: ReadonlyMap<CardId, number>;
  readonly homes: ReadonlyMap<CardId, CardLocation>;
  readonly schedules: ReadonlyMap<CardId, CardSchedule>;
  readonly initialStates: ReadonlyMap<CardId, InitialState>;
  readonly inactive: ReadonlyMap<CardId, CardStatus>;
  readonly calendar: LogCalendar | undefined;
  readonly warnings: readonly string[];
  readonly details: LogFacts["details"];

  constructor(
    readonly columns: Columns,
    /** In the order of their first reviews. */
    readonly cardIds: readonly CardId[],
    metadata: Partial<LogFacts>,
  ) {
    this.length = columns.time.length;
    this.leftOut = metadata.leftOut ?? { cramming: 0, manual: 0, beforeReset: 0, repeated: 0 };
    this.incomplete = metadata.incomplete ?? new Set();
    this.restarted = metadata.restarted ?? new Map();
    this.homes = metadata.homes ?? new Map();
    this.schedules = metadata.schedules ?? new Map();
    this.initialStates = metadata.initialStates ?? new Map();
    this.inactive = metadata.inactive ?? new Map();
    this.calendar = metadata.calendar;
    this.warnings = metadata.warnings ?? [];
    this.details = metadata.details;
  }

  /**
   * Serializes the reviews with the metadata that affects fitting and ranking. `readReviews` and
   * every fit function accept the result.
   */
  toJSON(): SavedReview[] {
    const reviews: SavedReview[] = [...this];
    let seenCardCount = 0;
    reviews.forEach((review, row) => {
      if (this.columns.card[row] < seenCardCount) return;
      seenCardCount++;
      const status = this.inactive.get(review.cardId);
      const schedule = this.schedules.get(review.cardId);
      const initialState = this.initialStates.get(review.cardId);
      const metadata: SavedFacts = {
        ...(row === 0 && this.calendar && { calendar: { ...this.calendar } }),
        ...(status && { status }),
        ...(this.incomplete.has(review.cardId) && { incomplete: true }),
        ...(row === 0 && this.restarted.size > 0 && { restarted: [...this.restarted] }),
        ...(schedule && { schedule: { ...schedule } }),
        ...(initialState && { initialState: { ...initialState } }),
        ...this.homes.get(review.cardId),
      };
      if (Object.keys(metadata).length > 0) review.logFacts = metadata;
    });
    return reviews;
  }

  *[Symbol.iterator](): IterableIterator<Review> {
    const { card, time, rating, duration } = this.columns;
    for (let row = 0; row < this.length; row++) {
      const cardId = this.cardIds[card[row]];
      const review: Review = { cardId, time: time[row], rating: rating[row] as Rating };
      if (!Number.isNaN(duration[row])) review.duration = duration[row];
      yield review;
    }
  }
}
