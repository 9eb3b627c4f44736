// FSRS-6, fitted by its official optimizer and replayed by ts-fsrs.

import {
  computeParameters,
  FSRSBindingItem,
  FSRSBindingReview,
} from "@open-spaced-repetition/binding";
import { FSRS6Model } from "ts-fsrs/models/fsrs-6";
import type { Dataset } from "../toolkit/evaluation/dataset";
import type { MemoryModel } from "../toolkit/evaluation/memory-model";

function getElapsedDays({ log, previous, calendar }: Dataset, row: number): number {
  const { time } = log.columns;
  return previous[row] < 0
    ? 0
    : calendar.getDayIndex(time[row]) - calendar.getDayIndex(time[previous[row]]);
}

/** Returns one item per scored review, in time order, with its card's review history. */
export function buildTrainingItems(dataset: Dataset): FSRSBindingItem[] {
  const { card, rating } = dataset.log.columns;
  const histories = dataset.log.cardIds.map((): FSRSBindingReview[] => []);
  const items: FSRSBindingItem[] = [];
  for (let row = 0; row < card.length; row++) {
    const elapsedDays = getElapsedDays(dataset, row);
    histories[card[row]].push(new FSRSBindingReview(rating[row], elapsedDays));
    if (elapsedDays > 0) items.push(new FSRSBindingItem(histories[card[row]]));
  }
  return items;
}

/** Without the short `timeout`, progress polling extends the fit to at least half a second. */
export function optimizeFsrs(items: FSRSBindingItem[]): Promise<number[]> {
  return computeParameters(items, { enableShortTerm: true, timeout: 5 });
}

export function createFsrs6(weights: number[]): ReturnType<typeof FSRS6Model.create> {
  return FSRS6Model.create({ config: { weights, enableShortTerm: true, numRelearningSteps: 1 } });
}

type Fsrs6 = ReturnType<typeof createFsrs6>;
type State = ReturnType<Fsrs6["step"]>;

/** Calls `computeValue` for each scored review, with the card's state and the elapsed days. */
function replayFsrs(
  dataset: Dataset,
  weights: number[],
  computeValue: (model: Fsrs6, state: State, elapsedDays: number) => number,
): number[] {
  const model = createFsrs6(weights);
  const { card, rating } = dataset.log.columns;
  const states = dataset.log.cardIds.map((): State | null => null);
  const values: number[] = [];
  for (let row = 0; row < card.length; row++) {
    const [previousState, elapsedDays] = [states[card[row]], getElapsedDays(dataset, row)];
    if (previousState && elapsedDays > 0)
      values.push(computeValue(model, previousState, elapsedDays));
    states[card[row]] = model.step({
      memoryState: previousState,
      elapsedDays: elapsedDays,
      rating: rating[row] as 1,
    });
  }
  return values;
}

export const officialFsrs6: MemoryModel<number[]> = {
  name: "FSRS-6, official optimizer",
  fit: (training) => optimizeFsrs(buildTrainingItems(training)),
  predict: (dataset, weights) =>
    replayFsrs(dataset, weights, (model, state, elapsedDays) =>
      model.forgettingCurve(state, elapsedDays),
    ),
  areDue: (dataset, weights, retentions) =>
    retentions.map((retention) =>
      replayFsrs(dataset, weights, (model, state, elapsedDays) =>
        Number(elapsedDays >= Math.max(1, Math.round(model.nextInterval(state, retention)))),
      ),
    ),
};
