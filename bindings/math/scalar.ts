// The scalar helpers that the toolkit shares with the numerics.

export { logBeta } from "../../assembly/math/gamma";
export { sigmoid } from "../../assembly/math/logistic";
export { clamp } from "../../assembly/math/scalar";
