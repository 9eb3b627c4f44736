import type { Remote } from "comlink";
import type { PlannerPool } from "../components/planner-pool";
import type { Day } from "../formatting/days";
import type { Collection, CollectionMetadata, Query, View } from "../worker/collection";

export interface CollectionProps {
  collection: Remote<Collection>;
  metadata: CollectionMetadata;
  /** The day of `metadata.now`. */
  today: Day;
}

/** Props shared by the components that display the result of the page's query. */
export interface CollectionViewProps extends CollectionProps {
  /** The current values of the controls. */
  query: Query;
  updateQuery(changes: Partial<Query>): void;
  /** The latest result, which may be for an earlier query: see `view.query`. */
  view: View;
  isLoading: boolean;
}

/** Props shared by the forecast panels. Forecasts always start from `today`. */
export interface ForecastProps extends CollectionProps {
  planners: PlannerPool;
  deck: string;
  /** Called whenever the panel has a current result or an error. */
  onSettled(): void;
}
