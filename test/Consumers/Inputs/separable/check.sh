#!/usr/bin/env bash
# check.sh CMAKE BUILD_DIR: each target stops at its launch, every time.
set -euxo pipefail
not "$1" --build "$2" --target program 2>&1 |
  grep "regs_rdc_callee.cu:.* error: 'apply_op<Tuning>' cannot launch on sm_90: .*\[registers\]"
"$1" --build "$2" --target open
for target in shared resolved consumer consumer; do
  not "$1" --build "$2" --target $target 2>&1 |
    grep "caller.cu:7:.* error: 'apply' cannot launch on sm_90: .*\[registers\]"
done
