// User-facing notes on the cards and log rows that are excluded.

import type { CardStatus, LeftOut, ReviewLog } from "ebisu-wasm/logs";
import { formatCount, formatInteger, formatList } from "../formatting/text";

const STATUS_LABELS: Record<CardStatus, string> = {
  suspended: "suspended",
  deleted: "deleted",
  newAgain: "reset to new",
};

const EXCLUSION_LABELS: Record<keyof LeftOut, string> = {
  cramming: "from cramming",
  manual: "with no answer",
  beforeReset: "from before a reset",
  repeated: "repeated",
};

function formatCounts<Key extends string>(
  labels: Record<Key, string>,
  getCount: (key: Key) => number,
): string[] {
  return (Object.keys(labels) as Key[])
    .filter((key) => getCount(key) > 0)
    .map((key) => `${formatInteger(getCount(key))} ${labels[key]}`);
}

export function formatInactiveCounts({ inactive }: ReviewLog): string[] {
  return formatCounts(
    STATUS_LABELS,
    (status) => [...inactive.values()].filter((cardStatus) => cardStatus === status).length,
  );
}

export function buildNotes(
  log: ReviewLog,
  now: number,
  fitFailureReason: string | undefined,
): string[] {
  const cardCountTexts = formatInactiveCounts(log);
  const rowCountTexts = formatCounts(EXCLUSION_LABELS, (reason) => log.leftOut[reason]);
  const futureReviewCount = log.columns.time.filter((time) => time > now).length;
  return [
    log.details && "Cards that you have never studied are not counted.",
    cardCountTexts.length > 0 && `Cards left out: ${formatList(cardCountTexts)}.`,
    rowCountTexts.length > 0 &&
      `Entries of the review history left out: ${formatList(rowCountTexts)}.`,
    futureReviewCount > 0 &&
      `Today's figures leave out ${formatCount(futureReviewCount, "review")} dated in the future.`,
    fitFailureReason &&
      `The model starts from an average learner, as there is ${fitFailureReason}.`,
  ].filter((note) => typeof note === "string");
}
