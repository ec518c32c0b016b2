// The npm package, installed as a user would install it, beside the native command.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";

import { inProject, installPackage, jsonLines, native } from "./support.mjs";

const { folder, mineproof } = await installPackage();
const { analyze, advise, convert, explain, probabilities, query, HIDDEN, FLAG, SAFE } = mineproof;

const SMALL = "3x3\nHHH\n12H\n01H\n";
const read = (file) => fs.readFileSync(inProject(file), "utf8");
const HARD = read("benchmarks/suite/positions/all-threes.mine");
/** An unoptimised build takes minutes over these grades, so they wait for WHOLE_SUITE=1. */
const SLOW_GRADES = /scatter-(64|dense)|lattice-(17|2|3)/;

function assertAsNative(answer, args, board) {
  assert.deepEqual(
    { ...answer, name: "" },
    { ...jsonLines(native([...args, "--json"], board))[0], name: "" },
  );
}

test("the generated grades of the suite get the native answers", () => {
  const { grades } = JSON.parse(read("benchmarks/suite/suite.json"));
  for (const { name, answers } of grades.filter((grade) => grade.generate)) {
    if (answers === "open" || (SLOW_GRADES.test(name) && !process.env.WHOLE_SUITE)) continue;
    const lines = read(`benchmarks/suite/positions/${name}.jsonl`);
    const expected = jsonLines(native(["analyze", "--json", "--fractions", "--time-limit", "inf"], lines));
    const found = jsonLines(lines).map((record) => analyze(record, { fractions: true, timeLimit: Infinity }));
    assert.deepEqual(found, expected, name);
  }
});

test("each function gives what its command prints", () => {
  const [beginner, endgame] = [read("docs/boards/beginner.mine"), read("docs/boards/endgame.mine")];
  assertAsNative(analyze(SMALL, { density: 0.2 }), ["analyze", "--density", "0.2"], SMALL);
  assertAsNative(analyze(beginner, { only: "forced" }), ["analyze", "--only", "forced"], beginner);
  assertAsNative(analyze(SMALL, { mines: 9 }), ["analyze", "--mines", "9"], SMALL);
  assertAsNative(analyze(SMALL, { topology: "hex" }), ["analyze", "--topology", "hex"], SMALL);
  assertAsNative(explain(beginner), ["explain"], beginner);
  assertAsNative(explain(beginner, { cell: [5, 8] }), ["explain", "--cell", "5,8"], beginner);
  assertAsNative(advise(endgame, { numbers: true }), ["advise", "--numbers"], endgame);
  assertAsNative(advise(endgame, { exact: true }), ["advise", "--exact"], endgame);
  assert.equal(advise("3x3x2\nHHH\nHHH\nHHH", { exact: true, strategy: true }).strategy.win, "6/7");
  const moved = advise(beginner, { moves: [{ row: 8, col: 0 }] });
  assertAsNative(moved, ["advise", "--move", "8,0"], beginner);
});

test("a certified count passes, and an altered one does not", () => {
  const certificate = mineproof.certifyCount(SMALL);
  assert.equal(mineproof.verify(SMALL, certificate).layouts, "4");
  assert.equal(mineproof.verify(SMALL, { ...certificate, layouts: "5" }).status, "rejected");
});

test("questions and assumptions get the command's answers", () => {
  const joint = query(SMALL, { joint: [[0, 0], { row: 1, col: 2 }], assume: { row: 0, col: 1, is: "safe" } });
  assertAsNative(joint, ["query", "--joint", "0,0 1,2", "--assume", "0,1=safe"], SMALL);
  assertAsNative(query(SMALL, { minesIn: "0,0:1,2" }), ["query", "--mines-in", "0,0:1,2"], SMALL);
  assertAsNative(query(SMALL, { list: 3 }), ["query", "--list", "3"], SMALL);
  assertAsNative(query(SMALL, { pairs: [[0, 0], "0,1"] }), ["query", "--pairs", "0,0 0,1"], SMALL);
  assertAsNative(query(SMALL, { polynomial: true }), ["query", "--polynomial"], SMALL);
  assert.throws(() => query(SMALL, {}), /ask one question/);
  for (const call of [analyze, explain, advise]) {
    for (const assume of ["0,1=1", "1,1=mine"]) {
      assertAsNative(call(SMALL, { assume }), [call.name, "--assume", assume], SMALL);
    }
  }
});

test("an estimate says so, and is within its error", () => {
  const [board] = jsonLines(read("benchmarks/suite/positions/lattice-9.jsonl"));
  const [exact, rough] = [analyze(board), analyze(board, { estimate: "always" })];
  assert.equal(rough.status, "estimated");
  const errors = rough.probability.flat().map((risk, at) => Math.abs(risk - exact.probability.flat()[at]));
  assert.ok(Math.max(...errors) <= rough.estimated_error + 1e-12);
});

test("every format is written as the command writes it, and read back", () => {
  const board = read("docs/boards/beginner.mine");
  for (const to of ["mine", "grid", "csv", "jsminesweeper", "npy"]) {
    const options = { legend: to === "npy" ? "toollib" : undefined, onNote() {} };
    const written = convert(board, to, options);
    const legend = to === "npy" ? ["--to-legend", "toollib"] : [];
    assert.deepEqual(Buffer.from(written), native(["convert", "-", "--to", to, ...legend], board), to);
    assert.equal(convert(written, "mine", { ...options, mines: 12 }), convert(board, "mine"), to);
  }
  const notes = [];
  convert(board, "grid", { onNote: (note) => notes.push(note) });
  assert.match(notes.join(), /loses .*total/);
});

test("a file is read as people save it", () => {
  const saved = "\ufeff" + SMALL.replaceAll("\n", "\r\n");
  for (const bytes of [
    Buffer.from(saved),
    Buffer.from(saved, "utf16le"),
    Buffer.from(saved, "utf16le").swap16(),
  ]) {
    assert.equal(convert(bytes, "mine"), SMALL);
  }
});

test("typed arrays go in and come out", () => {
  const cells = Int8Array.of(HIDDEN, HIDDEN, HIDDEN, 1, 2, HIDDEN, 0, 1, HIDDEN);
  const { status, probability } = probabilities({ width: 3, cells });
  assert.equal(status, "ok");
  assert.deepEqual(probability, Float64Array.of(0.5, 0.5, 0, NaN, NaN, 0.5, NaN, NaN, 0.5));
  assert.equal(convert({ width: 3, cells: [FLAG, SAFE, 0], mines: 1 }, "mine"), "3x1x1\nFS0\n");
  assert.equal(convert({ width: 2, cells: [-1, 1] }, "mine", { legend: "hidden=-1" }), "2x1\nH1\n");
  assert.equal(probabilities({ width: 2, cells: [HIDDEN, 2] }).probability, null);
});

test("bad input throws an ordinary error, and the module stays usable", () => {
  const before = analyze(SMALL);
  for (const [board, options, message] of [
    ["3x3\nHHH\n1xH\n01H", {}, /line 3/],
    ["", {}, /empty|no board/],
    [undefined, {}, /a board is text/],
    [SMALL + SMALL, {}, /several boards/],
    ["5000x5000\nH", {}, /cells/],
    [{ width: 2, cells: [0, 0, 0] }, {}, /3 cells do not make rows of 2/],
    [{ width: 2, cells: [0, 1.5] }, {}, /\(0,1\) is 1.5/],
    [SMALL, { fraction: true }, /fraction: this function has no such option/],
    [SMALL, { mines: -1 }, /mines: -1/],
    [SMALL, { timeLimit: NaN }, /timeLimit: NaN/],
    [SMALL, { memoryLimit: 8192 }, /3072 MiB/],
    [SMALL, { flags: "maybe" }, /'trust', 'ignore'/],
  ]) {
    assert.throws(() => analyze(board, options), message);
  }
  assert.deepEqual(analyze(SMALL), before);
});

test("limits and cancelling end a hard count", () => {
  const stop = (options) => {
    const { status, limit } = analyze(HARD, options);
    return [status, limit];
  };
  assert.deepEqual(stop({ timeLimit: 0.05 }), ["partial", "time"]);
  assert.deepEqual(stop({ memoryLimit: 0 }), ["partial", "memory"]);
  assert.deepEqual(stop({ onProgress: () => false }), ["partial", "cancelled"]);
  assert.throws(() => stop({ onProgress: () => assert.fail("the caller's own") }), /the caller's own/);
  assert.equal(analyze(SMALL).layouts, "4");
});

test("the types accept right programs and refuse wrong ones", () => {
  const program = `import { analyze, convert, probabilities, HIDDEN, type Analysis } from "mineproof";
    const analysis: Analysis = analyze(["H1"], { fractions: true });
    const risks: Float64Array | null = probabilities({ width: 1, cells: Uint8Array.of(HIDDEN) }).probability;
    const text: string = convert("H1", "csv");
    // @ts-expect-error
    analyze("H1", { only: "nothing" });`;
  const lean = `import { load, analyze, type Analysis } from "mineproof/lean";
    await load("mineproof.wasm");
    const analysis: Analysis = analyze("H1");`;
  const tsc = inProject("src/web/node_modules/typescript/bin/tsc");
  // Only the lean entry may need the types of a browser.
  for (const [text, lib] of [
    [program, "es2022"],
    [lean, "es2022,dom"],
  ]) {
    fs.writeFileSync(`${folder}/program.ts`, text);
    const args = [tsc, "--strict", "--noEmit", "--module", "nodenext", "--lib", lib, "program.ts"];
    assert.equal(String(execFileSync(process.execPath, args, { cwd: folder })), "");
  }
});
