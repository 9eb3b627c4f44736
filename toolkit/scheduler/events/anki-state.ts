// Converts the state that Anki records beside a card's reviews into events.

import type { CardId } from "../../../bindings/checks/ids";
import type { ReviewLog } from "../../reviews/log";
import { DAY, NEVER } from "../../reviews/review";
import type { CardEditor } from "./editor";
import { type HistoryEvent, Kind } from "./event";
import { createImportEvent } from "./import";
import { createEvent, type Recorder } from "./recorder";

/** Returns the import that precedes the review at `time`, if that starts an incomplete history. */
export function createInitialImport(
  recorder: Recorder,
  log: ReviewLog,
  cardId: CardId,
  time: number,
): HistoryEvent | undefined {
  const state = log.initialStates.get(cardId);
  if (state?.firstReview !== time) return undefined;
  const { intervalDays, ease, difficulty } = state;
  const interval = Math.round(intervalDays * DAY);
  // A reset is dated 1 ms after the last discarded review, and the import must follow it.
  const lastReview = Math.max(time - interval, (log.restarted.get(cardId) ?? NEVER) + 2);
  if (lastReview >= time) return undefined;
  const card = {
    cardId,
    lastReview,
    due: lastReview + interval,
    ease,
    difficulty,
    ...log.homes.get(cardId),
  };
  return createImportEvent(recorder, card, (_, instant) => instant as number);
}

/**
 * Suspends the card in `editor` if Anki has it suspended, and reverts that if Anki no longer has.
 * The event is dated at the card's last review in `log`, which identifies it in a newer export.
 */
export function applyAnkiSuspension(
  recorder: Recorder,
  editor: CardEditor,
  log: ReviewLog,
  getReviewTimes: () => number[],
): void {
  if (log.inactive.get(editor.id) === "suspended") {
    const lastReview = getReviewTimes().at(-1) ?? editor.maxTime;
    recorder.addEvent(editor, createEvent(Kind.suspend, lastReview));
  } else if (log.homes.has(editor.id) && editor.seek().suspended) {
    for (const time of getReviewTimes()) {
      const event = editor.find(createEvent(Kind.suspend, time));
      if (event?.isLive) editor.put(event.revise(event.counter, false));
    }
  }
}
