#!/usr/bin/env bash
# Runs the semaphore tests on the reference implementation many times over, with every core kept busy, and stops at the
# first run that does not pass. Needs a build with self-tests. Usage: stress-semaphores.sh [RUNS [BUILD_DIR]]
set -euo pipefail

runs=${1:-100}
build_dir=$(cd "${2:-$(dirname "$(realpath "$0")")/../../build}" && pwd)
layer=$build_dir/selftest/layer/libclconform_faults.so
if [[ ! $runs =~ ^[1-9][0-9]*$ || ! -f $layer ]]; then
    echo "usage: $0 [RUNS [BUILD_DIR]], after scripts/selftest.sh has built $layer" >&2
    exit 2
fi

# Each loop also ends by itself once this script is gone.
loads=()
trap 'kill "${loads[@]}"' EXIT
for ((core = 0; core < $(nproc); core++)); do
    while kill -0 $$ 2>/dev/null; do :; done &
    loads+=($!)
done

export OCL_ICD_VENDORS=${CLCONFORM_POCL_ICD:-/etc/OpenCL/vendors/pocl.icd} OPENCL_LAYERS=$layer CLCONFORM_FAULT=reference
for ((run = 1; run <= runs; run++)); do
    if ! output=$("$build_dir/clconform" --strict 'semaphore_*' 'opaque_fd_*' 'sync_fd_*' 2>&1); then
        printf '%s\nRun %d of %d did not pass.\n' "$output" "$run" "$runs"
        exit 1
    fi
done
echo "$runs runs in a row passed, in $SECONDS s."
