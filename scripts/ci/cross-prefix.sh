#!/usr/bin/env bash
# Makes build-ports/prefix/TARGET, where the cross presets look for libraries: Jansson and cmocka, built from the
# distribution's source packages, and a copy of the Khronos headers and of uthash.
# Usage: cross-prefix.sh windows|aarch64|armhf|s390x
set -euo pipefail

root=$(cd "$(dirname "$(realpath "$0")")/../.." && pwd)
toolchain=$root/cmake/toolchains/${1:-}.cmake
if [[ $# -ne 1 || ! -f $toolchain ]]; then
    echo "usage: $0 windows|aarch64|armhf|s390x" >&2
    exit 2
fi
sources=$root/build-ports/sources
prefix=$root/build-ports/prefix/$1
"$root/scripts/ci/install-packages.sh" "$1"

# apt gets its own lists of the machine's own mirror, so this needs no root and changes nothing outside the folder.
fetch_sources() (
    local folder=$sources.partial release
    rm -rf "$folder"
    mkdir -p "$folder/lists/partial"
    cd "$folder"
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        "Release: $release" "Created-By: Packages" | grep -E ' (main|universe)$' | sort -u >sources.list
    local apt=("$root/scripts/ci/retry.sh" apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list"
        -o "Dir::Etc::SourceParts=$folder/none" -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder")
    "${apt[@]}" update --error-on=any
    "${apt[@]}" source --download-only jansson cmocka
    for name in jansson cmocka; do
        dpkg-source --no-check -q -x "$name"_*.dsc "$name" # apt has checked them against the signed index
    done
    rm -r lists
    mv "$folder" "$sources"
)

build_library() {
    local name=$1 folder=$prefix/build-$1
    shift
    "$root/scripts/ci/build.sh" "$folder" -S "$sources/$name" --toolchain "$toolchain" --install-prefix "$prefix" "$@"
    cmake --install "$folder" >/dev/null
}

[[ ! -e $prefix/complete || ! -e $prefix/include/uthash.h ]] || exit 0
[[ -d $sources ]] || fetch_sources
build_library jansson -DCMAKE_BUILD_TYPE=Release -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
build_library cmocka -DWITH_EXAMPLES=OFF -DWITH_STATIC_LIB=ON

# Copied, because /usr/include also holds the host's C library.
mkdir -p "$prefix/share/cmake"
cp -r /usr/include/{CL,vulkan,vk_video,uthash.h} "$prefix/include"
[[ ! -d /usr/share/cmake/OpenCLHeaders ]] || cp -r /usr/share/cmake/OpenCLHeaders "$prefix/share/cmake"
touch "$prefix/complete"
