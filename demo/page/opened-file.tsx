import { proxy } from "comlink";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { PlannerPool } from "../components/planner-pool";
import { Progress } from "../components/status";
import { useWorker } from "../components/use-worker";
import { toDay } from "../formatting/days";
import { formatCount, formatShortDate } from "../formatting/text";
import { INITIAL_QUERY, LearnerView } from "../learner/learner-view";
import type { OpenRequest } from "../worker/load-collection";
import type { LogSnapshot } from "../worker/snapshots";
import { ExportInstructions } from "./export-instructions";

export const getRequestName = ({ files }: OpenRequest): string =>
  files.map((file) => file.name).join(", ") || "A simulated learner";

interface Props {
  request: OpenRequest;
  onOpened(): void;
  onFailed(error: Error): void;
  onChoose(): void;
}

export function OpenedFile({ request, onOpened, onFailed, onChoose }: Props): VNode {
  const { now } = request;
  const poolRef = useRef<PlannerPool>(undefined);
  useEffect(() => () => poolRef.current?.terminate(), []);
  const { value, error, progress } = useWorker(async (jobs, reportProgress) => {
    const logRead = Promise.withResolvers<{ log: LogSnapshot; planners: PlannerPool }>();
    const startPlanners = (log: LogSnapshot): void => {
      poolRef.current = new PlannerPool(log);
      logRead.resolve({ log, planners: poolRef.current });
    };
    const collection = await jobs.openCollection(
      request,
      proxy(reportProgress),
      proxy(startPlanners),
    );
    const [initialView, initialMetadata] = await Promise.all([
      collection.getView({ ...INITIAL_QUERY, now, day: toDay(now) }),
      collection.getMetadata(now),
    ]);
    return { collection, initialView, initialMetadata, ...(await logRead.promise) };
  });
  useLayoutEffect(() => {
    if (value) onOpened();
    if (error) onFailed(error);
  }, [value, error]);
  if (!value) {
    return (
      <section class="panel loading">
        <b>{getRequestName(request)}</b>
        <Progress text="Opening the file…" {...progress} />
      </section>
    );
  }
  const { reviewCount, firstDay, lastDay } = value.initialMetadata;
  return (
    <>
      <div class="file-bar">
        <p>
          <b>{getRequestName(request)}</b>{" "}
          <span class="muted">
            {formatCount(reviewCount, "review")}, from {formatShortDate(firstDay)} to{" "}
            {formatShortDate(lastDay)}
          </span>
        </p>
        <button type="button" onClick={onChoose}>
          Open another file
        </button>
        <details>
          <summary>Getting the file from Anki</summary>
          <ExportInstructions />
        </details>
      </div>
      <LearnerView {...value} />
    </>
  );
}
