import { checkInteger, checkOptionNames } from "../../bindings/checks/values";
import { createDataset } from "../evaluation/dataset";
import { fitFsrs as fitWeights } from "../evaluation/fsrs/fit";
import { FSRS6, FSRS7 } from "../evaluation/fsrs/versions";
import type { DaySettings } from "../reviews/calendar";
import type { ReviewInput } from "../reviews/review";

export interface FitFsrsOptions extends DaySettings {
  /** Default 6. */
  version?: 6 | 7;
}

/**
 * Returns weights for `createFsrs6` or `createFsrs7`, in the order and bounds of ts-fsrs. With few
 * reviews they stay near the published ones. Throws for an invalid review or option.
 */
export async function fitFsrs(
  reviews: Iterable<ReviewInput>,
  options: FitFsrsOptions = {},
): Promise<number[]> {
  checkOptionNames(options, ["version", "dayStart", "timeZone"]);
  const { version = 6, ...daySettings } = options;
  checkInteger("version", version, 6, 7);
  return fitWeights(version === 6 ? FSRS6 : FSRS7, createDataset(reviews, daySettings));
}
