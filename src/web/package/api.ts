// The package's functions. Each entry point finds the module for them in its own way.

import { Engine, type Reply } from "./engine.js";
import type * as T from "./types.js";

export type * from "./types.js";

/** The codes of a {@link T.CellArray}, beside 0 to 8 for an open cell. */
export const HIDDEN = 10;
export const FLAG = 11;
/** Known to be safe, but showing no number. */
export const SAFE = 12;
/** Known to be a mine, even if flags are ignored. */
export const MINE = 13;

/** In the order of Rust's `Model`. */
const MODELS = ["1", "2", "3", "total"] as const;

let engine: Engine | undefined;
let findModule: () => WebAssembly.Module = () => {
  throw new Error('mineproof/lean has no engine yet: `await load(...)` first, or import from "mineproof"');
};

/** @internal The module is asked for at the first call, so that an import costs next to nothing. */
export function start(source: () => WebAssembly.Module): void {
  findModule = source;
}

/** Every forced cell and every probability: the object that `mineproof analyze --json` prints. */
export function analyze(input: T.Input, options: T.PlanOptions & { dryRun: true }): T.Forecast;
export function analyze(
  rules: T.Rules | string,
  options: T.AnalyzeOptions & { from: "rules" },
): T.RulesAnalysis;
export function analyze(problem: T.Problem, options?: T.AnalyzeOptions): T.ProblemAnalysis;
export function analyze(board: T.Board, options?: T.AnalyzeOptions): T.Analysis;
export function analyze(board: T.Input, options?: T.AnalyzeOptions): unknown {
  const { value, bytes } = call<T.Analysis>("analyze", board, options);
  if (bytes.length > 0) addCells(value, new Float64Array(bytes.buffer));
  return value;
}

/** Fills in the two fields that `cell_bytes` in `commands.rs` sends as numbers. */
function addCells({ width, height, probability, forced }: T.Analysis, numbers: Float64Array): void {
  let at = 0;
  while (probability && probability.length < height) {
    const row = new Array<number | null>(width);
    for (let col = 0; col < width; col++, at++) row[col] = Number.isNaN(numbers[at]) ? null : numbers[at];
    probability.push(row);
  }
  for (; at < numbers.length; at += 4) {
    const [row, col] = [numbers[at] | 0, numbers[at + 1] | 0];
    forced.push({ row, col, mine: numbers[at + 2] === 1, model: MODELS[numbers[at + 3]] });
  }
}

/** The probabilities alone, in a typed array. This is the quickest way to them, for a game's inner loop. */
export function probabilities(board: T.Board, options?: T.ProbabilityOptions): T.Probabilities {
  type Head = [T.Probabilities["status"], T.Limit | null, number | null];
  const { value, bytes } = call<Head>("probabilities", board, options);
  const probability = bytes.length > 0 ? new Float64Array(bytes.buffer) : null;
  return { status: value[0], limit: value[1], error_bound: value[2], probability };
}

/** Why cells are forced, or why one is not: the object that `mineproof explain --json` prints. */
export function explain(
  problem: T.Problem | T.Rules,
  options?: T.ProblemExplainOptions,
): T.ProblemExplanation;
export function explain(board: T.Board, options?: T.ExplainOptions): T.Explanation;
export function explain(board: T.Input, options?: T.ExplainOptions | T.ProblemExplainOptions): unknown {
  return call<T.Explanation>("explain", board, options).value;
}

/** Whether logic alone solves a layout, a pencil puzzle or a level: the object that `mineproof solve --json` prints. */
export function solve(puzzle: T.Input, options?: T.SolveOptions): T.Solution {
  return call<T.Solution>("solve", puzzle, options).value;
}

/** The move most likely to win: the object that `mineproof advise --json` prints. */
export function advise(board: T.Board, options?: T.AdviseOptions): T.Advice {
  return call<T.Advice>("advise", board, options).value;
}

/** A question about several cells, or about the layouts: the object that `mineproof query --json` prints. */
export function query(problem: T.Problem | T.Rules, options: T.QueryOptions): T.ProblemQueryAnswer;
export function query(board: T.Board, options: T.QueryOptions): T.QueryAnswer;
export function query(board: T.Input, options: T.QueryOptions): unknown {
  return call<T.QueryAnswer>("query", board, options).value;
}

/** The certificate that `mineproof analyze --certificate` writes. It throws if a limit stops the count. */
export function certifyCount(board: T.Input, options?: T.EngineOptions): T.CountCertificate {
  return call<T.CountCertificate>("certifyCount", board, options).value;
}

/** Checks a certificate or its JSON: the object that `mineproof verify --json` prints. */
export function verify(board: T.Input, given: object | string, options?: T.VerifyOptions): T.Verification {
  const certificate = typeof given === "string" ? given : JSON.stringify(given);
  const all = { ...options, certificate, secret: crypto.getRandomValues(new Uint32Array(8)).join() };
  return call<T.Verification>("verify", board, all).value;
}

/** The board in another format. What that loses goes to `onNote`. */
export function convert(board: T.Board, to: T.BinaryFormat, options?: T.ConvertOptions): Uint8Array;
export function convert(board: T.Board, to: T.TextFormat, options?: T.ConvertOptions): string;
export function convert(board: T.Board, to: T.Format, options?: T.ConvertOptions): string | Uint8Array;
export function convert(board: T.Board, options: T.ConvertOptions & { to: T.Format }): string | Uint8Array;
export function convert(
  board: T.Board,
  to: T.Format | T.ConvertOptions,
  options?: T.ConvertOptions,
): string | Uint8Array {
  const all = typeof to === "string" ? { ...options, to } : to;
  const { value: isText, bytes } = call<boolean>("convert", board, all);
  return isText ? new TextDecoder().decode(bytes) : bytes;
}

function call<Value>(
  command: string,
  board: T.Input,
  options: T.Hooks & { name?: string } = {},
): Reply<Value> {
  if (typeof options !== "object") throw new TypeError(`the options are an object, not ${String(options)}`);
  const { onProgress, onNote = console.warn, ...rest } = options;
  const written: Record<string, unknown> = {};
  for (const [key, value] of Object.entries<unknown>(rest)) {
    // The answers' fields are in snake case, so options may be too.
    const name = key.includes("_") ? key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()) : key;
    if (value !== undefined) written[name] = write(name, value);
  }
  engine ??= new Engine(findModule());
  const reply = engine.call<Value>(command, board, written, onProgress);
  for (const note of reply.notes) onNote(note);
  return reply;
}

/** An option as the command line would write it, where JSON will not do. */
function write(name: string, value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (name === "assume" && value !== null) return [value as T.Assumption].flat().map(assumption);
  if (name === "moves" && Array.isArray(value)) return (value as T.CellName[]).map(cell);
  if (typeof value !== "object" || value === null) return value;
  const isList = name === "joint" || name === "minesIn" || name === "pairs";
  return isList && Array.isArray(value)
    ? (value as T.CellName[]).map(cell).join(" ")
    : cell(value as T.CellName);
}

function cell(name: T.CellName): string {
  return typeof name === "object" && "row" in name ? `${name.row},${name.col}` : String(name);
}

function assumption(given: T.Assumption): string {
  return typeof given === "string" ? given : `${cell(given)}=${given.is}`;
}
