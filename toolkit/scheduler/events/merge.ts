// Merges rows from another device, as a union of each card's event sets.

import type { CardId } from "../../../bindings/checks/ids";
import type { CardStore } from "../queries/card-store";
import type { PackedCard } from "../storage/card";
import { unpackEvents } from "../storage/event-codec";
import { serializeCard } from "../storage/row";
import type { CardEditor } from "./editor";
import { compareEvents, compareVersions, type HistoryEvent, Kind } from "./event";
import { isCoveredByCheckpoint, type Recorder } from "./recorder";

/** True if `a` and `b` have the same events and the same cached state. */
function areEqual(a: PackedCard, b: PackedCard | undefined): boolean {
  return (
    a.checksum === b?.checksum &&
    JSON.stringify(serializeCard(a)) === JSON.stringify(serializeCard(b))
  );
}

/** Merges `rows` into `store`, and updates the learner on each new review. */
export function mergeRows(
  recorder: Recorder,
  store: CardStore,
  rows: readonly PackedCard[],
): { changedCards: PackedCard[]; isLearnerChanged: boolean } {
  // Every row is decoded before any change, so a corrupt one leaves the state as it was.
  const decodedRows = rows
    .filter((row) => !areEqual(row, store.get(row.id)))
    .map((row) => ({ id: row.id, events: unpackEvents(row) }));
  const editors = new Map<CardId, CardEditor>();
  const newReviews: { editor: CardEditor; review: HistoryEvent }[] = [];
  for (const { id, events } of decodedRows) {
    const editor = editors.get(id) ?? recorder.edit(id, store.get(id));
    editors.set(id, editor);
    // The rows differ, so even with equal events the cached state is recomputed.
    editor.rewind();
    for (const event of events) {
      const stored = editor.find(event);
      if (stored !== undefined && compareVersions(event, stored) <= 0) continue;
      editor.put(event);
      if (event.kind === Kind.review && event.isLive && !stored?.isLive)
        newReviews.push({ editor, review: event });
    }
  }
  for (const { editor, review } of newReviews.sort((a, b) => compareEvents(a.review, b.review))) {
    if (isCoveredByCheckpoint(editor, review.effectiveTime)) continue;
    const { memory, observation } = recorder.createObservation(editor.seek(review), review);
    recorder.tracker.observe(memory, observation);
  }
  const changedCards = Array.from(editors.values(), (editor) => editor.toCard()).filter(
    (card) => !areEqual(card, store.get(card.id)),
  );
  for (const card of changedCards) store.put(card);
  return { changedCards, isLearnerChanged: newReviews.length > 0 };
}
