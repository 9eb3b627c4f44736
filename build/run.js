// Runs a TypeScript file, resolving host.web.ts as the library does. Usage: node build/run.js FILE

import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { hexLoader } from "./bundling.ts";

const [entry] = process.argv.splice(2, 1);
// Benchmarks are written to bench/out, so that imports resolve to bench/node_modules.
const outfile = resolve(
  entry.startsWith("bench") ? "bench" : "build",
  "out",
  `${basename(entry, ".ts")}.js`,
);
const resolvePackages = {
  name: "packages",
  setup({ onResolve }) {
    onResolve({ filter: /^ebisu-wasm/ }, ({ path }) => ({
      path: import.meta.resolve(path),
      external: true,
    }));
    onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path, external: true },
    );
  },
};
await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  format: "esm",
  plugins: [resolvePackages, hexLoader],
  loader: { ".wasm": "base64" },
  resolveExtensions: [".web.ts", ".ts", ".js"],
  minifySyntax: true,
});
await import(pathToFileURL(outfile).href);
