// What the package takes and gives. The manual's pages on the commands explain each field.

/** Rows and columns count from 0, from the top left. */
export interface Cell {
  row: number;
  col: number;
}
export type Pair = [row: number, col: number];
export type CellName = Cell | Readonly<Pair> | `${number},${number}`;
/** That a cell is a mine, is safe, or is safe and shows a number; as text, such as `"0,2=mine"`. */
export type Assumption = (Cell & { is: "mine" | "safe" | number }) | string;
export type Topology = "square" | "torus" | "hex" | "knight";
export type BinaryFormat = "npy" | "mbf";
export type TextFormat =
  | "mine"
  | "jsonl"
  | "grid"
  | "csv"
  | "json"
  | "rules"
  | "jsminesweeper"
  | "hex"
  | "llama"
  | "tatham"
  | "dzn"
  | "puzzlink"
  | "problem";
export type Format = TextFormat | BinaryFormat;

/** A board's cells, row by row: 0 to 8, `HIDDEN`, `FLAG`, `SAFE` and `MINE`, or the numbers of a `legend`. */
export interface CellArray {
  width: number;
  cells: ArrayLike<number>;
  mines?: number | null;
}

/** A record of JSON Lines. */
export interface BoardRecord {
  rows: readonly string[];
  name?: string;
  mines?: number | null;
  topology?: Topology;
}

/** Text in any format, the bytes of a file, an array of rows, a record, or an array of cells. */
export type Board =
  | string
  | Uint8Array
  | ArrayBuffer
  | readonly (string | readonly (string | number)[])[]
  | BoardRecord
  | CellArray;

/** Named cells and constraints on them, with no grid. A prior gives the weight of 0 mines, of 1, and so on. */
export interface Problem {
  mineproof_problem: number;
  name?: string | null;
  mines?: number | null;
  cells: readonly (string | { name: string; prior?: readonly (string | number)[]; at?: readonly number[] })[];
  /** A level has one: the mines on each cell. */
  solution?: Readonly<Record<string, number>>;
  constraints: readonly {
    name?: string;
    /** In a level: the cell whose decision shows it. */
    after?: string;
    cells: readonly string[];
    weights?: readonly number[];
    sum?: number | readonly number[];
    min?: number;
    max?: number;
  }[];
}

/** A request to minesweepr. It needs the option `from: "rules"`. */
export interface Rules {
  rules: readonly { num_mines: number; cells: readonly (string | number)[] }[];
  total_cells?: number;
  total_mines?: number;
  mine_prob?: number;
}

/** Anything that `analyze` and `query` take. */
export type Input = Board | Problem | Rules;

export interface Hooks {
  /** Called about ten times a second with the share of the current count that is done. Return false to cancel. */
  onProgress?: (share: number) => unknown;
  /** Told what a reading skipped or a format loses; `console.warn` by default. */
  onNote?: (note: string) => void;
}

export interface ReadOptions extends Hooks {
  name?: string;
  from?: Format | "replay" | "puz" | "hexcells";
  /** A preset such as `"toollib"`, or pairs such as `"hidden=-1,flag=9"`. */
  legend?: string;
  /** The total, flags included, in place of the board's own. */
  mines?: number | null;
  topology?: Topology;
  /** The first click, which turns a layout into a position. */
  click?: CellName;
}

export interface EngineOptions extends ReadOptions {
  flags?: "trust" | "ignore";
  /** Each cell's chance of a mine, in place of a total: `0.2`, `"20%"` or `"99/480"`. */
  density?: number | string;
  /** In seconds: 60 by default, `Infinity` for none. */
  timeLimit?: number;
  /** In MiB: 2048 by default, 3072 at most. */
  memoryLimit?: number;
  assume?: Assumption | readonly Assumption[];
}

export interface EstimateOptions {
  /** Estimate where an exact count is past the limits, or always. */
  estimate?: boolean | "always";
  /** The error to work towards: 1e-4 by default. */
  estimateError?: number;
}

export interface CountOptions extends EngineOptions {
  arithmetic?: "auto" | "exact" | "float";
}

export type ProbabilityOptions = Omit<CountOptions, "assume">;

export interface PlanOptions extends CountOptions {
  /** Another plan for an expensive count, as a check. */
  planSeed?: number;
  stats?: boolean;
}

export interface AnalyzeOptions extends PlanOptions, EstimateOptions {
  fractions?: boolean;
  only?: "forced" | "probabilities";
}

export interface ExplainOptions extends CountOptions {
  cell?: CellName;
}

export interface AdviseOptions extends Omit<CountOptions, "density">, EstimateOptions {
  firstClick?: "safe" | "opening" | "unprotected";
  /** From 0 to 10. */
  effort?: number;
  /** The chance of each number that this cell, or if true the advised one, may show. */
  numbers?: boolean | CellName;
  /** Moves to value too, and to list among the candidates. */
  moves?: readonly CellName[];
  /** Search the whole game, however large, until a limit. */
  exact?: boolean;
  /** With `exact`, add an optimal strategy to the answer. */
  strategy?: boolean;
}

/** A list of cells or of a problem's names, or cells and rectangles as text, such as `"0,0 0,2 3,3:4,5"`. */
export type Cells = readonly (Cell | Readonly<Pair> | string)[] | string;
export type QueryOptions = PlanOptions &
  EstimateOptions &
  ({ joint: Cells } | { minesIn: Cells } | { pairs: Cells } | { polynomial: true } | { list: number });

export type VerifyOptions = Omit<EngineOptions, "density" | "flags">;

export interface ConvertOptions extends ReadOptions {
  /** The legend to write with, if it is not `legend`. */
  toLegend?: string;
}

export type Limit = "time" | "memory" | "cancelled" | "method";
export type Status = "ok" | "inconsistent" | "partial";

export interface Conflict {
  cells: Pair[];
  total: boolean;
  feasible?: [fewest: number, most: number];
  bounds?: [fewest: number, most: number];
  unfinished?: Limit;
  message: string;
}

/** Big integers and fractions are strings. */
export interface Answer<Statuses = Status> {
  schema: 1;
  name: string;
  status: Statuses;
  limit?: Limit;
  conflict?: Conflict;
}

export interface Forced extends Cell {
  mine: boolean;
  model: "1" | "2" | "3" | "total";
}

/** An answer that may be an estimate, if one was asked for. */
export interface Estimable extends Answer<Status | "estimated"> {
  estimated_error?: number;
  forced_complete?: boolean;
  /** Why the estimate could not be made. */
  no_estimate?: string;
}

export interface Analysis extends Estimable {
  width: number;
  height: number;
  mines: number | null;
  topology?: Topology;
  density?: string;
  lost?: boolean;
  arithmetic: "exact" | "float" | "estimate" | null;
  layouts: string | null;
  log_layouts?: number;
  log_weight?: number;
  error_bound?: number;
  forced: Forced[];
  consistent?: boolean | null;
  expected_seconds?: number;
  expected_mib?: number;
  /** Of a mine, by row and column; null on open cells. */
  probability?: (number | null)[][];
  known_probability?: (number | null)[][];
  fractions?: (string | null)[][];
  safest: Cell | null;
  stats?: Stats;
}

export interface Stats {
  components: number;
  width: number;
  states: number;
  pairs: number;
  memory_bytes: number;
  stage_ms: Record<string, number>;
}

/** The analysis of a problem or of rules. By cell, `Chance` is a list from 0 mines up, or else one value. */
export interface NamedAnalysis<Chance, Fraction> {
  status: Status;
  limit?: Limit;
  conflict?: { constraints: number[]; total: boolean; unfinished?: Limit; message: string };
  arithmetic: "exact" | "float" | null;
  layouts: string | null;
  log_layouts?: number;
  error_bound?: number;
  forced: { cell: string; mines: number }[];
  consistent?: boolean | null;
  forced_complete?: boolean;
  known_probability?: Record<string, Chance | null>;
  fractions?: Record<string, Fraction>;
  stats?: Stats;
}

export interface ProblemAnalysis extends NamedAnalysis<number[], string[]> {
  schema: 1;
  name: string;
  mines: number | null;
  log_weight?: number;
  probability?: Record<string, number[]>;
}

export interface RulesAnalysis extends NamedAnalysis<number, string> {
  solution?: Record<string, number> | null;
}

/** What a count would take. If a limit left no plan, it has only that `limit`. */
export interface Forecast {
  schema: 1;
  name: string;
  limit?: Limit;
  width?: number;
  expected_seconds?: number;
  expected_mib?: number;
  sliced?: boolean;
}

export interface Probabilities {
  status: Status;
  limit: Limit | null;
  /** If the count was in floats, no probability is further than this from the truth. */
  error_bound: number | null;
  /** Row by row: NaN on open cells, and exactly 0 or 1 only where that is certain. Null unless the status is ok. */
  probability: Float64Array | null;
}

export interface Argument {
  clues: Pair[];
  total: boolean;
  rule: "clue" | "sum" | "cases" | "count" | "split";
  minimal: boolean;
  uses?: Pair[];
  multipliers?: number[];
  total_multiplier?: number;
  lemmas?: [row: number, col: number, mine: boolean][][];
  cases?: {
    given: [row: number, col: number, mine: boolean][];
    clues: Pair[];
    multipliers: number[];
    total_multiplier: number;
  }[];
  totals?: number[] | null;
}

export interface Explanation extends Answer {
  steps: (Forced & Argument & { step: number })[];
  contradiction?: Argument;
  unforced?: Cell & {
    probability: number | null;
    fraction: string | null;
    layout_if_safe: string[] | null;
    layout_if_mine: string[] | null;
    frontier: number | null;
    interior: number | null;
    table: { mines: number; layouts: string; weight: string; share: string }[] | null;
  };
}

export interface Advice extends Estimable {
  move: Cell | null;
  reason:
    "safe" | "endgame" | "sealed-region" | "fifty-fifty" | "lookahead" | "safety" | "first-click" | null;
  risk: number | null;
  safe: Cell[];
  optimal: boolean;
  win: string | null;
  /** If a limit stopped an `exact` search: two fractions between which the best chance lies. */
  win_bounds?: [least: string, most: string];
  strategy?: { schema: 1; win: string; steps: { open: Pair[]; next?: Record<string, number> }[] };
  candidates: (Cell & { risk: number | null; win: string | null; estimate: number | null })[];
  dead: Cell[];
  fifty_fifties: Cell[][];
  numbers?: Cell & { probability: number[]; fractions: string[] };
}

/** In floats there are no fractions. For a problem, a cell is its name, and a layout has the mines by name. */
export interface QueryAnswer<Name = Pair, Layout = string[]> extends Answer<Status | "estimated"> {
  /** The probability of the assumptions; in floats it is `given_probability`. */
  given: string | null;
  given_probability?: number;
  arithmetic?: "exact" | "float" | "estimate" | null;
  error_bound?: number;
  cells?: Name[];
  joint?: { mines: number[]; fraction?: string; probability: number }[];
  mines_in?: { mines: number; fraction?: string; probability: number }[];
  layouts?: string | null;
  log_layouts?: number;
  both?: number[][];
  estimated_error?: number;
  polynomial?: { mines: number; layouts: string }[];
  complete?: boolean;
  list?: Layout[];
  stats?: Stats;
}

export type ProblemQueryAnswer = QueryAnswer<string, Record<string, number>>;

export interface SolveOptions extends ReadOptions {
  /** The logic allowed; all of it by default. */
  models?: readonly (1 | 2 | 3 | "1" | "2" | "3" | "total")[] | string;
  allClicks?: boolean;
  noWork?: boolean;
  flags?: "trust" | "ignore";
  timeLimit?: number;
  memoryLimit?: number;
}
export type ProblemExplainOptions = Omit<ExplainOptions, "cell"> & { cell?: string };

/** What a step rests on: the `clues` of a board, or the `constraints` of a problem with their `names`. */
export interface Premises {
  clues?: Pair[];
  constraints?: number[];
  names?: (string | null)[];
  total: boolean;
  minimal: boolean;
  multipliers?: number[];
}

interface PuzzleAnswer {
  schema: number;
  name: string;
  status: "ok" | "inconsistent" | "partial";
  limit?: Limit;
  conflict?: Premises;
}

export interface Solution extends PuzzleAnswer {
  /** `null` if a limit left the verdict unknown. */
  solved: boolean | null;
  hidden_safe?: number;
  undecided?: number;
  click?: Pair;
  /** On a board: where logic stops. */
  rows?: string[];
  layout?: string[] | Record<string, number>;
  layouts?: (string[] | Record<string, number>)[];
  clicks?: Pair[];
  click_map?: string[];
  work?: {
    rounds: number;
    cells: Record<"1" | "2" | "3" | "total", number>;
    hardest: (Premises & { round: number; model: string; cells: (Pair | string)[] }) | null;
    needs_total: (Pair | string)[];
  };
}

export interface ProblemExplanation extends PuzzleAnswer {
  steps: (Premises & { cell: string; mines: number; model: string; step: number; uses: string[] | null })[];
  unforced?: { cell: string; layouts: Record<string, number>[] };
}

export interface CountCertificate {
  format: "mineproof-count";
  version: 1;
  position: { width: number; height: number; topology: string; mines: number | null; rows: string[] } | null;
  assumes: { flags: boolean; total: boolean } | null;
  layouts: string;
  /** By row and column, and null on open cells; or in the order of a problem's cells. */
  with_mine: (string | null)[][] | string[];
  joins: [number, number][];
}

export interface Verification {
  schema: 1;
  name: string;
  status: "valid" | "rejected" | "unchecked";
  reason?: string;
  layouts?: string;
  /** A false count would have passed with a chance of at most 2 to the minus this. */
  error_bits?: number;
  verdict?: "consistent" | "inconsistent" | "unknown";
  complete?: boolean;
  safe?: Pair[];
  mines?: Pair[];
  trusts_flags?: boolean;
  ignores_flags?: boolean;
  ignores_total?: boolean;
}
