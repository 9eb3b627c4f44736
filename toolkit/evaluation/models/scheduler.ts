import { sigmoid } from "../../../bindings/math/scalar";
import { MemoryState } from "../../../bindings/scheduler/memory-state";
import { NO_CONTEXT } from "../../scheduler/events/context";
import { Recorder } from "../../scheduler/events/recorder";
import { fitScheduler } from "../../scheduler/model/fit";
import {
  getDefaultParameters,
  Parameters,
  type SchedulerParameters,
} from "../../scheduler/model/parameters";
import { isInSpans } from "../../scheduler/model/spans";
import { Tracker } from "../../scheduler/model/tracker";
import { checkSettings } from "../../scheduler/settings";
import type { MemoryModel } from "../memory-model";

/** Without `isFitted` the model still adapts online, and each due date uses only the reviews before it. */
export function createSchedulerModel(
  isFitted: boolean,
  prior?: Parameters,
): MemoryModel<SchedulerParameters> {
  const loadParameters = (stored?: SchedulerParameters): Parameters =>
    stored ? new Parameters(stored) : (prior ?? getDefaultParameters());
  return {
    name: isFitted ? "scheduler" : "scheduler:default",
    fit: isFitted ? ({ log, calendar }) => fitScheduler(log, calendar, false, prior) : undefined,
    predict({ log, calendar, scored, asked, outcomes }, parameters) {
      const tracker = new Tracker(loadParameters(parameters), calendar);
      const { card, time, rating, duration } = log.columns;
      const memories = log.cardIds.map(() => new MemoryState());
      const predictions = new Float64Array(outcomes.length);
      for (let row = 0, scoredCount = 0; row < log.length; row++) {
        const memory = memories[card[row]];
        const isScored = row === scored[scoredCount];
        // `track` returns the prediction only if the review updates the posterior.
        const isCovered = isScored && isInSpans(tracker.parameters.spans, time[row]);
        if (isCovered) predictions[scoredCount++] = tracker.model.predictRecall(memory, asked[row]);
        const logOdds = tracker.track(memory, time[row], rating[row], duration[row]);
        if (isScored && !isCovered) predictions[scoredCount++] = sigmoid(logOdds);
      }
      return predictions;
    },
    areDue({ log, calendar, scored, outcomes }, parameters, retentions) {
      const { card, time, rating, duration } = log.columns;
      return retentions.map((retention) => {
        // Due-date cost scores a fixed retention.
        const settings = checkSettings({ retention, retentionPolicy: "fixed" });
        const recorder = new Recorder(
          new Tracker(loadParameters(parameters), calendar),
          settings,
          () => Infinity,
        );
        const editors = log.cardIds.map((id) => recorder.edit(id, undefined));
        const areDue = new Uint8Array(outcomes.length);
        for (let row = 0, scoredCount = 0; row < log.length; row++) {
          const editor = editors[card[row]];
          if (row === scored[scoredCount])
            areDue[scoredCount++] = Number(
              calendar.getDayIndex(time[row]) >= calendar.getDayIndex(editor.seek().due),
            );
          const observed = recorder.addReview(
            editor,
            time[row],
            rating[row],
            duration[row],
            NO_CONTEXT,
            undefined,
          );
          if (observed) recorder.tracker.observe(observed.memory, observed.observation);
        }
        return areDue;
      });
    },
  };
}
