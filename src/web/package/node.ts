// The entry point for Node.

import { readFileSync } from "node:fs";

import { start } from "./api.js";

export { FLAG, HIDDEN, MINE, SAFE, advise, analyze, convert, explain, probabilities, query } from "./api.js";

start(() => new WebAssembly.Module(readFileSync(new URL("./mineproof.wasm", import.meta.url))));
