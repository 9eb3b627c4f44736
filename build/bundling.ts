import { readFile } from "node:fs/promises";
import type { BuildOptions, Plugin } from "esbuild";

/**
 * Inlines each uncompressed WebAssembly module as hexadecimal text. It gzips 15% smaller than
 * base64, which encodes the same bytes in three ways, depending on their alignment.
 */
export const hexLoader: Plugin = {
  name: "hex",
  setup(build) {
    build.onLoad({ filter: /[\\/][a-z0-9-]+\.wasm$/ }, async ({ path }) => ({
      contents: await readFile(path, "hex"),
      loader: "text",
    }));
  },
};

export const EXTENSIONS = [".web.ts", ".ts", ".tsx", ".js"];

/** esbuild options shared by every bundle of this project's source. */
export const BASE_OPTIONS: BuildOptions = {
  bundle: true,
  target: "es2025",
  loader: { ".wasm": "base64" },
  plugins: [hexLoader],
  resolveExtensions: EXTENSIONS,
  // Inlines the column offset constants, which the pure backend's performance depends on.
  minifySyntax: true,
  logLevel: "warning",
};
