export interface BenchmarkResult {
  label: string;
  /** Nanoseconds per card, or milliseconds if there is no peer. */
  subjectTime: number;
  peerName?: string;
  peerTime?: number;
  /** The target for `peerTime / subjectTime`. */
  targetRatio?: number;
}

export function createResult(
  label: string,
  peerName: string,
  [subjectTime, peerTime]: number[],
  targetRatio?: number,
): BenchmarkResult {
  return { label, subjectTime, peerName, peerTime, targetRatio };
}
