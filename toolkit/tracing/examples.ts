// The training rows: each interaction's history features, with out-of-fold item statistics.

import { groupRows, type RowGroups } from "../data/columns";
import { createPermutation, createRandom } from "../data/random";
import { FEATURE_COUNT, writeFeatures } from "./features";
import { History } from "./history";
import type { InteractionTable } from "./interactions";
import { fitItemStatistics } from "./item-statistics";

const FOLD_COUNT = 8;
const VALIDATION_FRACTION = 0.15;

/** Rows are grouped by learner, with the validation learners last. */
export interface Examples {
  /** `rows` are row indices of the table, and `starts` are each learner's offset into `rows`. */
  byLearner: RowGroups;
  matrix: Float32Array;
  labels: Float64Array;
  trainingLearnerCount: number;
}

export function buildExamples(table: InteractionTable, seed: number): Examples {
  const userCount = table.users.ids.length;
  const shuffledIndices = createPermutation(userCount, createRandom(seed));
  const byLearner = groupRows(
    table.user.map((user) => shuffledIndices[user]),
    userCount,
  );
  const { rows, starts } = byLearner;
  const matrix = new Float32Array(rows.length * FEATURE_COUNT);
  for (let fold = 0; fold < Math.min(FOLD_COUNT, userCount); fold++) {
    const statistics = fitItemStatistics(
      table,
      byLearner,
      (user) => shuffledIndices[user] % FOLD_COUNT !== fold,
    );
    for (let learnerIndex = fold; learnerIndex < userCount; learnerIndex += FOLD_COUNT) {
      const history = new History();
      for (let i = starts[learnerIndex]; i < starts[learnerIndex + 1]; i++) {
        const query = table.getQuery(rows[i]);
        history.advanceTo(query, statistics);
        writeFeatures(
          matrix.subarray(i * FEATURE_COUNT, (i + 1) * FEATURE_COUNT),
          history,
          statistics,
          query,
        );
        history.observe(query, table.correct[rows[i]], statistics);
      }
    }
  }
  const labels = new Float64Array(rows).map((row) => table.correct[row]);
  return {
    byLearner,
    matrix,
    labels,
    trainingLearnerCount: userCount - Math.round(VALIDATION_FRACTION * userCount),
  };
}
