// Initializes the main entry point's backend. The pure entry point is built with start.pure.ts
// instead.

import { SCRATCH_LENGTH } from "../../assembly/runtime/layout";
import wasmHex from "../../build/out/core.wasm";
import { type Backend, initPureBackend, type Numerics } from "./numerics";
import { instantiateModule } from "./wasm";

export function initBackend(): [Backend, Numerics] {
  const numerics = instantiateModule<Numerics>(wasmHex, "scratchBuffer", SCRATCH_LENGTH);
  if (numerics === undefined) return ["pure", initPureBackend()];
  numerics.buildTables();
  return ["wasm", numerics];
}
