import type { CardId } from "../../bindings/checks/ids";
import { findSmallestIndices } from "../../bindings/math/top-k";
import type { Calendar } from "../reviews/calendar";
import type { ReviewLog } from "../reviews/log";
import { selectCompleteCards } from "../reviews/select";
import { exportParameters, trackLog } from "../scheduler/model/fit";
import { getDefaultParameters, Parameters } from "../scheduler/model/parameters";
import { Tracker } from "../scheduler/model/tracker";
import { Scheduler } from "../scheduler/scheduler";

/** Restricts the scheduler to the `count` cards that are weakest at `time`. */
export interface Shortlist {
  time: number;
  count: number;
}

/** Returns a scheduler that is fitted to `log` and has replayed it, with only the cards that `keeps` accepts. */
export function createSchedulerFromLog(
  log: ReviewLog,
  calendar: Calendar,
  keeps: (id: CardId) => boolean,
  shortlist?: Shortlist,
): Scheduler {
  const completeLog = selectCompleteCards(log);
  let tracker = new Tracker(getDefaultParameters(), calendar);
  let memories = trackLog(tracker, completeLog);
  const parameters = exportParameters(tracker, completeLog);
  const { dayStart, timeZone } = calendar;
  const scheduler = new Scheduler({ dayStart, timeZone, parameters });
  // `trackLog` starts every card as new, so it cannot rank cards that have an initial state.
  if (shortlist === undefined || log.initialStates.size > 0) return scheduler.replay(log, keeps);

  // Due dates take most of a replay's time, so the weakest cards are selected without them.
  if (completeLog.length < log.length) {
    tracker = new Tracker(new Parameters(parameters), calendar);
    memories = trackLog(tracker, log);
  }
  const { cardIds } = log;
  const recalls = Float64Array.from(cardIds, (id, i) =>
    keeps(id) ? tracker.model.predictRecall(memories[i], shortlist.time) : 2,
  );
  const threshold = Math.min(
    recalls[findSmallestIndices(recalls, shortlist.count).at(-1) as number],
    1,
  );
  const selectedIds = new Set(cardIds.filter((_, i) => recalls[i] <= threshold));
  return scheduler.replay(log, (id) => selectedIds.has(id));
}
