export { createPureModule as start } from "./pure-module";
