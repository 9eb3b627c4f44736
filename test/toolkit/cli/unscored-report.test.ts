import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { REPORT_TITLE } from "../../../toolkit/report/title";
import { createTempDirectory, runCli } from "../../support/run";

const getTempPath = createTempDirectory();
const SHORT_LOG = "card_id,time,rating,duration\n1,2025-01-01,3,900\n1,2025-01-03,3,800\n";

test.each([
  ["evaluate", SHORT_LOG, [], 1, "too few reviews"],
  ["time", SHORT_LOG, [], 1, "too few reviews"],
  ["evaluate", "<b>word,when\n", ["--json"], 1, "&lt;b&gt;word"],
  ["time", SHORT_LOG, ["--shard", "2/2"], 0, "No learner was chosen"],
])("%s replaces a stale report if nothing is scored (%#)", (command, csv, args, status, cause) => {
  const path = getTempPath("report.html", `${REPORT_TITLE}stale content`);
  expect(runCli(command, getTempPath("log.csv", csv), "--report", path, ...args).status).toBe(
    status,
  );
  const html = readFileSync(path, "utf8");
  expect(html).toContain("There is too little to judge.");
  expect(html).toContain(cause);
  expect(html).not.toContain("stale content");
});
