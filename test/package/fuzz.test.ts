import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("corrupt input yields a valid result or a validation error, within 256 MB and 100 seconds", () => {
  const args = ["--max-old-space-size=256", "build/run.js", "test/support/fuzz.ts"];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    timeout: 100_000,
  });
  expect([status, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout)).toEqual([]);
});
