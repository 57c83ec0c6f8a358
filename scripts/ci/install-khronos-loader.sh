#!/usr/bin/env bash
# Unpacks the Khronos ICD loader of trixie-backports into build-khronos/, unless it is there. It loads on Debian 12 too.
# Installing the package would remove ocl-icd. apt gets lists of its own, so this needs no root.
set -euo pipefail

scripts=$(dirname "$(realpath "$0")")
prefix=$(realpath "$scripts/../..")/build-khronos
package=khronos-opencl-icd-libopencl1
[[ ! -d $prefix ]] || exit 0

mirror=$("$scripts/debian-mirror.sh")
echo "Unpacking $package into $prefix" >&2
folder=$(mktemp -d "$prefix.XXXXXX")
trap 'rm -rf "$folder"' EXIT
cd "$folder"
mkdir -p lists/partial
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie-backports main" >sources.list
apt=("$scripts/retry.sh" apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o "Dir::Etc::SourceParts=$folder/none"
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update --error-on=any
"${apt[@]}" download "$package"
dpkg-deb --extract "$package"_*.deb unpacked
mv --no-target-directory unpacked "$prefix"
