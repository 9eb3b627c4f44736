// Reads a card's pictures from the opened package.

import { openMedia, type PackageMedia } from "ebisu-wasm/logs";

/** Resolves to a data URL, or to undefined if the picture is absent or unreadable. */
export type PictureReader = (name: string) => Promise<string | undefined>;

export function createPictureReader(file: Blob): PictureReader {
  let media: Promise<PackageMedia> | undefined;
  return async (name) => {
    media ??= openMedia(file);
    // openMedia rejects for a file that is not a package.
    const bytes = await media.then((files) => files.read(name)).catch(() => undefined);
    // Browsers detect raster formats from the content, but SVG only from the MIME type.
    const mimeType = /\.svg$/i.test(name) ? "image/svg+xml" : "image/png";
    return bytes && `data:${mimeType};base64,${bytes.toBase64()}`;
  };
}
