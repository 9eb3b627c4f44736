import type { Remote } from "comlink";
import type { Planner } from "../worker/planner";
import type { LogSnapshot } from "../worker/snapshots";
import { startWorker, type WorkerHandle } from "./use-worker";

/**
 * One core is left to the collection's worker. Each planner compiles the library and fits its own
 * duration predictor, so more than four would mostly repeat that work.
 */
const MAX_WORKER_COUNT = Math.max(Math.min(navigator.hardwareConcurrency - 1, 4), 1);

interface PoolWorker extends WorkerHandle {
  planner: Promise<Remote<Planner>>;
}

/** Runs forecasts in parallel. Workers start on demand, apart from the first. */
export class PlannerPool {
  private readonly workers: PoolWorker[] = [];
  private readonly idleWorkers: PoolWorker[];
  private readonly waitingJobs: ((worker: PoolWorker) => void)[] = [];

  constructor(private readonly log: LogSnapshot) {
    // With no spare core, an early start would delay the first ranking.
    this.idleWorkers = MAX_WORKER_COUNT > 1 ? [this.addWorker()] : [];
  }

  /** A job with `hasPriority` starts before those that are waiting. */
  async runJob<Value>(
    job: (planner: Remote<Planner>) => Promise<Value>,
    hasPriority = false,
  ): Promise<Value> {
    const worker = await this.acquireWorker(hasPriority);
    try {
      return await Promise.race([worker.planner.then(job), worker.failure]);
    } finally {
      const startNextJob = this.waitingJobs.shift();
      if (startNextJob) startNextJob(worker);
      else this.idleWorkers.push(worker);
    }
  }

  terminate(): void {
    for (const worker of this.workers) worker.terminate();
  }

  private addWorker(): PoolWorker {
    const handle = startWorker();
    const worker = { ...handle, planner: handle.jobs.createPlanner(this.log) };
    this.workers.push(worker);
    return worker;
  }

  private async acquireWorker(hasPriority: boolean): Promise<PoolWorker> {
    const idleWorker = this.idleWorkers.pop();
    if (idleWorker) return idleWorker;
    if (this.workers.length < MAX_WORKER_COUNT) return this.addWorker();
    return new Promise((resolve) => this.waitingJobs[hasPriority ? "unshift" : "push"](resolve));
  }
}
