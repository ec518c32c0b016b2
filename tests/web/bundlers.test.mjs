// The npm package in each way that a program takes it, with no configuration.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import { after, test } from "node:test";

import webpack from "webpack";

import { installPackage, launchBrowser } from "./support.mjs";

const { folder } = await installPackage();
const browser = await launchBrowser();
after(() => browser.close());

const ASK = 'analyze(["HHH", "12H", "01H"]).layouts';
const SHOW = "document.body.textContent =";
/** The page posts to its worker at once, so a worker that is slow to listen never answers. */
const FILES = {
  "index.html": '<body><script type="module" src="./src/index.js"></script>',
  "src/index.js": `import { analyze } from "mineproof";
    const own = ${ASK};
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => (${SHOW} own + " and " + data);
    worker.postMessage(null);`,
  "src/worker.js": `import { analyze } from "mineproof"; onmessage = () => postMessage(${ASK});`,
  "lean/index.html": '<body><script type="module" src="./index.js"></script>',
  "lean/index.js": `import { analyze, load } from "mineproof/lean";
    import address from "mineproof/mineproof.wasm?url";
    load(address).then(() => (${SHOW} ${ASK}));`,
  "tag.html": `<body><script src="node_modules/mineproof/mineproof.js"></script><script>${SHOW} mineproof.${ASK}</script>`,
  "module.html": `<body><script type="module">
    import { analyze } from "./node_modules/mineproof/browser.js"; ${SHOW} ${ASK}</script>`,
};
for (const name of ["src", "lean"]) fs.mkdirSync(`${folder}/${name}`);
for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(`${folder}/${name}`, text);

/** Serves a folder for the length of a test, and returns its address. */
async function serve(t, root) {
  const server = http.createServer(({ url }, response) => {
    if (!fs.existsSync(root + url)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": url.endsWith(".js") ? "text/javascript" : "text/html" });
    response.end(fs.readFileSync(root + url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function assertShows(address, expected) {
  const page = await browser.newPage();
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  page.setDefaultTimeout(120_000);
  const shown = page.goto(address).then(() => page.waitForFunction(() => document.body.innerText.trim()));
  assert.equal(await (await Promise.race([shown, failure])).jsonValue(), expected);
  await page.close();
}

for (const name of ["vite6", "vite7", "vite"]) {
  const vite = await import(name);
  test(`Vite ${vite.version} builds a page and its worker`, async (t) => {
    await vite.build({ root: folder, logLevel: "error" });
    await assertShows(`${await serve(t, `${folder}/dist`)}/index.html`, "4 and 4");
  });
}

test("Vite's development server runs them too", async (t) => {
  const { createServer } = await import("vite");
  const server = await createServer({
    root: folder,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => server.close());
  await assertShows((await server.listen()).resolvedUrls.local[0], "4 and 4");
});

test("the lean entry takes the engine as a file of its own", async (t) => {
  await (await import("vite")).build({ root: `${folder}/lean`, logLevel: "error" });
  await assertShows(`${await serve(t, `${folder}/lean/dist`)}/index.html`, "4");
});

test("webpack builds a page and its worker", async (t) => {
  const options = { context: folder, mode: "production", output: { path: `${folder}/packed` } };
  const stats = await new Promise((resolve, reject) =>
    webpack(options, (error, stats) => (error ? reject(error) : resolve(stats))),
  );
  assert.deepEqual(stats.toJson().errors, []);
  fs.writeFileSync(`${folder}/packed/index.html`, '<body><script src="main.js"></script>');
  await assertShows(`${await serve(t, `${folder}/packed`)}/index.html`, "4 and 4");
});

test("a script tag takes it from a file, and a module from a server", async (t) => {
  await assertShows(`file://${folder}/tag.html`, "4");
  await assertShows(`${await serve(t, folder)}/module.html`, "4");
});

test("in Node it is ready at once, in a worker and to require", () => {
  const worker = `import { parentPort } from "node:worker_threads"; import { analyze } from "mineproof";
    parentPort.once("message", () => parentPort.postMessage(${ASK}));`;
  const main = `const { analyze } = require("mineproof"); console.log(${ASK});
    const worker = new (require("node:worker_threads").Worker)("./thread.js");
    worker.on("message", console.log).postMessage(null);`;
  fs.writeFileSync(`${folder}/thread.js`, worker);
  fs.writeFileSync(`${folder}/main.cjs`, main);
  assert.equal(String(execFileSync(process.execPath, ["main.cjs"], { cwd: folder })), "4\n4\n");
  assert.ok(fs.existsSync(createRequire(`${folder}/`).resolve("mineproof/mineproof.wasm")));
});
