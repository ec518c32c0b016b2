// Times the npm package beside the native command, and the page from a key press to the new heat map.
//
//     cargo build --release && node src/web/build.js
//     MINEPROOF=target/release/mineproof node benchmarks/web/beside_native.mjs

import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";

import * as web from "../../tests/web/support.mjs";

const ROUNDS = 9;
const EDITS = 30;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const row = (name, figure) => console.log(`| ${name} | ${figure} |`);

function played(board, count) {
  return web.native(["generate", "played", "--board", board, "--count", String(count), "--seed", "1"]);
}

function milliseconds(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** Each takes its turn in every round, so that a noisy machine slows them alike. */
function timePackage({ analyze, probabilities, HIDDEN }) {
  const lines = played("expert", 1000);
  const records = web.jsonLines(lines);
  const arrays = records.map(({ width, mines, rows }) => {
    const cells = Uint8Array.from(rows.join(""), (tile) => (tile === "H" ? HIDDEN : Number(tile)));
    return { width, mines, cells };
  });
  const command = (...flags) => web.native(["analyze", "--json", "--threads", "1", ...flags], lines);
  const found = records.map((record) => analyze(record));
  assert.deepEqual(found, web.jsonLines(command()));
  const engine = (...flags) =>
    web.jsonLines(command("--timing", ...flags)).reduce((sum, answer) => sum + answer.elapsed_ms, 0);
  const ways = {
    "native `analyze --json`, text in and out": () => milliseconds(command),
    "`analyze` in Node, objects in and out": () => milliseconds(() => records.forEach((it) => analyze(it))),
    "native `--only probabilities`, the engine alone": () => engine("--only", "probabilities"),
    "`probabilities` in Node, typed arrays in and out": () =>
      milliseconds(() => arrays.forEach((it) => probabilities(it))),
  };
  const rounds = Array.from({ length: ROUNDS }, () => Object.values(ways).map((way) => way()));
  Object.keys(ways).forEach((name, at) => {
    const each = median(rounds.map((round) => round[at])) / records.length;
    const ratio = at % 2 ? ` (${median(rounds.map((round) => round[at] / round[at - 1])).toFixed(1)}x)` : "";
    row(`an expert position: ${name}`, `${each.toFixed(3)} ms${ratio}`);
  });
}

/** Runs in the page: from the next key press to the end of the frame that shows its heat map. */
function watchOneEdit() {
  const main = document.getElementById("main");
  window.edited = new Promise((resolve) => {
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
    const observer = new MutationObserver(() => {
      if (main.ariaBusy === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    });
    observer.observe(main, { attributeFilter: ["aria-busy"] });
  });
}

/** The edit flags the least risky undecided cell and unflags it, which changes every probability. */
async function timeEdits(browser, { analyze }, board) {
  const [record] = web.jsonLines(played(board, 1));
  const { row: down, col } = analyze(record).safest;
  const page = await browser.newPage(web.DESKTOP);
  await page.goto(`${web.PAGE}#v=1&rows=${record.rows.join("-")}&mines=${record.mines}&cell=${down},${col}`);
  const times = [];
  while (times.length < EDITS) {
    await page.waitForSelector("#move:not(.stale, [hidden])");
    await page.evaluate(watchOneEdit);
    await page.keyboard.press("f");
    times.push(await page.evaluate(() => window.edited));
  }
  await page.close();
  const figure = `${median(times).toFixed(0)} ms (slowest ${Math.max(...times).toFixed(0)})`;
  row(`from an edit to the heat map, played ${board}`, figure);
}

async function timeStaticPage(browser, board) {
  const file = `${web.scratchFolder()}/page.html`;
  web.native(["analyze", "--html", file], played(board, 1));
  const [page, times] = [await browser.newPage(web.DESKTOP), []];
  const drawn = (resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  while (times.length < ROUNDS) {
    await page.goto(pathToFileURL(file).href);
    times.push(await page.evaluate(`new Promise(${drawn})`));
  }
  row(`loading the page of \`--html\`, played ${board}`, `${median(times).toFixed(0)} ms`);
}

const { mineproof } = await web.installPackage();
const engine = fs.readFileSync(web.inProject("target/web/package/mineproof.wasm"));
console.log("| | median |\n|---|--:|");
row("the package's engine, with gzip", `${Math.round(gzipSync(engine, { level: 9 }).length / 1000)} kB`);
row("the package's engine, with Brotli", `${Math.round(brotliCompressSync(engine).length / 1000)} kB`);
const wholePage = fs.readFileSync(new URL(web.PAGE));
row("the whole page, with gzip", `${Math.round(gzipSync(wholePage, { level: 9 }).length / 1000)} kB`);
timePackage(mineproof);
const browser = await web.launchBrowser();
for (const board of ["expert", "100x100x2060"]) await timeEdits(browser, mineproof, board);
await timeStaticPage(browser, "100x100x2060");
await browser.close();
