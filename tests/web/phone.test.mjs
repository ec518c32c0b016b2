// The analyser on small screens.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { SMALL, give, holds, open } from "./analyser.mjs";
import {
  PHONE,
  fitsItsWidth,
  inProject,
  isInView,
  phone,
  sees,
  solvedButForACorner,
  tap,
} from "./support.mjs";

test("a phone opens on the frontier, and edits by touch", async (t) => {
  const page = await open(t, SMALL, PHONE);
  await give(page, "paste", solvedButForACorner(30, 16));
  await sees(page, "#cell", /\(1[45],2[89]\)/);
  assert.ok((await isInView(page, 478)) && (await fitsItsWidth(page)));
  await tap(page, '[data-cell="479"]');
  await tap(page, '[data-tile="1"]');
  await holds(page, "1H1&cell=15,29");
});

for (const [width, height] of [
  [320, 568],
  [740, 360],
]) {
  test(`at ${width}x${height} the keypad stays put, and the proof and Cancel are in view`, async (t) => {
    const page = await open(t, SMALL + "&cell=0,0", phone(width, height));
    const keypad = () => page.locator(".keypad").boundingBox();
    const place = await keypad();
    const assertInView = async (...things) => {
      assert.deepEqual(await keypad(), place);
      for (const what of [...things, '[data-tile="8"]', "#redo", "#help"])
        assert.ok(await isInView(page, what), what);
      assert.ok(await fitsItsWidth(page));
    };
    await tap(page, '[data-cell="2"]');
    await sees(page, "#proof", "gives c = 0");
    await assertInView(2, "#cell", "#proof .step > :first-child");
    for (const [tile, finding] of [
      ["8", "No layout fits"],
      ["F", "No layout fits"],
      ["H", "safe"],
    ]) {
      await tap(page, `[data-tile="${tile}"]`);
      await holds(page, `rows=HH${tile}`);
      await sees(page, "#finding", finding);
      await assertInView(2);
    }
    await tap(page, "#share");
    await sees(page, "#notice", "link to this position");
    await assertInView("#notice");
    await tap(page, "#help");
    assert.ok(await page.$eval("#help-dialog", (dialog) => dialog.scrollWidth <= dialog.clientWidth));
    await tap(page, "#help-dialog .close");
    await give(
      page,
      "paste",
      fs.readFileSync(inProject("benchmarks/suite/positions/all-threes.mine"), "utf8"),
    );
    await sees(page, "#elapsed", /[1-9] s/);
    await page.waitForSelector('[data-cell="22"]');
    await assertInView("#cancel", "#progress");
  });
}
