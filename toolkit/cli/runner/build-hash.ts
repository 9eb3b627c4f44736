import { hash } from "node:crypto";
import { readFileSync } from "node:fs";

export const WORKER_URL = new URL("./worker.js", import.meta.url);

/**
 * Returns a cache key that changes with any code or default that a job uses. Hashing the worker
 * suffices, since it imports all of them from chunks with content-hashed names.
 */
export function computeBuildHash(): string {
  return hash("sha256", readFileSync(WORKER_URL));
}
