import { type Backend, initPureBackend, type Numerics } from "./numerics";

export function initBackend(): [Backend, Numerics] {
  return ["pure", initPureBackend()];
}
