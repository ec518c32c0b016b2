// The entry point for Node.

import { readFileSync } from "node:fs";

import { start } from "./api.js";

export { FLAG, HIDDEN, MINE, SAFE } from "./api.js";
export { advise, analyze, convert, explain, probabilities, query, solve } from "./api.js";
export { certifyCount, verify } from "./api.js";

start(() => new WebAssembly.Module(readFileSync(new URL("./mineproof.wasm", import.meta.url))));
