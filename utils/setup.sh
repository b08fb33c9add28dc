#!/usr/bin/env bash
# Installs what is missing, builds OccupancyGuard in build/, and shows the
# example failing and then fixed. With --dry-run, only says what is missing.
set -euo pipefail
cd "$(dirname "$0")/.."
source utils/packages.sh

need_build_tools
install_missing

build_tool OFF

# build_example ON|OFF
build_example() {
  cmake -S examples/histogram -B build/example --log-level=WARNING \
    -DCMAKE_PREFIX_PATH="$PWD/build" -DFIXED="$1" >/dev/null
  cmake --build build/example
}

printf '\n=== The example asks for more shared memory than sm_86 has ===\n'
if build_example OFF; then
  echo "error: the guard should have stopped this build" >&2
  exit 1
fi
printf '\n=== With -DFIXED=ON, it asks the GPU how much there is ===\n'
build_example ON

printf '\nTo guard your own project, configure it with\n  %s\n' \
  "-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=$PWD/build/lib/cmake/OccupancyGuard/GuardAll.cmake"
