#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -euo pipefail

# Gradescope's images are Ubuntu, Fedora or Rocky Linux.
if command -v c++ >/dev/null; then
    :
elif command -v apt-get >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes g++
elif installer=$(command -v dnf || command -v yum); then
    "$installer" install -y gcc-c++
else
    echo "This image has no C++ compiler, and no apt-get, dnf or yum." >&2
    exit 1
fi

# A program that cannot run here fails the build, and not each submission.
pigsim=${AUTOGRADER:-/autograder}/source/pigsim
chmod +x "$pigsim"
"$pigsim" --version
