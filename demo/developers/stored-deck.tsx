import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Bars, Chart } from "../components/chart";
import { LoadingStatus } from "../components/status";
import { useQuery } from "../components/use-query";
import { useWorker } from "../components/use-worker";
import { MS_PER_DAY } from "../formatting/days";
import { formatCount, formatDecimal, formatInteger } from "../formatting/text";
import type { WholeJob } from "../worker/stored-deck";

function WholeJobSummary({ job }: { job: WholeJob }): VNode {
  const { cardCount, byteCount, readingMilliseconds, loadingMilliseconds, rankingMilliseconds } =
    job;
  return (
    <p class="notice">
      The whole job took{" "}
      <b>{formatDecimal(readingMilliseconds + loadingMilliseconds + rankingMilliseconds)} ms</b> for{" "}
      {formatCount(cardCount, "card")}: {formatDecimal(readingMilliseconds)} ms to read{" "}
      {formatDecimal(byteCount / 1e6)} MB, {formatDecimal(loadingMilliseconds)} ms in{" "}
      <code>Deck.fromBytes</code>, and {formatDecimal(rankingMilliseconds)} ms in{" "}
      <code>weakest</code>.
    </p>
  );
}

/** `unitMs` is the length of the deck's time unit. Its times count from the Unix epoch. */
export function StoredDeck({ file, unitMs }: { file: Blob; unitMs: number }): VNode {
  const [now] = useState(Date.now);
  const [days, setDays] = useState(0);
  const { value, error } = useWorker(async (jobs) => {
    const deck = await jobs.openDeck(file, now / unitMs);
    return { deck, wholeJob: await deck.getWholeJob() };
  });
  const result = useQuery(
    value &&
      (async (elapsedDays: number) => ({
        elapsedDays,
        ...(await value.deck.rankCards((now + elapsedDays * MS_PER_DAY) / unitMs)),
      })),
    days,
  );
  if (!value || !result.value)
    return <LoadingStatus text="Opening the deck…" error={error ?? result.error} />;
  const { elapsedDays, weakest, histogram, rankingMilliseconds, predictingMilliseconds } =
    result.value;
  return (
    <>
      <WholeJobSummary job={value.wholeJob} />
      <label class="field">
        <span>Days from now: {elapsedDays}</span>
        <input
          type="range"
          min={0}
          max={365}
          value={days}
          onInput={({ currentTarget }) => setDays(currentTarget.valueAsNumber)}
        />
      </label>
      <p>
        Once open, it found the {weakest.length} weakest in{" "}
        <b>{formatDecimal(rankingMilliseconds)} ms</b>, and predicted every card in{" "}
        <b>{formatDecimal(predictingMilliseconds)} ms</b>.
      </p>
      <h3>Cards by their recall</h3>
      <Chart label="Cards by their recall" height={170} max={Math.max(...histogram)}>
        {(scales) => (
          <Bars
            values={histogram}
            getBinStart={(i) => i / histogram.length}
            formatTooltip={(i) => formatCount(histogram[i], "card")}
            scales={scales}
          />
        )}
      </Chart>
      <h3>The weakest</h3>
      <ol class="weakest-cards">
        {weakest.map(({ id, recall }) => (
          <li key={id}>
            <span>Card {typeof id === "number" ? formatInteger(id) : id}</span>{" "}
            <b>{(100 * recall).toFixed(2)}%</b>
          </li>
        ))}
      </ol>
    </>
  );
}
