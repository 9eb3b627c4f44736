// Fits the scheduler to one learner, by one pass of the filter that `review` runs.

import { checkOptionNames } from "../../../bindings/checks/values";
import { MemoryState } from "../../../bindings/scheduler/memory-state";
import { type Calendar, resolveCalendar } from "../../reviews/calendar";
import type { ReviewLog } from "../../reviews/log";
import { selectFittableCards } from "../../reviews/select";
import { Kind } from "../events/event";
import { type Entry, getRowKind, listRows, toTimeline } from "../events/timeline";
import { checkSettings, getGrade, type SchedulerSettings, SETTING_NAMES } from "../settings";
import { getDefaultParameters, type Parameters, type SchedulerParameters } from "./parameters";
import { findSpans } from "./spans";
import { Tracker } from "./tracker";

/** @internal Runs `tracker` over `log`. Returns the cards' states, in the order of `log.cardIds`. */
export function trackLog(tracker: Tracker, log: ReviewLog, hardFails = false): MemoryState[] {
  const { card, time, rating, duration } = log.columns;
  const memories = log.cardIds.map(() => new MemoryState());
  for (const row of listRows({ log, contexts: [] })) {
    const kind = getRowKind(rating[row]);
    if (kind === Kind.review)
      tracker.track(
        memories[card[row]],
        time[row],
        getGrade(rating[row], hardFails),
        duration[row],
      );
    else if (kind === Kind.reset || kind === Kind.remove) memories[card[row]] = new MemoryState();
  }
  return memories;
}

/** @internal The parameters of a `tracker` that has been run over `log`. */
export function exportParameters(
  { parameters, model }: Tracker,
  log: ReviewLog,
): SchedulerParameters {
  return parameters.toJSON(model.learner, findSpans(log.columns.time));
}

export function fitScheduler(
  log: ReviewLog,
  calendar: Calendar,
  hardFails = false,
  prior: Parameters = getDefaultParameters(),
): SchedulerParameters {
  const tracker = new Tracker(prior, calendar);
  trackLog(tracker, log, hardFails);
  return exportParameters(tracker, log);
}

/**
 * Returns parameters for a `Scheduler`, as plain JSON, from the entries that `replay` takes. With few
 * reviews they stay near the defaults. Of `options` it reads `dayStart`, `timeZone` and `hardFails`.
 * Throws a RangeError or TypeError for a bad review or setting, or if no card has its first reviews.
 */
export async function fit(
  reviews: Iterable<Entry>,
  options: SchedulerSettings = {},
): Promise<SchedulerParameters> {
  checkOptionNames(options, SETTING_NAMES);
  const { hardFails } = checkSettings(options);
  const log = selectFittableCards(toTimeline(reviews).log);
  return fitScheduler(log, resolveCalendar(log, options), hardFails);
}
