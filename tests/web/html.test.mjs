// The page of `--html`. Its proofs are tested in tests/proof/pictures.rs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import * as web from "./support.mjs";

const browser = await web.launchBrowser();
after(() => browser.close());

function pageOf(board) {
  const file = `${web.scratchFolder()}/page.html`;
  web.native(["analyze", "--html", file], board);
  return pathToFileURL(file).href;
}

test("a phone opens on the frontier of an expert board", async (t) => {
  const page = await web.visit(t, browser, pageOf(web.solvedButForACorner(30, 16)), web.PHONE);
  assert.ok((await web.isInView(page, 478)) && !(await web.isInView(page, 0)));
  assert.ok(await web.fitsItsWidth(page));
});

test("the arrow keys work before any click", async (t) => {
  const page = await web.visit(t, browser, pageOf("3x3\nHHH\n12H\n01H\n"));
  await page.keyboard.press("ArrowRight");
  await web.sees(page, "#cell", "(0,2): forced safe");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.textContent("#fraction"), "1/2");
});

test("a large board draws only what is in view, and can be scrolled and zoomed", async (t) => {
  const page = await web.visit(t, browser, pageOf(web.solvedButForACorner(100, 100)));
  assert.ok((await web.cells(page)).length < 2000 && (await web.isInView(page, 9998)));
  await page.$eval("#board", (board) => board.scrollTo(0, 0));
  await page.click('[data-cell="101"]');
  await web.sees(page, "#cell", "(1,1)");
  await page.getByLabel("Fit the whole board").click();
  assert.ok(await page.$eval("#board", (board) => board.scrollHeight <= board.clientHeight));
});
