// A group of cards as bytes, from which each field is read on demand:
//   u32 card count · u32 end offsets of the ids' JSON, the contexts' JSON and the chunk
//   5 f64 for each card · 8 u32 for each card · the ids' JSON · the contexts' JSON
//   each card's state and events

import type { CardId } from "../../../bindings/checks/ids";
import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import { decodeLatin1, encodeLatin1, toAsciiJson } from "../../data/latin1";
import type { Rating } from "../../reviews/review";
import type { Phase } from "../events/aggregate";
import { type PackedCard, unpackCard } from "./card";
import type { EventContext } from "./event-codec";

export const PREFIX_BYTES = 16;
const FLOAT_COUNT = 5;
const INTEGER_COUNT = 8;
const RECORD_BYTES = 72;
const PHASES: readonly Phase[] = ["new", "learning", "review", "relearning"];
// The flags above the index of a card's phase.
const IS_SUSPENDED = 4;
const EXISTS = 8;

export const alignLength = (length: number): number => 16 * Math.ceil(length / 16);

export function encodeChunk(cards: readonly PackedCard[]): Uint8Array {
  const listIds = (name: "id" | "deckId" | "noteId"): (CardId | undefined)[] =>
    cards.some((card) => card[name] !== undefined) ? cards.map((card) => card[name]) : [];
  const ids = toAsciiJson([listIds("id"), listIds("deckId"), listIds("noteId")]);
  const contexts = toAsciiJson(
    cards.map((card) =>
      card.contexts.map(({ deckId, noteId, settings }) => [deckId, noteId, settings]),
    ),
  );
  const texts = cards.map(({ state, events }) => [state, events]);
  const idsStart = PREFIX_BYTES + RECORD_BYTES * cards.length;
  let offset = idsStart + ids.length + contexts.length;
  const length = alignLength(
    texts.reduce((sum, [state, events]) => sum + state.length + events.length, offset),
  );
  const prefix = new Uint32Array(length / 4);
  prefix.set([cards.length, idsStart + ids.length, offset, length]);
  const { bytes, floats, integers } = new Chunk(prefix.buffer, 0);
  encodeLatin1(ids + contexts, bytes, idsStart);
  cards.forEach((card, i) => {
    const { due, lastReview, maxTime, retention = 0, buriedUntil = Infinity } = card;
    const flags =
      PHASES.indexOf(card.phase) | (card.suspended ? IS_SUSPENDED : 0) | (card.exists ? EXISTS : 0);
    const stateStart = offset;
    const eventsStart = encodeLatin1(texts[i][0], bytes, stateStart);
    offset = encodeLatin1(texts[i][1], bytes, eventsStart);
    floats.set([due, lastReview, maxTime, retention, buriedUntil], FLOAT_COUNT * i);
    integers.set(
      [
        card.reviews,
        card.lapses,
        card.checksum,
        card.lastRating,
        flags,
        stateStart,
        eventsStart,
        offset,
      ],
      INTEGER_COUNT * i,
    );
  });
  return bytes;
}

type StoredId = CardId | null;

/** Parses its JSON on first use. */
export class Chunk {
  readonly bytes: Uint8Array;
  readonly floats: Float64Array;
  readonly integers: Uint32Array;
  private readonly jsonOffsets: number[];
  private readonly parsedValues: unknown[] = [];

  constructor(buffer: ArrayBuffer, start: number) {
    const [cardCount, idsEnd, contextsEnd, length] = new Uint32Array(buffer, start, 4);
    const floats = new Float64Array(buffer, start + PREFIX_BYTES, FLOAT_COUNT * cardCount);
    this.bytes = new Uint8Array(buffer, start, length);
    this.floats = floats;
    this.integers = new Uint32Array(
      buffer,
      floats.byteOffset + floats.byteLength,
      INTEGER_COUNT * cardCount,
    );
    this.jsonOffsets = [PREFIX_BYTES + RECORD_BYTES * cardCount, idsEnd, contextsEnd];
  }

  /** The card ids, deck ids and note ids. A list is empty if no card has such an id. */
  get ids(): StoredId[][] {
    return this.parseJson(0);
  }

  get contexts(): [StoredId, StoredId, string][][] {
    return this.parseJson(1);
  }

  appendCards(cards: PackedCard[]): void {
    for (let index = 0; FLOAT_COUNT * index < this.floats.length; index++)
      cards.push(new ChunkCard(this, index));
  }

  private parseJson<Value>(index: number): Value {
    const { jsonOffsets, parsedValues } = this;
    parsedValues[index] ??= JSON.parse(
      decodeLatin1(this.bytes, jsonOffsets[index], jsonOffsets[index + 1]),
    );
    return parsedValues[index] as Value;
  }
}

/** The fields are in the order in which `encodeChunk` writes them. */
class ChunkCard implements PackedCard {
  constructor(
    private readonly chunk: Chunk,
    private readonly index: number,
  ) {}

  get id(): CardId {
    return this.chunk.ids[0][this.index] as CardId;
  }
  get deckId(): CardId | undefined {
    return this.chunk.ids[1][this.index] ?? undefined;
  }
  get noteId(): CardId | undefined {
    return this.chunk.ids[2][this.index] ?? undefined;
  }
  get due(): number {
    return this.readFloat(0);
  }
  get lastReview(): number {
    return this.readFloat(1);
  }
  get maxTime(): number {
    return this.readFloat(2);
  }
  get retention(): number | undefined {
    return this.readFloat(3) || undefined;
  }
  get buriedUntil(): number | undefined {
    return this.readFloat(4) < Infinity ? this.readFloat(4) : undefined;
  }
  get reviews(): number {
    return this.readInteger(0);
  }
  get lapses(): number {
    return this.readInteger(1);
  }
  get checksum(): number {
    return this.readInteger(2);
  }
  get lastRating(): Rating {
    return this.readInteger(3) as Rating;
  }
  get phase(): Phase {
    return PHASES[this.readInteger(4) & 3];
  }
  get suspended(): boolean {
    return (this.readInteger(4) & IS_SUSPENDED) !== 0;
  }
  get exists(): boolean {
    return (this.readInteger(4) & EXISTS) !== 0;
  }
  get state(): string {
    return decodeLatin1(this.chunk.bytes, this.readInteger(5), this.readInteger(6));
  }
  get events(): string {
    return decodeLatin1(this.chunk.bytes, this.readInteger(6), this.readInteger(7));
  }
  get memory(): MemoryState {
    return unpackCard(this).memory;
  }
  get contexts(): EventContext[] {
    return this.chunk.contexts[this.index].map(([deckId, noteId, settings]) => ({
      deckId: deckId ?? undefined,
      noteId: noteId ?? undefined,
      settings,
    }));
  }

  private readFloat(field: number): number {
    return this.chunk.floats[FLOAT_COUNT * this.index + field];
  }

  private readInteger(field: number): number {
    return this.chunk.integers[INTEGER_COUNT * this.index + field];
  }
}
