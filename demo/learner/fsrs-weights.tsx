import type { VNode } from "preact";
import { CopyButtons } from "../components/copy-buttons";
import { Panel } from "../components/panel";
import { LoadingStatus } from "../components/status";
import { useWorker } from "../components/use-worker";
import { formatCount } from "../formatting/text";
import type { LogSnapshot } from "../worker/snapshots";

/** Anki's deck options show this many decimals. */
const WEIGHT_DECIMALS = 4;

interface Props {
  log: LogSnapshot;
  reviewCount: number;
  isWaiting: boolean;
}

export function FsrsWeights({ log, reviewCount, isWaiting }: Props): VNode {
  const { value: result, error } = useWorker(
    isWaiting ? undefined : (jobs) => jobs.fitFsrsWeights(log),
  );
  const text = result?.value?.map((weight) => weight.toFixed(WEIGHT_DECIMALS)).join(", ");
  return (
    <Panel title="Your parameters for Anki" isLoading={!result && error === undefined}>
      {!result && <LoadingStatus text="Fitting FSRS-6 to your reviews…" error={error} />}
      {result?.reason && <p>They cannot be fitted, as there is {result.reason}.</p>}
      {text && (
        <>
          <p>
            These FSRS-6 parameters are fitted to the {formatCount(reviewCount, "review")} in this
            file. In Anki, open a deck's <b>Options</b>, turn on <b>FSRS</b>, and paste them into{" "}
            <b>FSRS parameters</b>.
          </p>
          <code class="weights">{text}</code>
          <CopyButtons
            actions={[
              {
                label: "Copy the parameters",
                text,
                textLabel: "FSRS parameters",
                instructions: "Keep a copy of the old ones, in case you want to go back.",
              },
            ]}
          />
          <p class="hint">
            They need an Anki that has FSRS-6. With few reviews, they stay near its defaults.
          </p>
        </>
      )}
    </Panel>
  );
}
