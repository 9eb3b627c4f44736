// Jobs that would block the main thread. Each runs in its own worker and imports its code lazily.

import { expose, proxy } from "comlink";
import type { ProgressCallback } from "../formatting/progress";
import type { OpenRequest } from "./load-collection";
import type { LogSnapshot } from "./snapshots";

const jobs = {
  async openCollection(
    request: OpenRequest,
    reportProgress: ProgressCallback,
    onLogRead: (log: LogSnapshot) => void,
  ) {
    const { openCollection } = await import("./load-collection");
    return proxy(await openCollection(request, reportProgress, onLogRead));
  },
  async previewTable(file: File) {
    return (await import("./table-preview")).previewTable(file);
  },
  async createPlanner(log: LogSnapshot) {
    return proxy(await (await import("./planner")).loadPlanner(log));
  },
  async compareModels(log: LogSnapshot, onProgress: (fraction: number) => void) {
    return (await import("./comparison")).runComparison(log, onProgress);
  },
  async fitFsrsWeights(log: LogSnapshot) {
    return (await import("./fsrs-weights")).fitFsrsWeights(log);
  },
  async generateDeck(size: number, now: number, reportProgress: ProgressCallback) {
    return (await import("./generated-deck")).generateDeck(size, now, reportProgress);
  },
  async openDeck(file: Blob, now: number) {
    return proxy(await (await import("./stored-deck")).openDeck(file, now));
  },
  async runBenchmark(reportProgress: ProgressCallback) {
    return (await import("./benchmark")).runBenchmark(reportProgress);
  },
};

export type Jobs = typeof jobs;

expose(jobs);
