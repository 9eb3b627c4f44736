export { exp } from "./exp";
export { log } from "./log";
