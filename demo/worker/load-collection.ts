// Loads a Collection from files or from the sample log.

import { fit } from "ebisu-wasm/fit";
import { type ReadOptions, readReviews } from "ebisu-wasm/logs";
import { toDay } from "../formatting/days";
import { UnusableFileError } from "../formatting/open-failure";
import type { ProgressCallback } from "../formatting/progress";
import { formatCount, formatList, formatLongDate } from "../formatting/text";
import { Collection, type CollectionSource } from "./collection";
import { formatInactiveCounts } from "./notes";
import { createPictureReader } from "./pictures";
import { createLogSnapshot, type LogSnapshot } from "./snapshots";
import { tryFit } from "./try-fit";

export type TableOptions = Pick<ReadOptions, "columns" | "ratings">;

export interface OpenRequest {
  /** Empty for the sample log. */
  files: File[];
  /** The time at which the files were opened, in epoch milliseconds. */
  now: number;
  tableOptions?: TableOptions;
}

async function readFiles({ files, now, tableOptions }: OpenRequest): Promise<CollectionSource> {
  const wal = files.find(({ name }) => name.endsWith("-wal"));
  const [file, ...extraFiles] = files.filter((candidate) => candidate !== wal);
  if (file === undefined || extraFiles.length > 0)
    throw new UnusableFileError("Open one file, or one collection with its -wal file.");
  const log = await readReviews(file, { wal, ...tableOptions });
  if (log.cardIds.every((id) => log.inactive.has(id)))
    throw new UnusableFileError(
      `None of the cards that you studied is still in use: ${formatList(formatInactiveCounts(log))}.`,
    );
  const firstReviewTime = log.columns.time[0];
  if (firstReviewTime > now)
    throw new UnusableFileError(
      `Its first review, on ${formatLongDate(toDay(firstReviewTime))}, is later than this device's current time.`,
    );
  return { log, getCardText: (id) => log.details?.(id), readPicture: createPictureReader(file) };
}

async function readSample(now: number): Promise<CollectionSource> {
  const { loadSampleLog, getSampleText } = await import("./sample");
  return { log: await loadSampleLog(now), getCardText: getSampleText };
}

/** Calls `onLogRead` before fitting, so that other workers can start on the log concurrently. */
export async function openCollection(
  request: OpenRequest,
  reportProgress: ProgressCallback,
  onLogRead: (log: LogSnapshot) => void,
): Promise<Collection> {
  const { files, now } = request;
  reportProgress("Reading the file…", 0.1);
  const source = await (files.length === 0 ? readSample(now) : readFiles(request));
  const { log } = source;
  const calendar = log.calendar ?? { timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone };
  onLogRead(createLogSnapshot(log, calendar));
  reportProgress(`Learning how you forget, from ${formatCount(log.length, "review")}…`, 0.4);
  const { value: parameters, reason } = await tryFit(fit(log, calendar));
  reportProgress("Ranking your cards…", 0.7);
  return new Collection(source, { parameters, ...calendar }, reason);
}
