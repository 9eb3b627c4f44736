import { type Remote, wrap } from "comlink";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ProgressCallback } from "../formatting/progress";
import type { Jobs } from "../worker/worker";

export interface WorkerHandle {
  jobs: Remote<Jobs>;
  /** Rejects if the worker fails, in which case its jobs never settle. */
  failure: Promise<never>;
  terminate(): void;
}

export function startWorker(): WorkerHandle {
  const worker = new Worker("worker.js", { type: "module" });
  const { promise: failure, reject } = Promise.withResolvers<never>();
  worker.addEventListener("error", () =>
    reject(new Error("the web worker failed. Reload the page and try again.")),
  );
  return { jobs: wrap<Jobs>(worker), failure, terminate: () => worker.terminate() };
}

export interface WorkerState<Value> {
  value?: Value;
  error?: Error;
  progress?: { text: string; fraction?: number };
}

/** Runs `job` once it is defined, in a new worker that is terminated when the component unmounts. */
export function useWorker<Value>(
  job: ((jobs: Remote<Jobs>, reportProgress: ProgressCallback) => Promise<Value>) | undefined,
): WorkerState<Value> {
  const [state, setState] = useState<WorkerState<Value>>({});
  useLayoutEffect(() => {
    if (!job) return;
    const { jobs, failure, terminate } = startWorker();
    const reportProgress: ProgressCallback = (text, fraction) =>
      setState((previous) => ({ ...previous, progress: { text, fraction } }));
    Promise.race([job(jobs, reportProgress), failure]).then(
      (value) => setState({ value }),
      (error: Error) => setState({ error }),
    );
    return terminate;
  }, [job === undefined]);
  return state;
}
