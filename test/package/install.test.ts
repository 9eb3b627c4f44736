// The packed tarball, installed outside the checkout.

import { execFileSync } from "node:child_process";
import { cpSync, globSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { build, createLogger } from "vite";
import { describe, expect, test } from "vitest";
import { launchChromium, serveDirectory } from "../../build/browser";
import { createContainers, T0 } from "../support/anki";
import { createTempDirectory } from "../support/run";

const writeTempFile = createTempDirectory();
const runCommand = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
const { scripts, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
const { version, exports } = manifest;
const tarball = writeTempFile(`ebisu-wasm-${version}.tgz`);
// Packed from a copy with no scripts, since `prepare` would rebuild dist/ under the other tests.
for (const name of globSync(manifest.files))
  cpSync(name, writeTempFile(`source/${name}`), { recursive: true });
writeTempFile("source/package.json", JSON.stringify(manifest));
runCommand(writeTempFile("source"), "npm", "pack", "--pack-destination", writeTempFile());
writeTempFile("package.json", "{}");
runCommand(
  writeTempFile(),
  "npm",
  "install",
  "--prefer-offline",
  "--no-audit",
  "--no-fund",
  tarball,
);
const deck = createContainers({ cards: [{ id: 1, front: "hola" }], revlog: [[T0, 1, 3, 0]] })[
  "latest package"
];
writeTempFile("deck.apkg", deck);

test("the commands rank an Anki file and write a report", () => {
  const runCli = (...args) => runCommand(writeTempFile(), "npx", "--no", "ebisu-wasm", ...args);
  expect(runCli("rank", "deck.apkg")).toMatch(/hola/);
  const sample = "node_modules/ebisu-wasm/samples/simulated.csv";
  runCli("evaluate", sample, "--models", "scheduler,average", "--report", "report.html");
  expect(readFileSync(writeTempFile("report.html"), "utf8")).toMatch(/<svg/);
});

test("the install takes at most 7 MB, and has the bundled libraries' licences", () => {
  expect(
    Number.parseInt(runCommand(writeTempFile(), "du", "-sk", "node_modules"), 10) * 1024,
  ).toBeLessThan(7e6);
  const notices = readFileSync(
    writeTempFile("node_modules/ebisu-wasm/dist/THIRD-PARTY-NOTICES.txt"),
    "utf8",
  );
  for (const name of [
    "sql.js",
    "fflate",
    "papaparse",
    "@observablehq/plot",
    "d3-array",
    "linkedom",
  ])
    expect(notices).toContain(`\n${name} `);
});

test.each(["node", "jsdom"])("every entry point runs under Jest, in %s", (environment) => {
  writeTempFile(
    "app.test.js",
    `const { backend, Deck, Scheduler, split3 } = require("ebisu-wasm");
    const { readReviews } = require("ebisu-wasm/logs");
    test("the package works", async () => {
      expect(require("ebisu-wasm/v2").predictRecall([2, 2, 1], 2, true)).toBeCloseTo(0.3);
      expect([backend(), require("ebisu-wasm/pure").backend()]).toEqual(["wasm", "pure"]);
      const deck = new Deck(split3).set("a", split3.initModel({ halflife: 1 }), 0);
      expect(Deck.fromBytes(deck.toBytes()).size).toBe(1);
      const fsrsDeck = new Deck(require("ebisu-wasm/fsrs").createFsrs6());
      expect(fsrsDeck.set("a", { stability: 3, difficulty: 5 }, 0).weakest(3, 1)[0].recall).toBeCloseTo(0.9);
      const anki = await readReviews(require("fs").readFileSync("deck.apkg"));
      const log = await readReviews(require("zlib").gzipSync(JSON.stringify(anki)));
      const parameters = await require("ebisu-wasm/fit").fit(log);
      expect(new Scheduler({ parameters }).replay(log).size).toBe(1);
      await require("ebisu-wasm/review-time").fitReviewTime(log);
      const tracer = await require("ebisu-wasm/tracing").fitTracer([{ userId: 1, itemId: 1, correct: true }]);
      expect(JSON.stringify(tracer)).toMatch(/forest/);
    });`,
  );
  const jest = [resolve("node_modules/jest/bin/jest.js"), "--env", environment, "--json"];
  expect(JSON.parse(runCommand(writeTempFile(), process.execPath, ...jest)).numPassedTests).toBe(1);
});

test.each(["await import", "require"])("every entry point loads through %s", (loadExpression) => {
  const names = Object.keys(exports)
    .filter((name) => !name.endsWith(".json"))
    .map((name) => `ebisu-wasm${name.slice(1)}`);
  const source = `(async () => {
    ${names.map((name) => `${loadExpression}("${name}");`).join("")}
    const { backend, Scheduler } = ${loadExpression}("ebisu-wasm");
    const log = await (${loadExpression}("ebisu-wasm/logs")).readReviews(fs.readFileSync("deck.apkg"));
    const parameters = await (${loadExpression}("ebisu-wasm/fit")).fit(log);
    console.log(backend(), new Scheduler({ parameters }).replay(log).size);
  })()`;
  expect(runCommand(writeTempFile(), process.execPath, "-e", source)).toBe("wasm 1\n");
});

test("the types of every entry point check without the optional package", () => {
  const names = Object.keys(exports).filter((name) => !name.endsWith(".json"));
  const lines = names.map((name, i) => `export * as entry${i} from "ebisu-wasm${name.slice(1)}";`);
  const flags = "--ignoreConfig --noEmit --strict --module nodenext".split(" ");
  const sources = ["types.mts", "types.cts"].map((name) => writeTempFile(name, lines.join("\n")));
  expect(runCommand(".", "npx", "tsc", ...flags, ...sources)).toBe("");
});

test("publint and attw report no problems", () => {
  expect(runCommand(".", "npx", "publint", "--level", "error", tarball)).toMatch(/All good/);
  // Request JSON, since the table layout depends on the terminal. attw exits with 1 on a problem.
  const report = runCommand(
    ".",
    "npx",
    "attw",
    "--profile",
    "esm-only",
    "--format",
    "json",
    tarball,
  );
  const { entrypoints } = JSON.parse(report).analysis;
  expect(Object.keys(entrypoints)).toEqual(Object.keys(exports));
  for (const { resolutions } of Object.values(entrypoints)) {
    for (const kind of ["node16-esm", "bundler"])
      expect(resolutions[kind].visibleProblems).toEqual([]);
  }
});

describe.each(["installed", "linked"])(
  "a bundle of Deck and split3 from the %s package",
  (kind) => {
    const MAX_GZIP_BYTES = 40_000;
    // esbuild suppresses some warnings inside node_modules, but not for the target of a symlink.
    const root = writeTempFile(kind);
    mkdirSync(`${root}/node_modules`, { recursive: true });
    if (kind === "linked") symlinkSync(resolve("."), `${root}/node_modules/ebisu-wasm`);
    const entry = writeTempFile(
      `${kind}/app.js`,
      'import { Deck, split3 } from "ebisu-wasm"; globalThis.deck = new Deck(split3);',
    );

    test("is at most 40 kB gzipped with esbuild, without warnings", () => {
      const { outputFiles, warnings } = buildSync({
        entryPoints: [entry],
        bundle: true,
        minify: true,
        format: "esm",
        write: false,
      });
      expect(gzipSync(outputFiles[0].contents).length).toBeLessThanOrEqual(MAX_GZIP_BYTES);
      expect(warnings).toEqual([]);
    });

    test("is at most 40 kB gzipped with Vite, without warnings", async () => {
      const warnings = [];
      const recordWarning = (message) => warnings.push(message);
      const { output } = await build({
        root,
        configFile: false,
        logLevel: "warn",
        customLogger: { ...createLogger("warn"), warn: recordWarning, warnOnce: recordWarning },
        build: { write: false, rolldownOptions: { input: entry } },
      });
      const code = output.map((chunk) => chunk.code).join("");
      expect(gzipSync(code).length).toBeLessThanOrEqual(MAX_GZIP_BYTES);
      expect(warnings).toEqual([]);
    });
  },
);

test.each([
  ["ebisu-wasm", 60_000],
  ["ebisu-wasm/pure", 42_000],
])("a bundle of Scheduler from %s omits the Ebisu core", (entryPoint, maxGzipBytes) => {
  const { outputFiles } = buildSync({
    stdin: { contents: `export { Scheduler } from "${entryPoint}";`, resolveDir: writeTempFile() },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  expect(outputFiles[0].text).not.toContain("computeDecayTimes");
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThanOrEqual(maxGzipBytes);
});

test("a Vite app needs no plugin, even to read an Anki file", async () => {
  writeTempFile("index.html", '<script type="module" src="app.js"></script>');
  writeTempFile(
    "app.js",
    `import { backend } from "ebisu-wasm";
    import { readReviews } from "ebisu-wasm/logs";
    window.result = readReviews(Uint8Array.from([${deck}])).then((log) => [backend(), log.details(1).front]);`,
  );
  await build({ root: writeTempFile(), configFile: false, logLevel: "error" });
  const [browser, server] = await Promise.all([
    launchChromium(),
    serveDirectory(writeTempFile("dist")),
  ]);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    expect(await page.evaluate(() => window.result)).toEqual(["wasm", "hola"]);
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
});

test("the sequence model's error names the missing package, and the tree model runs without it", () => {
  const source = `import { fitTracer } from "ebisu-wasm/tracing";
    const interactions = [{ userId: 1, itemId: 1, correct: true }];
    await fitTracer(interactions);
    await fitTracer(interactions, { model: "blend" }).catch(({ message }) => console.log(message));`;
  expect(
    runCommand(writeTempFile(), process.execPath, "--input-type=module", "-e", source),
  ).toMatch(/npm install @jax-js\/jax/);
});
