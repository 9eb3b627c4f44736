import { flagBelowRetentions, getDueThresholdDays } from "../due-cost";
import { fitFsrs } from "../fsrs/fit";
import { createFsrsReplayer } from "../fsrs/replay";
import type { FsrsVersion } from "../fsrs/versions";
import type { MemoryModel } from "../memory-model";

/** The model's parameters are weights in the format of the official FSRS libraries. */
export function createFsrsModel(version: FsrsVersion, isFitted: boolean): MemoryModel<number[]> {
  const defaultWeights = version.weights.map(([weight]) => weight);
  return {
    name: isFitted ? `${version.name}:fitted` : version.name,
    fit: isFitted
      ? (training, previousWeights) => fitFsrs(version, training, previousWeights)
      : undefined,
    predict: (data, weights = defaultWeights) => createFsrsReplayer(version, data)(weights),
    areDue: (data, weights = defaultWeights, retentions) =>
      flagBelowRetentions(
        createFsrsReplayer(version, data, (row) => getDueThresholdDays(data, row))(weights),
        retentions,
      ),
  };
}
