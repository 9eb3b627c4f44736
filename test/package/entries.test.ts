import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync, transformSync } from "esbuild";
import { expect, test } from "vitest";
import { expectClose } from "../support/models";
import { runModule } from "../support/run";

test("a caller of ebisu-js compiles and runs after a change of import", () => {
  const originalSource = readFileSync("test/fixtures/ebisu-js-caller.ts", "utf8");
  const migratedSource = originalSource.replace('from "ebisu-js"', 'from "ebisu-wasm/v2"');
  writeFileSync("build/out/caller.ts", migratedSource);
  const flags = "--ignoreConfig --noEmit --strict --module nodenext build/out/caller.ts";
  const tsc = spawnSync("npx", ["tsc", ...flags.split(" ")], { encoding: "utf8" });
  expect([tsc.stdout, tsc.status]).toEqual(["", 0]);
  const runSource = (source) => runModule(transformSync(source, { loader: "ts" }).code);
  // The halflife search of ebisu-js has a tolerance of 1e-4, and the resulting error in α is
  // larger.
  expectClose(runSource(migratedSource), runSource(originalSource), 1e-3);
});

test("the main entry falls back where the module cannot be instantiated", () => {
  const result = runModule(`
    WebAssembly.Module = function () { throw new WebAssembly.CompileError("blocked"); };
    const { backend, v2 } = await import("ebisu-wasm");
    console.log(JSON.stringify([backend(), v2.predictRecall([2, 2, 1], 2, true)]));`);
  expect(result).toEqual(["pure", expect.closeTo(0.3, 12)]);
});

function bundleSource(contents) {
  const stdin = { contents, resolveDir: "." };
  return buildSync({
    stdin,
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "esm",
  });
}

test.each(["ebisu-wasm", "ebisu-wasm/v2"])("%s imports nothing but the loader", (name) => {
  const { inputs } = bundleSource(`export * from "${name}"`).metafile;
  expect(Object.keys(inputs).filter((path) => path.includes("node_modules"))).toEqual([
    "node_modules/@assemblyscript/loader/index.js",
  ]);
});

test("the pure entry contains no WebAssembly", () => {
  const { text } = bundleSource('export * from "ebisu-wasm/pure"').outputFiles[0];
  expect(text).not.toMatch(/WebAssembly|0061736d/);
});

test("a bundle of Deck and split3 contains no FSRS code", () => {
  const { text } = bundleSource('export { Deck, split3 } from "ebisu-wasm"').outputFiles[0];
  expect(text).not.toMatch(/stabilityFast|replayFsrs/);
});

test.each([
  ["ebisu-wasm", "ebisu-wasm/fsrs"],
  ["ebisu-wasm/pure", "ebisu-wasm/fsrs"],
  ["./dist/jest/index.cjs", "./dist/jest/fsrs.cjs"],
])("the Deck of %s takes the families of %s", (mainEntry, fsrsEntry) => {
  const result = runModule(`
    const require = (await import("node:module")).createRequire(process.cwd() + "/");
    const [{ Deck }, family] = [require("${mainEntry}"), require("${fsrsEntry}").createFsrs6()];
    const deck = new Deck(family).set("a", { stability: 3, difficulty: 5 }, 0);
    console.log(JSON.stringify(Deck.fromBytes(deck.toBytes(), family).weakest(3, 1)));`);
  expect(result).toEqual([{ id: "a", recall: expect.closeTo(0.9, 12) }]);
});
