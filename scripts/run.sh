#!/usr/bin/env bash
# Installs what is missing, builds, and runs the suite against baselines/: on PoCL, or as the arguments say.
# BUILD_DIR names the folder.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
root=$(realpath --relative-base=. "$root")
build_dir=${BUILD_DIR:-$root/build}
"$root/scripts/ci/install-packages.sh" run
[[ -x $build_dir/clconform ]] || echo "Building clconform" >&2
"$root/scripts/ci/build.sh" "$build_dir"

defaults=(--baseline "$root/baselines")
for argument in "$@"; do
    case $argument in
    --baseline | --baseline=* | devices | info | list | explain | diff | report) defaults=() ;;
    esac
done
if [[ $# -eq 0 && -z ${CL_PLATFORM_INDEX:-}${CL_DEVICE_INDEX:-}${CL_DEVICE_TYPE:-} ]]; then
    defaults+=(--device "Portable Computing Language")
fi
exec "$build_dir/clconform" "${defaults[@]}" "$@"
