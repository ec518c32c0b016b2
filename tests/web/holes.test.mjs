// Every kind of input by every question. The command and Python walk the same table.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { inProject, installPackage } from "./support.mjs";

const { mineproof } = await installPackage();
const table = JSON.parse(fs.readFileSync(inProject("tests/engine/data/holes.json"), "utf8"));

function isRight(question, { text, format, cells }) {
  const input = text.startsWith("{") ? JSON.parse(text) : text;
  const call = (name, options) => mineproof[name](input, { from: format, ...options });
  const [analyze, query] = ["analyze", "query"].map((name) => (options) => call(name, options));
  const assume = `${cells[0]}=mine`;
  const questions = {
    analyze: () => analyze().layouts === "4",
    forced: () => analyze({ only: "forced" }).forced.length === 1,
    floats: () => analyze({ arithmetic: "float" }).error_bound < 1e-9,
    assume: () => analyze({ assume }).layouts === "2",
    stats: () => "stage_ms" in analyze({ stats: true }).stats,
    threads: () => analyze({ threads: 2 }),
    "dry-run": () => analyze({ dryRun: true }).expected_seconds < 1,
    split: () => analyze({ split: true }),
    shard: () => analyze({ shard: "0/2" }),
    estimate: () => analyze({ estimate: "always" }).forced.length === 1,
    joint: () => query({ joint: cells }).joint[1].fraction === "1/2",
    "mines-in": () => query({ minesIn: cells }).mines_in[0].fraction === "1",
    list: () => query({ list: 9, assume }).list.length === 2,
    explain: () => call("explain").steps.length === 1,
    solve: () => call("solve").undecided === 4,
    verify: () => mineproof.verify(input, call("certifyCount"), { from: format }).layouts === "4",
    advise: () => call("advise").risk === 0,
  };
  return question in questions ? questions[question]() : call(question);
}

test("each question about each input is answered, or is a listed refusal", () => {
  for (const [kind, input] of Object.entries(table.inputs)) {
    for (const question of table.questions) {
      const isListed = table.refusals.some(
        (it) =>
          it.faces.includes("javascript") && it.inputs.includes(kind) && it.questions.includes(question),
      );
      const cause = /grid|minesweepr|no such option|is not a function/;
      if (isListed) assert.throws(() => isRight(question, input), cause, `${question} of ${kind}`);
      else assert.equal(isRight(question, input), true, `${question} of ${kind}`);
    }
  }
});
