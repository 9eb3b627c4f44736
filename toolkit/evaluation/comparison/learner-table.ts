import { formatFixed, type Table } from "../../data/table";
import { formatPercent } from "../../data/text";
import { formatInterval } from "./format";
import { type Standing, selectCompetitors } from "./ranking";

export interface LearnerRow {
  name: string;
  reviewCount: number;
  ranking: Standing | null;
  /** The error of each model, by model name. */
  errors: Map<string, number>;
}

/**
 * Builds one row per learner, with that learner's comparison result and the error of each of
 * `modelNames`.
 */
export function formatLearnerTable(
  rows: readonly LearnerRow[],
  modelNames: readonly string[],
  digits: number,
): Table {
  return [
    ["Learner", "Reviews", "Best", "Lead", "Finding", ...modelNames],
    ...rows.map(({ name, reviewCount, ranking, errors }) => [
      name,
      reviewCount.toLocaleString("en"),
      ranking?.best ?? "",
      ranking ? `${formatPercent(ranking.rival.gain)} over ${ranking.rival.over}` : "",
      ranking
        ? `${ranking.isClear ? "clear" : "close"} (${formatInterval(ranking.rival)})`
        : errors.size < 2
          ? "no rival"
          : "too little to judge",
      ...modelNames.map((model) => formatFixed(errors.get(model) ?? null, digits)),
    ]),
  ];
}

/**
 * Returns the best model and the runner-up. If `ranking` is null, they are selected from
 * `rankedModels` by the same rule.
 */
export function getTopModels(ranking: Standing | null, rankedModels: readonly string[]): string[] {
  if (ranking) return [ranking.best, ranking.rival.over];
  const [best, ...otherModels] = rankedModels;
  const competitors = selectCompetitors({ best, leads: otherModels.map((over) => ({ over })) });
  return [best, ...competitors.slice(0, 1).map(({ over }) => over)];
}
