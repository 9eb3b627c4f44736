import type { CardId } from "ebisu-wasm";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { DECAY_HORIZON_DAYS, getRecallBand } from "../formatting/recall";
import { formatCount, formatPercent } from "../formatting/text";
import type { CardRow, SortOrder, View } from "../worker/collection";
import { CardHistory } from "./card-history";
import type { CollectionProps } from "./props";

/** Matches a front such as "[paste-1f3a.jpg] [mask 2]", which does not identify the card. */
const MEDIA_ONLY_PATTERN = /^(\[[^\]]*(\.\w+|mask \d+)\] ?)+$/;

/** Formats a row's sort key, its deck and, if the front is only media, its back. */
function formatCaption(
  { front, back, laterRecall, lapses }: CardRow,
  order: SortOrder,
  deckLabel: string | undefined,
): string {
  const sortKeyText = {
    weakest: "",
    decay: `${formatPercent(laterRecall)} after ${DECAY_HORIZON_DAYS} days`,
    lapses: `forgotten again on ${formatCount(lapses, "day")}`,
  }[order];
  return [sortKeyText, deckLabel, back && MEDIA_ONLY_PATTERN.test(front) && `Back: ${back}`]
    .filter(Boolean)
    .join(" · ");
}

interface Props extends CollectionProps {
  view: View;
  onExpand(id: CardId | undefined): void;
}

export function CardRows({ collection, metadata, view, onExpand }: Props): VNode {
  // Memoized on `view`, so that a keystroke does not re-render hundreds of unchanged rows.
  const items = useMemo(
    () =>
      view.rows.map((row) => (
        <li key={row.id} class={`recall-${getRecallBand(row.recall)}`}>
          <button
            type="button"
            class="row"
            aria-expanded={row.details !== undefined}
            onClick={() => onExpand(row.details ? undefined : row.id)}
          >
            <span class="row-text">
              <span dir="auto">{row.front}</span>{" "}
              <small>
                {formatCaption(row, view.query.order, metadata.deckLabels.get(row.deck))}
              </small>
            </span>
            <b class="badge">{formatPercent(row.recall)}</b>
          </button>
          {row.details && (
            <CardHistory
              row={row}
              details={row.details}
              hasText={metadata.hasText}
              collection={collection}
            />
          )}
        </li>
      )),
    [view],
  );
  return <ol class="card-rows">{items}</ol>;
}
