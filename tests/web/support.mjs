// What the tests and the benchmark share: the native command, the installed package, and a browser.

import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** A path from the top of the repository. */
export function inProject(file) {
  return fileURLToPath(new URL(`../../${file}`, import.meta.url));
}

export const PAGE = pathToFileURL(inProject("target/web/index.html")).href;

/** A new folder, which lasts until this process ends. */
export function scratchFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "mineproof-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** What the native command prints. An impossible board or a limit is an answer too. */
export function native(args, input = "") {
  const program = process.env.MINEPROOF ?? inProject("target/debug/mineproof");
  const { error, status, stdout, stderr } = spawnSync(program, args, { input, maxBuffer: 1 << 30 });
  if (error || status === 2) throw error ?? new Error(String(stderr));
  return stdout;
}

export function jsonLines(text) {
  const lines = String(text).trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** Packs the package, installs it in an empty folder, and imports it from there by its name. */
export async function installPackage() {
  const folder = scratchFolder();
  const npm = (...args) => execFileSync("npm", [...args, "--silent"], { cwd: folder, encoding: "utf8" });
  fs.writeFileSync(`${folder}/package.json`, '{"type":"module"}');
  const archive = npm("pack", inProject("target/web/package")).trim();
  npm("install", "--offline", "--no-audit", `./${archive}`);
  fs.writeFileSync(`${folder}/entry.js`, 'export * from "mineproof";');
  return { folder, mineproof: await import(pathToFileURL(`${folder}/entry.js`).href) };
}

/** The environment's BROWSER_KIND chooses what the tests run in. */
export const IS_FIREFOX = process.env.BROWSER_KIND === "firefox";

function findBrowser(variable, ...names) {
  const folders = process.env.PATH.split(path.delimiter);
  const onPath = names
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find(fs.existsSync);
  if (!(process.env[variable] ?? onPath))
    throw new Error(`put ${names[0]} on the PATH, or name the browser in ${variable}`);
  return process.env[variable] ?? onPath;
}

let launched;

/** The one browser of this process. */
export function launchBrowser() {
  return (launched ??= launch());
}

function launch() {
  const { chromium, firefox } = createRequire(inProject("src/web/package.json"))("playwright-core");
  if (IS_FIREFOX) {
    // This channel drives Firefox as it is released. With no look-up of names, it cannot call on its makers.
    const executablePath = findBrowser("FIREFOX", "firefox", "firefox-esr");
    const firefoxUserPrefs = { "network.dns.disabled": true, "javascript.options.wasm_optimizingjit": false };
    return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs });
  }
  // An unoptimised engine is larger than Chromium lets a page's own thread start.
  const anySize = "--enable-features=WebAssemblyUnlimitedSyncCompilation";
  const args = ["--disable-gpu", "--disable-quic", anySize];
  return chromium.launch({ executablePath: findBrowser("CHROMIUM", "chromium"), args });
}

/** Firefox cannot play a phone, so there it is a narrow window, and a tap is a click. */
export function phone(width, height) {
  return { viewport: { width, height }, ...(IS_FIREFOX ? {} : { hasTouch: true, isMobile: true }) };
}

export function tap(page, selector) {
  return IS_FIREFOX ? page.click(selector) : page.tap(selector);
}

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = phone(390, 844);

/** A page, and a list of what it has thrown or asked the network for. */
async function newWindow(browser, device) {
  const context = await browser.newContext({ ...device, offline: true });
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error()));
  context.on("request", (request) => /^http/.test(request.url()) && faults.push(request.url()));
  // On a slow machine, the page waits to be asked for what it would otherwise count at once.
  await context.addInitScript(() => setInterval(() => document.querySelector(".ask")?.click(), 100));
  context.setDefaultTimeout(60_000);
  return { page: await context.newPage(), faults };
}

/** Firefox takes longer to open a window than to run a test, so its tests share one. */
let sharedWindow;

/** Opens a file for a test, which fails if the page throws or asks the network for anything. */
export async function visit(test, browser, url, device = DESKTOP) {
  const { page, faults } = await (IS_FIREFOX
    ? (sharedWindow ??= newWindow(browser, device))
    : newWindow(browser, device));
  test.after(async () => {
    await (IS_FIREFOX ? page.goto("about:blank") : page.context().close());
    if (faults.length > 0) throw new Error(faults.splice(0).join("\n"));
  });
  if (IS_FIREFOX) await page.setViewportSize(device.viewport);
  await page.goto(url);
  return page;
}

/** Waits until an element is visible and holds `text`, a string or a pattern. */
export function sees(page, selector, text) {
  return page.locator(selector).filter({ hasText: text }).waitFor();
}

/** The drawn cells that match a selector such as `.lit`, as row-by-row indices. */
export function cells(page, selector = "") {
  return page.$$eval(`.cells > g${selector}`, (groups) => groups.map((group) => Number(group.dataset.cell)));
}

/** Whether the middle of a cell, or of what a selector finds, is on the screen with nothing over it. */
export function isInView(page, what) {
  return page.$eval(typeof what === "number" ? `[data-cell="${what}"]` : what, (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

/** Whether the page has no need to scroll sideways. A phone widens its window to fit a page that has. */
export async function fitsItsWidth(page) {
  return (await page.evaluate(() => document.documentElement.scrollWidth)) <= page.viewportSize().width;
}

/** A position that is solved but for a frontier at its far right and bottom, as a `.mine` file. */
export function solvedButForACorner(width, height) {
  const rows = [...Array(height - 3).fill(""), "111", "1HH", "1HH"].map((end) => end.padStart(width, "0"));
  return `${width}x${height}\n${rows.join("\n")}\n`;
}
