// The entry point for browsers, their workers and bundlers. The engine is inside it, because fetching it would need a
// top-level `await`: that fails common builds, and a worker drops the messages that arrive while it waits.

import { gunzipSync } from "fflate";

import { start } from "./api.js";

export { FLAG, HIDDEN, MINE, SAFE } from "./api.js";
export { advise, analyze, convert, explain, probabilities, query, solve } from "./api.js";
export { certifyCount, verify } from "./api.js";

/** The module, gzipped and in Base64. The build fills it in. */
declare const PACKED_ENGINE: string;

start(() => {
  const text = atob(PACKED_ENGINE);
  const packed = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new WebAssembly.Module(gunzipSync(packed));
});
