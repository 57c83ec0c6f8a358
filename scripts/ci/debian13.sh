#!/usr/bin/env bash
# Runs a command from the project's root in a Debian 13 chroot that has Mesa from trixie-backports. It needs root.
# The chroot is made once, in build-debian13 or in $DEBIAN13_DIR. Usage: debian13.sh COMMAND [ARGUMENT...]
set -euo pipefail

script=$(realpath "$0")
root=$(cd "$(dirname "$script")/../.." && pwd)
system=$(realpath -m "${DEBIAN13_DIR:-$root/build-debian13}")
packages=(libjansson4 libvulkan1 ocl-icd-libopencl1 python3)
backports=(mesa-opencl-icd mesa-vulkan-drivers)

if [[ $# -eq 0 || $(id -u) -ne 0 ]]; then
    echo "usage, as root: $0 COMMAND [ARGUMENT...]" >&2
    exit 2
fi

# Every mount and process ends with these namespaces, so the folder is always safe to delete.
if [[ $$ -ne 1 ]]; then
    [[ -e $system/installed ]] || "$root/scripts/ci/install-packages.sh" debian13
    exec unshare --mount --propagation private --pid --kill-child "$script" "$@"
fi
mount -t proc proc /proc

bootstrap() {
    local mirror
    mirror=$("$root/scripts/ci/debian-mirror.sh")
    echo "Making a Debian 13 chroot in $system"
    "$root/scripts/ci/retry.sh" debootstrap --variant=minbase trixie "$system" "$mirror" >/dev/null
    echo "deb $mirror trixie-backports main" >>"$system/etc/apt/sources.list"
    apt-config dump Acquire::{http,https,Check-Date,Check-Valid-Until} >"$system/etc/apt/apt.conf.d/99host"
    echo force-unsafe-io >"$system/etc/dpkg/dpkg.cfg.d/disposable"
    touch "$system/bootstrapped"
}

install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive "$root/scripts/ci/retry.sh" chroot "$system" apt-get -qq -y
        -o Dpkg::Use-Pty=0 --no-install-recommends)
    echo "Installing ${packages[*]} ${backports[*]}"
    "${apt[@]}" update --error-on=any
    "${apt[@]}" install "${packages[@]}" >/dev/null
    "${apt[@]}" install --target-release trixie-backports "${backports[@]}" >/dev/null
    "${apt[@]}" clean
    echo "${packages[*]} ${backports[*]}" >"$system/installed"
}

[[ -e $system/bootstrapped ]] || bootstrap >&2
for folder in /dev /proc /sys "$root"; do
    mkdir -p "$system$folder"
    mount --rbind "$folder" "$system$folder"
done
cp --remove-destination /etc/hosts /etc/resolv.conf "$system/etc"
[[ -e $system/installed && $(<"$system/installed") == "${packages[*]} ${backports[*]}" ]] || install >&2

# Not by exec: the first process of a namespace ignores the signals that it does not handle.
chroot "$system" env --chdir="$root" PATH=/usr/sbin:/usr/bin PYTHONDONTWRITEBYTECODE=1 "$@"
