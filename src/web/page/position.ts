// What the user has entered, as a plain value that is never changed in place.

import { place } from "../../render/html/drawing.js";
import type { BoardRecord, Topology } from "../package/types.js";

/** A supposed cell is a mine, is safe, or shows a digit. */
export type Supposition = readonly [cell: number, value: string];

export interface Position {
  readonly width: number;
  readonly height: number;
  readonly mines: number | null;
  readonly topology: Topology;
  /** Row by row, in the symbols of `.mine`. */
  readonly tiles: string;
  readonly trustsFlags: boolean;
  readonly supposed: readonly Supposition[];
  /** Whether the user chose an estimate over an exact count. */
  readonly isEstimated: boolean;
  /** Cells that a screenshot did not show. They are hidden until the user fills them in. */
  readonly unread: readonly number[];
  /** How the first click is protected, in the words of `--first-click`. It matters only on a blank board. */
  readonly firstClick: string;
}

/** The most cells of a picture. */
export const MOST_CELLS = 250_000;

export function fromRecord({ rows, mines = null, topology = "square" }: BoardRecord): Position {
  const [width, height] = [rows[0].length, rows.length];
  return {
    width,
    height,
    mines,
    topology,
    tiles: rows.join(""),
    trustsFlags: true,
    supposed: [],
    isEstimated: false,
    unread: [],
    firstClick: "safe",
  };
}

export function rowsOf({ width, height, tiles }: Position): string[] {
  return Array.from({ length: height }, (_, row) => tiles.slice(row * width, (row + 1) * width));
}

export function toRecord(position: Position): BoardRecord {
  return { rows: rowsOf(position), mines: position.mines, topology: position.topology };
}

/** The position as it would be if what is supposed were so. */
export function asSupposed(position: Position): Position {
  const symbols: Partial<Record<string, string>> = { mine: "I", safe: "S" };
  return position.supposed.reduce(
    (so, [cell, value]) => withTile(so, cell, symbols[value] ?? value),
    position,
  );
}

export function withTile(position: Position, cell: number, symbol: string): Position {
  const tiles = position.tiles.slice(0, cell) + symbol + position.tiles.slice(cell + 1);
  return {
    ...withoutSupposing(position, cell),
    tiles,
    unread: position.unread.filter((other) => other !== cell),
  };
}

export function supposing(position: Position, cell: number, value: string): Position {
  return { ...position, supposed: [...withoutSupposing(position, cell).supposed, [cell, value]] };
}

export function withoutSupposing(position: Position, cell: number): Position {
  return { ...position, supposed: position.supposed.filter(([other]) => other !== cell) };
}

/** Keeps the top left of the board. */
export function resized(position: Position, width: number, height: number): Position {
  const rows = rowsOf(position);
  const kept = Array.from({ length: height }, (_, row) =>
    (rows.at(row) ?? "").slice(0, width).padEnd(width, "H"),
  );
  const moved = (cell: number) => {
    const [row, col] = place(position, cell);
    return row < height && col < width ? [row * width + col] : [];
  };
  const supposed = position.supposed.flatMap(([cell, value]) =>
    moved(cell).map((to) => [to, value] as const),
  );
  return {
    ...position,
    width,
    height,
    tiles: kept.join(""),
    supposed,
    unread: position.unread.flatMap(moved),
  };
}

export function cleared(position: Position): Position {
  return {
    ...position,
    tiles: "H".repeat(position.tiles.length),
    supposed: [],
    unread: [],
    isEstimated: false,
  };
}

/** Whether the next click would be the game's first. */
export function isBlank(position: Position): boolean {
  return position.supposed.length === 0 && !/[^H]/.test(position.tiles);
}

/** Whether there is anything to suppose about a cell. */
export function isHidden(position: Position, cell: number): boolean {
  return position.tiles[cell] === "H" || (position.tiles[cell] === "F" && !position.trustsFlags);
}
