import type { Command } from "commander";
import { computeMean } from "../../data/statistics";
import type { Table } from "../../data/table";
import { formatCount, formatPercent } from "../../data/text";
import { applySchedules } from "../../logs/anki/import-collection";
import { hasDurations } from "../../review-time/durations";
import { DAY } from "../../reviews/review";
import type { Forecast } from "../../scheduler/queries/forecast";
import {
  addSnapshotOptions,
  createIntegerParser,
  LOG_ARGUMENT_HELP,
  parseNumberList,
  type SnapshotOptions,
} from "../options";
import { printDiagnostic, printJson, printTable } from "../output";
import { buildScheduler, clampToDayStart, loadSnapshot } from "../snapshot";

interface ForecastOptions extends SnapshotOptions {
  days?: number;
  retention: number[];
  new: number;
  limit?: number;
  seed: number;
}

const formatDay = (day: number): string => new Date(day * DAY).toISOString().slice(0, 10);
const getDailyWorkload = ({ minutesPerDay, reviewsPerDay }: Forecast): number =>
  minutesPerDay ?? reviewsPerDay;

function buildSummaryTable(forecasts: Forecast[]): Table {
  const hasMinutes = forecasts[0].minutes !== undefined;
  return [
    [
      "Retention",
      "Reviews a day",
      ...(hasMinutes ? ["Minutes a day"] : []),
      "Cards remembered",
      "Final recall",
    ],
    ...forecasts.map((forecast) => [
      forecast.retention,
      forecast.reviewsPerDay.toFixed(1),
      ...(hasMinutes ? [getDailyWorkload(forecast).toFixed(1)] : []),
      forecast.remembered.toFixed(0),
      formatPercent(forecast.finalRecall),
    ]),
  ];
}

const MIN_BACKLOG_CARDS = 20;

/** Reports the first day separately if its overdue cards dominate the daily means. */
function describeBacklog({ retention, cards, reviews, minutes }: Forecast): string[] {
  const [firstDayWorkload, ...laterWorkloads] = minutes ?? reviews;
  const meanLaterWorkload = computeMean(laterWorkloads);
  if (!(cards[0] >= MIN_BACKLOG_CARDS && firstDayWorkload > 3 * meanLaterWorkload)) return [];
  const unit = minutes ? "minutes" : "reviews";
  return [
    `At ${retention}, catching up on the first day takes ${firstDayWorkload.toFixed(0)} ${unit}, and the days after it ${meanLaterWorkload.toFixed(1)} each.`,
  ];
}

/**
 * Describes the retention with the highest gain over `baselineRemembered` per unit of workload, and
 * the marginal gain of each costlier one.
 */
function compareRetentions(forecasts: Forecast[], baselineRemembered: number): string[] {
  const computeEfficiency = (forecast: Forecast): number =>
    getDailyWorkload(forecast) > 0
      ? (forecast.remembered - baselineRemembered) / getDailyWorkload(forecast)
      : 0;
  const best = forecasts.reduce((a, b) => (computeEfficiency(b) > computeEfficiency(a) ? b : a));
  const unit = best.minutes ? "minutes" : "reviews";
  const costlierForecasts = forecasts.filter(
    (other) =>
      getDailyWorkload(other) > getDailyWorkload(best) && other.remembered >= best.remembered + 0.5,
  );
  const isNearBest = (other: Forecast): boolean =>
    Math.abs(getDailyWorkload(other) - getDailyWorkload(best)) < 0.05 &&
    Math.abs(other.remembered - best.remembered) < 0.5;
  if (forecasts.every(isNearBest))
    return ["Over these days, the retention changes less than one card."];
  return [
    `A retention of ${best.retention} remembers most for the time spent, beyond the ${baselineRemembered.toFixed(0)} that need no study.`,
    ...costlierForecasts.map((other) => {
      const [extraCards, extraWorkload] = [
        other.remembered - best.remembered,
        getDailyWorkload(other) - getDailyWorkload(best),
      ];
      return `${other.retention} remembers ${extraCards.toFixed(0)} more, for ${extraWorkload.toFixed(1)} more ${unit} a day.`;
    }),
  ];
}

function buildDailyTable(forecasts: Forecast[], firstDay: number): Table {
  const columns = forecasts.flatMap(({ retention, reviews, minutes }): [string, number[]][] => {
    const counts: [string, number[]] = [`Reviews at ${retention}`, reviews];
    return minutes ? [counts, ["Minutes", minutes]] : [counts];
  });
  return [
    ["Day", ...columns.map(([title]) => title)],
    ...forecasts[0].reviews.map((_, day) => [
      formatDay(firstDay + day),
      ...columns.map(([, values]) => values[day].toFixed(1)),
    ]),
  ];
}

async function runForecast(file: string, options: ForecastOptions): Promise<void> {
  const { days, retention: retentions, seed, new: newCardsPerDay, limit: reviewsPerDay } = options;
  if (options.exam !== undefined && reviewsPerDay === undefined) {
    printDiagnostic("Without --limit, the forecast takes the due cards until the exam.");
  }
  const snapshot = await loadSnapshot(file, options);
  const { log, time, exam, calendar } = snapshot;
  const scheduler = await buildScheduler(snapshot);
  applySchedules(scheduler, log);
  const from = clampToDayStart(time, calendar);
  const { DurationPredictor } = await import("../../review-time/duration-predictor");
  const durationPredictor = hasDurations(log) ? new DurationPredictor(log, calendar) : undefined;
  if (durationPredictor === undefined)
    printDiagnostic("The log has no durations, so the forecast has no minutes.");
  const forecasts = scheduler.forecast({
    clock: durationPredictor,
    from,
    days,
    exam,
    retentions,
    seed,
    newCardsPerDay,
    reviewsPerDay,
  });
  if (options.json) return printJson(forecasts);
  const firstDay = calendar.getDayIndex(from);
  const [{ size, reviews }] = forecasts;
  console.log(
    `From ${formatDay(firstDay)} to ${formatDay(firstDay + reviews.length - 1)}, with ${formatCount(size, "card")}:\n`,
  );
  printTable(buildSummaryTable(forecasts));
  if (forecasts.length > 1) {
    const [{ remembered: baselineRemembered }] = scheduler.forecast({
      from,
      days,
      exam,
      reviewsPerDay: 0,
    });
    console.log(`\n${compareRetentions(forecasts, baselineRemembered).join("\n")}`);
  }
  const backlogMessages = forecasts.flatMap(describeBacklog);
  if (backlogMessages.length > 0) console.log(`\n${backlogMessages.join("\n")}`);
  console.log();
  printTable(buildDailyTable(forecasts, firstDay));
}

export function addForecastCommand(program: Command): Command {
  return addSnapshotOptions(program.command("forecast"))
    .description("simulate the workload of the coming days")
    .argument("<file>", LOG_ARGUMENT_HELP)
    .option(
      "--days <count>",
      "how many days (default: 30, or up to the exam)",
      createIntegerParser(1, 3650),
    )
    .option("--retention <list>", "the retentions to compare", parseNumberList, [0.8, 0.9, 0.95])
    .option("--new <count>", "new cards a day", createIntegerParser(0, 1000), 0)
    .option("--limit <count>", "the most cards to review in a day", createIntegerParser(0))
    .option("--seed <number>", "for the simulation", createIntegerParser(0), 1)
    .action(runForecast);
}
