#!/usr/bin/env python3
"""Writes the C tables of tokens, queries and extensions from the Khronos registry. See docs/develop/registry.md."""

import argparse
import re
import sys
from pathlib import Path

from tables import emit, model, specification
from tables.registry import InputError, Registry


def commit_hash(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{7,64}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a commit hash")
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="the registry, cl.xml")
    parser.add_argument("docs", type=Path, help="a checkout of OpenCL-Docs")
    parser.add_argument("--commit", required=True, type=commit_hash, help="the commit that both come from")
    parser.add_argument("--output", type=Path, default=Path(__file__).resolve().parents[2],
                        help="the root of the tree to write into (default: this project)")
    arguments = parser.parse_args()
    try:
        tables = model.build(Registry(arguments.registry), specification.Specification(arguments.docs))
        for name, content in emit.files(tables, arguments.commit).items():
            path = arguments.output / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode())
    except (InputError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    print(f"Wrote {len(tables.queries)} queries, {len(tables.extensions)} extensions and {len(tables.macros)} tokens.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
