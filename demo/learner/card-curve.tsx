import type { VNode } from "preact";
import { Chart, Curve, Marker } from "../components/chart";
import { MS_PER_DAY, toDay } from "../formatting/days";
import type { Point } from "../formatting/recall";
import { formatPercent, formatShortDate } from "../formatting/text";
import type { ReviewHistory } from "../worker/review-history";

export const CURVE_HEIGHT = 160;
/** Candidate lower bounds of the y axis, so that a high-recall curve is not drawn flat. */
const AXIS_MINIMUMS = [0.8, 0.5, 0];

export function CardCurve({
  reviewHistory,
  intervalCurves,
}: {
  reviewHistory: ReviewHistory;
  intervalCurves: Point[][];
}): VNode {
  const { reviews, sinceLastReview, futurePoints } = reviewHistory;
  const pastPoints = [...intervalCurves.slice(0, reviews.length - 1).flat(), ...sinceLastReview];
  const [selectedPoint] = futurePoints;
  const [firstReviewTime, lastReviewTime] = [reviews[0].time, reviews[reviews.length - 1].time];
  const [endTime, finalRecall] = futurePoints[futurePoints.length - 1];
  // After years without a review, a linear time axis would draw all reviews at one x position.
  const isAxisCompressed =
    lastReviewTime - firstReviewTime > MS_PER_DAY &&
    endTime - lastReviewTime > 4 * (lastReviewTime - firstReviewTime);
  const minRecall = pastPoints.reduce(
    (minimum, [, recall]) => Math.min(minimum, recall),
    finalRecall,
  );
  return (
    <>
      <Chart
        label={`This card's recall since it was first seen. On ${formatShortDate(toDay(selectedPoint[0]))} it is ${formatPercent(selectedPoint[1])}.`}
        height={CURVE_HEIGHT}
        times={
          isAxisCompressed ? [firstReviewTime, lastReviewTime, endTime] : [firstReviewTime, endTime]
        }
        min={AXIS_MINIMUMS.find((axisMin) => axisMin <= minRecall)}
      >
        {(scales) => (
          <>
            <Curve pastPoints={pastPoints} futurePoints={futurePoints} scales={scales} />
            {reviews.map(({ time, rating }, i) => (
              <circle
                key={i}
                class={`review-marker ${rating === 1 ? "recall-low" : "recall-high"}`}
                cx={scales.x(time)}
                cy={scales.y((intervalCurves[i - 1]?.at(-1) ?? pastPoints[0])[1])}
                r={3.5}
              />
            ))}
            <Marker point={selectedPoint} text={formatPercent(selectedPoint[1])} scales={scales} />
          </>
        )}
      </Chart>
      <figcaption class="legend">
        <span class="recall-high">Recalled</span>
        <span class="recall-low failed">Missed</span>
        {isAxisCompressed && <small>Time after the last answer is squeezed.</small>}
      </figcaption>
    </>
  );
}
