#!/usr/bin/env bash
# Installs what Debian lacks from conda-forge, each into build-conda/NAME, unless it is there already.
set -euo pipefail

root=$(cd "$(dirname "$(realpath "$0")")/../.." && pwd)

for name in "${@:-}"; do
    case $name in
    pocl-5.0 | pocl-6.0 | pocl-7.1) wanted=("pocl-cpu=${name#pocl-}") ;;
    intel-cpu) wanted=(intel-opencl-rt=2026.2) ;;
    khronos-loader) wanted=(--no-deps cuda-opencl=13.2) ;;
    headers) wanted=(--no-deps opencl-headers=2025.06.13) ;;
    *)
        echo "usage: $0 pocl-5.0|pocl-6.0|pocl-7.1|intel-cpu|khronos-loader|headers..." >&2
        exit 2
        ;;
    esac

    # Written last, so that an interrupted installation, or one of another version, is made again.
    prefix=$root/build-conda/$name
    [[ ! -e $prefix/installed || $(<"$prefix/installed") != "${wanted[*]}" ]] || continue

    if ! command -v micromamba >/dev/null; then
        echo "$name comes from conda-forge, and micromamba is not in PATH. Install micromamba, and run this again." >&2
        exit 2
    fi
    echo "Installing ${wanted[-1]} into $prefix" >&2
    rm -rf "$prefix"
    "$root/scripts/ci/retry.sh" micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "${wanted[@]}" >&2
    echo "${wanted[*]}" >"$prefix/installed"
done
