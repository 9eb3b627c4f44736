import type { Backend, Numerics } from "./numerics";
import { initBackend } from "./start";

let backendName: Backend;
let instance: Numerics | undefined;
let accessCount = 0;

/** @internal Returns the numerics module, initializing it on first use. */
export function getNumerics(): Numerics {
  if (instance === undefined) [backendName, instance] = initBackend();
  // The mask keeps the counter in V8's small-integer range.
  accessCount = (accessCount + 1) & 0x3fffffff;
  return instance;
}

/**
 * @internal Returns a counter that changes on each `getNumerics` call, after which the scratch
 * buffer's contents are unspecified.
 */
export function getNumericsAccessCount(): number {
  return accessCount;
}

/** Returns the active backend: "pure" if WebAssembly SIMD is unavailable. Never throws. */
export function backend(): "wasm" | "pure" {
  getNumerics();
  return backendName;
}
