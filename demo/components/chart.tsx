// Responsive SVG axes and chart marks.

import { scaleLinear, scaleTime } from "d3-scale";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { MS_PER_DAY, toDay } from "../formatting/days";
import type { Point } from "../formatting/recall";
import { formatShortDate } from "../formatting/text";

export interface Scales {
  x(value: number): number;
  y(value: number): number;
}

interface Props {
  /** The accessible name of the chart. */
  label: string;
  height: number;
  /** The x domain: start, optional midpoint and end times. If omitted, the domain is [0, 1]. */
  times?: number[];
  /** The largest y value. If omitted, values are fractions in [`min`, 1]. */
  max?: number;
  min?: number;
  children(scales: Scales): ComponentChildren;
}

/** `.chart-slider` in the style sheet depends on the left and right margins. */
const MARGIN = { top: 18, right: 12, bottom: 24, left: 44 };
/** A narrower chart is scaled down, since its margins would leave no plot area. */
const MIN_WIDTH = 160;
const PIXELS_PER_TICK = 90;
const MAX_CHARACTER_WIDTH = 7;

const COMPACT_NUMBER_FORMAT = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const [YEAR_FORMAT, MONTH_FORMAT, DAY_FORMAT] = (
  [
    { year: "numeric" },
    { month: "short", year: "numeric" },
    { day: "numeric", month: "short" },
  ] as const
).map((options) => new Intl.DateTimeFormat("en-GB", options));

type Tick = [value: number, text: string];

const createPercentTicks = (fractions: number[]): Tick[] =>
  fractions.map((fraction) => [fraction, `${Math.round(100 * fraction)}%`]);

function createTimeTicks(times: number[], tickCount: number): Tick[] {
  if (times.length > 2) return times.map((time) => [time, formatShortDate(toDay(time))]);
  const dates = scaleTime()
    .domain(times)
    .ticks(Math.min(tickCount, (times[1] - times[0]) / MS_PER_DAY));
  const areMonthStarts = dates.every((date) => date.getDate() === 1);
  const format = !areMonthStarts
    ? DAY_FORMAT
    : dates.every((date) => date.getMonth() === 0)
      ? YEAR_FORMAT
      : MONTH_FORMAT;
  const stride = Math.ceil(dates.length / (tickCount + 1));
  return dates
    .filter((_, i) => i % stride === 0)
    .map((date) => [date.getTime(), format.format(date)]);
}

/**
 * Centres each label on its tick, within [0, `width`], and omits one that would overlap the previous
 * label.
 */
function layOutLabels(
  ticks: Tick[],
  x: Scales["x"],
  width: number,
): { value: number; text: string; offset: number }[] {
  let previousEnd = -Infinity;
  return ticks.flatMap(([value, text]) => {
    const halfWidth = (MAX_CHARACTER_WIDTH * text.length) / 2;
    const centre = Math.max(Math.min(x(value), width - halfWidth), halfWidth);
    if (centre - halfWidth < previousEnd) return [];
    previousEnd = centre + halfWidth + MAX_CHARACTER_WIDTH;
    return { value, text, offset: centre - x(value) };
  });
}

function Axes({
  label,
  width,
  height,
  times,
  max,
  min = 0,
  children,
}: Props & { width: number }): VNode {
  const right = width - MARGIN.right;
  const xDomain = times ?? [0, 1];
  const x = scaleLinear(
    xDomain,
    xDomain.map((_, i) => MARGIN.left + (i * (right - MARGIN.left)) / (xDomain.length - 1)),
  );
  // Clamped, so that a mark that extends to 0 ends at the x axis.
  const y = scaleLinear([min, max || 1], [height - MARGIN.bottom, MARGIN.top]).clamp(true);
  if (max !== undefined) y.nice(3);
  const xTicks = times
    ? createTimeTicks(times, Math.floor((right - MARGIN.left) / PIXELS_PER_TICK))
    : createPercentTicks([0, 0.25, 0.5, 0.75, 1]);
  const yTicks =
    max === undefined
      ? createPercentTicks([min, (min + 1) / 2, 1])
      : y.ticks(3).map((value): Tick => [value, COMPACT_NUMBER_FORMAT.format(value)]);
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="xMinYMid"
    >
      {yTicks.map(([value, text]) => (
        <g key={text} transform={`translate(0 ${y(value)})`}>
          <line class="grid" x1={MARGIN.left} x2={right} />
          <text x={MARGIN.left - 8} dy="0.32em" text-anchor="end">
            {text}
          </text>
        </g>
      ))}
      {layOutLabels(xTicks, x, width).map(({ value, text, offset }) => (
        <g key={value} transform={`translate(${x(value)} ${y(0)})`}>
          <line class="grid" y2={5} />
          <text x={offset} y={18} text-anchor="middle">
            {text}
          </text>
        </g>
      ))}
      {children({ x, y })}
    </svg>
  );
}

export function Chart(props: Props): VNode {
  const containerRef = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(containerRef.current as Element);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={containerRef} class="chart" style={{ height: `${props.height}px` }}>
      {width > 0 && <Axes {...props} width={Math.max(width, MIN_WIDTH)} />}
    </div>
  );
}

const formatSvgPath = (points: Point[], { x, y }: Scales): string =>
  `M${points.map(([time, value]) => `${x(time).toFixed(1)} ${y(value).toFixed(1)}`).join("L")}`;

/** Draws `pastPoints` as a filled line and `futurePoints` as a dashed line. */
export function Curve({
  pastPoints,
  futurePoints,
  scales,
}: {
  pastPoints: Point[];
  futurePoints: Point[];
  scales: Scales;
}): VNode {
  const outline: Point[] = [
    [pastPoints[0][0], 0],
    ...pastPoints,
    [pastPoints[pastPoints.length - 1][0], 0],
  ];
  return (
    <>
      <path class="area" d={formatSvgPath(outline, scales)} />
      <path class="line" d={formatSvgPath(pastPoints, scales)} />
      <path class="line projected" d={formatSvgPath(futurePoints, scales)} />
    </>
  );
}

/** Marks `point`, with `text` above the plot area. */
export function Marker({
  point: [time, value],
  text,
  scales: { x, y },
}: {
  point: Point;
  text: string;
  scales: Scales;
}): VNode {
  return (
    <g class="marker" transform={`translate(${x(time)} 0)`}>
      <line y1={MARGIN.top - 3} y2={y(0)} />
      <circle cy={y(value)} r={4.5} />
      <text y={10} text-anchor="middle">
        {text}
      </text>
    </g>
  );
}

interface BarsProps {
  values: number[];
  /** Returns the x value at which bar `index` starts and bar `index - 1` ends. */
  getBinStart(index: number): number;
  formatTooltip(index: number): string;
  scales: Scales;
}

export function Bars({ values, getBinStart, formatTooltip, scales: { x, y } }: BarsProps): VNode {
  return (
    <g class="bars">
      {values.map((value, i) => (
        <rect
          key={i}
          x={x(getBinStart(i))}
          y={y(value)}
          width={0.85 * (x(getBinStart(i + 1)) - x(getBinStart(i)))}
          height={y(0) - y(value)}
        >
          <title>{formatTooltip(i)}</title>
        </rect>
      ))}
    </g>
  );
}
