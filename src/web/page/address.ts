// The position in the page's address, such as `#v=1&rows=HHH-12H-01H&mines=3&if=0,0:mine&cell=0,2`.
// People keep these links, so every later release must read them.

import { place } from "../../render/html/drawing.js";
import { NO_TOTAL } from "./notice.js";
import { MOST_CELLS, type Position, type Supposition, fromRecord, isHidden, rowsOf } from "./position.js";

const FIELDS = ["v", "rows", "mines", "topology", "flags", "first", "estimate", "if", "unread", "cell"];

export interface Place {
  position: Position;
  selected: number | null;
}

/** A place that was read, and what the user should know about the reading. */
export interface Opened extends Place {
  notes: string[];
}

export function toFragment({ position, selected }: Place): string {
  const name = (cell: number) => place(position, cell).join(",");
  const fields = [
    `#v=1&rows=${rowsOf(position).join("-")}`,
    position.mines !== null && `mines=${position.mines}`,
    position.topology !== "square" && `topology=${position.topology}`,
    !position.trustsFlags && "flags=ignore",
    position.firstClick !== "safe" && `first=${position.firstClick}`,
    position.isEstimated && "estimate=1",
    ...position.supposed.map(([cell, value]) => `if=${name(cell)}:${value}`),
    ...position.unread.map((cell) => `unread=${name(cell)}`),
    selected !== null && `cell=${name(selected)}`,
  ];
  return fields.filter(Boolean).join("&");
}

/** Reads one of this page's own links, or returns null if the text is none. Throws if it is a damaged one. */
export function fromLink(link: string): Opened | null {
  // Mail breaks a long link into lines.
  const fragment = /^[^\n#]*?(?:#|%23)((?:v|rows)(?:=|%3D)[^]*)$/i.exec(link.trim())?.[1];
  return fragment === undefined ? null : fromFragment(fragment.replace(/\s/g, ""));
}

export function fromFragment(fragment: string): Opened {
  const damaged = (why: string) => new Error(`This link is damaged: ${why}.`);
  // On its way a link may be escaped, or take the punctuation of the sentence around it.
  const mended = fragment
    .replace(/^#|[.,;)>"']+$/g, "")
    .replace(/&amp;|%26/gi, "&")
    .replace(/%3D/gi, "=");
  const fields = new URLSearchParams(mended);
  const version = fields.get("v") ?? "";
  if (Number(version) > 1) throw new Error("This link was made by a later release of the page.");
  if (version !== "1") throw damaged("it does not start with #v=1");
  const notes = [];
  for (const [name, value] of fields) {
    if (value === "" && FIELDS.some((field) => field.startsWith(name)) && name !== "estimate")
      throw damaged(`it is cut short at “${name}”`);
    if (!FIELDS.includes(name))
      notes.push(`the link's field “${name.slice(0, 20)}” is unknown, and is passed over`);
  }
  const rows = fields.get("rows")?.split("-");
  if (!rows) throw damaged("it is cut short before its rows");
  rows.forEach((row, at) => {
    const stranger = /[^0-8HFIS]/u.exec(row)?.[0];
    if (stranger) throw damaged(`row ${at} holds “${stranger}”, which is no cell`);
    if (row === "" || row.length < rows[0].length) throw damaged(`row ${at} is cut short`);
    if (row.length > rows[0].length) throw damaged(`row ${at} is longer than row 0`);
  });
  if (rows.length * rows[0].length > MOST_CELLS) throw damaged(`its board has over ${MOST_CELLS} cells`);
  const mines = fields.get("mines");
  if (mines !== null && !/^\d{1,8}$/.test(mines)) throw damaged("its total is not a number of mines");
  const choice = <T extends string>(name: string, ...values: T[]): T => {
    const value = values.find((known) => known === (fields.get(name) ?? values[0]));
    if (!value) throw damaged(`its ${name} is not one of ${values.join(", ")}`);
    return value;
  };
  const topology = choice("topology", "square", "torus", "hex", "knight");
  const position = {
    ...fromRecord({ rows, mines: mines === null ? null : Number(mines), topology }),
    trustsFlags: choice("flags", "trust", "ignore") === "trust",
    firstClick: choice("first", "safe", "opening", "unprotected"),
    isEstimated: fields.has("estimate") && fields.get("estimate") !== "0",
  };
  const cell = (name: string) => {
    const [row, col] = /^(\d+),(\d+)$/.exec(name)?.slice(1).map(Number) ?? [Infinity, Infinity];
    if (row >= position.height || col >= position.width)
      throw damaged(`“${name.slice(0, 20)}” is not a cell of its board`);
    return row * position.width + col;
  };
  const supposed = fields.getAll("if").map((text): Supposition => {
    const [name, value] = text.split(":");
    if (!isHidden(position, cell(name)) || !/^(mine|safe|[0-8])$/.test(value)) {
      throw damaged("only a hidden cell can be supposed to be a mine, safe or a number");
    }
    return [cell(name), value];
  });
  const selected = fields.get("cell");
  // The page ends its links with the selected cell. One that stops at the end of a row may have lost more rows.
  if (selected === null && mines === null)
    notes.push("if the link was cut short, rows may be missing", NO_TOTAL);
  return {
    position: { ...position, supposed, unread: fields.getAll("unread").map(cell) },
    selected: selected === null ? null : cell(selected),
    notes,
  };
}

let retry: number | undefined;
let isKept = false;

/** Leaves the present address in the browser's history, when the next is written. */
export function keepAddress(): void {
  isKept = true;
}

export function writeAddress(fragment: string): void {
  clearTimeout(retry);
  try {
    if (location.hash !== fragment) history[isKept ? "pushState" : "replaceState"](null, "", fragment);
  } catch {
    // Browsers allow only so many changes a second. Some throw, and the others ignore the change.
  }
  if (location.hash === fragment) isKept = false;
  else retry = window.setTimeout(writeAddress, 1000, fragment);
}
