// Starts the scheduler's module. The pure entry is built with start.pure.ts instead.

import { BUFFER_LENGTH } from "../../assembly/scheduler/layout";
import module from "../../build/out/scheduler.wasm";
import { instantiateModule } from "../runtime/wasm";
import { createPureModule, type SchedulerModule } from "./pure-module";

export function start(): SchedulerModule {
  return instantiateModule<SchedulerModule>(module, "buffer", BUFFER_LENGTH) ?? createPureModule();
}
