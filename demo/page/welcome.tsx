import type { VNode } from "preact";
import { ExportInstructions } from "./export-instructions";

export function Welcome(props: { onChoose(): void; onSample(): void }): VNode {
  return (
    <div class="welcome">
      <h1>What are you about to forget?</h1>
      <p class="lead">
        Open your Anki collection to see how much you know today, which cards are slipping, and what
        it would take to keep them.
      </p>
      <div class="drop-zone">
        <p>
          <b>Drop your Anki file here</b>
        </p>
        <div class="controls">
          <button type="button" class="primary" onClick={props.onChoose}>
            Choose a file
          </button>
          <button type="button" onClick={props.onSample}>
            Try a sample
          </button>
        </div>
        <p class="hint">
          Your file is read in this browser. It is not changed, stored or sent anywhere.
        </p>
      </div>
      <h2>Getting the file from Anki</h2>
      <ExportInstructions />
    </div>
  );
}
