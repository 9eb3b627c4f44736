// Times the rank command on large CSV files against papaparse. Usage: npm run bench:logs

import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { simulateLog } from "../toolkit/reviews/simulated-log";
import { measureMinTime, printHeader, printRow } from "./harness";

const PRINT_MAX_RSS =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const PARSE_ONLY_SCRIPT = 'require("papaparse").parse(fs.readFileSync(process.argv[1], "utf8"))';

const directory = mkdtempSync(join(tmpdir(), "ebisu-bench-"));
const reviews = simulateLog({ cards: 120_000, days: 700 }).slice(0, 1e6);

function writeLog(millionRowCount: number): string {
  const path = join(directory, `${millionRowCount}.csv`);
  appendFileSync(path, "card_id,review_time,review_rating,review_state,review_duration\n");
  for (let copyIndex = 0; copyIndex < millionRowCount; copyIndex++) {
    const rows = reviews.map(({ cardId, time, rating, duration }) =>
      [1.6e12 + 1e6 * copyIndex + Number(cardId), time, rating, 2, duration].join(),
    );
    appendFileSync(path, `${rows.join("\n")}\n`);
  }
  return path;
}

try {
  printHeader("Rows", "Model", "rank, ms", "Peak memory, MB", "papaparse alone, ms", "Ratio");
  for (const millionRowCount of [1, 10]) {
    const path = writeLog(millionRowCount);
    const runParser = () => execFileSync(process.execPath, ["-e", PARSE_ONLY_SCRIPT, path]);
    const peerTime = millionRowCount === 1 ? await measureMinTime(runParser) : undefined;
    for (const model of ["split3", "scheduler"]) {
      const args = ["--import", PRINT_MAX_RSS, "dist/cli.js", "rank", path, "--model", model];
      let peakMegabytes = 0;
      const subjectTime = await measureMinTime(
        () => {
          const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
          if (status !== 0) throw new Error(stderr);
          peakMegabytes = Number(stderr) / 1024;
        },
        millionRowCount === 1 ? 3 : 1,
      );
      const ratio = peerTime ? (subjectTime / peerTime).toFixed(2) : "";
      printRow(
        `${millionRowCount} million`,
        model,
        subjectTime.toFixed(0),
        peakMegabytes.toFixed(0),
        peerTime?.toFixed(0) ?? "",
        ratio,
      );
    }
  }
} finally {
  rmSync(directory, { recursive: true });
}
