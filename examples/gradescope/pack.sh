#!/usr/bin/env bash
# Packs the zip file that Gradescope takes as an autograder.
#
#   pack.sh [FILE.zip]
#
# Run it on x86-64 Linux. It builds a pigsim that needs no system library, so
# that it runs on any of Gradescope's images. Set PIGSIM to pack another.
set -euo pipefail

zip=$(realpath -m -- "${1:-autograder.zip}")
here=$(dirname "$(realpath -- "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [[ -z ${PIGSIM-} ]]; then
    RUSTFLAGS='-C target-feature=+crt-static' cargo install --locked \
        --path "$here/../.." --target x86_64-unknown-linux-gnu --root "$work"
    PIGSIM=$work/bin/pigsim
fi
cp -- "$PIGSIM" "$work/pigsim"
cp "$here/setup.sh" "$here/run_autograder" "$work"
(cd "$work" && python3 -m zipfile --create "$zip" setup.sh run_autograder pigsim)
echo "Upload $zip to Gradescope."
