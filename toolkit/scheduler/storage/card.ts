import type { CardId } from "../../../bindings/checks/ids";
import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import type { Rating } from "../../reviews/review";
import { CardAggregate, type Phase } from "../events/aggregate";
import { type DocumentedFields, readAggregate, writeAggregate } from "./aggregate-codec";
import type { EventContext, PackedEvents } from "./event-codec";
import { PackReader, PackWriter } from "./packing";

/** A card as the scheduler holds it: its events, and the cached result of folding them. It is immutable. */
export interface PackedCard extends Readonly<DocumentedFields>, PackedEvents {
  readonly id: CardId;
  readonly exists: boolean;
  readonly phase: Phase;
  readonly deckId: CardId | undefined;
  readonly noteId: CardId | undefined;
  /** The packed aggregate, followed by `maxTime` and `checksum`. */
  readonly state: string;
  /** Decoded on each access. */
  readonly memory: MemoryState;
}

/** Decodes the state of `card` into `aggregate`, and returns that. */
export function unpackCard(card: PackedCard, aggregate = new CardAggregate()): CardAggregate {
  readAggregate(new PackReader("state", card.state), card, aggregate);
  aggregate.deckId = card.deckId;
  aggregate.noteId = card.noteId;
  return aggregate;
}

export class HeapCard implements PackedCard {
  readonly exists: boolean;
  readonly due: number;
  readonly lastReview: number;
  readonly lastRating: Rating;
  readonly reviews: number;
  readonly lapses: number;
  readonly phase: Phase;
  readonly suspended: boolean;
  readonly deckId: CardId | undefined;
  readonly noteId: CardId | undefined;
  readonly retention: number | undefined;
  readonly buriedUntil: number | undefined;
  readonly events: string;
  readonly contexts: readonly EventContext[];
  readonly maxTime: number;
  readonly checksum: number;

  constructor(
    readonly id: CardId,
    readonly state: string,
    card: CardAggregate,
    history: PackedEvents,
  ) {
    this.exists = card.exists;
    this.due = card.due;
    this.lastReview = card.lastReview;
    this.lastRating = card.lastRating;
    this.reviews = card.memory.reviewCount;
    this.lapses = card.memory.lapseCount;
    this.phase = card.phase;
    this.suspended = card.suspended;
    this.deckId = card.deckId;
    this.noteId = card.noteId;
    this.retention = card.retention;
    this.buriedUntil = card.buriedUntil;
    this.events = history.events;
    this.contexts = history.contexts;
    this.maxTime = history.maxTime;
    this.checksum = history.checksum;
  }

  get memory(): MemoryState {
    return unpackCard(this).memory;
  }
}

export function packCard(id: CardId, card: CardAggregate, history: PackedEvents): PackedCard {
  const writer = new PackWriter();
  writeAggregate(writer, card);
  writer.writeExact(history.maxTime, card.lastReview);
  writer.writeUnsigned(history.checksum);
  return new HeapCard(id, writer.toString(), card, history);
}
