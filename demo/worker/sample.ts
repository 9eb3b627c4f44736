// The sample log, shifted to end DAYS_AGO days before now, and its card text.

import type { CardId } from "ebisu-wasm";
import { type ReviewLog, readReviews } from "ebisu-wasm/logs";
import sampleCsv from "../../samples/learner.csv" with { type: "text" };
import { MS_PER_DAY, toDay } from "../formatting/days";
import type { CardText } from "./collection";
import { SAMPLE_CARDS } from "./sample-cards";

const DAYS_AGO = 3;

export const getSampleText = (id: CardId): CardText => SAMPLE_CARDS[Number(id) - 1];

export async function loadSampleLog(now: number): Promise<ReviewLog> {
  const reviews = [...(await readReviews(new Blob([sampleCsv])))];
  const timeOffset = (toDay(now) - DAYS_AGO - toDay(reviews[reviews.length - 1].time)) * MS_PER_DAY;
  const shiftedReviews = reviews.map((review) => ({ ...review, time: review.time + timeOffset }));
  return readReviews(new Blob([JSON.stringify(shiftedReviews)]));
}
