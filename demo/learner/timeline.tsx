import type { VNode } from "preact";
import { Chart, Curve, Marker } from "../components/chart";
import { BoundedInput } from "../components/fields";
import { Panel } from "../components/panel";
import { LoadingStatus } from "../components/status";
import type { QueryResult } from "../components/use-query";
import { getDayStart, toDay } from "../formatting/days";
import type { Point } from "../formatting/recall";
import { formatCount, formatInteger, formatLongDate } from "../formatting/text";
import type { CollectionViewProps } from "./props";

const CHART_HEIGHT = 200;

function RecallCountChart({
  points,
  metadata,
  view,
}: CollectionViewProps & { points: Point[] }): VNode {
  const { day } = view.query;
  const { expectedRecallCount } = view.totals;
  const peak = points.reduce((maxPoint, point) => (point[1] > maxPoint[1] ? point : maxPoint));
  const lastReviewIndex = points.findLastIndex(([time]) => toDay(time) <= metadata.lastDay);
  return (
    <Chart
      label={`Cards known by date. The peak is about ${formatCount(peak[1], "card")}, on ${formatLongDate(toDay(peak[0]))}.`}
      height={CHART_HEIGHT}
      times={[getDayStart(metadata.firstDay), getDayStart(metadata.horizonDay)]}
      max={Math.max(peak[1], expectedRecallCount, 3)}
    >
      {(scales) => (
        <>
          <Curve
            pastPoints={points.slice(0, lastReviewIndex + 1)}
            futurePoints={points.slice(lastReviewIndex)}
            scales={scales}
          />
          <Marker
            point={[getDayStart(day), expectedRecallCount]}
            text={formatInteger(expectedRecallCount)}
            scales={scales}
          />
        </>
      )}
    </Chart>
  );
}

export function Timeline(props: CollectionViewProps & { history: QueryResult<Point[]> }): VNode {
  const { metadata, today, query, updateQuery, history } = props;
  return (
    <Panel title="Cards you know, over time" isLoading={history.isStale}>
      <p class="hint">
        Move the slider to see any day. The dashed line assumes no more study. Answers in any deck
        change the estimate of how well you remember, so a resting deck can move too.
      </p>
      {history.value ? (
        <RecallCountChart {...props} points={history.value} />
      ) : (
        <div class="placeholder" style={{ height: `${CHART_HEIGHT}px` }}>
          <LoadingStatus text="Tracing your history…" error={history.error} />
        </div>
      )}
      <input
        class="chart-slider"
        type="range"
        aria-label="Move through the days"
        aria-valuetext={formatLongDate(query.day)}
        min={metadata.firstDay}
        max={metadata.horizonDay}
        value={query.day}
        onInput={({ currentTarget }) => updateQuery({ day: currentTarget.valueAsNumber })}
      />
      <div class="controls">
        <BoundedInput
          label="Date"
          type="date"
          value={query.day}
          min={metadata.firstDay}
          max={metadata.horizonDay}
          onChange={(day) => updateQuery({ day })}
        />
        <button type="button" onClick={() => updateQuery({ day: today })}>
          Today
        </button>
        {metadata.lastDay < today && (
          <button type="button" onClick={() => updateQuery({ day: metadata.lastDay })}>
            Last review
          </button>
        )}
      </div>
    </Panel>
  );
}
