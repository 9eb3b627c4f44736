// Builds the page as static files in site/ or --out. With --serve, also serves it on 127.0.0.1.

import { rm } from "node:fs/promises";
import { parseArgs } from "node:util";
import { context } from "esbuild";
import { BASE_OPTIONS } from "./bundling";

const { values } = parseArgs({ options: { serve: { type: "boolean" }, out: { type: "string" } } });
const outdir = values.out ?? "site";
// Delete only the default output directory, never one passed as --out.
if (values.out === undefined) await rm(outdir, { recursive: true, force: true });
const buildContext = await context({
  ...BASE_OPTIONS,
  entryPoints: [
    "demo/page/index.html",
    "demo/page/style.css",
    "demo/page/main.tsx",
    "demo/worker/worker.ts",
  ],
  entryNames: "[name]",
  loader: { ...BASE_OPTIONS.loader, ".html": "copy" },
  format: "esm",
  splitting: true,
  minify: true,
  outdir,
});
await buildContext.rebuild();
if (values.serve) {
  const { port } = await buildContext.serve({ servedir: outdir, host: "127.0.0.1" });
  console.log(`The page is at http://127.0.0.1:${port}/`);
} else {
  await buildContext.dispose();
}
