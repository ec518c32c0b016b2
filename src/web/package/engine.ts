// The WebAssembly module behind one call. `wasm/lib.rs` is the other side.

import type { CellArray, Hooks, Input } from "./types.js";

interface Exports {
  memory: WebAssembly.Memory;
  mineproof_start(): void;
  mineproof_input(length: number): number;
  mineproof_answer(jsonLength: number, boardStart: number): number;
  mineproof_panic(): number;
  mineproof_progress(): number;
  mineproof_cancel(): void;
}

export interface Reply<T> {
  value: T;
  notes: string[];
  bytes: Uint8Array<ArrayBuffer>;
}

/** A module's memory never shrinks, so one that has grown past this is given back and started afresh. */
const KEPT_BYTES = 256 << 20;
const PROGRESS_MS = 100;
/** Past every limit of the readers, and refused before it is copied. */
const MOST_BYTES = 256 << 20;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Engine {
  #module: WebAssembly.Module;
  #wasm: Exports;
  #onProgress: Hooks["onProgress"];
  #nextReport = 0;
  #running = false;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
    this.#wasm = this.#instantiate();
  }

  call<T>(
    command: string,
    board: Input | ImageData,
    options: object,
    onProgress?: Hooks["onProgress"],
  ): Reply<T> {
    if (this.#running) throw new Error("mineproof cannot be called from its own onProgress");
    const { content, shape, mines } = pack(board);
    const json = JSON.stringify({
      command,
      options: mines === undefined ? options : { mines, ...options },
      shape,
    });
    let reply: Reply<T> | { error: string };
    this.#running = true;
    this.#onProgress = onProgress;
    if (onProgress) this.#nextReport = performance.now() + PROGRESS_MS;
    try {
      const [text, bytes] = this.#read(this.#send(json, content));
      reply = JSON.parse(text) as typeof reply;
      if (!("error" in reply)) reply.bytes = bytes;
      if (this.#wasm.memory.buffer.byteLength > KEPT_BYTES) this.#wasm = this.#instantiate();
    } catch (cause) {
      // Rust was left in mid-call, so this instance is of no more use.
      const [panic] = this.#read(this.#wasm.mineproof_panic());
      this.#wasm = this.#instantiate();
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      const isBug = panic !== "" && !panic.includes("capacity overflow");
      throw new Error(isBug ? `a bug in mineproof: ${panic}` : "mineproof ran out of memory", { cause });
    } finally {
      this.#running = false;
    }
    if ("error" in reply) throw new Error(reply.error);
    return reply;
  }

  #instantiate(): Exports {
    const instance = new WebAssembly.Instance(this.#module, { host: { now: () => this.#now() } });
    const wasm = instance.exports as unknown as Exports;
    wasm.mineproof_start();
    return wasm;
  }

  /** The engine reads the clock all through its work, which makes this the place to report progress. */
  #now(): number {
    const now = performance.now();
    if (this.#onProgress && now >= this.#nextReport) {
      this.#nextReport = now + PROGRESS_MS;
      if (this.#onProgress(this.#wasm.mineproof_progress()) === false) this.#wasm.mineproof_cancel();
    }
    return now;
  }

  #send(json: string, content: Uint8Array): number {
    // A UTF-16 unit takes at most three bytes of UTF-8.
    const room = 3 * json.length;
    const address = this.#wasm.mineproof_input(room + content.length) >>> 0;
    const input = new Uint8Array(this.#wasm.memory.buffer, address, room + content.length);
    input.set(content, room);
    return this.#wasm.mineproof_answer(encoder.encodeInto(json, input).written, room);
  }

  #read(spans: number): [string, Uint8Array<ArrayBuffer>] {
    const { buffer } = this.#wasm.memory;
    const span = new Uint32Array(buffer, spans >>> 0, 4);
    return [
      decoder.decode(new Uint8Array(buffer, span[0], span[1])),
      new Uint8Array(buffer, span[2], span[3]).slice(),
    ];
  }
}

interface Packed {
  content: Uint8Array;
  shape?: { width: number; height: number };
  mines?: number | null;
}

function pack(board: Input | ImageData): Packed {
  if (typeof board === "string") return file(encoder.encode(board));
  if (typeof board !== "object" || (board as unknown) === null) {
    throw new TypeError(
      `a board is text, a file's bytes, rows, or an object with rows or cells, not ${JSON.stringify(board)}`,
    );
  }
  // A picture is known by its pixels, since Node has no ImageData, and Firefox's has no colour space.
  if ("data" in board && board.data instanceof Uint8ClampedArray)
    return file(new Uint8Array(board.data.buffer));
  if (board instanceof ArrayBuffer) return file(inUtf8(new Uint8Array(board)));
  if (board instanceof Uint8Array) return file(inUtf8(board));
  if (ArrayBuffer.isView(board))
    throw new TypeError("an array of cells needs its width: pass { width, cells }");
  return "cells" in board && "width" in board
    ? cellArray(board)
    : file(encoder.encode(JSON.stringify(board)));
}

/** The host decodes UTF-16, because the Rust library that does so would add an eighth to the module. */
function inUtf8(bytes: Uint8Array): Uint8Array {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return encoding ? encoder.encode(new TextDecoder(encoding).decode(file(bytes).content)) : bytes;
}

function file(content: Uint8Array): Packed {
  if (content.length > MOST_BYTES) throw new RangeError("a board may take 256 MiB at most");
  return { content };
}

function cellArray({ width, cells, mines }: CellArray): Packed {
  const height = cells.length / width;
  if (!Number.isInteger(width) || !Number.isInteger(height) || width < 1) {
    throw new RangeError(`${cells.length} cells do not make rows of ${width}`);
  }
  const doubles = new Float64Array(cells.length);
  doubles.set(cells);
  return { ...file(new Uint8Array(doubles.buffer)), shape: { width, height }, mines };
}
