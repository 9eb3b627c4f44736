import type { RetentionPolicy } from "ebisu-wasm";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { BoundedInput, SelectField } from "../components/fields";
import { Panel } from "../components/panel";
import { LoadingStatus } from "../components/status";
import { useQuery } from "../components/use-query";
import { formatPercent } from "../formatting/text";
import { describeSaving } from "../formatting/workload";
import type { Workload, WorkloadQuery } from "../worker/workload";
import type { ForecastProps } from "./props";
import { WorkloadDetails, WorkloadTable } from "./workload-table";

const RETENTIONS = [0.7, 0.8, 0.85, 0.9, 0.95, 0.97];
const HORIZON_OPTIONS = [
  [30, "30 days"],
  [90, "90 days"],
  [365, "A year"],
] as const;

interface TableQuery extends Omit<WorkloadQuery, "retention"> {
  deck: string;
  now: number;
  retentions: number[];
}

export function Workloads(props: ForecastProps): VNode {
  const { collection, planners, metadata, deck, today, onSettled } = props;
  const [days, setDays] = useState<number>(90);
  const [selectedBacklogDays, setBacklogDays] = useState(14);
  const backlogDays = Math.min(selectedBacklogDays, days);
  const [newCardsPerDay, setNewCardsPerDay] = useState(0);
  const [retention, setRetention] = useState(0.9);
  const forecastRows = async ({
    deck,
    now,
    retentions,
    ...query
  }: TableQuery): Promise<Workload[]> => {
    const snapshot = await collection.createDeckSnapshot(deck, now, true);
    return Promise.all(
      retentions.map((retention) =>
        planners.runJob((planner) => planner.forecastWorkload(snapshot, { ...query, retention })),
      ),
    );
  };
  const createQuery = (retentionPolicy: RetentionPolicy, retentions: number[]): TableQuery => ({
    deck,
    now: metadata.now,
    days,
    backlogDays,
    newCardsPerDay,
    retentionPolicy,
    retentions,
  });
  const adaptive = useQuery(forecastRows, createQuery("adaptive", RETENTIONS));
  const fixed = useQuery(forecastRows, createQuery("fixed", [retention]));
  const isStale = adaptive.isStale || fixed.isStale;
  useEffect(() => {
    if (!isStale) onSettled();
  }, [isStale]);
  const { value: workloads } = adaptive;
  return (
    <Panel title="What each retention costs" isLoading={isStale}>
      <p class="hint">
        Retention is how often you aim to get a card right when it is due. Here it is adaptive:
        lower for cards that fade fast, and higher for those that last. Each row starts today, for{" "}
        {metadata.deckLabels.get(deck) ?? "all your cards"}, and includes catching up.
      </p>
      <div class="controls">
        <SelectField label="Look ahead" value={days} options={HORIZON_OPTIONS} onChange={setDays} />
        <BoundedInput
          label="Days to catch up"
          type="number"
          value={backlogDays}
          min={1}
          max={days}
          onChange={setBacklogDays}
        />
        <BoundedInput
          label="New cards a day"
          type="number"
          value={newCardsPerDay}
          min={0}
          max={200}
          onChange={setNewCardsPerDay}
        />
      </div>
      {workloads ? (
        <>
          <WorkloadTable workloads={workloads} retention={retention} onSelect={setRetention} />
          <WorkloadDetails workload={workloads[RETENTIONS.indexOf(retention)]} today={today} />
          <p class="notice saving">
            <b>A fixed {formatPercent(retention)} for every card</b>, as in Anki,{" "}
            {isStale || !fixed.value
              ? `is being simulated${fixed.error ? `, but that did not work: ${fixed.error.message}` : "…"}`
              : describeSaving(fixed.value[0], workloads)}
          </p>
        </>
      ) : (
        <LoadingStatus text="Simulating the coming days…" error={adaptive.error} />
      )}
    </Panel>
  );
}
