#!/usr/bin/env bash
# Configures and builds into a folder, and is quiet unless that fails. Usage: build.sh FOLDER [CMAKE OPTION...]
set -euo pipefail

source_dir=$(cd "$(dirname "$(realpath "$0")")/../.." && pwd)
build_dir=$1
shift

options=(-S "$source_dir" -B "$build_dir" "$@")
if [[ ! -e $build_dir/CMakeCache.txt ]] && command -v ninja >/dev/null; then
    options+=(-G Ninja)
fi

mkdir -p "$build_dir"
log=$build_dir/build.log
if ! { cmake "${options[@]}" && cmake --build "$build_dir" --parallel "$(nproc)"; } >"$log" 2>&1; then
    cat "$log" >&2
    exit 2
fi
