// Launches Chromium and serves static files, for the tests, the benchmarks and the screenshot.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const EXECUTABLE_NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"];

/** Returns $CHROMIUM, or else the first of EXECUTABLE_NAMES on the PATH. */
function findChromium(): string | undefined {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return (
    process.env.CHROMIUM ??
    EXECUTABLE_NAMES.flatMap((name) => directories.map((directory) => join(directory, name))).find(
      existsSync,
    )
  );
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (executablePath === undefined)
    throw new Error(
      "no Chromium executable on PATH: install Chromium, or set CHROMIUM to its path",
    );
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

const MIME_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
};

/** Serves `directory` on 127.0.0.1 until `close` is called. */
export async function serveDirectory(directory: string): Promise<{ url: string; close(): void }> {
  const server = createServer(async ({ url = "/" }, response) => {
    const path = join(
      directory,
      new URL(url, "http://localhost").pathname.replace(/\/$/, "/index.html"),
    );
    const body = await readFile(path).catch(() => undefined);
    response
      .writeHead(body ? 200 : 404, { "content-type": MIME_TYPES[extname(path)] ?? "text/plain" })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close(),
  };
}
