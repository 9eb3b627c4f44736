import { fitFsrs } from "ebisu-wasm/fsrs";
import { iterateReviews, type LogSnapshot } from "./snapshots";
import { tryFit } from "./try-fit";

export async function fitFsrsWeights(
  log: LogSnapshot,
): Promise<{ value?: number[]; reason?: string }> {
  return tryFit(fitFsrs(iterateReviews(log), { ...log.calendar, version: 6 }));
}
