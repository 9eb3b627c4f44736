// Diagnostic plots of the memory models.

import * as Plot from "@observablehq/plot";
import { createInitialModels, FAMILIES } from "../evaluation/families";
import type { Grid } from "../evaluation/grid";
import { CURVE_DAYS, type ModelProfile, QUANTILE_COUNT } from "../evaluation/profile";
import {
  describeCalibration,
  describeForgetting,
  describeGrowth,
  describeLossConcentration,
} from "./answers";
import type { Section } from "./page";
import { ACCENT_COLOR, REFERENCE_COLOR } from "./style";

const PERCENT_SCALE: Plot.ScaleOptions = { domain: [0, 1], ticks: 2, tickFormat: ".0%" };
const MIN_PLOTTED_LOSS = 1e-4;
const formatCompact = new Intl.NumberFormat("en", { notation: "compact" }).format;

export function buildCalibrationSection(models: ModelProfile[]): Section {
  return {
    question: "Do the predictions come true?",
    answer: describeCalibration(models),
    text: "Reviews are grouped by the chance that the model gave them. On the diagonal, they passed just that often; below it, the model was too hopeful. Larger dots hold more reviews.",
    panels: models.map(({ model, calibration, reviews }) => ({
      title: model,
      plot: {
        x: { ...PERCENT_SCALE, label: "Predicted" },
        y: { ...PERCENT_SCALE, label: "Passed" },
        r: { domain: [0, reviews], range: [1, 10] },
        marks: [
          Plot.link([0], { x1: 0, y1: 0, x2: 1, y2: 1, stroke: REFERENCE_COLOR }),
          Plot.dot(
            calibration.map(([, bin]) => bin),
            { x: "predicted", y: "observed", r: "count", fill: ACCENT_COLOR, fillOpacity: 0.7 },
          ),
        ],
      },
    })),
  };
}

/** Builds one line panel per model, with the first model's line as a background reference. */
function buildLinePanels(
  models: ModelProfile[],
  getPoints: (model: ModelProfile) => [number, number][],
  scales: Plot.PlotOptions,
): Section["panels"] {
  return models.map((model) => ({
    title: model.model,
    plot: {
      ...scales,
      marks: [
        Plot.line(getPoints(models[0]), { stroke: REFERENCE_COLOR, strokeWidth: 3 }),
        Plot.line(getPoints(model), { stroke: ACCENT_COLOR }),
      ],
    },
  }));
}

export function buildForgettingCurveSection(models: ModelProfile[]): Section {
  return {
    question: "How fast does each model expect a card to fade?",
    answer: describeForgetting(models),
    text: `The chance of recalling a card that was rated Good, and Good again three days later, as the days pass. The grey line is ${models[0].model}.`,
    panels: buildLinePanels(
      models,
      ({ curve }) => curve.map((recall, i) => [CURVE_DAYS[i], recall]),
      {
        x: { label: "Days", type: "log", ticks: [1, 10, 100, 1000], tickFormat: "d" },
        y: { ...PERCENT_SCALE, label: "Recall" },
      },
    ),
  };
}

export function buildCardLossSection(models: ModelProfile[]): Section {
  const maxLoss = Math.max(10, ...models.flatMap(({ cardLosses }) => cardLosses));
  return {
    question: "Is the error spread over all cards, or a few?",
    answer: describeLossConcentration(models[0]),
    text: `Cards are sorted from the best predicted to the worst, by their summed focal loss. Lower is better, and a step marks the cards that surprised the model. The grey line is ${models[0].model}.`,
    panels: buildLinePanels(
      models,
      ({ cardLosses }) =>
        cardLosses.map((loss, i) => [i / QUANTILE_COUNT, Math.max(loss, MIN_PLOTTED_LOSS)]),
      {
        x: { ...PERCENT_SCALE, label: "Cards" },
        y: {
          label: "Focal loss",
          type: "log",
          domain: [MIN_PLOTTED_LOSS, maxLoss],
          ticks: [0.001, 0.1, 10],
          tickFormat: String,
        },
      },
    ),
  };
}

export function buildGridSection({ model, cells, best }: Grid, learnerName: string): Section {
  const cellChannels = { x: "halflife", y: "alphaBeta" };
  return {
    question: `Where should ${model} start a new card?`,
    answer: `At a halflife of ${best.halflife.toLocaleString("en")} hours, with α = β = ${best.alphaBeta}.`,
    text: `For apps that use Ebisu: its focal loss on ${learnerName}, by the first guess at a card's halflife (the time until recall is 50%) and the confidence in that guess (α = β). A fainter cell is better, and the best is outlined.`,
    plot: (isNarrow) => ({
      height: 360,
      marginLeft: 36,
      marginRight: 0,
      marginTop: 24,
      marginBottom: 42,
      x: {
        label: "First halflife, hours",
        type: "band",
        tickFormat: (halflife: number, i) =>
          isNarrow && i % 2 === 1 ? "" : formatCompact(halflife),
      },
      y: { label: "α = β", labelAnchor: "top", type: "band", reverse: true },
      opacity: {
        type: "log",
        domain: [best.loss, 8 * best.loss],
        range: [0.04, 0.55],
        clamp: true,
      },
      marks: [
        Plot.cell(cells, { ...cellChannels, fill: ACCENT_COLOR, fillOpacity: "loss" }),
        Plot.cell([best], { ...cellChannels, stroke: "currentColor", strokeWidth: 2 }),
        Plot.text(isNarrow ? [best] : cells, {
          ...cellChannels,
          text: ({ loss }) => (isNarrow ? loss.toFixed(2).replace(/^0/, "") : loss.toFixed(3)),
          fontSize: isNarrow ? 11 : 12,
        }),
      ],
    }),
  };
}

export function buildGrowthSection(): Section {
  const lines = Object.entries(FAMILIES).map(([title, config]) => {
    const { family } = config;
    let model = createInitialModels(config, 100)[0] as object;
    const initialHalflife = family.modelToPercentileDecay(model);
    const points = Array.from({ length: 21 }, (_, passCount): [number, number] => {
      if (passCount > 0) model = family.updateRecall(model, 1, 1, 100) as object;
      return [passCount, family.modelToPercentileDecay(model) / initialHalflife];
    });
    return { title, points };
  });
  const maxGrowth = Math.max(
    ...lines.flatMap(({ points }) => points.map(([, growthFactor]) => growthFactor)),
  );
  return {
    question: "Does cramming fool Ebisu's models?",
    answer: describeGrowth(lines),
    text: "How many times longer each thinks a memory lasts, after a pass every 100 hours. Such passes prove little, so growth should be slow. This uses no log.",
    panels: lines.map(({ title, points }) => ({
      title,
      plot: {
        x: { label: "Passes", ticks: 2 },
        y: {
          label: "Growth",
          type: "log",
          domain: [1, maxGrowth],
          ticks: [1, 100, 1e4, 1e6].filter((tick) => tick <= maxGrowth),
          tickFormat: formatCompact,
          grid: true,
        },
        marks: [Plot.line(points, { stroke: ACCENT_COLOR })],
      },
    })),
  };
}
