// The entry point `mineproof/lean`, which leaves the engine in a file of its own.

import { start } from "./api.js";

export { FLAG, HIDDEN, MINE, SAFE } from "./api.js";
export { advise, analyze, convert, explain, probabilities, query, solve } from "./api.js";
export { certifyCount, verify } from "./api.js";
export type * from "./types.js";

/** Makes the functions ready. `source` is the address of `mineproof.wasm`, its bytes, or its compiled module. */
export async function load(source: string | URL | BufferSource | WebAssembly.Module): Promise<void> {
  if (typeof source === "string" || source instanceof URL) {
    // Not every server names the type of a .wasm file, which streaming would need.
    const response = await fetch(source);
    if (!response.ok) throw new Error(`mineproof cannot load ${response.url}: status ${response.status}`);
    return load(await response.arrayBuffer());
  }
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  start(() => module);
}
