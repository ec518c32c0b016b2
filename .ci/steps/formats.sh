#!/usr/bin/env bash
# A game ID from a running Mines gives the board that it shows.
set -euo pipefail
.ci/install sgt-puzzles xvfb xauth xdotool xclip

# The first board has an odd number of bytes and of hex digits, which is where unmasking can go wrong.
for game in "13x5 15" "30x16 99"; do
    # shellcheck disable=SC2086
    xvfb-run -a timeout 40 bash tests/formats/sgt_mines.sh target/debug/mineproof $game
done

# Mines makes only games that need no guess.
/usr/games/sgt-mines --generate 10 '16x16n99#1' | target/debug/mineproof solve --no-work >/dev/null
