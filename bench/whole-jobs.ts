// Times whole jobs from import to result, each in a fresh process or browser.
// Usage: npm run bench:whole -- [--chromium] [--runs N] [--sizes 1000,10000]

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import { launchChromium, serveDirectory } from "../build/browser";
import { computeMedian, formatNumber, printHeader, printRow } from "./harness";
import { JOBS } from "./whole-jobs/jobs";

const DIRECTORY = resolve("bench/out/whole-jobs");

const { values: options } = parseArgs({
  options: {
    chromium: { type: "boolean" },
    runs: { type: "string", default: "3" },
    sizes: { type: "string", default: "1000,10000,1000000" },
  },
});

/** Bundles `source` as an app would, so that the import reads one file on both sides. */
function bundleModule(name: string, source: string): void {
  const stdin = { contents: source, resolveDir: "." };
  buildSync({
    stdin,
    bundle: true,
    minify: true,
    format: "esm",
    outfile: `${DIRECTORY}/${name}.js`,
  });
}

/** An expression for [milliseconds, result]. The stored data is in memory before the timer starts. */
const createTimedExpression = (readData: string, moduleUrl: string): string => `(async () => {
  const data = ${readData};
  const start = performance.now();
  const result = (await import(${moduleUrl})).default(data);
  return [performance.now() - start, result];
})()`;

function runInNode(name: string, isText: boolean): [number, unknown] {
  const path = `${DIRECTORY}/${name}`;
  const readData = `require("node:fs").readFileSync(${JSON.stringify(`${path}.data`)}, ${isText ? '"utf8"' : "null"})`;
  const expression = createTimedExpression(readData, JSON.stringify(`${path}.js`));
  const script = `${expression}.then((output) => console.log(JSON.stringify(output)))`;
  return JSON.parse(execFileSync(process.execPath, ["-e", script], { encoding: "utf8" }));
}

async function runInChromium(name: string, isText: boolean): Promise<[number, unknown]> {
  const [server, browser] = await Promise.all([serveDirectory(DIRECTORY), launchChromium()]);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    const response = `(await fetch("${name}.data"))`;
    const readData = isText
      ? `await ${response}.text()`
      : `new Uint8Array(await ${response}.arrayBuffer())`;
    return await page.evaluate(createTimedExpression(readData, `"./${name}.js"`));
  } finally {
    await browser.close();
    server.close();
  }
}

mkdirSync(DIRECTORY, { recursive: true });
writeFileSync(`${DIRECTORY}/index.html`, "<!doctype html><title>Benchmark</title>");
printHeader("Job", "Cards", "Ours, ms", "Peer, ms", "Ratio");
for (const job of JOBS) {
  bundleModule("ours", job.source);
  bundleModule("peer", job.peerSource);
  for (const cardCount of options.sizes.split(",").map(Number)) {
    const { bytes, peerJson } = job.createData(cardCount);
    writeFileSync(`${DIRECTORY}/ours.data`, bytes);
    writeFileSync(`${DIRECTORY}/peer.data`, peerJson);
    const run = options.chromium ? runInChromium : runInNode;
    const [times, peerTimes]: number[][] = [[], []];
    for (let i = 0; i < Number(options.runs); i++) {
      const [[time, result], [peerTime, peerResult]] = [
        await run("ours", false),
        await run("peer", true),
      ];
      if (JSON.stringify(result) !== JSON.stringify(peerResult))
        throw new Error(
          `${job.name}: expected ${JSON.stringify(peerResult)}, got ${JSON.stringify(result)}`,
        );
      times.push(time);
      peerTimes.push(peerTime);
    }
    const [time, peerTime] = [times, peerTimes].map(computeMedian);
    printRow(job.name, cardCount, ...[time, peerTime, peerTime / time].map(formatNumber));
  }
}
