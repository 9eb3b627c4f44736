import type { VNode } from "preact";
import { CopyButtons } from "../components/copy-buttons";
import { SelectField } from "../components/fields";
import { Panel } from "../components/panel";
import { DECAY_HORIZON_DAYS, MIN_DECAY, RECALL_BANDS } from "../formatting/recall";
import { formatCount, formatInteger, formatPercent, formatShortDate } from "../formatting/text";
import type { View } from "../worker/collection";
import { CardRows } from "./card-rows";
import { createCopyAction } from "./copy-cards";
import type { CollectionViewProps } from "./props";

const ORDER_OPTIONS = [
  ["weakest", "Weakest first"],
  ["decay", "Fading fastest"],
  ["lapses", "Most missed"],
] as const;
const FILTER_OPTIONS = [
  [undefined, "All"] as const,
  ...RECALL_BANDS.map(({ key, name }) => [key, name] as const),
  ["leeches", "Leeches"] as const,
];
const LIMIT_OPTIONS = [10, 20, 50, 100, 200, 500].map((limit) => [limit, String(limit)] as const);

function formatMatchCount({ query, listedCards, matchingCards }: View): string {
  const decayText = `${formatPercent(MIN_DECAY)} or more in ${DECAY_HORIZON_DAYS} days`;
  const isByDecay = query.order === "decay";
  if (matchingCards.cardCount === 0)
    return isByDecay ? `None of these cards fades by ${decayText}.` : "No cards match.";
  const countText = `${formatInteger(listedCards.cardCount)} of ${formatCount(matchingCards.cardCount, "card")}`;
  return isByDecay ? `${countText} fading by ${decayText}` : countText;
}

export function CardList(props: CollectionViewProps): VNode {
  const { metadata, today, query, updateQuery, view, isLoading } = props;
  const { listedCards, matchingCards } = view;
  const { day } = view.query;
  const matchCount = matchingCards.cardCount;
  const copyActions = [createCopyAction(listedCards, formatCount(listedCards.cardCount, "card"))];
  if (matchCount > listedCards.cardCount)
    copyActions.push(createCopyAction(matchingCards, `all ${formatInteger(matchCount)}`));
  return (
    <Panel
      title={day === today ? "Your cards today" : `Your cards on ${formatShortDate(day)}`}
      isLoading={isLoading}
    >
      <div class="controls filters">
        <label class="field">
          <span>Search</span>
          <input
            type="search"
            placeholder={metadata.hasText ? "Front or back" : "Card id"}
            value={query.search}
            onInput={({ currentTarget }) => updateQuery({ search: currentTarget.value })}
          />
        </label>
        <SelectField
          label="Show"
          value={query.filter}
          options={FILTER_OPTIONS}
          onChange={(filter) => updateQuery({ filter })}
        />
        <SelectField
          label="Order"
          value={query.order}
          options={ORDER_OPTIONS}
          onChange={(order) => updateQuery({ order })}
        />
        <SelectField
          label="Cards listed"
          value={query.limit}
          options={LIMIT_OPTIONS}
          onChange={(limit) => updateQuery({ limit })}
        />
      </div>
      {matchCount > 0 && <CopyButtons actions={copyActions} />}
      <div class="list-header">
        <p class="muted" role="status">
          {formatMatchCount(view)}
        </p>
        {matchCount > 0 && <span class="muted">Recall</span>}
      </div>
      <div class="card-list">
        <CardRows {...props} onExpand={(expandedCardId) => updateQuery({ expandedCardId })} />
      </div>
    </Panel>
  );
}
