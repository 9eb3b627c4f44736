import { inflateSync } from "fflate";
import initSqlJs, { type SqlValue } from "sql.js";
import sqliteModule from "../../../build/out/sqlite.deflated.wasm";
import { describeAssumedDayStart } from "../../reviews/calendar";
import { checkRating, checkTime } from "../../reviews/checks";
import type { ReviewLog } from "../../reviews/log";
import { readDetails } from "./details";
import { RevlogBuilder } from "./history";
import { buildOptionalColumns, forEachRow, hasTable } from "./query";
import { readSettings } from "./settings";
import { assertNotTruncated } from "./sqlite-file";

let sqlitePromise: Promise<initSqlJs.SqlJsStatic> | undefined;

function initSqlite(module: WebAssembly.Module): Promise<initSqlJs.SqlJsStatic> {
  return initSqlJs({
    instantiateWasm(imports, done) {
      WebAssembly.instantiate(module, imports).then(done);
      return {};
    },
  });
}

function addRow(revlog: RevlogBuilder, row: SqlValue[]): void {
  const [id, cardId, ease, duration, type, factor, lastInterval, interval] = row as number[];
  try {
    const rating = ease === 0 ? 0 : checkRating(ease);
    revlog.add(
      cardId,
      checkTime("id", id),
      rating,
      duration ?? Number.NaN,
      type,
      factor,
      lastInterval,
      interval,
    );
  } catch (error) {
    throw new Error(`revlog row ${id}: ${(error as Error).message}`);
  }
}

/** `isPackage` is true if `bytes` is from a package, whose config may lack the learner's settings. */
export async function readCollection(
  bytes: Uint8Array,
  { warnings = [], isPackage = false }: { warnings?: string[]; isPackage?: boolean },
): Promise<ReviewLog> {
  assertNotTruncated(bytes);
  // The module is inlined, so it needs no bundler or server configuration.
  sqlitePromise ??= WebAssembly.compile(inflateSync(Uint8Array.fromBase64(sqliteModule))).then(
    initSqlite,
    (cause) => {
      throw new Error("reading an Anki file needs WebAssembly, which cannot be compiled here", {
        cause,
      });
    },
  );
  // sql.js opens a copy, so `bytes` is not modified.
  const database = new (await sqlitePromise).Database(bytes);
  try {
    // Only Anki defines the unicase collation. No query here sorts or filters by a column that uses
    // it.
    database.run(`pragma writable_schema = on;
      update sqlite_master set sql = replace(sql, 'unicase', 'nocase') where sql like '%unicase%';
      pragma writable_schema = reset`);
    if (!hasTable(database, "revlog")) throw new Error("missing table revlog");
    const settings = readSettings(database);
    const { isFirstScheduler, calendar, isRolloverMissing } = settings;
    const revlog = new RevlogBuilder(isFirstScheduler);
    const intervalColumns = buildOptionalColumns(database, "revlog", ["lastIvl", "ivl"]);
    const query = `select id, cid, ease, time, type, factor, ${intervalColumns} from revlog`;
    forEachRow(database, query, (row) => addRow(revlog, row));
    const { dueTimes, ...metadata } = readDetails(database, settings);
    const calendarWarnings =
      isPackage && isRolloverMissing && calendar ? [describeAssumedDayStart(calendar)] : [];
    return revlog.finish(
      { ...metadata, calendar, warnings: [...warnings, ...calendarWarnings] },
      dueTimes,
    );
  } catch (error) {
    throw new Error(
      `the database is corrupt or not an Anki collection: ${(error as Error).message}`,
    );
  } finally {
    database.close();
  }
}
