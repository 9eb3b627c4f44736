// Times a 10 × 10 split3 grid search against ebisu-js. Usage: npm run bench:grid -- FILE

import { predictRecall, updateRecall } from "ebisu-js";
import type { Atom } from "ebisu-wasm";
import { gridSearch } from "ebisu-wasm/fit";
import { SUCCESSES_BY_RATING, TOTAL_BY_RATING } from "../bindings/families/ratings";
import { readLogFile } from "../toolkit/cli/files";
import { computeRatingFocalLogLikelihood } from "../toolkit/evaluation/focal";
import { collapseHistories, type GridCell } from "../toolkit/evaluation/grid";
import { assertClose, measureMinTime, printHeader, printRow } from "./harness";

const log = await readLogFile(process.argv[2] ?? "samples/simulated.csv");
const { starts, hours, rating } = collapseHistories(log);
let errorCount = 0;

function computePeerLoss(shape: number, halflife: number): number {
  let sum = 0;
  for (let card = 0; card + 1 < starts.length; card++) {
    let atom: Atom = [shape, shape, halflife];
    for (let i = starts[card] + 1; i < starts[card + 1]; i++) {
      const elapsed = hours[i] - hours[i - 1];
      const recall =
        0.35 * predictRecall(atom, elapsed, true) +
        0.35 * predictRecall([shape, shape, 5 * atom[2]], elapsed, true) +
        0.3 * predictRecall([shape, shape, 1], Math.log2(1 + elapsed / 87600), true);
      sum -= computeRatingFocalLogLikelihood(recall, rating[i]);
      try {
        const q0 = rating[i] === 2 ? 0.2 : undefined;
        atom = updateRecall(
          atom,
          SUCCESSES_BY_RATING[rating[i]],
          TOTAL_BY_RATING[rating[i]],
          elapsed,
          q0,
        );
      } catch {
        errorCount++;
      }
    }
  }
  return sum / (hours.length - starts.length + 1);
}

/** Returns the milliseconds of the first run, and the minimum of three more. */
async function measureFirstAndBest(task: () => unknown): Promise<number[]> {
  return [await measureMinTime(task, 1), await measureMinTime(task, 3)];
}

let cells: GridCell[] = [];
const subjectTimes = await measureFirstAndBest(() => {
  ({ cells } = gridSearch(log));
});
// ebisu-js logs each failed search, so mute the console. Only the grid's diagonal is timed for it.
const { log: print, error } = console;
console.log = console.error = () => {};
const diagonal = cells.filter((_, i) => i % 11 === 0);
let losses: number[] = [];
const peerTimes = await measureFirstAndBest(() => {
  errorCount = 0;
  losses = diagonal.map(({ alphaBeta, halflife }) => computePeerLoss(alphaBeta, halflife));
});
Object.assign(console, { log: print, error });
assertClose(
  "ebisu-js",
  losses,
  diagonal.map(({ loss }) => loss),
  0.02,
);
printHeader(
  "Run",
  "ebisu-wasm, ms",
  "ebisu-js, ms (ten cells × 10)",
  "Ratio",
  "ebisu-js update errors",
);
for (const [i, run] of ["First", "Best of three more"].entries()) {
  const scaledPeerTime = 10 * peerTimes[i];
  printRow(
    run,
    subjectTimes[i].toFixed(0),
    scaledPeerTime.toFixed(0),
    (scaledPeerTime / subjectTimes[i]).toFixed(1),
    errorCount,
  );
}
