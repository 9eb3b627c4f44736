import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { CopyButtons } from "../components/copy-buttons";
import { Panel } from "../components/panel";
import { LoadingStatus } from "../components/status";
import { useQuery } from "../components/use-query";
import { LEECH_LAPSE_COUNT } from "../formatting/recall";
import { formatCount } from "../formatting/text";
import type { Query } from "../worker/collection";
import { CardRows } from "./card-rows";
import { createCopyAction } from "./copy-cards";
import type { CollectionProps } from "./props";

const [INITIAL_ROW_COUNT, ROW_COUNT_STEP] = [5, 20];

export function Leeches({ deck, ...props }: CollectionProps & { deck: string }): VNode {
  const { collection, metadata, today } = props;
  const [limit, setLimit] = useState(INITIAL_ROW_COUNT);
  const [expandedCardId, setExpandedCardId] = useState<Query["expandedCardId"]>();
  const {
    value: view,
    error,
    isStale,
  } = useQuery((query: Query) => collection.getView(query), {
    now: metadata.now,
    day: today,
    deck,
    search: "",
    filter: "leeches",
    order: "lapses",
    limit,
    expandedCardId,
  });
  const leechCount = view?.matchingCards.cardCount ?? 0;
  const leechCountText = formatCount(leechCount, "leech", "leeches");
  const deckLabel = view && metadata.deckLabels.get(view.query.deck);
  return (
    <Panel title="Leeches" isLoading={isStale}>
      {view ? (
        <p>
          <b>
            You have {leechCount === 0 ? "no leeches" : leechCountText}
            {deckLabel && ` in ${deckLabel}`}.
          </b>{" "}
          A leech is a card that you forgot again on {LEECH_LAPSE_COUNT} days or more.
          {leechCount > 0 && " Rewording, splitting or suspending it saves time."}
        </p>
      ) : (
        <LoadingStatus text="Looking for leeches…" error={error} />
      )}
      {view && leechCount > 0 && (
        <>
          <CopyButtons actions={[createCopyAction(view.matchingCards, leechCountText)]} />
          <CardRows {...props} view={view} onExpand={setExpandedCardId} />
          {leechCount > limit && (
            <button type="button" class="link" onClick={() => setLimit(limit + ROW_COUNT_STEP)}>
              Show more
            </button>
          )}
        </>
      )}
    </Panel>
  );
}
