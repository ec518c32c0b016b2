// The analyser's jobs, in a headless browser, with the page opened as a file and the network off.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { SMALL, enter, give, holds, open, save, startNew, type } from "./analyser.mjs";
import { PAGE, cells, inProject, native, sees } from "./support.mjs";

test("it opens on a sample, with a proof and the best move", async (t) => {
  const page = await open(t, "");
  await sees(page, "#counting", "23823 layouts, counted exactly");
  await sees(page, "#cell", "(15,5): forced safe");
  await sees(page, "#proof", "safe");
  assert.notDeepEqual(await cells(page, ".lit"), []);
  await sees(page, "#move-text", /Open \(15,5\).*certainly safe.*Chance of winning/);
  assert.deepEqual(await cells(page, ":has(.badge)"), [245]);
});

test("the keyboard alone selects, edits, undoes and redoes", async (t) => {
  const page = await open(t, SMALL);
  await sees(page, "#proof", "gives c = 0");
  assert.deepEqual(await cells(page, ".lit"), [3, 4, 7]);
  await sees(page, "#move-text", "under best play, exactly");
  await type(page, "ArrowLeft");
  await sees(page, "#fraction", "1/2");
  await sees(page, "#numbers .outcome:last-child", /mine.*1\/2/);
  await type(page, "1");
  await sees(page, "#counting", "1 layout,");
  assert.deepEqual(
    [await cells(page, ".mine"), await cells(page, ".safe")],
    [
      [0, 8],
      [2, 5],
    ],
  );
  await type(page, "Control+z");
  await sees(page, "#counting", "4 layouts");
  await type(page, "Control+y");
  await sees(page, "#counting", "1 layout,");
});

test("an impossible board shows its conflict", async (t) => {
  const page = await open(t, SMALL + "&cell=1,0");
  await type(page, "3");
  await sees(page, "#finding", "No layout fits");
  await sees(page, "#proof", "(1,0)");
  assert.deepEqual(await cells(page, ".lit"), [3]);
  assert.ok(await page.isHidden("#move"));
});

test("what is supposed changes the board, and survives a reload", async (t) => {
  const page = await open(t, SMALL + "&cell=0,0");
  await type(page, "m");
  await sees(page, "#counting", "2 layouts");
  assert.deepEqual(await cells(page, ".safe"), [1, 2]);
  await type(page, "ArrowRight", "Shift+Digit2");
  await holds(page, "if=0,0:mine&if=0,1:2&cell=0,1");
  await page.reload();
  await sees(page, "#counting", "1 layout,");
  await sees(page, "#given", "1/4");
  assert.deepEqual([await cells(page, ".supposed"), await cells(page, ".mine")], [[0, 1], [5]]);
  await page.getByLabel("Stop supposing that (0,1) shows 2").click();
  await page.getByRole("button", { name: "Suppose it safe" }).click();
  await holds(page, "if=0,1:safe");
  await sees(page, "#given", "1/2");
});

test("a cell that is supposed safe can still be opened", async (t) => {
  const page = await open(t, "#v=1&rows=HHHHH&mines=1&if=0,1:safe&cell=0,1");
  await sees(page, "#move-text", "Open (0,1)");
  await sees(page, "#move", "100%");
  await sees(page, "#numbers", "1/2");
});

test("a size, a total and a grid can be chosen", async (t) => {
  const page = await open(t, SMALL);
  await startNew(page, "Beginner");
  await sees(page, "#fraction", "10/81");
  await enter(page, "#width", "4");
  await enter(page, "#mines", "9");
  await page.selectOption("#topology", "hex");
  await holds(page, "mines=9&topology=hex");
  await sees(page, "#fraction", "1/4");
});

test("text, links, files and screenshots open, and a bad one loses nothing", async (t) => {
  const page = await open(t, SMALL);
  await give(page, "paste", "3x1x1\r\nH1H\r\n");
  await holds(page, "rows=H1H&mines=1");
  await give(page, "drop", "https://example.org/index.html?analysis=aeacaaac2lTblT");
  await holds(page, "rows=F2HH-12HH&mines=2");
  await give(page, "paste", fs.readFileSync(inProject("tests/release/files/classic.png")));
  await holds(page, "rows=001HHHHH-002FHHHH");
  await give(page, "drop", Buffer.from("9,2,-1\n1,2,-1\n"));
  await sees(page, "#open-error", "Legend");
  await page.fill("#open-legend", "hidden=-1,flag=9");
  await page.press("#open-legend", "Enter");
  await holds(page, "rows=F2H-12H");
  await give(page, "paste", "<img src=x onerror=alert(1)>");
  await page.waitForSelector("#open-error:not(:empty)");
  assert.ok(page.url().includes("rows=F2H-12H") && (await page.locator("img").count()) === 0);
});

test("the board is saved in each format that can hold it, and as a picture", async (t) => {
  const page = await open(t, SMALL + "&mines=2");
  for (const format of ["mine", "jsonl", "csv", "jsminesweeper", "npy"]) {
    const legend = format === "npy" ? ["--legend", "toollib"] : [];
    const text = native(
      ["convert", "-", "--to", "mine", "--mines", "2", ...legend],
      await save(page, format),
    );
    assert.equal(String(text), "3x3x2\nHHH\n12H\n01H\n", format);
  }
  assert.match(String(await save(page, "svg")), /^<svg .*\(0,2\): forced safe/s);
});

test("a hard count shows progress, leaves the page alive, and can be cancelled", async (t) => {
  const page = await open(t, SMALL);
  await give(page, "paste", fs.readFileSync(inProject("benchmarks/suite/positions/all-threes.mine"), "utf8"));
  await sees(page, "#elapsed", /[1-9] s/);
  await page.click('[data-cell="22"]');
  await sees(page, "#cell", "(1,1)");
  await page.click("#cancel");
  await sees(page, "#finding", "cancelled");
  assert.deepEqual(await cells(page, ".risk"), []);
  await page.click("#undo");
  await sees(page, "#counting", "4 layouts");
});

test("a hard board offers the estimate, which is labelled", async (t) => {
  const page = await open(t, SMALL);
  await give(page, "paste", fs.readFileSync(inProject("benchmarks/suite/positions/all-threes.mine"), "utf8"));
  await page.click("#estimate");
  await page.waitForFunction(() => location.hash.includes("estimate=1"));
  // An unoptimised engine would take minutes over that board.
  await page.goto(`${PAGE}${SMALL}&estimate=1&cell=0,0`);
  await sees(page, ".warning", "Estimate, not an exact count");
  await sees(page, "#cell", "50.00% chance of a mine, estimated");
  await page.click("#count-exactly");
  await sees(page, "#fraction", "1/2");
  assert.ok(await page.isHidden(".warning"));
});
