#!/usr/bin/env bash
# Builds and tests the packages and the ports, in build-ports/. It installs what is missing on Debian 12.
# Usage: ports.sh [packages] [headers] [subdirectory] [windows] [aarch64] [armhf] [s390x]. The default is all but the last.
set -euo pipefail

root=$(cd "$(dirname "$(realpath "$0")")/../.." && pwd)
work=$root/build-ports
default_parts=(packages headers subdirectory windows aarch64 armhf)
parts=("${@:-${default_parts[@]}}")
python=/usr/bin/python3
strict=(-DCLCONFORM_WERROR=ON)
with_selftests=(-DCLCONFORM_SELFTESTS=ON "-DPython3_EXECUTABLE=$python")
# Only the packages are optimised. Without these macros, CL/cl.h leaves out the intrinsics, which the program does not
# use and which are nine tenths of MinGW's time.
cheaply=(-DCMAKE_BUILD_TYPE=None "-DCMAKE_C_FLAGS=-U__MMX__ -U__SSE__ -U__SSE2__")
skipped=$work/skipped.txt

fail() {
    echo "ports.sh: $*" >&2
    exit 1
}

skip() {
    echo "SKIPPED: $*" | tee -a "$skipped"
}

quietly() {
    local output
    output=$("$@" 2>&1) || fail "$* failed:"$'\n'"$output"
}

test_installed() {
    echo "Testing $1"
    CLCONFORM_PREFIX=$2 quietly "$python" -B -m pytest "$root/selftest/ports/test_installed.py" "${@:3}"
}

run_quick_tests() {
    quietly "$1" --quick --icd /etc/OpenCL/vendors/pocl.icd --baseline "$root/baselines"
}

build_without_python_or_network() {
    local offline=(unshare --map-root-user --net)
    if ! "${offline[@]}" true 2>/dev/null; then
        skip "cutting the build off from the network, since this user cannot make a network namespace"
        offline=()
    fi
    mkdir "$outside/no-python"
    ln -s /bin/false "$outside/no-python/python"
    ln -s /bin/false "$outside/no-python/python3"
    PATH=$outside/no-python:$PATH "${offline[@]}" "$outside/clone/scripts/ci/build.sh" "$@" \
        -DCMAKE_DISABLE_FIND_PACKAGE_Python3=ON -DCMAKE_DISABLE_FIND_PACKAGE_Python=ON
}

# Of the last commit, since that is what a clone gets. The clone is gone before any installation is tested.
port_packages() {
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    local build=$outside/clone/build
    quietly git clone "file://$root" "$outside/clone"
    build_without_python_or_network "$build" --preset release "${strict[@]}"
    quietly cmake --install "$build" --prefix "$outside/installed"
    quietly cpack --config "$build/CPackConfig.cmake" -B "$outside/packed"
    "$outside/clone/scripts/ci/build.sh" "$build" --preset portable
    cp "$build/clconform" "$outside/one-file"
    rm -rf "$outside/clone" "$work/packages"
    mkdir -p "$work/packages" "$outside/tar"
    mv "$outside"/packed/*.{deb,tar.gz} "$work/packages"

    local deb=("$work"/packages/*.deb) depends
    depends=$(dpkg-deb --field "${deb[0]}" Depends)
    for needed in libc6 libjansson4 libopencl1; do
        [[ $depends == *"$needed"* ]] || fail "the .deb depends on $depends, without $needed"
    done
    quietly apt-get install --simulate --no-install-recommends "${deb[0]}"
    dpkg-deb --extract "${deb[0]}" "$outside/deb"
    [[ -f $outside/deb/usr/share/zsh/vendor-completions/_clconform ]] || fail "zsh would not find the .deb's completion"
    test_installed "the .deb, which depends on $depends" "$outside/deb/usr"

    tar -xf "$work"/packages/*.tar.gz -C "$outside/tar" --strip-components=1
    test_installed "the .tar.gz" "$outside/tar" -k 'Contents or test_quick or test_example'
    test_installed "cmake --install" "$outside/installed" -k 'Contents or test_quick'

    echo "Testing one copied file"
    [[ $(readelf --dynamic "$outside/one-file") != *jansson* ]] || fail "the portable build needs a shared Jansson"
    run_quick_tests "$outside/one-file"
}

# The other parts use Debian's headers.
port_headers() {
    local prefix=$root/build-conda/headers build=$work/tests/headers
    if ! command -v micromamba >/dev/null; then
        skip "the build with conda-forge's headers, since micromamba is not on PATH"
        return
    fi
    "$root/scripts/ci/install-conda.sh" headers
    "$root/scripts/ci/build.sh" "$build" "${strict[@]}" "${with_selftests[@]}" "${cheaply[@]}" "-DOpenCLHeaders_ROOT=$prefix"
    grep -qF "$prefix/include/CL/cl.h" <<<"$(ninja -C "$build" -t deps)" || fail "the build did not use $prefix"
    echo "Testing the build with $(basename "$prefix"/conda-meta/opencl-headers-*.json .json)"
    run_quick_tests "$build/clconform"
}

port_subdirectory() {
    local build=$work/tests/subdirectory
    "$root/scripts/ci/build.sh" "$build" -S "$root/selftest/released_suite" "${cheaply[@]}"
    echo "Testing a suite that is written as for release 0.1.0"
    CLCONFORM_RELEASED=$build/clconform/clconform quietly "$python" -B -m pytest "$root/selftest/tooling/test_released_suite.py"
}

# Further arguments are a command that starts the tests.
cross_test() {
    local build=$work/tests/$1 # not the preset's own folder, which would keep the options of this build
    "$root/scripts/ci/cross-prefix.sh" "$1"
    "$root/scripts/ci/build.sh" "$build" --preset "$1" "${strict[@]}" "${with_selftests[@]}" "${cheaply[@]}"
    # Some tests wait out a time-out, so more of them than cores can run.
    "${@:2}" ctest --test-dir "$build" --label-exclude conformance --parallel "$(($(nproc) + 1))" \
        --output-on-failure --no-tests=error
    quietly cpack --config "$build/CPackConfig.cmake" -B "$build"
}

port_aarch64() {
    cross_test aarch64
}

port_armhf() {
    cross_test armhf
}

port_s390x() {
    cross_test s390x
}

# Wine's services are started first, or they would inherit the pipes of a test and keep it waiting.
port_windows() {
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=" LC_ALL=C.UTF-8
    unset DISPLAY WAYLAND_DISPLAY
    mkdir -p "$WINEPREFIX"
    wineserver --kill --wait || true # that of this WINEPREFIX alone
    trap 'wineserver --kill' EXIT
    wineserver --persistent >"$work/wine.log" 2>&1
    # With a random place for its heap, one Wine process in some thousands finds a fixed address taken, and cannot start.
    local fixed_layout=(setarch --addr-no-randomize)
    "${fixed_layout[@]}" wine wineboot </dev/null >>"$work/wine.log" 2>&1 || fail "Wine did not start: $(cat "$work/wine.log")"
    cross_test windows "${fixed_layout[@]}"
    local libraries
    libraries=$(x86_64-w64-mingw32-objdump -p "$work/tests/windows/clconform.exe" | sed -n 's/.*DLL Name: //p')
    ! grep -vixE '(kernel32|msvcrt|shell32)\.dll' <<<"$libraries" || fail "clconform.exe needs more than Windows' own DLLs"
}

for part in "${parts[@]}"; do
    if [[ $(type -t "port_$part") != function ]]; then
        echo "ports.sh: there is no part '$part'. Choose from: ${default_parts[*]} s390x" >&2
        exit 2
    fi
done
"$root/scripts/ci/install-packages.sh" "${parts[@]}"
mkdir -p "$work"
: >"$skipped"
for part in "${parts[@]}"; do
    printf '\n--- %s (at %d s)\n' "$part" "$SECONDS"
    ("port_$part")
done
printf '\n--- Done in %d s: %s\n' "$SECONDS" "${parts[*]}"
cat "$skipped"
