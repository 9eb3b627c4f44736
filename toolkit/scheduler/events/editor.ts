// A cursor over one card's events. An event after all others is folded onto the cached state and
// appended to the packed string. Any other change decodes the events and folds them again.

import type { CardId } from "../../../bindings/checks/ids";
import type { LoadFunction } from "../intervals/load";
import type { Planner } from "../intervals/planner";
import { type PackedCard, packCard, unpackCard } from "../storage/card";
import { EventPacker, unpackEvents } from "../storage/event-codec";
import { CardAggregate } from "./aggregate";
import { compareEvents, compareIdentities, type HistoryEvent } from "./event";
import { applyEvent } from "./reducer";

export class CardEditor {
  isChanged = false;
  /** The fold of the events before the cursor. */
  private aggregate: CardAggregate;
  /** Holds the events until they are decoded. */
  private readonly packer: EventPacker;
  private decodedEvents: HistoryEvent[] | undefined;
  private cursor = 0;
  /** The decoded events whose position does not follow from their identity. */
  private redatedEvents: HistoryEvent[] = [];
  /** No event has a later time than this. */
  maxTime: number;
  /** The deck of the card as it was stored. */
  readonly storedDeckId: CardId | undefined;

  constructor(
    private readonly planner: Planner,
    readonly id: CardId,
    card: PackedCard | undefined,
  ) {
    this.aggregate = card ? unpackCard(card) : new CardAggregate();
    this.storedDeckId = card?.deckId;
    this.packer = new EventPacker(card);
    this.maxTime = this.packer.maxTime;
  }

  /** All events in order, undone ones too. */
  get events(): readonly HistoryEvent[] {
    return this.decode();
  }

  /** Returns the stored version of `event`, if there is one. */
  find(event: HistoryEvent): HistoryEvent | undefined {
    if (event.time > this.maxTime) return undefined;
    const isSame = (other: HistoryEvent | undefined): boolean =>
      other !== undefined && compareIdentities(other, event) === 0;
    const candidate =
      this.decode()[
        this.search((other) => other.effectiveTime - event.time || compareIdentities(other, event))
      ];
    return isSame(candidate) ? candidate : this.redatedEvents.find(isSame);
  }

  /** Moves the cursor to just before `event`, or to the end. Returns the state there, which later calls mutate. */
  seek(event?: HistoryEvent): CardAggregate {
    const isAtEnd = event === undefined || event.effectiveTime > this.maxTime;
    if (isAtEnd && this.decodedEvents === undefined) return this.aggregate;
    const events = this.decode();
    const index = isAtEnd ? events.length : this.search((other) => compareEvents(other, event));
    if (index < this.cursor) this.rewind();
    while (this.cursor < index)
      applyEvent(this.planner, this.id, this.aggregate, events[this.cursor++]);
    return this.aggregate;
  }

  /** Adds `event`, in place of any stored version of it, and folds it. */
  put(event: HistoryEvent, getLoad?: LoadFunction): void {
    this.delete(event);
    applyEvent(this.planner, this.id, this.seek(event), event, getLoad);
    if (this.decodedEvents === undefined) this.packer.append(event);
    else this.decodedEvents.splice(this.cursor++, 0, event);
    if (event.effectiveTime !== event.time) this.redatedEvents.push(event);
    this.maxTime = Math.max(this.maxTime, event.time);
    this.isChanged = true;
  }

  /** Removes any stored version of `event`, so that the cursor can pass its position before `put`. */
  delete(event: HistoryEvent): void {
    const stored = this.find(event);
    if (stored === undefined) return;
    const index = this.search((other) => compareEvents(other, stored));
    if (index < this.cursor) this.rewind();
    this.decode().splice(index, 1);
    this.redatedEvents = this.redatedEvents.filter((other) => other !== stored);
  }

  /** Discards the cached state, so that the next `seek` folds from the first event. */
  rewind(): void {
    this.decode();
    this.aggregate = new CardAggregate();
    this.cursor = 0;
  }

  toCard(): PackedCard {
    const aggregate = this.seek();
    const packer = this.decodedEvents === undefined ? this.packer : new EventPacker();
    for (const event of this.decodedEvents ?? []) packer.append(event);
    return packCard(this.id, aggregate, packer);
  }

  private decode(): HistoryEvent[] {
    if (this.decodedEvents === undefined) {
      this.decodedEvents = unpackEvents(this.packer);
      this.cursor = this.decodedEvents.length;
      this.redatedEvents = this.decodedEvents.filter(
        ({ time, effectiveTime }) => time !== effectiveTime,
      );
    }
    return this.decodedEvents;
  }

  /** The index of the first event for which `compare` is not negative. */
  private search(compare: (event: HistoryEvent) => number): number {
    const events = this.decode();
    let low = 0;
    for (let high = events.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (compare(events[middle]) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
