// The size limits of the tree builder, for code that must not load its module.

export { BIN_COUNT, MAX_DEPTH } from "../../assembly/trees/layout";
