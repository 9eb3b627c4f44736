// Undo. A card is restored by new versions of its events, so that the change reaches other devices.
// The learner is recomputed from the latest snapshot.

import { MemoryState } from "../../../bindings/scheduler/memory-state";
import type { Observation, Tracker } from "../model/tracker";
import { type PackedCard, packCard } from "../storage/card";
import { CardAggregate } from "./aggregate";
import type { CardEditor } from "./editor";
import { compareVersions, Kind } from "./event";
import type { ObservedReview, Recorder } from "./recorder";

const MAX_UNDO_DEPTH = 1000;
const SNAPSHOT_PERIOD = 128;

export interface CardChange {
  before: PackedCard | undefined;
  after: PackedCard;
}

export interface UndoStep extends CardChange {
  /** The rest of a command that changed several cards. */
  otherChanges?: CardChange[];
  observation?: Observation;
  /** The card's state just before the observed review, which is `before` unless the review was late. */
  observedCard?: PackedCard | undefined;
}

interface Segment {
  /** The learner before `steps`, or undefined if it has since observed reviews that are not steps. */
  learner: Float64Array | undefined;
  steps: UndoStep[];
}

export class UndoHistory {
  private segments: Segment[] = [];
  private depth = 0;

  constructor(private readonly tracker: Tracker) {}

  /** Call it before the learner observes the step. */
  push(step: UndoStep): void {
    const { segments } = this;
    const last = segments[segments.length - 1];
    if (last?.learner !== undefined && last.steps.length < SNAPSHOT_PERIOD) last.steps.push(step);
    else {
      // A segment is dropped once those after it hold the whole depth.
      for (
        let count = segments.reduce((sum, { steps }) => sum + steps.length, 0);
        segments.length > 0;
        segments.shift()
      ) {
        count -= segments[0].steps.length;
        if (count < MAX_UNDO_DEPTH) break;
      }
      segments.push({ learner: this.tracker.model.learner.slice(), steps: [step] });
    }
    this.depth = Math.min(this.depth + 1, MAX_UNDO_DEPTH);
  }

  /** Stores the observed state packed, since a decoded one is twice the size. */
  pushReview(
    before: PackedCard | undefined,
    after: PackedCard,
    { memory, observation }: ObservedReview,
  ): void {
    const isAppended = before === undefined || observation.time > before.maxTime;
    const observedCard = isAppended
      ? before
      : packCard(after.id, Object.assign(new CardAggregate(), { memory }), after);
    this.push({ before, after, observation, observedCard });
  }

  /** Removes the last step, and restores the learner to its state before it. */
  pop(): UndoStep | undefined {
    if (this.depth === 0) return undefined;
    this.depth--;
    const { learner, steps } = this.segments[this.segments.length - 1];
    const step = steps.pop();
    if (steps.length === 0) this.segments.pop();
    if (learner === undefined || step?.observation === undefined) return step;
    this.tracker.model.learner.set(learner);
    for (const { observation, observedCard } of steps) {
      if (observation) this.tracker.observe(observedCard?.memory ?? new MemoryState(), observation);
    }
    return step;
  }

  /** Keeps the steps, but stops them from restoring the learner. */
  dropSnapshots(): void {
    for (const segment of this.segments) segment.learner = undefined;
  }

  clear(): void {
    this.segments = [];
    this.depth = 0;
  }
}

/** Reverts in `editor` each event that differs between `before` and `after`. Events that were merged since then stay. */
export function revertChange(
  recorder: Recorder,
  editor: CardEditor,
  { before, after }: CardChange,
): void {
  const previousVersions = recorder.edit(editor.id, before);
  for (const event of recorder.edit(editor.id, after).events) {
    const previous = previousVersions.find(event);
    if (previous !== undefined && compareVersions(previous, event) === 0) continue;
    const current = editor.find(event) ?? event;
    if (previous?.isLive) editor.put(previous.revise(current.counter, true));
    else if (current.isLive) editor.put(current.revise(current.counter, false));
  }
}

/** Undoes the latest live event in `editor`, if it has one. A migration is not undone, since it holds the older history. */
export function undoLatestEvent(editor: CardEditor): void {
  const event = editor.events.findLast(({ isLive }) => isLive);
  if (event !== undefined && event.kind !== Kind.migration)
    editor.put(event.revise(event.counter, false));
}
