import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { CopyButtons } from "../components/copy-buttons";
import { BoundedInput } from "../components/fields";
import { Meter } from "../components/meter";
import { Panel } from "../components/panel";
import { LoadingStatus } from "../components/status";
import { useQuery } from "../components/use-query";
import { computeMean, computeSum } from "../formatting/statistics";
import {
  formatCount,
  formatInteger,
  formatLongDate,
  formatMinutes,
  formatPercent,
} from "../formatting/text";
import type { ExamPlan, ExamQuery, Strategy } from "../worker/exam-plan";
import { createCopyAction } from "./copy-cards";
import { DeckField } from "./deck-field";
import type { ForecastProps } from "./props";

const MAX_CARDS_PER_DAY = 1000;

function formatTotalCost({ dailyCardCounts, totalMinutes }: Strategy): string {
  const countText = `${formatCount(computeSum(dailyCardCounts), "review")} in all`;
  return totalMinutes ? `${countText}, in ${formatMinutes(totalMinutes)}` : countText;
}

function formatSchedule({ todayCards, forExam, reviewedTodayCount }: ExamPlan): string {
  const laterCounts = forExam.dailyCardCounts.slice(1);
  const todayText =
    todayCards.cardCount === 0 ? "no more cards" : formatCount(todayCards.cardCount, "card");
  return [
    reviewedTodayCount > 0 &&
      `You have already done ${formatCount(reviewedTodayCount, "card")} today. `,
    `Study ${todayText} today`,
    laterCounts.length > 0 &&
      `, then ${formatInteger(computeMean(laterCounts))} a day for ${formatCount(laterCounts.length, "day")}`,
    ".",
  ]
    .filter(Boolean)
    .join("");
}

function PlanSummary({ plan }: { plan: ExamPlan }): VNode {
  const { query, cardCount, noStudyRecallCount, byDueDate, forExam, todayCards } = plan;
  if (cardCount === 0) return <p>None of these cards has been studied yet.</p>;
  const laterCounts = forExam.dailyCardCounts.slice(1);
  const strategies = [
    ["Study for the exam", formatTotalCost(forExam), forExam.expectedRecallCount],
    ["Review only what is due", formatTotalCost(byDueDate), byDueDate.expectedRecallCount],
    ["Stop now", "No study", noStudyRecallCount],
  ] as const;
  return (
    <>
      <p class="lead">
        {formatSchedule(plan)} You would know about{" "}
        <b>
          {formatInteger(forExam.expectedRecallCount)} of {formatCount(cardCount, "card")}
        </b>{" "}
        on {formatLongDate(query.day)}.
        {Math.round(computeMean(laterCounts)) < query.cardsPerDay &&
          " That is under your budget, since no note is asked twice in a day."}
      </p>
      {todayCards.cardCount > 0 && (
        <CopyButtons
          actions={[
            createCopyAction(todayCards, `today's ${formatCount(todayCards.cardCount, "card")}`),
          ]}
        />
      )}
      {laterCounts.length > 0 && (
        <p class="notice">
          <b>Come back tomorrow</b> with a new export. Each day's cards depend on your answers the
          day before.
        </p>
      )}
      <ul class="result-list">
        {strategies.map(([name, costText, expectedRecallCount]) => (
          <li key={name}>
            <span class="row-text">
              {name} <small>{costText}</small>
            </span>
            <span class="row-text numeric">
              <b>{formatPercent(expectedRecallCount / cardCount)}</b>{" "}
              <small>{formatCount(expectedRecallCount, "card")}</small>
            </span>
            <Meter fraction={expectedRecallCount / cardCount} />
          </li>
        ))}
      </ul>
      <p class="hint">
        Studying for the exam means taking, each day, the cards that add most to what you will know
        then, whether or not they are due. Cards that you have never studied are not counted.
      </p>
    </>
  );
}

export function ExamPanel(props: ForecastProps): VNode {
  const { collection, planners, metadata, today, onSettled } = props;
  const { studyAverages, deckLabels, now } = metadata;
  const [deck, setDeck] = useState(props.deck);
  useLayoutEffect(() => setDeck(props.deck), [props.deck]);
  const [selectedDay, setSelectedDay] = useState(today + 30);
  const day = Math.max(selectedDay, today + 1);
  const [cardsPerDay, setCardsPerDay] = useState(
    Math.min(Math.ceil(studyAverages.cardsPerDay / 10) * 10, MAX_CARDS_PER_DAY),
  );
  const {
    value: plan,
    error,
    isStale,
  } = useQuery(
    async ({ deck, now, ...query }: ExamQuery & { deck: string; now: number }) => {
      const snapshot = await collection.createDeckSnapshot(deck, now, false);
      // This is the longest job, so it must not start last.
      return planners.runJob((planner) => planner.planExam(snapshot, query), true);
    },
    { deck, now, day, cardsPerDay },
  );
  useEffect(() => {
    if (!isStale) onSettled();
  }, [isStale]);
  return (
    <Panel title="Plan for an exam" isLoading={isStale}>
      <p class="hint">
        Set a date and a daily budget, to see how much you would know by then. Your last days of
        study averaged {formatCount(studyAverages.cardsPerDay, "card")}
        {studyAverages.minutesPerDay > 0 && `, in ${formatMinutes(studyAverages.minutesPerDay)}`}.
      </p>
      <div class="controls">
        <DeckField label="Exam deck" deckLabels={deckLabels} value={deck} onChange={setDeck} />
        <BoundedInput
          label="Exam date"
          type="date"
          value={day}
          min={today + 1}
          max={today + 730}
          onChange={setSelectedDay}
        />
        <BoundedInput
          label="Cards a day"
          type="number"
          value={cardsPerDay}
          min={1}
          max={MAX_CARDS_PER_DAY}
          onChange={setCardsPerDay}
        />
      </div>
      {plan ? (
        <PlanSummary plan={plan} />
      ) : (
        <LoadingStatus text="Simulating your study…" error={error} />
      )}
    </Panel>
  );
}
