// Definitions of the metrics, models and methods that reports show.

import type { Terms } from "./page";

export const SCORE_TERMS: Terms = [
  [
    "Log loss",
    "How surprised the model was by the passes and failures. 0 is perfect, and a coin scores 0.69. The verdict goes by this.",
  ],
  [
    "Due-date cost",
    "Points lost for cards forgotten before they were due, and for cards still known when due. Lower is better.",
  ],
  [
    "AUC",
    "How often a passed review had been given a better chance than a failed one. 1 is perfect, and 0.5 is guessing.",
  ],
  [
    "RMSE (bins)",
    "The usual gap between the predicted and the true pass rate, in groups of similar reviews. 0.03 is three points in a hundred.",
  ],
  [
    "Focal loss",
    "Ebisu's own variant of log loss, which stresses the surprises. Lower is better, but it favours timid predictions.",
  ],
];

const MODEL_DESCRIPTIONS: Record<string, string> = {
  scheduler:
    "This package's own model, fitted to the learner. It also reads answer times and recent form.",
  "scheduler:default":
    "This package's own model with no fit beforehand. It still adapts as the reviews come.",
  fsrs6: "FSRS-6, the model that Anki uses.",
  fsrs7: "FSRS-7, the successor to the model that Anki uses.",
  split3: "Ebisu's model of three memories that fade at different speeds.",
  ensemble: "Ebisu's model of five memories that fade at different speeds.",
  powerLaw: "Ebisu's model of one memory that fades ever more slowly.",
  v2: "Ebisu's classic model of one memory.",
  hlr: "Duolingo's half-life regression.",
  leitner: "Leitner's boxes: a pass doubles how long a card lasts, and a failure halves it.",
  pimsleur: "Pimsleur's fixed schedule, which ignores the answers.",
  logistic: "A plain regression on the passes, the failures and the days since.",
  average: "The learner's pass rate, whatever the card. A useful model must beat it.",
};

export function getModelTerms(models: readonly string[]): Terms {
  const baseNames = new Set(models.map((model) => model.replace(":fitted", "")));
  return Object.entries(MODEL_DESCRIPTIONS).filter(([name]) => baseNames.has(name));
}

export const TIME_TERMS: Terms = [
  ["MAE", "How many seconds a prediction is off, on average. The verdict goes by this."],
  ["RMSE", "The same, with large misses counting more."],
  ["MAPE", "The average miss, as a share of the true time."],
  ["Within 2 s", "The share of predictions that are off by two seconds or less. Higher is better."],
  [
    "Pearson, Spearman",
    "How the time goes with recall (R), by value and by rank. At −1, weaker cards always take longer; at 0 there is no link. Nearer the true times' figure is better.",
  ],
];

const METHOD_DESCRIPTIONS: Record<string, string> = {
  log_duration:
    "This package's own method. It follows the learner's present pace, and each card's.",
  const: "Always 7 seconds.",
  user_median: "The learner's middle time.",
  grade_median_4: "The middle time for each rating.",
  grade_median_4_4: "The middle time for each pair of last rating and this one.",
  poor_mans_fsrs: "A formula of the card's failures, reviews, days since the last, and the rating.",
  moving_avg: "An average of the last few answers.",
  fsrs_r_linear: "A straight line in FSRS-7's recall.",
  fsrs_r_ridge: "A line in recall, aimed at the mean time and held back from steep slopes.",
  fsrs_r_linear_by_grades: "A line in recall for each rating.",
  fsrs_r_grade_interact: "A line in recall whose height and slope follow the rating.",
  fsrs_one_minus_r_s_reps_d_linear:
    "A weighted sum of FSRS-7's recall, stability and difficulty, and the count of reviews.",
  fsrs_one_minus_r_s_reps_d_linear_by_grade: "A sum of those four facts for each rating.",
  fsrs_one_minus_r_s_reps_d_ridge:
    "A sum of those four facts, aimed at the mean time and held back from large weights.",
  fsrs_dsr_grade_nn: "A small neural network, trained on other learners and tuned to this one.",
};

export function getMethodTerms(methods: readonly string[]): Terms {
  return Object.entries(METHOD_DESCRIPTIONS).filter(([name]) => methods.includes(name));
}
