#!/usr/bin/env bash
# Prints the address of the Debian mirror that this system's apt uses.
set -euo pipefail

# shellcheck disable=SC2016 # apt expands this
mirror=$(apt-get indextargets --format '$(REPO_URI)' "Label: Debian" "Created-By: Packages" | sort -u | sed -n 1p)
if [[ -z $mirror ]]; then
    echo "apt knows no Debian mirror here. On Debian, run apt-get update first." >&2
    exit 2
fi
echo "$mirror"
