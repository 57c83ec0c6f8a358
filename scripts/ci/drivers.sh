#!/usr/bin/env bash
# Installs real drivers, builds, and holds each to its baseline. Usage: drivers.sh [DRIVER...]. See docs/user/drivers.md.
set -euo pipefail

root=$(cd "$(dirname "$(realpath "$0")")/../.." && pwd)
build_dir=${BUILD_DIR:-$root/build}
known=(pocl-3.1 rusticl oclgrind clover pocl-5.0 pocl-6.0 pocl-7.1 intel-cpu)
drivers=("${@:-${known[@]}}")

for driver in "${drivers[@]}"; do
    if [[ " ${known[*]} " != *" $driver "* ]]; then
        echo "usage: $0 [DRIVER...], of: ${known[*]}" >&2
        exit 2
    fi
done
for driver in "${drivers[@]}"; do
    case $driver in
    pocl-5.0 | pocl-6.0 | pocl-7.1 | intel-cpu) "$root/scripts/ci/install-conda.sh" "$driver" ;;
    esac
done
"$root/scripts/ci/install-packages.sh" drivers
"$root/scripts/ci/build.sh" "$build_dir"

CLCONFORM_BUILD_DIR=$build_dir exec python3 -B "$root/selftest/real_drivers.py" "${drivers[@]}"
