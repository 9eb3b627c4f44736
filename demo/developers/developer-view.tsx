import type { VNode } from "preact";
import { Benchmark } from "./benchmark";
import { GeneratedDeck } from "./generated-deck";

export function DeveloperView(): VNode {
  return (
    <div class="stack">
      <div class="intro">
        <h1>How fast is it on this device?</h1>
        <p class="lead">
          ebisu-wasm is a TypeScript library that runs Ebisu's memory models on WebAssembly SIMD.
          These two trials run in workers.
        </p>
      </div>
      <div class="columns">
        <GeneratedDeck />
        <Benchmark />
      </div>
    </div>
  );
}
