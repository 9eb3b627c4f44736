import { checkList } from "../../../bindings/checks/lists";
import { describeValue } from "../../../bindings/checks/values";
import { FAMILIES } from "../families";
import { FSRS6, FSRS7 } from "../fsrs/versions";
import { leitner, pimsleur } from "../hlr/regression";
import type { MemoryModel } from "../memory-model";
import {
  averageModel,
  createRuleModel,
  hlrFittedModel,
  hlrModel,
  logisticModel,
} from "./baselines";
import { createFamilyModel } from "./family";
import { createFsrsModel } from "./fsrs";
import { createSchedulerModel } from "./scheduler";

const builtInModels = [
  ...[true, false].flatMap((isFitted) => [
    createSchedulerModel(isFitted),
    createFsrsModel(FSRS7, isFitted),
    createFsrsModel(FSRS6, isFitted),
    ...Object.keys(FAMILIES).map((name) => createFamilyModel(name, isFitted)),
  ]),
  hlrModel,
  hlrFittedModel,
  createRuleModel("leitner", leitner),
  createRuleModel("pimsleur", pimsleur),
  logisticModel,
  averageModel,
] as MemoryModel[];

/** The built-in models, by name. */
export const models: Readonly<Record<string, MemoryModel>> = Object.fromEntries(
  builtInModels.map((model) => [model.name, model]),
);

/**
 * All models except the fitted ensemble, powerLaw and v2, which are slow to fit and less accurate.
 */
export const DEFAULT_MODELS = Object.keys(models).filter(
  (name) => !/^(ensemble|powerLaw|v2):fitted$/.test(name),
);

export function resolveModel(model: string | MemoryModel): MemoryModel {
  if (typeof model === "string" && Object.hasOwn(models, model)) return models[model];
  if (
    typeof model === "object" &&
    typeof model?.name === "string" &&
    typeof model.predict === "function"
  )
    return model;
  const expected =
    typeof model === "string"
      ? `one of ${Object.keys(models).join(", ")}`
      : "a name or { name, fit?, predict }";
  throw new RangeError(`model must be ${expected}, but is ${describeValue(model)}`);
}

export function resolveModels(
  selectedModels: readonly (string | MemoryModel)[] = DEFAULT_MODELS,
): MemoryModel[] {
  checkList("models", selectedModels);
  return selectedModels.map(resolveModel);
}
