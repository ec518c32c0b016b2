// The page of `review --html`.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import * as web from "./support.mjs";

const browser = await web.launchBrowser();
after(() => browser.close());

const GAMES = `{"mineproof_game":1,"layout":["*...","...."],"moves":[[0,3],[1,0]]}
{"mineproof_game":1,"layout":["*..","..*","..."],"moves":[[2,0],[0,0]]}`;

test("it steps through each game, and marks the click and a better one", async (t) => {
  const file = `${web.scratchFolder()}/games.html`;
  web.native(["review", "--html", file], GAMES);
  const page = await web.visit(t, browser, pathToFileURL(file).href, web.PHONE);
  const marked = (mark) =>
    page.$$eval(".cells > g", (all, mark) => all.findIndex((cell) => cell.matches(mark)), mark);
  await page.keyboard.press("ArrowRight");
  await web.sees(page, "#lines", "(1,0): guess. Its risk is 50.00%");
  assert.deepEqual([await marked(".chosen"), await marked(".better")], [4, -1]);
  await page.selectOption("#games", "stdin:2");
  await web.sees(page, "#summary", "lost to a needless guess");
  await page.getByRole("button", { name: "Move 2: needless guess" }).click();
  assert.deepEqual([await marked(".chosen"), await marked(".better")], [0, 2]);
  await page.getByRole("button", { name: "Next" }).click();
  await web.sees(page, "#title", "The end");
  assert.ok(await web.fitsItsWidth(page));
});

test("on a small phone an expert game is legible, and opens on the click that lost it", async (t) => {
  const file = `${web.scratchFolder()}/game.html`;
  const layout = [...Array(15).fill(""), "*.*"].map((end) => end.padStart(30, "."));
  const game = {
    mineproof_game: 1,
    layout,
    moves: [
      [0, 0],
      [15, 29],
    ],
  };
  web.native(["review", "--html", file], JSON.stringify(game));
  const page = await web.visit(t, browser, pathToFileURL(file).href, web.phone(320, 568));
  await web.sees(page, "#title", /Move 2: .*hit the mine at \(15,29\)/);
  assert.deepEqual(await web.cells(page, ".fatal"), [479]);
  for (const what of [479, "#title", "#next"]) assert.ok(await web.isInView(page, what), what);
  assert.ok(
    (await page.locator(".cells > .fatal").boundingBox()).width > 24 && (await web.fitsItsWidth(page)),
  );
  await page.dispatchEvent("#back", "click");
  assert.ok((await web.isInView(page, 0)) && (await web.cells(page, ".fatal")).length === 0);
});
