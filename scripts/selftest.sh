#!/usr/bin/env bash
# Installs what is missing, builds, and runs the self-tests. Arguments go to CMake, and BUILD_DIR names the folder.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build_dir=${BUILD_DIR:-$root/build}
"$root/scripts/ci/install-packages.sh" selftest
if [[ -z ${CLCONFORM_KHRONOS_LOADER:-} ]]; then
    "$root/scripts/ci/install-khronos-loader.sh" || echo "The self-tests under the Khronos loader will skip." >&2
fi

options=(-DCLCONFORM_SELFTESTS=ON)
# The modules that the self-tests import were installed for the system's Python, whichever comes first in PATH.
[[ ! -x /usr/bin/python3 ]] || options+=(-DPython3_EXECUTABLE=/usr/bin/python3)
"$root/scripts/ci/build.sh" "$build_dir" "${options[@]}" "$@"

cd "$build_dir"
status=0
ctest --parallel "$(nproc)" --output-on-failure --no-tests=error --label-exclude conformance || status=$?
# CTest shows only the output of a test that fails.
grep --text --extended-regexp '^SKIPPED |^[0-9]+ (of|run on) ' Testing/Temporary/LastTest.log || true
exit "$status"
