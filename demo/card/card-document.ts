// Builds the document of one side of a card. The card's HTML is untrusted.

import DOMPurify from "dompurify";
import type { PictureReader } from "../worker/pictures";
import frameStyle from "./frame.css" with { type: "text" };
import { expandMarkup } from "./markup";

export type Omission = "missingPicture" | "remotePicture" | "formula";

export interface CardDocument {
  /** Undefined if the side has no visible content, as when a script would draw it. */
  html: string | undefined;
  omissions: Set<Omission>;
}

/** Blocks every request, including those from CSS, which the sanitizer does not parse. */
const CONTENT_SECURITY_POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'; base-uri 'none'";

/** Removes what a policy does not govern: navigation, DNS prefetching and preconnection. */
const SANITIZER_OPTIONS = {
  FORBID_TAGS: [
    "form",
    "input",
    "button",
    "select",
    "textarea",
    "audio",
    "video",
    "source",
    "track",
  ],
  FORBID_ATTR: ["href", "xlink:href", "srcset", "background", "poster", "action"],
  // Otherwise a leading <style> is parsed into the head and dropped.
  FORCE_BODY: true,
  RETURN_DOM: true as const,
};

async function embedPicture(
  image: HTMLImageElement,
  readPicture: PictureReader,
): Promise<Omission | undefined> {
  const name = image.getAttribute("src") ?? "";
  if (/^data:/i.test(name)) return undefined;
  const isRemote = /^(https?:)?\/\//i.test(name);
  const dataUrl = isRemote ? undefined : await readPicture(name);
  if (dataUrl !== undefined) {
    image.src = dataUrl;
    if (!image.hasAttribute("alt")) image.alt = name;
    return undefined;
  }
  const placeholder = image.ownerDocument.createElement("span");
  placeholder.className = "media-placeholder";
  placeholder.textContent = `Picture: ${image.alt || name}`;
  image.replaceWith(placeholder);
  return isRemote ? "remotePicture" : "missingPicture";
}

function hasVisibleContent(body: HTMLElement): boolean {
  const content = body.cloneNode(true) as HTMLElement;
  for (const style of content.querySelectorAll("style")) style.remove();
  return content.textContent.trim() !== "" || content.querySelector("img, svg") !== null;
}

export async function buildCardDocument(
  cardHtml: string,
  readPicture: PictureReader,
): Promise<CardDocument> {
  const { html, stylesheet, hasUnsupportedFormula } = await expandMarkup(cardHtml);
  // The result belongs to a document with no browsing context, which loads nothing.
  const body = DOMPurify.sanitize(html, SANITIZER_OPTIONS) as HTMLElement;
  const pictureOmissions = await Promise.all(
    Array.from(body.querySelectorAll("img"), (image) => embedPicture(image, readPicture)),
  );
  const omissions = new Set(pictureOmissions.filter((omission) => omission !== undefined));
  if (hasUnsupportedFormula) omissions.add("formula");
  const head = `<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}"><style>${stylesheet}${frameStyle}</style>`;
  return {
    html: hasVisibleContent(body)
      ? `<!doctype html><html><head>${head}</head><body dir="auto">${body.innerHTML}</body></html>`
      : undefined,
    omissions,
  };
}
