// Ebisu's grid search: a family's loss for each pair of initial α = β and initial halflife.

import { checkList } from "../../bindings/checks/lists";
import { checkHalflife, checkShape } from "../../bindings/checks/models";
import { checkOptionNames, describeValue } from "../../bindings/checks/values";
import { type Histories, replayFamily } from "../../bindings/families/replay";
import { filterRows, groupRows } from "../data/columns";
import { computeLogLikelihood } from "../learning/losses";
import { selectRows, toLog } from "../reviews/builder";
import type { ReviewLog } from "../reviews/log";
import { HOUR, type ReviewInput } from "../reviews/review";
import { formatIncompleteClause, selectFittableCards } from "../reviews/select";
import { createInitialModels, FAMILIES } from "./families";
import { computeRatingFocalLogLikelihood } from "./focal";
import { toHistories } from "./histories";

export interface GridOptions {
  /** "split3", "ensemble", "powerLaw" or "v2". Default "split3". */
  model?: string;
  /** Default "focal". */
  loss?: "focal" | "log";
  /** Default: 10 values from 1.25 to 8. */
  alphaBetas?: readonly number[];
  /** In hours. Default: 10 values from 4 to 131,072. */
  halflives?: readonly number[];
  /** Called after each cell with the completed `fraction`, from 0 to 1. */
  onProgress?(fraction: number): void;
}

export interface GridCell {
  alphaBeta: number;
  halflife: number;
  /** The mean loss per quiz. */
  loss: number;
}

export interface Grid {
  model: string;
  loss: "focal" | "log";
  quizzes: number;
  cells: GridCell[];
  best: GridCell;
}

const ALPHA_BETAS = [1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6, 8];
const HALFLIVES = [4, 12, 40, 128, 400, 1300, 4100, 13000, 41000, 131072];
const MIN_RUN_SEPARATION_MS = 4 * HOUR;

/**
 * Replaces each run of a card's reviews less than four hours apart with its first failure, or with
 * its first review if none failed.
 */
export function collapseHistories({ columns, cardIds, length }: ReviewLog): Histories {
  const { card, time, rating } = columns;
  const lastTimes = new Float64Array(cardIds.length).fill(-Infinity);
  const selectedRows = new Int32Array(cardIds.length);
  const isSelected = new Uint8Array(length);
  for (let row = 0; row < length; row++) {
    const cardIndex = card[row];
    const startsRun = time[row] - lastTimes[cardIndex] >= MIN_RUN_SEPARATION_MS;
    lastTimes[cardIndex] = time[row];
    if (!startsRun && (rating[row] > 1 || rating[selectedRows[cardIndex]] === 1)) continue;
    if (!startsRun) isSelected[selectedRows[cardIndex]] = 0;
    selectedRows[cardIndex] = row;
    isSelected[row] = 1;
  }
  const collapsedLog = selectRows(
    columns,
    cardIds,
    filterRows(length, (row) => isSelected[row] === 1),
  );
  return toHistories(collapsedLog.columns, groupRows(collapsedLog.columns.card, cardIds.length));
}

function checkAxis(name: string, values: readonly number[], checkValue: typeof checkShape): void {
  if (checkList(name, values) === 0) throw new RangeError(`${name} must not be empty`);
  for (const value of values) checkValue(name, value);
}

/**
 * Computes one Ebisu family's loss for each initial α = β and halflife (hours). Review times are
 * epoch milliseconds. Throws for an invalid review or option, or if no card has two reviews at
 * least four hours apart.
 * @example gridSearch(log, { model: "v2", loss: "log" }).best; // { alphaBeta, halflife, loss }
 */
export function gridSearch(reviews: Iterable<ReviewInput>, options: GridOptions = {}): Grid {
  checkOptionNames(options, ["model", "loss", "alphaBetas", "halflives", "onProgress"]);
  const {
    model = "split3",
    loss = "focal",
    alphaBetas = ALPHA_BETAS,
    halflives = HALFLIVES,
  } = options;
  if (!Object.hasOwn(FAMILIES, model)) {
    throw new RangeError(
      `model must be one of ${Object.keys(FAMILIES).join(", ")}, but is ${describeValue(model)}`,
    );
  }
  if (loss !== "focal" && loss !== "log")
    throw new RangeError(`loss must be "focal" or "log", but is ${describeValue(loss)}`);
  checkAxis("alphaBetas", alphaBetas, checkShape);
  checkAxis("halflives", halflives, checkHalflife);

  const log = selectFittableCards(toLog(reviews));
  const histories = collapseHistories(log);
  const { hours, rating, starts } = histories;
  const queryHours = hours.map((hour, i) => hour - hours[i - 1]);
  for (const start of starts) queryHours[start] = Number.NaN;
  const quizIndices = filterRows(hours.length, (i) => queryHours[i] >= 0);
  if (quizIndices.length === 0)
    throw new RangeError(
      `reviews must include a card with two reviews at least 4 hours apart${formatIncompleteClause(log)}`,
    );
  const predictions = new Float64Array(hours.length);

  const cells: GridCell[] = [];
  for (const alphaBeta of alphaBetas) {
    for (const halflife of halflives) {
      const config = FAMILIES[model];
      replayFamily(config.family, createInitialModels(config, halflife, alphaBeta), histories, {
        queryHours,
        predictions,
      });
      let totalLoss = 0;
      for (const i of quizIndices) {
        totalLoss -=
          loss === "focal"
            ? computeRatingFocalLogLikelihood(predictions[i], rating[i])
            : computeLogLikelihood(predictions[i], rating[i] > 1 ? 1 : 0);
      }
      cells.push({ alphaBeta, halflife, loss: totalLoss / quizIndices.length });
      options.onProgress?.(cells.length / (alphaBetas.length * halflives.length));
    }
  }
  const best = cells.reduce((a, b) => (b.loss < a.loss ? b : a));
  return { model, loss, quizzes: quizIndices.length, cells, best };
}
