import type { Remote } from "comlink";
import type { CardId, Review } from "ebisu-wasm";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { CardSides } from "../card/card-sides";
import { LoadingStatus } from "../components/status";
import { useQuery } from "../components/use-query";
import { toDay } from "../formatting/days";
import { formatDeckPath } from "../formatting/decks";
import { formatCount, formatDays, formatShortDate } from "../formatting/text";
import type { CardRow, Collection } from "../worker/collection";
import { CardCurve, CURVE_HEIGHT } from "./card-curve";

const RATING_LABELS = { 1: "Again", 2: "Hard", 3: "Good", 4: "Easy" };

function formatElapsedDays(reviews: Review[], index: number): string {
  if (index === 0) return "first seen";
  const days = toDay(reviews[index].time) - toDay(reviews[index - 1].time);
  return days === 0 ? "same day" : `after ${formatDays(days)}`;
}

interface Props {
  row: CardRow;
  details: NonNullable<CardRow["details"]>;
  hasText: boolean;
  collection: Remote<Collection>;
}

export function CardHistory({ row, details, hasText, collection }: Props): VNode {
  const { reviewHistory, frontHtml, backHtml } = details;
  const { reviews } = reviewHistory;
  const curves = useQuery((id: CardId) => collection.getCardCurves(id), row.id);
  useEffect(() => () => void collection.cancelCardCurves(row.id), []);
  const figureRef = useRef<HTMLElement>(null);
  useEffect(() => {
    // Scroll only when the user expands the card, not when a date change remounts it.
    if (figureRef.current?.closest("li")?.matches(":hover, :focus-within"))
      figureRef.current.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <div class="card-history">
      <figure ref={figureRef} style={{ minHeight: `${CURVE_HEIGHT + 20}px` }}>
        {curves.value ? (
          <CardCurve reviewHistory={reviewHistory} intervalCurves={curves.value} />
        ) : (
          <LoadingStatus text="Drawing its curve…" error={curves.error} />
        )}
      </figure>
      {hasText && (
        <CardSides
          sides={[
            { name: "Front", text: row.front, html: frontHtml },
            { name: "Back", text: row.back, html: backHtml },
          ]}
          readPicture={(name) => collection.readPicture(name)}
        />
      )}
      <dl class="card-facts">
        {hasText && (
          <>
            <dt>Deck</dt>
            <dd>{formatDeckPath(row.deck)}</dd>
          </>
        )}
        <dt>Answers</dt>
        <dd>
          <ol
            class="review-list"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
            tabIndex={0}
            aria-label={`${formatCount(reviews.length, "answer")}, latest first`}
          >
            {reviews
              .map((review, i) => (
                <li key={i} class="review-row">
                  <span>{formatShortDate(toDay(review.time))}</span>{" "}
                  <b class={review.rating === 1 ? "failed" : undefined}>
                    {RATING_LABELS[review.rating]}
                  </b>{" "}
                  <span class="muted">{formatElapsedDays(reviews, i)}</span>
                </li>
              ))
              .reverse()}
          </ol>
        </dd>
      </dl>
    </div>
  );
}
