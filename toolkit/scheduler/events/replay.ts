// Applies a timeline to the stored cards, with one cursor for each card.

import { getStatistic } from "../../../bindings/scheduler/learner-vector";
import { MemoryState } from "../../../bindings/scheduler/memory-state";
import { groupRows, type RowGroups } from "../../data/columns";
import type { ReviewLog } from "../../reviews/log";
import { getCountedDue } from "../intervals/load";
import { isInSpans } from "../model/spans";
import type { Tracker } from "../model/tracker";
import type { CardStore } from "../queries/card-store";
import { getGrade } from "../settings";
import { applyAnkiSuspension, createInitialImport } from "./anki-state";
import { type CheckedContext, NO_CONTEXT } from "./context";
import type { CardEditor } from "./editor";
import { Kind } from "./event";
import { createEvent, type Recorder } from "./recorder";
import { getRowKind, listRows, type Timeline } from "./timeline";

/**
 * A card that an earlier replay did not keep has no events to identify its reviews by. True if the
 * learner has observed exactly as many reviews as `rows` has up to the learner's last.
 */
function isPrefixObserved({ model }: Tracker, { columns }: ReviewLog, rows: Int32Array): boolean {
  const { lastReview } = model;
  let reviewCount = 0;
  for (let i = 0; columns.time[rows[i]] <= lastReview; i++) {
    if (getRowKind(columns.rating[rows[i]]) === Kind.review) reviewCount++;
  }
  return reviewCount === getStatistic(model.learner, "reviewCount");
}

/** Adds the resets that Anki has made. A card with no review since then is no longer a reviewed card. */
function applyAnkiResets(
  recorder: Recorder,
  store: CardStore,
  { restarted, cardIds }: ReviewLog,
): void {
  const loggedIds = new Set(restarted.size > 0 ? cardIds : []);
  for (const [id, lastDiscardedReview] of restarted) {
    if (loggedIds.has(id) || store.get(id) === undefined) continue;
    const editor = recorder.edit(id, store.get(id));
    recorder.addEvent(editor, createEvent(Kind.reset, lastDiscardedReview + 1));
    if (editor.seek().phase === "new") store.delete(id);
    else store.put(editor.toCard());
  }
}

/** Moves the card in `editor` to the deck and note that Anki has it in, if it is elsewhere. */
function applyAnkiLocation(recorder: Recorder, editor: CardEditor, { homes }: ReviewLog): void {
  const location = homes.get(editor.id);
  if (location === undefined) return;
  const { deckId, noteId } = editor.seek();
  if (deckId === location.deckId && noteId === location.noteId) return;
  recorder.addEvent(editor, Object.assign(createEvent(Kind.move, editor.maxTime + 1), location));
}

/** `isKept` says, in the order of the log's `cardIds`, which cards to store. The others only update the learner. */
export function replayTimeline(
  recorder: Recorder,
  store: CardStore,
  timeline: Timeline,
  isKept: readonly boolean[],
): void {
  const { tracker, settings } = recorder;
  const { log, contexts } = timeline;
  const { card, time, rating, duration } = log.columns;
  const { load } = store;
  const rows = listRows(timeline);
  const observedUntil = tracker.model.lastReview;
  const isCoveredByFit =
    isKept.includes(false) && time.every((value) => isInSpans(tracker.parameters.spans, value));
  applyAnkiResets(recorder, store, log);
  const storedCards = log.cardIds.map((id) => store.get(id));
  const isObserved = storedCards.some(Boolean) && isPrefixObserved(tracker, log, rows);
  const countedDues = storedCards.map(getCountedDue);
  const locations = log.cardIds.map(
    (id): CheckedContext =>
      log.homes.has(id) ? { ...NO_CONTEXT, ...log.homes.get(id) } : NO_CONTEXT,
  );
  const memories: MemoryState[] = [];
  const editors = log.cardIds.map((id, index) => {
    if (!isKept[index] && storedCards[index] === undefined) return undefined;
    const editor = recorder.edit(id, storedCards[index]);
    const lastDiscardedReview = log.restarted.get(id);
    if (lastDiscardedReview !== undefined)
      recorder.addEvent(editor, createEvent(Kind.reset, lastDiscardedReview + 1));
    return editor;
  });

  /** Updates the learner alone, for a card that is not stored. */
  const trackRow = (row: number, kind: number, initialMemory?: MemoryState): void => {
    const { model } = tracker;
    const grade = getGrade(rating[row], settings.hardFails);
    if (memories[card[row]] === undefined || kind === Kind.reset || kind === Kind.remove)
      memories[card[row]] = new MemoryState();
    if (kind !== Kind.review) return;
    const isEstimate = initialMemory !== undefined && memories[card[row]].isNew;
    if (isEstimate) memories[card[row]] = initialMemory;
    const memory = memories[card[row]];
    if (time[row] <= observedUntil)
      model.applyReview(
        memory,
        time[row],
        grade,
        tracker.isLaterDay(memory, time[row]),
        undefined,
        memory,
      );
    else if (isCoveredByFit) model.updateStatistics(time[row], grade, duration[row]);
    else tracker.track(memory, time[row], grade, duration[row], isEstimate);
  };

  for (const row of rows) {
    const index = card[row];
    const editor = editors[index];
    const kind = getRowKind(rating[row]);
    const initialImport = createInitialImport(recorder, log, log.cardIds[index], time[row]);
    if (editor === undefined) {
      trackRow(row, kind, initialImport?.checkpoint?.memory);
      continue;
    }
    if (initialImport && editor.seek(createEvent(Kind.review, time[row])).memory.isNew)
      recorder.addEvent(editor, initialImport);
    if (kind !== Kind.review)
      recorder.addEvent(editor, createEvent(kind, time[row], duration[row]));
    else {
      const getLoad = load?.exclude(countedDues[index], true);
      const observed = recorder.addReview(
        editor,
        time[row],
        rating[row],
        duration[row],
        contexts[row] ?? locations[index],
        getLoad,
      );
      const isRepeat = isObserved && storedCards[index] === undefined && time[row] <= observedUntil;
      if (observed && !isRepeat) tracker.observe(observed.memory, observed.observation);
    }
    if (load === undefined || time[row] < editor.maxTime) continue;
    const due = getCountedDue(editor.seek());
    load.move(countedDues[index], due);
    countedDues[index] = due;
  }

  let rowGroups: RowGroups | undefined;
  const listReviewTimes = (index: number): number[] => {
    rowGroups ??= groupRows(card, log.cardIds.length);
    return Array.from(rowGroups.rows.subarray(rowGroups.starts[index], rowGroups.starts[index + 1]))
      .filter((row) => getRowKind(rating[row]) === Kind.review)
      .map((row) => time[row]);
  };
  editors.forEach((editor, index) => {
    if (editor === undefined) return;
    load?.move(countedDues[index], getCountedDue(storedCards[index]));
    applyAnkiSuspension(recorder, editor, log, () => listReviewTimes(index));
    applyAnkiLocation(recorder, editor, log);
    if (!isKept[index]) store.delete(editor.id);
    else if (editor.isChanged) store.put(editor.toCard());
  });
}
