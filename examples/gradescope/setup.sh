#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -euo pipefail

if ! command -v g++ >/dev/null || ! command -v python3 >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes g++ python3
fi

# A program that cannot run here fails the build, and not each submission.
pigsim=${AUTOGRADER:-/autograder}/source/pigsim
chmod +x "$pigsim"
"$pigsim" --version
