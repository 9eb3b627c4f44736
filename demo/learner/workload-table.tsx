import type { VNode } from "preact";
import { Bars, Chart } from "../components/chart";
import { type Day, getDayStart } from "../formatting/days";
import { computeMean, computeSum } from "../formatting/statistics";
import {
  formatCount,
  formatDecimal,
  formatHours,
  formatInteger,
  formatLongDate,
  formatPercent,
  formatShortDate,
} from "../formatting/text";
import { describeBacklog, formatCost } from "../formatting/workload";
import type { Workload } from "../worker/workload";

interface TableProps {
  workloads: Workload[];
  /** The retention of the selected row. */
  retention: number;
  onSelect(retention: number): void;
}

export function WorkloadTable({ workloads, retention, onSelect }: TableProps): VNode {
  const [{ unit, query }] = workloads;
  const maxTotal = Math.max(...workloads.map(({ dailyCosts }) => computeSum(dailyCosts)));
  const unitName = unit === "minute" ? "Minutes" : "Answers";
  const isInHours = unit === "minute" && maxTotal >= 120;
  const formatTotal = isInHours ? formatHours : formatDecimal;
  return (
    <table class="workload-table">
      <thead>
        <tr>
          <th scope="col">Retention</th>
          <th scope="col">
            {isInHours ? "Hours" : unitName} in {query.days} days
          </th>
          <th scope="col">{unitName} a day</th>
          <th scope="col">Known at the end</th>
        </tr>
      </thead>
      <tbody>
        {workloads.map(({ query, dailyCosts, expectedRecallCount, cardCount }) => (
          <tr key={query.retention}>
            <th scope="row">
              <label>
                <input
                  type="radio"
                  name="retention"
                  checked={query.retention === retention}
                  onChange={() => onSelect(query.retention)}
                />
                {formatPercent(query.retention)}
              </label>
            </th>
            <td>
              <b>{formatTotal(computeSum(dailyCosts))}</b>
            </td>
            <td>{formatDecimal(computeMean(dailyCosts))}</td>
            <td>
              <b>{formatInteger(expectedRecallCount)}</b>{" "}
              {cardCount > 0 && <small>{formatPercent(expectedRecallCount / cardCount)}</small>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function explainRecall({ query, expectedRecallCount, cardCount }: Workload): string {
  const [knownText, retentionText] = [expectedRecallCount / cardCount, query.retention].map(
    formatPercent,
  );
  if (cardCount === 0 || knownText === retentionText) return "";
  return expectedRecallCount / cardCount > query.retention
    ? `That is ${knownText}, above the ${retentionText}, since most cards are not yet due on any one day.`
    : `That is ${knownText}, below the ${retentionText}, since cards that are new, relearned or hard fade too fast to be held there.`;
}

export function WorkloadDetails({ workload, today }: { workload: Workload; today: Day }): VNode {
  const { query, unit, dailyCosts, expectedRecallCount, cardCount, newCardCount, sampleSize } =
    workload;
  const title = `${unit === "minute" ? "Minutes" : "Answers"} a day at ${formatPercent(query.retention)}`;
  const getBinStart = (index: number): number => getDayStart(today + index);
  return (
    <>
      <p>
        <b>At {formatPercent(query.retention)}:</b> {describeBacklog(workload)} On{" "}
        {formatLongDate(today + query.days)} you would know about{" "}
        {formatInteger(expectedRecallCount)} of {formatCount(cardCount, "card")}
        {newCardCount > 0 && `, counting ${formatInteger(newCardCount)} new ones`}.{" "}
        {explainRecall(workload)}
      </p>
      <h3>{title}</h3>
      <Chart
        label={title}
        height={150}
        times={[getBinStart(0), getBinStart(dailyCosts.length)]}
        max={Math.max(...dailyCosts)}
      >
        {(scales) => (
          <Bars
            values={dailyCosts}
            getBinStart={getBinStart}
            formatTooltip={(i) =>
              `${formatShortDate(today + i)}: ${formatCost(dailyCosts[i], unit)}`
            }
            scales={scales}
          />
        )}
      </Chart>
      {unit === "answer" && <p class="hint">This file does not say how long your answers took.</p>}
      {sampleSize < cardCount - newCardCount && (
        <p class="hint">
          These figures are scaled up from a sample of {formatCount(sampleSize, "card")}.
        </p>
      )}
    </>
  );
}
