import { proxy } from "comlink";
import type { Comparison as ComparisonResult } from "ebisu-wasm/fit";
import type { VNode } from "preact";
import { Meter } from "../components/meter";
import { Panel } from "../components/panel";
import { LoadingStatus } from "../components/status";
import { useWorker } from "../components/use-worker";
import { describePair, MODEL_LABELS } from "../formatting/models";
import { formatCount } from "../formatting/text";
import type { LogSnapshot } from "../worker/snapshots";

const PROGRESS_TEXT = "Fitting each model to your reviews…";

function ComparisonSummary({ comparisons }: { comparisons: ComparisonResult[] }): VNode {
  const scoresByModel = new Map(
    comparisons.flatMap(({ scores }) => scores).map((score) => [score.model, score]),
  );
  const scores = [...scoresByModel.values()].sort((a, b) => a.logLoss - b.logLoss);
  const findings = comparisons.flatMap(({ verdict }) =>
    verdict.prediction ? describePair(verdict.prediction) : [],
  );
  return (
    <>
      {findings.map(({ headline, detail }) => (
        <p key={headline}>
          <b>{headline}</b> {detail}
        </p>
      ))}
      <ul class="result-list">
        {scores.map(({ model, logLoss }) => (
          <li key={model}>
            <span class="row-text">
              {MODEL_LABELS[model].name} <small>{MODEL_LABELS[model].description}</small>
            </span>
            <b>{logLoss.toFixed(3)}</b>
            <Meter fraction={logLoss / scores[scores.length - 1].logLoss} />
          </li>
        ))}
      </ul>
      <p class="hint">
        A shorter bar is a smaller error (log loss). Each model predicted{" "}
        {formatCount(scores[0].reviews, "review")} from the whole file, having been fitted only to
        your earlier ones.
      </p>
    </>
  );
}

export function Comparison({ log, isWaiting }: { log: LogSnapshot; isWaiting: boolean }): VNode {
  const {
    value: fitResult,
    error,
    progress,
  } = useWorker(
    isWaiting
      ? undefined
      : (jobs, reportProgress) =>
          jobs.compareModels(
            log,
            proxy((fraction: number) => reportProgress(PROGRESS_TEXT, fraction)),
          ),
  );
  const comparisons = fitResult?.value ?? [];
  // The sample size requirements do not depend on the baseline.
  const verdict = comparisons[0]?.verdict;
  return (
    <Panel title="This model or FSRS?" isLoading={!fitResult && error === undefined}>
      {!fitResult && <LoadingStatus text={PROGRESS_TEXT} {...progress} error={error} />}
      {verdict?.prediction && <ComparisonSummary comparisons={comparisons} />}
      {fitResult && !verdict?.prediction && (
        <p>
          <b>There is too little to judge.</b>{" "}
          {verdict?.explanation ?? `There is ${fitResult.reason}.`}
        </p>
      )}
    </Panel>
  );
}
