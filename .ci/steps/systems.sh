#!/usr/bin/env bash
# The code for Windows and macOS compiles, with no C compiler for either. `.ci/emulate` runs tests for other systems.
set -euo pipefail
source .ci/cross-rust
cargo clippy --locked --target x86_64-pc-windows-msvc --all-targets -- -D warnings
cargo clippy --locked --target aarch64-apple-darwin -- -D warnings
