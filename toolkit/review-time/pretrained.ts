// Pretrained networks. Each stores in `marks` the fingerprints of its training learners, on which
// it must not be scored.

import { checkList } from "../../bindings/checks/lists";
import { checkObject } from "../../bindings/checks/values";
import { createRandom } from "../data/random";
import { checkNumbers, checkVersion } from "../data/stored";
import type { ReviewLog } from "../reviews/log";
import { LAYER_WIDTHS } from "./network";

export const NETWORKS_VERSION = 1;
const FINGERPRINT_COUNT = 8;

export interface Pretrained {
  version: number;
  networks: { marks: number[]; layers: number[][] }[];
}

/** Returns a hash of the time and duration of `row`, from which neither can be recovered. */
function hashReview({ columns }: ReviewLog, row: number): number {
  return (
    2 ** 32 *
    createRandom((columns.time[row] % 2 ** 31) ^ Math.imul(columns.duration[row], 40503))()
  );
}

/** Hashes evenly spaced reviews of `log`, so that an earlier or later export of it also matches. */
export function computeFingerprints(log: ReviewLog): number[] {
  return Array.from({ length: FINGERPRINT_COUNT }, (_, i) =>
    hashReview(log, Math.floor((i * (log.length - 1)) / (FINGERPRINT_COUNT - 1))),
  );
}

export function checkNetworks(pretrained: Pretrained): Pretrained {
  checkVersion("networks", pretrained, NETWORKS_VERSION);
  checkList("networks.networks", pretrained.networks);
  for (const network of pretrained.networks) {
    checkObject("network", network);
    checkList("network.marks", network.marks);
    for (const [i, width] of LAYER_WIDTHS.slice(1).entries())
      checkNumbers(`network.layers[${i}]`, network.layers?.[i], width * (LAYER_WIDTHS[i] + 1), 1e3);
  }
  return pretrained;
}

/** Returns the layers of the first network that was not pretrained on `log`. */
export function selectNetwork(log: ReviewLog, pretrained: Pretrained): number[][] | undefined {
  const reviewHashes = new Float64Array(log.length).map((_, row) => hashReview(log, row));
  const network = checkNetworks(pretrained).networks.find((candidate) => {
    const fingerprints = new Set(candidate.marks);
    return !reviewHashes.some((hash) => fingerprints.has(hash));
  });
  return network?.layers.slice(0, LAYER_WIDTHS.length - 1).map((layer) => [...layer]);
}
