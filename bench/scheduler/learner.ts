import type { Dataset } from "../../toolkit/evaluation/dataset";

export interface Learner {
  name: string;
  dataset: Dataset;
}

export const RETENTION_POLICIES = ["adaptive", "fixed"] as const;
