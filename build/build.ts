import { readFile, rm, writeFile } from "node:fs/promises";
import { deflateRawSync } from "node:zlib";
import { type BuildOptions, build, type Metafile, transform } from "esbuild";
import { dependencies, peerDependencies } from "../package.json";
import { BASE_OPTIONS, EXTENSIONS, hexLoader } from "./bundling";
import { commonChunkLoader } from "./common-chunk";
import { buildLicenseNotices } from "./notices";
import { buildTypes } from "./types";
import { compileWasm } from "./wasm";

const WASM_MODULES = ["core", "scheduler", "fsrs", "trees", "regression"];
/** The core is in the bundle that has a size limit. This saves 0.8 kB gzipped, at the same speed. */
const CORE_FLAGS = ["--shrinkLevel", "1"];
const getEntryPoints = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, `toolkit/entries/${name}.ts`]));
const LIBRARY_ENTRIES = getEntryPoints(
  "index",
  "v2",
  "logs",
  "fit",
  "fsrs",
  "review-time",
  "tracing",
);
const CLI_ENTRIES = { ...getEntryPoints("cli"), worker: "toolkit/cli/runner/worker.ts" };
const PURE_OPTIONS: BuildOptions = {
  entryPoints: { pure: LIBRARY_ENTRIES.index },
  resolveExtensions: [".pure.ts", ...EXTENSIONS],
};

const ESM_OPTIONS: BuildOptions = {
  ...BASE_OPTIONS,
  format: "esm",
  outdir: "dist",
  external: ["node:*", ...Object.keys({ ...dependencies, ...peerDependencies })],
};
/** Node and bundlers `require` the ES modules. Jest, with its default settings, cannot. */
const JEST_OPTIONS: BuildOptions = {
  ...BASE_OPTIONS,
  format: "cjs",
  outdir: "dist/jest",
  outExtension: { ".js": ".cjs" },
  external: ["node:*", ...Object.keys(peerDependencies)],
  inject: ["build/jest-globals.ts"],
  minify: true,
};

/** Builds one CommonJS bundle that evaluates each entry on demand, so that shared code is installed once. */
async function buildJestEntries(): Promise<void> {
  const entries = Object.entries(LIBRARY_ENTRIES);
  const loaders = entries.map(([name, path]) => `"${name}": () => require("./${path}")`);
  await build({
    ...JEST_OPTIONS,
    entryNames: "entries",
    stdin: { contents: `module.exports = { ${loaders} };`, resolveDir: "." },
  });
  for (const [name] of entries)
    await writeFile(
      `dist/jest/${name}.cjs`,
      `module.exports = require("./entries.cjs")["${name}"]();\n`,
    );
}

/** Minifies the chunks that contain third-party code. The others stay readable in stack traces. */
async function minifyVendorChunks({ outputs }: Metafile): Promise<void> {
  for (const [path, { inputs }] of Object.entries(outputs)) {
    if (!Object.keys(inputs).some((input) => input.includes("node_modules"))) continue;
    const { code } = await transform(await readFile(path, "utf8"), { minify: true });
    await writeFile(path, code);
  }
}

await rm("dist", { recursive: true, force: true });
for (const name of WASM_MODULES)
  await compileWasm(
    `assembly/${name}/index.ts`,
    `build/out/${name}.wasm`,
    name === "core" ? CORE_FLAGS : [],
  );
const sqlite = await readFile("node_modules/sql.js/dist/sql-wasm-browser.wasm");
await writeFile("build/out/sqlite.deflated.wasm", deflateRawSync(sqlite, { level: 9 }));
const [{ metafile }] = await Promise.all([
  build({
    ...ESM_OPTIONS,
    entryPoints: { ...LIBRARY_ENTRIES, ...CLI_ENTRIES },
    // Splitting emits bare imports of chunks. `sideEffects` in package.json lists the chunks, since
    // esbuild warns of a bare import of a side-effect-free file in a linked package.
    splitting: true,
    plugins: [hexLoader, commonChunkLoader],
    metafile: true,
  }),
  build({ ...ESM_OPTIONS, ...PURE_OPTIONS }),
  buildJestEntries(),
  build({ ...JEST_OPTIONS, ...PURE_OPTIONS }),
  build({
    ...BASE_OPTIONS,
    entryPoints: [LIBRARY_ENTRIES.index],
    format: "iife",
    globalName: "EbisuWasm",
    minify: true,
    outfile: "dist/ebisu-wasm.min.js",
  }),
  buildTypes(),
]);
await minifyVendorChunks(metafile);
const bundledPaths = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
// @assemblyscript/loader has no licence file, so use that of the assemblyscript package.
await writeFile(
  "dist/THIRD-PARTY-NOTICES.txt",
  await buildLicenseNotices([...bundledPaths, "node_modules/assemblyscript"]),
);
