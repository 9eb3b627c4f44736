import { allocateDoubles, asFloats, Doubles, Floats } from "../runtime/host";
import { BUFFER_LENGTH } from "./layout";

/** One card, one learner and the shared parameters: see layout.ts. */
export const buffer: Doubles = /* @__PURE__ */ allocateDoubles(BUFFER_LENGTH);

export const floats: Floats = /* @__PURE__ */ asFloats(buffer);

export const DAYS_PER_MILLISECOND: number = 1.0 / 86400000.0;
