import Benchmark from "benchmark";

const ROUND_COUNT = 3;

export function computeMedian(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Returns each task's median Benchmark.js sample, in nanoseconds per item, where a call processes
 * `itemCount` items. Tasks are interleaved, so that a change in system load affects all of them.
 */
export function measureWarm(itemCount: number, tasks: (() => unknown)[], seconds = 1): number[] {
  const samples = tasks.map((): number[] => []);
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const [i, task] of tasks.entries()) {
      const options = { maxTime: seconds / ROUND_COUNT, minSamples: 3 };
      const { stats, error } = new Benchmark(() => task(), options).run();
      if (error) throw error;
      samples[i].push(...stats.sample);
    }
  }
  return samples.map((taskSamples) => (computeMedian(taskSamples) * 1e9) / itemCount);
}

/** Calls `task` once, and returns its result and its duration in nanoseconds per item. */
export function measureOnce<Value>(
  itemCount: number,
  task: () => Value,
): [value: Value, time: number] {
  const start = performance.now();
  const value = task();
  return [value, ((performance.now() - start) * 1e6) / itemCount];
}

/** Formats `value` with three significant digits below 100, and as an integer otherwise. */
export function formatNumber(value: number): string {
  return value < 100 ? String(Number(value.toPrecision(3))) : value.toFixed(0);
}

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeader(...cells: string[]): void {
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}

/** Throws unless each element of `actual` is within the relative `tolerance` of `expected`. */
export function assertClose(
  name: string,
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  tolerance: number,
): void {
  if (actual.length !== expected.length)
    throw new Error(`${name}: expected ${expected.length} values, got ${actual.length}`);
  for (let i = 0; i < expected.length; i++) {
    if (Math.abs(actual[i] - expected[i]) <= tolerance * Math.abs(expected[i])) continue;
    throw new Error(`${name}: expected ${expected[i]} at index ${i}, got ${actual[i]}`);
  }
}

/** Returns the minimum duration of `runCount` calls of `task`, in milliseconds. */
export async function measureMinTime(task: () => unknown, runCount = 3): Promise<number> {
  let minTime = Infinity;
  for (let run = 0; run < runCount; run++) {
    const start = performance.now();
    await task();
    minTime = Math.min(minTime, performance.now() - start);
  }
  return minTime;
}
