import { proxy } from "comlink";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Meter } from "../components/meter";
import { Panel } from "../components/panel";
import { LoadingStatus } from "../components/status";
import { useWorker } from "../components/use-worker";
import { formatDecimal } from "../formatting/text";
import type { BenchmarkResult } from "../worker/benchmark";

function TimingList({ title, timings }: BenchmarkResult): VNode {
  const peerTiming = timings[timings.length - 1];
  const maxMilliseconds = Math.max(...timings.map(({ milliseconds }) => milliseconds));
  return (
    <div>
      <h3>{title}</h3>
      <ul class="result-list">
        {timings.map(({ name, milliseconds }) => (
          <li key={name}>
            <span class="row-text">
              {name}{" "}
              {name !== peerTiming.name && (
                <small>{formatDecimal(peerTiming.milliseconds / milliseconds)} times as fast</small>
              )}
            </span>
            <b>{formatDecimal(milliseconds)} ms</b>
            <Meter fraction={milliseconds / maxMilliseconds} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function BenchmarkRun(): VNode {
  const {
    value: results,
    error,
    progress,
  } = useWorker((jobs, reportProgress) => jobs.runBenchmark(proxy(reportProgress)));
  if (!results) return <LoadingStatus text="Starting the race…" {...progress} error={error} />;
  return (
    <>
      {results.map((result) => (
        <TimingList key={result.title} {...result} />
      ))}
    </>
  );
}

export function Benchmark(): VNode {
  const [runCount, setRunCount] = useState(0);
  return (
    <Panel title="Race against ebisu-js and ts-fsrs">
      <p class="hint">
        Each contestant gets the same cards, and their answers must agree. The pure backend is the
        fallback where WebAssembly cannot run. A shorter bar is faster.
      </p>
      <div class="controls">
        <button type="button" class="primary" onClick={() => setRunCount(runCount + 1)}>
          Start the race
        </button>
      </div>
      {runCount > 0 && <BenchmarkRun key={runCount} />}
    </Panel>
  );
}
