import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Day, MS_PER_DAY } from "../formatting/days";
import { DECAY_HORIZON_DAYS, RECALL_BANDS } from "../formatting/recall";
import {
  formatCount,
  formatInteger,
  formatList,
  formatLongDate,
  formatPercent,
  formatRelativeDay,
} from "../formatting/text";
import type { View } from "../worker/collection";
import { DeckField } from "./deck-field";
import type { CollectionViewProps } from "./props";

/** After this many days without a review, the file is probably an outdated export. */
const STALE_FILE_DAYS = 14;

type Figures = Pick<View, "totals"> & { query: Pick<View["query"], "day"> };

function formatHeadline(
  { query: { day }, totals: { cardCount, expectedRecallCount } }: Figures,
  today: Day,
  deckLabel: string | undefined,
): string {
  const dateText = day === today ? "Today" : `On ${formatLongDate(day)}`;
  const deckText = deckLabel === undefined ? "" : ` in ${deckLabel}`;
  if (cardCount === 0) return `${dateText} you had not yet studied any of these cards.`;
  const verbText = day < today ? "would have recalled" : "would recall";
  return `${dateText} you ${verbText} about ${formatInteger(expectedRecallCount)} of your ${formatCount(cardCount, "card")}${deckText}.`;
}

function formatDetails(
  { query, totals: { cardCount, expectedRecallCount, laterRecallCount, bandCounts } }: Figures,
  today: Day,
): string {
  if (cardCount === 0) return "";
  const isPast = query.day < today;
  const isFuture = query.day > today;
  const conjugateVerb = (count: number): string =>
    (isPast ? ["were", "was"] : ["are", "is"])[Number(count === 1)];
  const { medium: mediumCount, low: lowCount } = bandCounts;
  const bandTexts = [
    mediumCount > 0 &&
      `${formatCount(mediumCount, "card")} ${isFuture ? "would be" : conjugateVerb(mediumCount)} slipping`,
    lowCount > 0 &&
      `${formatCount(lowCount, "card")} ${isFuture ? "would probably be" : `${conjugateVerb(lowCount)} probably`} forgotten`,
  ].filter((text) => text !== false);
  const loss = expectedRecallCount - laterRecallCount;
  const lossText = loss < 0.5 ? "less than one card" : `about ${formatCount(loss, "card")}`;
  return [
    `That is ${formatPercent(expectedRecallCount / cardCount)} of them${isFuture ? ", if you do not study until then" : ""}.`,
    `${formatList(bandTexts) || `No card ${isFuture ? "would be" : conjugateVerb(1)} slipping`}.`,
    `Another ${DECAY_HORIZON_DAYS} days without study would ${isPast ? "have cost" : "cost"} you ${lossText}.`,
  ].join(" ");
}

/** A date with the longest text in every format. */
const LONGEST_DAY = Date.UTC(2000, 8, 28) / MS_PER_DAY;

/**
 * Invisible text that is at least as long as that of any date. It fixes the summary's height, so
 * that the slider below does not move while it is dragged.
 */
function ReservedSpace({
  cardCount,
  deckLabel,
}: {
  cardCount: number;
  deckLabel: string | undefined;
}): VNode {
  const bandCounts = { high: cardCount, medium: cardCount, low: cardCount };
  const totals = {
    cardCount,
    expectedRecallCount: cardCount,
    laterRecallCount: 0,
    bandCounts,
    decks: [],
  };
  const figures = { query: { day: LONGEST_DAY }, totals };
  return (
    <div class="reserved-space" aria-hidden="true">
      <span class="headline" data-text={formatHeadline(figures, LONGEST_DAY + 1, deckLabel)} />
      <span class="lead" data-text={formatDetails(figures, LONGEST_DAY - 1)} />
    </div>
  );
}

export function Summary({
  metadata,
  today,
  query,
  updateQuery,
  view,
  isLoading,
}: CollectionViewProps): VNode {
  const { totals } = view;
  const deckLabel = metadata.deckLabels.get(view.query.deck);
  const headingRef = useRef<HTMLHeadingElement>(null);
  // The button that opened the file has been unmounted, so move keyboard focus to the heading.
  useEffect(() => headingRef.current?.focus(), []);
  const isLastReviewDay = view.query.day === metadata.lastDay;
  const isFileStale = today - metadata.lastDay > STALE_FILE_DAYS;
  return (
    <section class="panel summary" aria-label="Summary" aria-busy={isLoading}>
      <div class="summary-header">
        <p class="summary-date">
          {formatLongDate(view.query.day)} · {formatRelativeDay(view.query.day, today)}
        </p>
        <DeckField
          label="Deck"
          deckLabels={metadata.deckLabels}
          value={query.deck}
          onChange={(deck) => updateQuery({ deck })}
        />
      </div>
      <div class="summary-text">
        <div>
          <h1 ref={headingRef} tabIndex={-1} aria-live="polite">
            {formatHeadline(view, today, deckLabel)}
          </h1>
          <p class="lead">{formatDetails(view, today)}</p>
        </div>
        <ReservedSpace cardCount={metadata.cardCount} deckLabel={deckLabel} />
      </div>
      <div class="band-bar" aria-hidden="true">
        {RECALL_BANDS.filter(({ key }) => totals.bandCounts[key] > 0).map(({ key }) => (
          <span
            key={key}
            class={`recall-${key}`}
            style={{ flexGrow: String(totals.bandCounts[key]) }}
          />
        ))}
      </div>
      <ul class="legend">
        {RECALL_BANDS.map(({ key, name, range }) => (
          <li key={key} class={`recall-${key}`}>
            <b>{formatInteger(totals.bandCounts[key])}</b> {name.toLowerCase()}{" "}
            <span class="muted">{range}</span>
          </li>
        ))}
      </ul>
      {isFileStale && (
        <p class="notice">
          The last review in this file was {formatRelativeDay(metadata.lastDay, today)}, on{" "}
          {formatLongDate(metadata.lastDay)}. Figures for later dates assume that you have not
          studied since, and get rougher as the gap grows.{" "}
          <button
            type="button"
            class="link"
            onClick={() => updateQuery({ day: isLastReviewDay ? today : metadata.lastDay })}
          >
            {isLastReviewDay ? "Back to today" : "See what you knew then"}
          </button>
        </p>
      )}
      {metadata.warnings.map((warning) => (
        <p key={warning} class="notice">
          {warning}
        </p>
      ))}
    </section>
  );
}
