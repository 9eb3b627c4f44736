import type { Remote } from "comlink";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Panel } from "../components/panel";
import type { PlannerPool } from "../components/planner-pool";
import { ErrorMessage } from "../components/status";
import { useExpiry } from "../components/use-expiry";
import { useQuery } from "../components/use-query";
import { toDay } from "../formatting/days";
import { ALL_DECKS } from "../formatting/decks";
import type { Collection, CollectionMetadata, Query, View } from "../worker/collection";
import type { LogSnapshot } from "../worker/snapshots";
import { CardList } from "./card-list";
import { DeckList } from "./deck-list";
import { ForecastPanels } from "./forecast-panels";
import { Leeches } from "./leeches";
import { Summary } from "./summary";
import { Timeline } from "./timeline";

export const INITIAL_QUERY: Omit<Query, "now" | "day"> = {
  deck: ALL_DECKS,
  search: "",
  filter: undefined,
  order: "weakest",
  limit: 10,
  expandedCardId: undefined,
};

interface Props {
  collection: Remote<Collection>;
  initialMetadata: CollectionMetadata;
  initialView: View;
  log: LogSnapshot;
  planners: PlannerPool;
}

export function LearnerView({
  collection,
  initialMetadata,
  initialView,
  log,
  planners,
}: Props): VNode {
  const [{ metadata, query }, setState] = useState({
    metadata: initialMetadata,
    query: initialView.query,
  });
  const updateQuery = (changes: Partial<Query>): void =>
    setState((previous) => ({ ...previous, query: { ...previous.query, ...changes } }));
  useExpiry(metadata.expiryTime, async (now) => {
    const metadata = await collection.getMetadata(now);
    setState(({ query }) => {
      const day = query.day === toDay(query.now) ? toDay(now) : query.day;
      return { metadata, query: { ...query, now, day } };
    });
  });
  const result = useQuery((nextQuery: Query) => collection.getView(nextQuery), query);
  const history = useQuery(
    ([deck, now]: [string, number]) => collection.getRecallHistory(deck, now),
    [query.deck, query.now],
  );
  const collectionProps = { collection, metadata, today: toDay(metadata.now) };
  const viewProps = {
    ...collectionProps,
    query,
    updateQuery,
    view: result.value ?? initialView,
    isLoading: result.isStale,
  };
  if (result.error !== undefined)
    return <ErrorMessage>That did not work: {result.error.message}</ErrorMessage>;
  return (
    <div class="stack">
      <Summary {...viewProps} />
      <div class="columns">
        <div class="stack">
          <Timeline {...viewProps} history={history} />
          <DeckList {...viewProps} />
        </div>
        <CardList {...viewProps} />
      </div>
      <ForecastPanels {...collectionProps} log={log} planners={planners} deck={query.deck} />
      <div class="columns">
        <Leeches {...collectionProps} deck={query.deck} />
        <Panel title="About these figures">
          <p>
            A card's <b>recall</b> is the chance that you would get it right if you were asked. A
            model learns it from your own answers. The number of cards that you know is the sum of
            those chances.
          </p>
          <ul class="notes">
            {metadata.notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
            <li>
              The forecasts use this model's due dates, which differ from Anki's. A card's gaps grow
              only so fast, so some fall due while their recall is still above the retention.
            </li>
            <li>Nothing is stored or sent. Export again from Anki to see later reviews.</li>
          </ul>
        </Panel>
      </div>
    </div>
  );
}
