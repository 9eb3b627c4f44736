declare module "*.wasm" {
  /** Hexadecimal, or base64 for a `*.deflated.wasm` file: see build/bundling.ts. */
  const text: string;
  export default text;
}
