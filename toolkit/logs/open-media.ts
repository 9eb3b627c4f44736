import type { PackageMedia } from "./anki/media";
import { type Bytes, toSource } from "./source";

/**
 * Reads the media index of an `.apkg` or `.colpkg` package. A file is decompressed only when it is
 * requested, so `bytes` must remain readable.
 *
 * @throws {Error} If `bytes` is not a zip, or is corrupt.
 * @example
 * const media = await openMedia(file);
 * const image = await media.read("heart.png"); // a Uint8Array, or undefined
 */
export async function openMedia(bytes: Bytes): Promise<PackageMedia> {
  const source = toSource("bytes", bytes);
  return (await import("./anki/media")).openPackageMedia(source);
}
