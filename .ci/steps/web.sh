#!/usr/bin/env bash
# Builds the npm package and the page, lints their source, and tests them in Node, Chromium and Firefox.
set -euo pipefail
command -v npm >/dev/null || .ci/install nodejs npm
.ci/install chromium firefox-esr

# An optimised engine would take minutes longer to build. Clippy lints the two small crates in src/web/wasm on the way.
RUSTC_WORKSPACE_WRAPPER=clippy-driver node src/web/build.js --debug
git diff --exit-code --stat src/render/*/page.js
cargo fmt --all --manifest-path src/web/wasm/Cargo.toml --check
npm --prefix src/web run --silent lint

# Either suite keeps about one core busy. Firefox's report waits in a file, so that the two do not mingle.
npm --prefix src/web run --silent test:firefox >target/web/firefox.log 2>&1 &
firefox=$!
status=0
npm --prefix src/web run --silent test || status=$?
wait "$firefox" || status=$?
cat target/web/firefox.log
exit "$status"
