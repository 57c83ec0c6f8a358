#!/usr/bin/env bash
# Runs every linter. clang-tidy reads the compile commands of a build with self-tests, by default build/.
set -euo pipefail

cd "$(dirname "$(realpath "$0")")/../.."
build_dir=${1:-build}
scripts/ci/install-packages.sh lint

files() {
    git ls-files -z --cached --others --exclude-standard -- "$@" ':!*/generated/*'
}

status=0
lint() {
    echo "== $1"
    shift
    "$@" || status=1
}

lint clang-format xargs -0 clang-format --dry-run --Werror < <(files '*.c' '*.h')
lint shellcheck xargs -0 shellcheck < <(files '*.sh' '*.bash' .ci/run)
lint flake8 xargs -0 /usr/bin/python3 -m flake8 < <(files '*.py')
lint mypy xargs -0 /usr/bin/python3 -m mypy --strict --cache-dir "$build_dir/mypy" < <(files 'scripts/*/*.py')

# One file a process: given several, clang-tidy 14 carries state over and reports va_list misuse that is not there.
# Without the three macros, CL/cl.h leaves out the compiler's intrinsics, which nothing here uses.
tidy=(xargs -0 -I '{}' -P "$(nproc)" clang-tidy --quiet --extra-arg={-fno-caret-diagnostics,-U__MMX__,-U__SSE__,-U__SSE2__} '{}')
lint clang-tidy "${tidy[@]}" -p "$build_dir" < <(files '*.c' ':!*_windows.c' ':!examples')
lint "clang-tidy for the example" "${tidy[@]}" -- -std=c11 -Iharness/include '-DCLCONFORM_SUITE="acme"' < <(files 'examples/*.c')
lint "clang-tidy for Windows" "${tidy[@]}" -- -std=c11 -Iharness/include -Iharness/base --target=x86_64-w64-mingw32 \
    -isystem /usr/x86_64-w64-mingw32/include < <(files '*_windows.c')
exit "$status"
