import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { formatTable } from "../../../toolkit/cli/table";

test("columns are aligned by display width", () => {
  const table = [
    ["Front", "Count"],
    ["日本語の本", 1],
    ["한국", 22],
    ["ｶﾅ", 3],
    ["e\u0301", 4],
    ["👩‍👩‍👧", 5],
  ];
  expect(formatTable(table).split("\n")).toEqual([
    "Front       Count",
    "日本語の本      1",
    "한국           22",
    "ｶﾅ              3",
    "e\u0301               4",
    "👩‍👩‍👧              5",
  ]);
});

test.each([
  ["70 ASCII characters", "a".repeat(70), "a".repeat(70)],
  ["71 ASCII characters", "a".repeat(71), `${"a".repeat(69)}…`],
  ["35 CJK characters", "語".repeat(35), "語".repeat(35)],
  ["36 CJK characters", "語".repeat(36), `${"語".repeat(34)}…`],
  ["36 joined emoji", "👩‍👩‍👧".repeat(36), `${"👩‍👩‍👧".repeat(34)}…`],
  ["100,000 combining marks", `ab${"\u0301".repeat(1e5)}`, "a…"],
])("a cell of %s is at most 70 columns wide", (_, cell, expected) => {
  expect(formatTable([[cell]])).toBe(expected);
});

test.each(["samples/simulated.csv", "missing.csv"])(
  "on a terminal, the progress bar for %s is erased and line wrapping stays enabled",
  (path) => {
    const mockTerminal = "data:text/javascript,process.stderr.isTTY=true";
    const args = ["--import", mockTerminal, "dist/cli.js", "rank", path];
    const { stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
    expect(stderr).toMatch(/Reading ░{30} +0%/);
    expect(stderr.slice(stderr.lastIndexOf("%"))).toContain("\x1b[2K");
    expect(stderr).not.toContain("\x1b[?7l");
  },
);
