import type { VNode } from "preact";

export function ExportInstructions(): VNode {
  return (
    <div class="export-instructions">
      <ol>
        <li>
          In Anki, choose <b>File › Export</b>.
        </li>
        <li>
          Pick <b>Anki Collection Package</b>. For a single deck, pick <b>Anki Deck Package</b> and
          tick <b>Include scheduling information</b>.
        </li>
        <li>
          Tick <b>Include media</b> to see your cards' pictures here, and export.
        </li>
      </ol>
      <p class="hint">
        A <code>collection.anki2</code> file works too, and so does a review log in CSV, JSON or
        Parquet.
      </p>
    </div>
  );
}
