// Packs a card's events, in order, into one string. Equal event sets give equal strings.

import type { CardId } from "../../../bindings/checks/ids";
import { DAY, type Rating } from "../../reviews/review";
import type { CardAggregate } from "../events/aggregate";
import { HistoryEvent, Kind } from "../events/event";
import { readAggregate, writeAggregate } from "./aggregate-codec";
import { extendChecksum, PackReader, PackWriter } from "./packing";

/** The values that events share. An event stores an index in its card's list of these. */
export interface EventContext {
  readonly deckId: CardId | undefined;
  readonly noteId: CardId | undefined;
  readonly settings: string;
}

export interface PackedEvents {
  readonly events: string;
  readonly contexts: readonly EventContext[];
  /** The latest time of any event, or −∞. The next event's time is stored relative to it. */
  readonly maxTime: number;
  readonly checksum: number;
}

export const LOG_FACTOR_SCALE = 400;
const CONTEXT_SCALE = 100;
/** Other devices' learners need only an approximate duration: up to 102 s, in these milliseconds. */
const DURATION_UNIT = 100;
const MAX_DURATION_UNITS = 1023;
/** Set in an event's first value if its counter and effective time follow. */
const IS_REVISED = 16;
export const NO_CONTEXTS: readonly EventContext[] = [];
export const MAX_COUNT = 2 ** 30;

const getTimeBase = (maxTime: number): number => (maxTime === -Infinity ? 0 : maxTime);
const hasDue = (kind: number): boolean =>
  kind === Kind.reset || (kind >= Kind.reschedule && kind <= Kind.bury);

function writeReview(writer: PackWriter, review: HistoryEvent): void {
  const { time, duration, retention } = review;
  // A local day index is from two below to one above the UTC one.
  const dayCode = review.day - Math.floor(time / DAY) + 2;
  writer.writeUnsigned((review.rating - 1) | (dayCode << 2) | (retention === undefined ? 0 : 16));
  if (retention !== undefined) writer.writeRetention(retention);
  writer.writeUnsigned(
    duration > 0 ? Math.min(Math.ceil(duration / DURATION_UNIT), MAX_DURATION_UNITS) : 0,
  );
  writer.writeRounded(review.durationResidual, CONTEXT_SCALE);
  writer.writeRounded(review.excessFailureRate, CONTEXT_SCALE);
  writer.writeRounded(review.logFactor, LOG_FACTOR_SCALE);
  writer.writeUnsigned(review.digest);
  writer.writeExact(review.due, time);
}

function readReview(reader: PackReader, review: HistoryEvent): void {
  const header = reader.readUnsigned(31);
  review.rating = (header & 3) + 1;
  review.day = (Math.floor(review.time / DAY) + ((header >> 2) & 3) - 2) | 0;
  if (header & 16) review.retention = reader.readRetention();
  review.duration = reader.readUnsigned(MAX_DURATION_UNITS) * DURATION_UNIT || Number.NaN;
  review.durationResidual = reader.readRounded(CONTEXT_SCALE, -60, 60);
  review.excessFailureRate = reader.readRounded(CONTEXT_SCALE, -200, 200);
  review.logFactor = reader.readRounded(LOG_FACTOR_SCALE, -1.1, 1.1);
  review.digest = reader.readUnsigned(0x7fff) | 0;
  review.due = reader.readExact(review.time);
}

function writeCheckpoint(writer: PackWriter, card: CardAggregate, time: number): void {
  writer.writeUnsigned(
    (card.lastRating - 1) | (card.suspended ? 4 : 0) | (card.retention === undefined ? 0 : 8),
  );
  if (card.retention !== undefined) writer.writeRetention(card.retention);
  writer.writeExact(card.due, time);
  writer.writeExact(card.lastReview, time);
  writer.writeUnsigned(card.memory.reviewCount);
  writer.writeUnsigned(card.memory.lapseCount);
  writeAggregate(writer, card);
}

function readCheckpoint(reader: PackReader, time: number): CardAggregate {
  const header = reader.readUnsigned(15);
  return readAggregate(reader, {
    lastRating: ((header & 3) + 1) as Rating,
    suspended: (header & 4) !== 0,
    retention: header & 8 ? reader.readRetention() : undefined,
    buriedUntil: undefined,
    due: reader.readExact(time),
    lastReview: reader.readExact(time),
    reviews: reader.readUnsigned(MAX_COUNT),
    lapses: reader.readUnsigned(MAX_COUNT),
  });
}

/** Returns an event of `kind` that sets `card`, rounded as it will be stored. */
export function createCheckpoint(kind: number, card: CardAggregate): HistoryEvent {
  // A review at the time of a reset follows it, whereas one at the time of the last review is that review.
  const event = new HistoryEvent(kind, card.lastReview - Number(card.memory.isNew));
  const writer = new PackWriter();
  card.exists = true;
  card.isLearning = card.step > 0 || card.memory.isNew;
  card.longestPassDays = Math.floor(100 * card.longestPassDays) / 100;
  writeCheckpoint(writer, card, event.time);
  event.checkpoint = readCheckpoint(new PackReader("card", writer.toString()), event.time);
  event.deckId = card.deckId;
  event.noteId = card.noteId;
  return event;
}

export class EventPacker implements PackedEvents {
  events: string;
  contexts: readonly EventContext[];
  maxTime: number;
  checksum: number;

  constructor(prefix?: PackedEvents) {
    this.events = prefix?.events ?? "";
    this.contexts = prefix?.contexts ?? NO_CONTEXTS;
    this.maxTime = prefix?.maxTime ?? -Infinity;
    this.checksum = prefix?.checksum ?? 0;
  }

  append(event: HistoryEvent): void {
    const { kind, time } = event;
    const writer = new PackWriter();
    const isRevised = event.counter !== 1 || event.effectiveTime !== time;
    writer.writeUnsigned(kind | (isRevised ? IS_REVISED : 0));
    writer.writeExact(time, getTimeBase(this.maxTime));
    writer.writeUnsigned(this.internContext(event));
    if (isRevised) {
      writer.writeUnsigned(event.counter);
      writer.writeExact(event.effectiveTime, time);
    }
    if (kind === Kind.review) writeReview(writer, event);
    else if (event.checkpoint !== undefined) writeCheckpoint(writer, event.checkpoint, time);
    else if (hasDue(kind)) writer.writeExact(event.due, time);
    if (kind === Kind.reschedule) writer.writeUnsigned(event.digest);
    const text = writer.toString();
    this.events += text;
    this.maxTime = Math.max(this.maxTime, time);
    this.checksum = extendChecksum(this.checksum, text);
  }

  /** Returns one more than the index of the context in `contexts`, or 0 for an empty one. */
  private internContext({ deckId, noteId, settings }: EventContext): number {
    if (deckId === undefined && noteId === undefined && settings === "") return 0;
    const index = this.contexts.findIndex(
      (other) => other.deckId === deckId && other.noteId === noteId && other.settings === settings,
    );
    if (index >= 0) return index + 1;
    this.contexts = this.contexts.concat({ deckId, noteId, settings });
    return this.contexts.length;
  }
}

export function unpackEvents({ events, contexts }: PackedEvents): HistoryEvent[] {
  const reader = new PackReader("events", events);
  const unpacked: HistoryEvent[] = [];
  for (let maxTime = -Infinity; !reader.isAtEnd;) {
    const header = reader.readUnsigned(31);
    const kind = reader.checkRange(header & 15, 0, Kind.remove);
    const event = new HistoryEvent(kind, reader.readExact(getTimeBase(maxTime)));
    const { time } = event;
    const context = contexts[reader.readUnsigned(contexts.length) - 1];
    if (context !== undefined)
      [event.deckId, event.noteId, event.settings] = [
        context.deckId,
        context.noteId,
        context.settings,
      ];
    if (header & IS_REVISED) {
      event.counter = reader.readUnsigned(MAX_COUNT);
      event.effectiveTime = reader.checkRange(reader.readExact(time), -Infinity, time);
    }
    if (kind === Kind.review) readReview(reader, event);
    else if (kind === Kind.import || kind === Kind.migration)
      event.checkpoint = readCheckpoint(reader, time);
    else event.due = hasDue(kind) ? reader.readExact(time) : time;
    if (kind === Kind.reschedule) event.digest = reader.readUnsigned(0x7fff) | 0;
    unpacked.push(event);
    maxTime = Math.max(maxTime, time);
  }
  return unpacked;
}
