import { proxy } from "comlink";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { SelectField } from "../components/fields";
import { Panel } from "../components/panel";
import { LoadingStatus } from "../components/status";
import { useWorker } from "../components/use-worker";
import { MS_PER_DAY } from "../formatting/days";
import { formatCount } from "../formatting/text";
import { StoredDeck } from "./stored-deck";

const MS_PER_HOUR = 3_600_000;
const DECK_SIZE_OPTIONS = [1_000, 100_000, 1_000_000].map(
  (size) => [size, formatCount(size, "card")] as const,
);
const TIME_UNIT_OPTIONS = [
  [MS_PER_HOUR, "Hours"],
  [MS_PER_DAY, "Days"],
  [1000, "Seconds"],
  [1, "Milliseconds"],
] as const;

function saveFile(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

function showFilePicker(onSelect: (file: File) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => input.files?.[0] && onSelect(input.files[0]));
  input.click();
}

function Generation({ size }: { size: number }): VNode {
  const {
    value: file,
    error,
    progress,
  } = useWorker((jobs, reportProgress) =>
    jobs.generateDeck(size, Date.now() / MS_PER_HOUR, proxy(reportProgress)),
  );
  if (!file) return <LoadingStatus text="Generating the cards…" {...progress} error={error} />;
  return (
    <>
      <StoredDeck file={file} unitMs={MS_PER_HOUR} />
      <button type="button" class="link" onClick={() => saveFile(file, `split3-${size}.deck`)}>
        Save this deck
      </button>
    </>
  );
}

export function GeneratedDeck(): VNode {
  const [size, setSize] = useState(1_000_000);
  const [unitMs, setUnitMs] = useState<number>(MS_PER_HOUR);
  // `source` is a file, or the size to generate. Each click has a new key, so it always restarts.
  const [run, setRun] = useState<{ key: number; source: File | number }>();
  const startRun = (source: File | number): void =>
    setRun((previous) => ({ key: (previous?.key ?? 0) + 1, source }));
  return (
    <Panel title="Rank a million cards">
      <p class="hint">
        Generate a <code>Deck</code> of split3 models, or open the result of your own{" "}
        <code>deck.toBytes()</code>. A new worker then reads the bytes, loads them and finds the
        weakest cards, as an app does when it starts.
      </p>
      <div class="controls">
        <SelectField
          label="Deck size"
          value={size}
          options={DECK_SIZE_OPTIONS}
          onChange={setSize}
        />
        <button type="button" class="primary" onClick={() => startRun(size)}>
          Generate
        </button>
        <button type="button" onClick={() => showFilePicker(startRun)}>
          Open a stored deck
        </button>
      </div>
      {typeof run?.source === "number" && <Generation key={run.key} size={run.source} />}
      {run?.source instanceof File && (
        <>
          <SelectField
            label="Unit of its times, from 1970"
            value={unitMs}
            options={TIME_UNIT_OPTIONS}
            onChange={setUnitMs}
          />
          <StoredDeck key={`${run.key} ${unitMs}`} file={run.source} unitMs={unitMs} />
        </>
      )}
    </Panel>
  );
}
