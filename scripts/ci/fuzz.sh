#!/usr/bin/env bash
# Fuzzes each parser with libFuzzer, ASan and UBSan. Usage: fuzz.sh [SECONDS EACH [PARSER...]]
# The corpus grows in BUILD_DIR, and an input that fails is left there.
set -euo pipefail

root=$(cd "$(dirname "$(realpath "$0")")/../.." && pwd)
build_dir=${BUILD_DIR:-$root/build-fuzz}
seconds=${1:-600}
parsers=("${@:2}")
((${#parsers[@]})) || mapfile -t parsers < <(ls "$root/selftest/fuzz/seeds")

CC=${CC:-clang} "$root/scripts/ci/build.sh" "$build_dir" -DCLCONFORM_FUZZ=ON -DCLCONFORM_SANITIZE=ON
for parser in "${parsers[@]}"; do
    mkdir -p "$build_dir/corpus/$parser"
    "$build_dir/selftest/fuzz/fuzz_$parser" -max_total_time="$seconds" -timeout=10 -max_len=16384 -verbosity=0 \
        -print_final_stats=1 -artifact_prefix="$build_dir/$parser-" \
        "$build_dir/corpus/$parser" "$root/selftest/fuzz/seeds/$parser"
done
