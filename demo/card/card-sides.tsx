import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { LoadingStatus } from "../components/status";
import { useQuery } from "../components/use-query";
import type { PictureReader } from "../worker/pictures";
import type { Omission } from "./card-document";

const OMISSION_NOTES: Record<Omission, VNode> = {
  missingPicture: (
    <>
      This file lacks a picture of this card. To see it, choose <b>File › Export</b> in Anki, tick{" "}
      <b>Include media</b>, and open the new file here.
    </>
  ),
  remotePicture: <>A picture of this card is on the web, and this page fetches nothing.</>,
  formula: <>A formula is more than plain maths, so it is shown as it was typed.</>,
};

/** Without `allow-scripts` no script runs. `allow-same-origin` lets this page read the height. */
function CardFrame({ title, html }: { title: string; html: string }): VNode {
  const [body, setBody] = useState<HTMLElement>();
  const [height, setHeight] = useState<number>();
  useEffect(() => {
    if (!body) return;
    const observer = new ResizeObserver(() =>
      // Resizing the frame within the callback would be a resize loop error.
      setTimeout(() => setHeight(Math.ceil(body.getBoundingClientRect().height))),
    );
    observer.observe(body);
    return () => observer.disconnect();
  }, [body]);
  return (
    <iframe
      class="card-frame"
      title={title}
      aria-busy={height === undefined}
      sandbox="allow-same-origin"
      srcdoc={html}
      style={{ height: `${height ?? 40}px` }}
      onLoad={({ currentTarget }) => setBody(currentTarget.contentDocument?.body)}
    />
  );
}

interface Props {
  /** `text` is displayed if `html` is undefined or has no visible content. */
  sides: { name: string; text: string; html: string | undefined }[];
  readPicture: PictureReader;
}

export function CardSides({ sides, readPicture }: Props): VNode {
  const { value: documents, error } = useQuery(
    async (sources: (string | undefined)[]) => {
      const { buildCardDocument } = await import("./card-document");
      return Promise.all(sources.map((html = "") => buildCardDocument(html, readPicture)));
    },
    sides.map(({ html }) => html),
  );
  if (!documents) return <LoadingStatus text="Opening the card…" error={error} />;
  const omissions = new Set(documents.flatMap((side) => [...side.omissions]));
  return (
    <>
      <dl class="card-sides">
        {sides.map(({ name, text }, i) => {
          const { html } = documents[i];
          return (
            <div key={name}>
              <dt>{name}</dt>
              <dd dir="auto">
                {html ? (
                  <CardFrame title={`${name} of the card`} html={html} />
                ) : (
                  text || <span class="muted">No text</span>
                )}
              </dd>
            </div>
          );
        })}
      </dl>
      {Array.from(omissions, (omission) => (
        <p key={omission} class="notice">
          {OMISSION_NOTES[omission]}
        </p>
      ))}
    </>
  );
}
