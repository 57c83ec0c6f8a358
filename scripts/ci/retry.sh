#!/usr/bin/env bash
# Runs a command that needs the network, up to three times. Usage: retry.sh COMMAND [ARGUMENT...]
set -euo pipefail

for pause in 5 20; do
    "$@" && exit
    echo "$1 failed. Trying again in $pause s" >&2
    sleep "$pause"
done
exec "$@"
