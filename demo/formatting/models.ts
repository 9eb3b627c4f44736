import type { Standing } from "ebisu-wasm/fit";
import { formatDecimal } from "./text";

export const SCHEDULER_MODEL = "scheduler";
const ANKI_MODEL = "fsrs6:fitted";
export const BASELINE_MODELS = [ANKI_MODEL, "fsrs7:fitted"];

/** Labels of the compared models, keyed by the library's model name. */
export const MODEL_LABELS: Record<string, { name: string; description: string }> = {
  [SCHEDULER_MODEL]: { name: "This page's model", description: "ebisu-wasm" },
  [ANKI_MODEL]: { name: "FSRS-6", description: "The version in Anki" },
  "fsrs7:fitted": { name: "FSRS-7", description: "The newest version" },
};

/** Describes the ranking of the scheduler's model and one baseline. */
export function describePair({ best, rival, isClear }: Standing): {
  headline: string;
  detail: string;
} {
  const isSchedulerBest = best === SCHEDULER_MODEL;
  const baseline = isSchedulerBest ? rival.over : best;
  const { name } = MODEL_LABELS[baseline];
  const baselineText = baseline === ANKI_MODEL ? `${name}, which Anki runs` : name;
  const differenceText = `The error of ${isSchedulerBest ? "this page's model" : name} is ${formatDecimal(100 * rival.gain)}% lower`;
  return isClear
    ? {
        headline: `This page's model ${isSchedulerBest ? "clearly beats" : "clearly loses to"} ${baselineText}.`,
        detail: `${differenceText}, which is more than chance.`,
      }
    : {
        headline: `Against ${baselineText}, it is too close to call.`,
        detail: `${differenceText}, which could be chance.`,
      };
}
