// What a user does on the analyser's page, for its tests.

import fs from "node:fs";
import { after } from "node:test";

import { PAGE, launchBrowser, visit } from "./support.mjs";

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

export async function enter(page, field, value) {
  await page.fill(field, value);
  await page.press(field, "Enter");
}

export async function startNew(page, name) {
  await page.click("#new");
  await page.getByRole("menuitem", { name }).click();
}

export async function save(page, format) {
  await page.click("#save");
  await page.selectOption("#save-dialog[open] select", format);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save-form .primary")]);
  return fs.readFileSync(await download.path());
}
