// The entry point ebisu-wasm/v2, which stands in for the ebisu-js package.

import { type V2Family, v2 } from "../../bindings/families/v2";

export type { PerItem } from "../../bindings/checks/lists";
export type { Atom, Atom as Model, Codec } from "../../bindings/families/codec";
export type { Family, Given, Storable } from "../../bindings/families/family";
export type { BetaFunctions, MinimizeParams, V2Family } from "../../bindings/families/v2";

export const defaultModel: V2Family["defaultModel"] = v2.defaultModel;
export const predictRecall: V2Family["predictRecall"] = v2.predictRecall;
export const updateRecall: V2Family["updateRecall"] = v2.updateRecall;
export const modelToPercentileDecay: V2Family["modelToPercentileDecay"] = v2.modelToPercentileDecay;
export const rescaleHalflife: V2Family["rescaleHalflife"] = v2.rescaleHalflife;
export const customizeMath: V2Family["customizeMath"] = v2.customizeMath;
export const predictRecallBatch: V2Family["predictRecallBatch"] = v2.predictRecallBatch;
export const updateRecallBatch: V2Family["updateRecallBatch"] = v2.updateRecallBatch;
export const modelToPercentileDecayBatch: V2Family["modelToPercentileDecayBatch"] =
  v2.modelToPercentileDecayBatch;

/** Lets `new Deck` take this whole import as a family. */
export const codec: V2Family["codec"] = v2.codec;

export default v2;
