/** Appears near the start of every report, and identifies a file as a report. */
export const REPORT_TITLE = "<title>ebisu-wasm report</title>";

export const EVALUATION_HEADING = "Which model predicts forgetting best?";
export const TIME_HEADING = "Which method predicts review times best?";
