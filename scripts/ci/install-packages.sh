#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that each purpose lacks: run, drivers, selftest, lint or a part of ports.sh.
set -euo pipefail

run=(build-essential cmake ninja-build opencl-c-headers libjansson-dev uthash-dev libvulkan-dev
    ocl-icd-libopencl1 pocl-opencl-icd)
drivers=("${run[@]}" python3 mesa-opencl-icd oclgrind)
selftest=("${drivers[@]}" libcmocka-dev ocl-icd-opencl-dev
    python3-pytest python3-pytest-xdist python3-jsonschema python3-junitparser python3-markdown-it chromium spirv-tools)
lint=("${selftest[@]}" git clang clang-format clang-tidy libclang-rt-dev shellcheck flake8 mypy mingw-w64-x86-64-dev)
cross=("${run[@]}" python3 python3-pytest xz-utils)

wanted=()
for purpose in "${@:-}"; do
    case $purpose in
    run) wanted+=("${run[@]}") ;;
    drivers) wanted+=("${drivers[@]}") ;;
    selftest) wanted+=("${selftest[@]}") ;;
    lint) wanted+=("${lint[@]}") ;;
    packages | subdirectory) wanted+=("${run[@]}" python3 python3-pytest git file groff-base zsh) ;;
    debian13) wanted+=(debootstrap debian-archive-keyring util-linux) ;;
    headers) wanted+=("${run[@]}" python3 libcmocka-dev ocl-icd-opencl-dev) ;;
    windows) wanted+=("${cross[@]}" gcc-mingw-w64-x86-64-win32 wine wine64) ;;
    aarch64) wanted+=("${cross[@]}" gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user) ;;
    armhf) wanted+=("${cross[@]}" gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user) ;;
    s390x) wanted+=("${cross[@]}" gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user) ;;
    *)
        echo "usage: $0 run|drivers|selftest|lint|packages|headers|subdirectory|debian13|windows|aarch64|armhf|s390x..." >&2
        exit 2
        ;;
    esac
done
mapfile -t wanted < <(printf '%s\n' "${wanted[@]}" | sort -u)

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. The build needs the like of: ${wanted[*]}" >&2
    exit 0
fi

is_installed() {
    [[ $(dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null) == *"ok installed"* ]]
}

install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [[ $(id -u) -ne 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install $*" >&2
            exit 2
        fi
        as_root=(sudo "${as_root[@]}")
    fi
    echo "Installing $*" >&2
    # Both are tried again, since an update that reached no mirror succeeds.
    "${as_root[@]}" "$(dirname "$(realpath "$0")")/retry.sh" sh -c \
        'apt-get update -qq && apt-get install -y -qq -o Dpkg::Use-Pty=0 --no-install-recommends "$@"' apt-get "$@" >/dev/null
}

missing=()
for package in "${wanted[@]}"; do
    [[ $package == oclgrind ]] || is_installed "$package" || missing+=("$package")
done
[[ ${#missing[@]} -eq 0 ]] || install "${missing[@]}"

# Debian 13 lacks it. That is known only now, with apt's lists fetched.
if [[ " ${wanted[*]} " == *" oclgrind "* ]] && ! is_installed oclgrind; then
    if [[ -n $(apt-cache madison oclgrind) ]]; then
        install oclgrind
    else
        echo "apt has no package oclgrind here, so the run on Oclgrind will skip." >&2
    fi
fi
