// The analyser changes the board only as the user meant, or says what it did.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { SMALL, enter, give, holds, open, save, startNew, type } from "./analyser.mjs";
import { PAGE, cells, inProject, jsonLines, native, sees } from "./support.mjs";

const address = (page) => page.evaluate(() => location.hash);

test("a legend and a first click are used for one board only", async (t) => {
  const page = await open(t, SMALL);
  const fields = () => Promise.all(["#open-legend", "#open-click"].map((id) => page.inputValue(id)));
  await give(page, "drop", Buffer.from("9,2,-1\n1,2,-1\n"));
  await sees(page, "#open-error", "Legend");
  await enter(page, "#open-legend", "hidden=-1,flag=9");
  await holds(page, "rows=F2H-12H");
  await give(page, "paste", "-1,9\n1,-1\n");
  await sees(page, "#open-error", "Legend");
  assert.deepEqual(await fields(), ["", ""]);
  // These were typed for a board that did not open, and must not reach the next either.
  await page.fill("#open-click", "0,0");
  await enter(page, "#open-legend", "hidden=1");
  await page.waitForSelector("#notice", { state: "hidden" });
  await give(page, "drop", Buffer.from("1H\nHH\n"));
  await holds(page, "rows=1H-HH");
});

test("a board that is pasted in a field opens, and a number stays in the field", async (t) => {
  const page = await open(t, SMALL);
  const paste = async (field, text) => {
    await page.click("#open");
    await page.fill("#open-text", text);
    await type(page, "Control+a", "Control+c", "Escape");
    await page.focus(field);
    await type(page, "Control+a", "Control+v");
  };
  await paste("#mines", "3x2x1\n111\n1H1\n");
  await holds(page, "rows=111-1H1&mines=1");
  await paste("#width", "HH1");
  await holds(page, "rows=HH1&cell");
  await paste("#mines", "2");
  await type(page, "Enter");
  await holds(page, "rows=HH1&mines=2");
});

test("a saved file is analysed as the page showed it", async (t) => {
  const page = await open(t, "#v=1&rows=FHH-12H-01H&flags=ignore&cell=0,0");
  await sees(page, "#counting", "4 layouts");
  await save(page, "npy");
  for (const format of ["mine", "csv"]) {
    assert.equal(jsonLines(native(["analyze", "--json"], await save(page, format)))[0].layouts, "4", format);
    await sees(page, "#notice", "not trusted are saved as hidden");
  }
  await type(page, "s");
  await page.check("#trust");
  await sees(page, "#notice", "nothing is supposed of (0,0)");
  assert.equal(String(await save(page, "mine")), "3x3\nFHH\n12H\n01H\n");
});

test("resizing keeps what is supposed, and says what fell off", async (t) => {
  const page = await open(t, SMALL + "&if=0,0:mine&if=2,2:safe&cell=1,2");
  await enter(page, "#width", "5");
  await holds(page, "rows=HHHHH-12HHH-01HHH&if=0,0:mine&if=2,2:safe&cell=1,2");
  assert.deepEqual([await cells(page, ".supposed"), await page.isVisible("#notice")], [[0, 12], false]);
  await enter(page, "#height", "2");
  await holds(page, "12HHH&if=0,0:mine&cell=1,2");
  await sees(page, "#notice", "3 cells that were open, flagged or supposed fell off");
});

test("with Move on, Backspace and Undo act on the cell just typed", async (t) => {
  const page = await open(t, "#v=1&rows=HHF-HH2&cell=0,0");
  await page.check("#advance");
  for (const [keys, expected] of [
    [["1", "h", "f", "3"], "1HF-3H2&cell=1,1"],
    [["Backspace"], "1HF-HH2&cell=1,0"],
    [["Backspace", "2"], "1H2-HH2&cell=1,0"],
    [["Control+z"], "1HH-HH2&cell=0,2"],
    [["Control+y"], "1H2-HH2&cell=1,0"],
    [["h", "Control+z"], "1H2-HH2&cell=1,0"],
    [["4", "ArrowRight", "Backspace"], "1H2-4HH&cell=1,2"],
    [["1", "Backspace"], "1H2-4HH&cell=1,2"],
  ]) {
    await type(page, ...keys);
    assert.equal(await address(page), `#v=1&rows=${expected}`, keys.join());
  }
  assert.deepEqual(await cells(page, ".chosen"), [5]);
});

test("a blank board names the rule for the first click", async (t) => {
  const page = await open(t, SMALL);
  await startNew(page, "Beginner");
  await sees(page, "#cell", "with no first-click rule: 12.35%");
  await sees(page, "#move-text", "Open (0,0), which the first-click rule keeps safe");
  await page.selectOption("#first-click", "unprotected");
  await sees(page, "#move-text", "at a risk of 12.35%");
  await holds(page, "first=unprotected");
  await page.focus("#board");
  await type(page, "1");
  await page.waitForSelector("#first", { state: "hidden" });
});

test("the keys do what the help says on German, French and Russian keyboards", async (t) => {
  const page = await open(t, "#v=1&rows=HHH-HHH-HHH&cell=1,1");
  // Each key is what it types, its place, and what is held with it.
  const press = (init) =>
    document.body.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, ...init }));
  const shift = { shiftKey: true };
  for (const [keys, expected] of [
    [[["=", "Digit0", shift]], "HHH-HHH&if=1,1:0"],
    [[["§", "Digit3", shift]], "HHH-HHH&if=1,1:3"],
    [[["z", "KeyY", { ctrlKey: true }]], "HHH-HHH&if=1,1:0"],
    [[["m", "Semicolon"]], "HHH-HHH&if=1,1:mine"],
    [
      [
        ["n", "KeyN"],
        ["Shift", "ShiftLeft", shift],
        ["6", "Digit6", shift],
      ],
      "HHH-HHH&if=1,1:6",
    ],
    [[["6", "Digit6", shift]], "H6H-HHH"],
    [
      [
        ["-", "Digit6"],
        ["é", "Digit2"],
        ["-", "Digit6"],
      ],
      "H2H-HHH",
    ],
    [[["а", "KeyF"]], "HFH-HHH"],
    [[["я", "KeyZ", { ctrlKey: true }]], "H2H-HHH"],
  ]) {
    for (const [key, code, held] of keys)
      await page.evaluate(press, { key, code, cancelable: true, ...held });
    assert.equal(await address(page), `#v=1&rows=HHH-${expected}&cell=1,1`, keys.join());
  }
});

test("New is a menu, after which typing goes to the new board", async (t) => {
  const page = await open(t, SMALL + "&cell=0,0");
  const focus = () => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);
  await page.focus("#new");
  await type(page, "ArrowDown", "ArrowDown", "1", "f");
  assert.deepEqual([await focus(), await address(page)], ["Intermediate", SMALL + "&cell=0,0"]);
  await type(page, "Escape");
  assert.deepEqual([await focus(), await page.isVisible("#new-menu")], ["new", false]);
  await type(page, "Enter", "End", "b", "Enter", "1", "ArrowRight", "2");
  await holds(page, "rows=12HHHHHHH-HHHHHHHHH");
  assert.equal(await focus(), "board");
});

test("Back and Forward go between the boards that were opened", async (t) => {
  const page = await open(t, SMALL + "&cell=0,0");
  await type(page, "f");
  await startNew(page, "The sample");
  await holds(page, "mines=40&cell=15,5");
  await give(page, "paste", "3x1x1\nH1H\n");
  await holds(page, "rows=H1H");
  await page.evaluate(() => history.go(-2));
  await sees(page, "#counting", "2 layouts");
  assert.equal(await address(page), "#v=1&rows=FHH-12H-01H&cell=0,0");
  await page.evaluate(() => history.forward());
  await sees(page, "#counting", "23823 layouts");
});

test("a damaged or foreign link says why, and the board is kept", async (t) => {
  const page = await open(t, "#v=1&rows=HHH-12");
  await sees(page, "#notice", /row 1 is cut short.*sample is shown/);
  await give(page, "paste", `${PAGE}#v=1&amp;rows=HHH-12H-\n01H&amp;mines=2&amp;cell=0,0).`);
  const kept = SMALL + "&mines=2&cell=0,0";
  await holds(page, kept);
  for (const [fragment, why] of [
    ["#rows=HH", "does not start with #v=1"],
    ["#v=1", "cut short before its rows"],
    ["#v=1&rows=HH-H…", "row 1 holds “…”"],
    ["#v=1&rows=HH&min", "cut short at “min”"],
    ["#v=1&rows=HH&flags=ign", "its flags is not one of"],
    ["#v=2&rows=HH", "later release"],
  ]) {
    await page.evaluate((fragment) => void (location.hash = fragment), fragment);
    await sees(page, "#notice", why);
    assert.equal(await address(page), kept);
  }
  await give(page, "paste", "https://example.org/game/4182");
  await sees(page, "#open-error", "This link holds no board");
  assert.equal(await address(page), kept);
});

test("a cell under the pointer in a screenshot is left for the user to fill in", async (t) => {
  const page = await open(t, SMALL);
  const shot = fs.readFileSync(inProject("tests/release/files/classic.png"));
  const { area, width, rows } = jsonLines(
    native(["scan", inProject("tests/release/files/classic.png"), "--json"]),
  )[0];
  const cover = async ([bytes, [left, top], side]) => {
    const picture = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    canvas.drawImage(picture, 0, 0);
    canvas.setTransform(side / 16, 0, 0, side / 16, left + 2 * side, top + side);
    const arrow = new Path2D("M4 2v11l3-3 2 4 2-1-2-4h4z");
    canvas.fillStyle = "white";
    canvas.fill(arrow);
    canvas.stroke(arrow);
    return [...new Uint8Array(await (await canvas.canvas.convertToBlob()).arrayBuffer())];
  };
  await give(page, "paste", await page.evaluate(cover, [[...shot], area, area[2] / width]));
  await holds(page, "unread=1,2&cell=1,2");
  await sees(page, "#unread", "does not show (1,2)");
  assert.deepEqual(await cells(page, ".unread"), [width + 2]);
  await type(page, rows[1][2]);
  await holds(page, `rows=${rows.join("-")}&cell=1,2`);
  assert.ok(await page.isHidden("#unread"));
});
