import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";

export const packageEntry = process.env.BACKEND === "pure" ? "ebisu-wasm/pure" : "ebisu-wasm";

/** Runs a module in a fresh Node process, and returns the JSON that it prints. */
export function runModule(source, flags = []) {
  const args = [...flags, "--input-type=module", "-e", source];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

export function runCli(...args) {
  return spawnSync(process.execPath, ["dist/cli.js", ...args], { encoding: "utf8" });
}

export function runCliJson(...args) {
  const { stdout, stderr, status } = runCli(...args, "--json");
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/**
 * Creates a directory that is removed after the test file. The returned function resolves `name` in
 * it, and writes `content` if given.
 */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "ebisu-"));
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  return (name = "", content = undefined) => {
    if (content !== undefined) writeFileSync(join(directory, name), content);
    return join(directory, name);
  };
}

/** Reads a JSON fixture written by the first release. */
export const readReleasedFixture = (name) =>
  JSON.parse(readFileSync(`test/fixtures/v1/${name}`, "utf8"));
