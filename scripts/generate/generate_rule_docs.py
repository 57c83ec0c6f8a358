#!/usr/bin/env python3
"""Writes docs/reference/rules.md, the catalogue of tests and rules, from a built clconform."""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable, Dict, List

ROOT = Path(__file__).resolve().parents[2]

INTRODUCTION = """\
# Tests and rules

<!-- Written by scripts/generate/generate_rule_docs.py. Edit the declarations in the source, not this file. -->

A test checks rules. A finding's id is the rule and its subject, such as `limit_minimum/CL_DEVICE_LOCAL_MEM_SIZE`.
`clconform explain ID` shows one entry, with the command that runs it.
"""


def read_catalogue(program: Path) -> Any:
    """No driver is loaded, since the page must not depend on this machine."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("CL_", "OCL_ICD_"))}
    environment["OCL_ICD_VENDORS"] = os.devnull
    command = [str(program.resolve()), "list", "--json", "-"]
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def as_text(text: str) -> str:
    """An underscore inside a word means nothing to Markdown, so it stays readable."""
    return re.sub(r"[\\`*\[\]<>|~$&]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])", lambda match: "\\" + match[0], text)


def table(headings: List[str], rows: List[List[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [headings, *rows]]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n".join(lines) + "\n"


def test_row(test: Dict[str, Any]) -> List[str]:
    needs = f"`{test['needs']}`" if "needs" in test else ""
    return [f"`{test['name']}`", as_text(test.get("summary", "")), test["runs_on"], needs,
            "yes" if test["quick"] else "no"]


def rule_row(rule: Dict[str, Any]) -> List[str]:
    return [f"[`{rule['id']}`]({rule['spec']})", rule["level"], as_text(rule["text"]),
            as_text(rule.get("binds", "All"))]


def render(catalogue: Any) -> str:
    return "\n".join([
        INTRODUCTION,
        "## Tests\n",
        "A test is skipped without what it needs. There, `+` means \"and\" and a comma means \"or\".\n",
        table(["Test", "Checks", "Runs on each", "Needs", "In `--quick`"], list(map(test_row, catalogue["tests"]))),
        "## Rules\n",
        "Each links to the specification. An error fails the run, and a warning does so only with `--strict`.\n",
        table(["Rule", "Level", "Requirement", "Versions"], list(map(rule_row, catalogue["rules"]))),
    ])


def generate(description: str, output: Path, page_of: Callable[[Any], str]) -> None:
    """The command line of a script that makes a page from the catalogue."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "clconform")
    parser.add_argument("--output", type=Path, default=output)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is stale")
    arguments = parser.parse_args()
    try:
        page = page_of(read_catalogue(arguments.program)).encode()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"cannot list the rules: {error}. Build clconform, or name it with --program")
    if not arguments.check:
        arguments.output.write_bytes(page)
    elif not arguments.output.exists() or arguments.output.read_bytes().replace(b"\r\n", b"\n") != page:
        sys.exit(f"{arguments.output} is stale. Build clconform, and run scripts/generate/{Path(sys.argv[0]).name}")


if __name__ == "__main__":
    generate(__doc__, ROOT / "docs" / "reference" / "rules.md", render)
