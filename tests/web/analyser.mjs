// What a user does on the analyser's page, for its tests.

import fs from "node:fs";
import { after } from "node:test";

import { IS_FIREFOX, PAGE, launchBrowser, visit } from "./support.mjs";

export const SMALL = "#v=1&rows=HHH-12H-01H";

const browser = await launchBrowser();
after(() => browser.close());

export async function open(t, fragment, device) {
  const page = await visit(t, browser, PAGE + fragment, device);
  await page.waitForSelector(".cells > .chosen");
  return page;
}

/** Pastes or drops text, or the bytes of a file. */
export function give(page, how, content) {
  const send = ([how, content]) => {
    const data = new DataTransfer();
    if (typeof content === "string") data.setData("text/plain", content);
    else data.items.add(new File([Uint8Array.from(content)], "given"));
    // Firefox empties the data of a ClipboardEvent that a script makes.
    const event = new Event(how, { bubbles: true, cancelable: true });
    document.body.dispatchEvent(Object.assign(event, { clipboardData: data, dataTransfer: data }));
  };
  return page.evaluate(send, [how, typeof content === "string" ? content : [...content]]);
}

/** Waits until the address has these fields, and the board is drawn. */
export function holds(page, fields) {
  const isShown = (fields) =>
    location.hash.includes(fields) && document.getElementById("main").ariaBusy === "false";
  return page.waitForFunction(isShown, fields);
}

export async function type(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Types over a field. After `page.fill`, Firefox would not take a number for changed. */
export async function enter(page, field, value) {
  await page.focus(field);
  await type(page, "Control+a", ...value, "Enter");
}

export async function startNew(page, name) {
  await page.click("#new");
  await page.getByRole("menuitem", { name }).click();
}

/** Firefox ESR does not tell its driver of a download, so there the file is taken from the link that offers it. */
async function saveToMemory() {
  const href = await new Promise((resolve) => {
    HTMLAnchorElement.prototype.click = function () {
      resolve(this.href);
    };
    document.querySelector("#save-form .primary").click();
  });
  return [...new Uint8Array(await (await fetch(href)).arrayBuffer())];
}

export async function save(page, format) {
  await page.click("#save");
  await page.selectOption("#save-dialog[open] select", format);
  if (IS_FIREFOX) return Buffer.from(await page.evaluate(saveToMemory));
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save-form .primary")]);
  return fs.readFileSync(await download.path());
}
