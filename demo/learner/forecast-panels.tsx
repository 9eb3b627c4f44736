import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LogSnapshot } from "../worker/snapshots";
import { Comparison } from "./comparison";
import { ExamPanel } from "./exam";
import { FsrsWeights } from "./fsrs-weights";
import type { ForecastProps } from "./props";
import { Workloads } from "./workloads";

type Props = Omit<ForecastProps, "onSettled"> & { log: LogSnapshot };

/** The panels that compute in other workers. The FSRS fits wait, so as not to slow the forecasts. */
export function ForecastPanels({ log, ...props }: Props): VNode {
  const [hasWorkloads, setHasWorkloads] = useState(false);
  const [hasExamPlan, setHasExamPlan] = useState(false);
  const isWaiting = !(hasWorkloads && hasExamPlan);
  return (
    <>
      <div class="columns">
        <Workloads {...props} onSettled={() => setHasWorkloads(true)} />
        <ExamPanel {...props} onSettled={() => setHasExamPlan(true)} />
      </div>
      <div class="columns">
        <Comparison log={log} isWaiting={isWaiting} />
        <FsrsWeights log={log} isWaiting={isWaiting} reviewCount={props.metadata.reviewCount} />
      </div>
    </>
  );
}
