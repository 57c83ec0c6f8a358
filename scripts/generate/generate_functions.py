#!/usr/bin/env python3
"""Writes the declarations and the wrappers of the registry's functions. See docs/develop/registry.md."""

import argparse
import sys
from pathlib import Path

from tables import functions, wrappers
from tables.registry import InputError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="the registry, cl.xml")
    parser.add_argument("--output", type=Path, default=Path(__file__).resolve().parents[2],
                        help="the root of the tree to write into (default: this project)")
    arguments = parser.parse_args()
    try:
        api = functions.read(arguments.registry)
        for name, content in wrappers.files(api).items():
            path = arguments.output / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode())
    except (InputError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    print(f"Wrote {len(api.functions)} wrappers, and left out {len(api.left_out)} functions.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
