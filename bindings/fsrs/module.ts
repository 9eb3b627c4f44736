// Initializes the module of assembly/fsrs, on the pure backend if WebAssembly is unavailable.

import * as pureModule from "../../assembly/fsrs/index";
import { BUFFER_LENGTH, WEIGHTS } from "../../assembly/fsrs/layout";
import wasmHex from "../../build/out/fsrs.wasm";
import { instantiateModule } from "../runtime/wasm";

type FsrsModule = typeof pureModule & { scratchBuffer: Float64Array };

let instance: FsrsModule | undefined;

/** @internal Returns the module, with `weights` written to its buffer. */
export function loadFsrsModule(weights: ArrayLike<number>): FsrsModule {
  if (instance === undefined) {
    const exports =
      instantiateModule<typeof pureModule>(wasmHex, "buffer", BUFFER_LENGTH) ?? pureModule;
    instance = { ...exports, scratchBuffer: exports.buffer };
  }
  instance.scratchBuffer.set(weights, WEIGHTS);
  return instance;
}
