// Adapters that answer the oracle's single calls through the batch functions and through a Deck.

import type * as Library from "ebisu-wasm";
import type { ReferenceCase } from "./check";

type Path = { library: typeof Library; accepts(reference: ReferenceCase): boolean };
type Adapter = (family: Library.Family<unknown>) => Partial<Library.Family<object>>;

/** Batches have no `rebalance` or `tback`, the sixth and seventh arguments of an update. */
const isFamilyCase = ({ fn, args }: ReferenceCase): boolean =>
  /updateRecall|modelToPercentileDecay/.test(fn) && args.length <= 5;

function adaptFamilies(library: typeof Library, adapt: Adapter): typeof Library {
  const entries = ["v2", "split3", "ensemble", "powerLaw"].map((name) => [
    name,
    adapt(Reflect.get(library, name)),
  ]);
  return { ...library, ...Object.fromEntries(entries) };
}

function createBatchPath(library: typeof Library): Path {
  const families = adaptFamilies(library, (family) => ({
    updateRecall: (model, ...quiz) => family.updateRecallBatch([model], ...quiz)[0] as object,
    modelToPercentileDecay: (model, percentile) =>
      family.modelToPercentileDecayBatch([model], percentile)[0],
  }));
  return { library: families, accepts: isFamilyCase };
}

function createDeckPath(library: typeof Library): Path {
  const families = adaptFamilies(library, (family) => {
    const createDeck = (model: object) => new library.Deck(family).set(0, model, 0);
    return {
      updateRecall: (model, successes, total, now, q0) =>
        createDeck(model)
          .updateByIndex({ indices: [0], successes, total, now, q0 })
          .get(0)?.model as object,
      modelToPercentileDecay: (model, percentile = 0.5) =>
        createDeck(model).dueTimes(percentile)[0],
    };
  });
  return { library: families, accepts: isFamilyCase };
}

export const BATCH_PATHS = { batches: createBatchPath, decks: createDeckPath };
