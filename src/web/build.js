// Builds the npm package into target/web/package and the page into target/web/index.html, installing what that needs.
//
//     node src/web/build.js [--debug] [--scripts]
//
// With --debug the engine is not optimised, and checks its arithmetic for overflow.
// With --scripts the engine of the last build is used again, and Rust is not needed.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";
const CONDA_PACKAGES = ["rust=1.96.0", `rust-std-${TARGET}=1.96.0`];
/** Every current browser has the vector instructions. The stack is as large as a native thread's. */
const RUSTFLAGS = "-C target-feature=+simd128 -C link-arg=-zstack-size=8388608";
/** Chromium starts no larger module on a page's own thread without an `await`. */
const MOST_ENGINE_BYTES = 8_000_000;

const flag = /** @type {const} */ ({ type: "boolean" });
const { debug, scripts } = parseArgs({ options: { debug: flag, scripts: flag } }).values;
process.chdir(fileURLToPath(new URL("../..", import.meta.url)));

/**
 * Runs a program, and returns whether it succeeded.
 * @param {string[]} command
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
function attempt([program, ...args], options) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === "win32" && program === "npm";
  return spawnSync(program, args, { stdio: "inherit", shell, ...options }).status === 0;
}

/** @type {(...args: Parameters<typeof attempt>) => void} */
function run(command, options) {
  if (!attempt(command, options)) fail(`\`${command.join(" ")}\` failed`);
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function hasTarget() {
  const asked = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  return asked.status === 0 && fs.existsSync(asked.stdout.trim());
}

/** Puts a Rust that can build WebAssembly first on the PATH: the user's own if it can, and else conda-forge's. */
function installRust() {
  if (hasTarget()) return;
  const prefix = path.resolve("target/web-rust");
  if (!fs.existsSync(path.join(prefix, "lib/rustlib", TARGET))) {
    if (attempt(["rustup", "target", "add", TARGET]) && hasTarget()) return;
    console.error("rustup could not add the target, so a toolchain is taken from conda-forge.");
    if (
      !attempt([
        "micromamba",
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        prefix,
        "-c",
        "conda-forge",
        ...CONDA_PACKAGES,
      ])
    ) {
      fail(`Rust needs the target ${TARGET}: install rustup or micromamba, and run this again`);
    }
  }
  process.env.PATH = path.join(prefix, "bin") + path.delimiter + process.env.PATH;
}

/** A copy of the lock file among the tools says what is installed. */
function installNodeTools() {
  const [wanted, installed] = ["src/web/package-lock.json", "src/web/node_modules/.installed"];
  if (fs.existsSync(installed) && fs.readFileSync(installed).equals(fs.readFileSync(wanted))) return;
  run(["npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: "src/web" });
  fs.copyFileSync(wanted, installed);
}

/** @param {import("esbuild").BuildOptions & { entryPoints: [string] }} options */
async function bundle(options) {
  const { build } = await import("esbuild");
  const built = await build({
    absWorkingDir: process.cwd(),
    bundle: true,
    target: "es2022",
    ...options,
    write: false,
  });
  return built.outputFiles[0].text;
}

/** The scripts of `--html`, which cargo includes. Each is written only if it differs, so that cargo has nothing to redo. */
async function bundleStaticPages() {
  const banner = { js: "// Generated from page.ts by src/web/build.js." };
  for (const page of ["src/render/html/page", "src/render/review/page"]) {
    const script = await bundle({ entryPoints: [`${page}.ts`], minify: true, banner });
    if (script !== fs.readFileSync(`${page}.js`, "utf8")) fs.writeFileSync(`${page}.js`, script);
  }
}

/** @param {string[]} features */
function compileEngine(...features) {
  const [profile, folder] = debug ? ["dev", "debug"] : ["release", "release"];
  const kept = `target/${TARGET}/${folder}/${["engine", ...features].join("-")}.wasm`;
  if (scripts) return fs.existsSync(kept) ? fs.readFileSync(kept) : fail("build once without --scripts");
  // In the usual folder, the macros that a native build has compiled serve this one too.
  const where = ["--manifest-path", "src/web/wasm/Cargo.toml", "--target-dir", "target", "--target", TARGET];
  // The linker pads every address to five bytes, unless it is told otherwise. Names would be two fifths of a debug build.
  const linking = ["--", "-C", "strip=symbols", "-C", "link-arg=--compress-relocations"];
  const chosen = ["--profile", profile, "--features", features.join()];
  run(["cargo", "rustc", ...where, ...chosen, ...linking], { env: { ...process.env, RUSTFLAGS } });
  fs.copyFileSync(`target/${TARGET}/${folder}/mineproof_wasm.wasm`, kept);
  return fs.readFileSync(kept);
}

/** @param {Buffer} engine */
function pack(engine) {
  return gzipSync(engine, { level: debug ? 1 : 9 }).toString("base64");
}

/** @param {Buffer} engine */
async function writePackage(engine) {
  const folder = "target/web/package";
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(`${folder}/mineproof.wasm`, engine);
  if (!debug && engine.length > MOST_ENGINE_BYTES)
    fail("the engine is too large for Chromium to start at once");
  const inflater = fs.readFileSync("src/web/node_modules/fflate/LICENSE", "utf8");
  const whole = {
    define: { PACKED_ENGINE: `"${pack(engine)}"` },
    banner: { js: `/*! This file includes a part of fflate.\n\n${inflater}*/` },
  };
  for (const [file, entry, options] of /** @type {const} */ ([
    ["node", "node", { format: "esm", platform: "node" }],
    ["lean", "lean", { format: "esm" }],
    ["browser", "browser", { format: "esm", ...whole }],
    ["mineproof", "browser", { format: "iife", globalName: "mineproof", ...whole }],
  ])) {
    const script = await bundle({ entryPoints: [`src/web/package/${entry}.ts`], ...options });
    fs.writeFileSync(`${folder}/${file}.js`, script);
  }
  run([
    process.execPath,
    "src/web/node_modules/typescript/bin/tsc",
    "--project",
    "src/web/package",
    "--outDir",
    folder,
  ]);
  fs.rmSync(`${folder}/engine.d.ts`);
  const manifest = fs.readFileSync("Cargo.toml", "utf8");
  const field = (/** @type {string} */ name) => new RegExp(`^${name} = "(.*)"`, "m").exec(manifest)?.[1];
  const description = {
    ...Object.fromEntries(["name", "version", "description", "license"].map((name) => [name, field(name)])),
    type: "module",
    types: "./api.d.ts",
    exports: {
      ".": { types: "./api.d.ts", node: "./node.js", default: "./browser.js" },
      "./lean": { types: "./lean.d.ts", default: "./lean.js" },
      "./mineproof.js": "./mineproof.js",
      "./mineproof.wasm": "./mineproof.wasm",
      "./package.json": "./package.json",
    },
    unpkg: "./mineproof.js",
    jsdelivr: "./mineproof.js",
    engines: { node: ">=20" },
  };
  fs.writeFileSync(`${folder}/package.json`, JSON.stringify(description, null, 2) + "\n");
  // An index shows this text alone, so its links to other pages would lead nowhere.
  const manual = /^## The package\n([^]*?)^## /m.exec(fs.readFileSync("docs/web.md", "utf8"))?.[1] ?? "";
  const readme = `# mineproof\n\n${field("description")}\n${manual.replace(/\[([^[\]]+)\]\([\w.#-]+\)/g, "$1")}`;
  fs.writeFileSync(`${folder}/README.md`, readme);
  for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) fs.copyFileSync(licence, `${folder}/${licence}`);
}

/** @param {Buffer} engine */
async function writePage(engine) {
  /** @type {Record<string, string>} */
  const parts = {
    style: await bundle({ entryPoints: ["src/web/page/style.css"], minify: true }),
    worker: await bundle({ entryPoints: ["src/web/page/worker.ts"], minify: true }),
    script: await bundle({ entryPoints: ["src/web/page/main.ts"], minify: true }),
    engine: pack(engine),
  };
  const page = fs
    .readFileSync("src/web/page/index.html", "utf8")
    .replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
  fs.writeFileSync("target/web/index.html", page);
}

installNodeTools();
if (!scripts) installRust();
await bundleStaticPages();
fs.copyFileSync("Cargo.lock", "src/web/wasm/Cargo.lock");
await writePackage(compileEngine());
await writePage(compileEngine("page"));
console.log("Built target/web/index.html and target/web/package.");
