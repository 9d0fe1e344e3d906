#!/bin/sh
# The whole CI job. It needs an installed Tilewright, libvulkan-dev and glslang-tools, but no GPU
# and no display. Have CI keep build/results whether or not this fails.
# Its arguments go to `tilewright golden`: after a change that is meant, run ./ci.sh --update.
set -eu
cd "$(dirname "$0")"

mkdir -p build
for shader in *.vert *.frag; do
    glslangValidator --quiet -V "$shader" -o "build/${shader%.*}.spv"
done
cc -std=c11 -Wall -Wextra -Werror sunset.c -lvulkan -o build/sunset

tilewright golden sunset.ini --allow-code --results build/results \
    --report build/results/report.html --junit build/results/junit.xml "$@"
