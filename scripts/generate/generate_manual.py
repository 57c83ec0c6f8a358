#!/usr/bin/env python3
"""Rewrites the part of packaging/clconform.1 that repeats `clconform --help`."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GENERATED = re.compile(r'(?<=from --help\.\n).*(?=^\.\\" End)', re.DOTALL | re.MULTILINE)


def roff(text: str) -> str:
    """Options get the minus that can be pasted into a shell, and `code` becomes bold."""
    text = re.sub(r"(?<!\w)-[\w-]*", lambda option: option[0].replace("-", r"\-"), text.replace("\\", r"\e"))
    return re.sub(r"^(?=[.'])", r"\\&", re.sub(r"`([^`]*)`", r"\\fB\1\\fR", text), flags=re.MULTILINE)


def usage(words: str) -> str:
    """What is typed as it stands is bold, and what stands for something is italic."""
    return r"\fB" + re.sub(r"\[\S+|\b[A-Z][A-Z_/.]*", r"\\fI\g<0>\\fB", roff(words)) + r"\fR"


def entry(line: str) -> str:
    term, meaning = re.split(r"  +", line.strip(), maxsplit=1)
    return f".TP\n{usage(term)}\n{roff(meaning)}\n"


def sections(help_text: str) -> str:
    _, usages, *paragraphs = help_text.strip().split("\n\n")
    run, *subcommands = usages.partition("Usage: ")[2].splitlines()
    description = options = statuses = ""
    for paragraph in paragraphs:
        if paragraph.startswith("  -"):
            options += "".join(map(entry, paragraph.splitlines()))
        elif paragraph.startswith("Exit status: "):
            for status in re.split(r", (?=\d)", paragraph.partition(": ")[2].rstrip(".")):
                statuses += entry(status.replace(" ", "  ", 1))
        else:
            description += f".PP\n{roff(paragraph)}\n"
    return (f".SH SYNOPSIS\n{usage(run)}\n{''.join(map(entry, subcommands))}"
            f".SH DESCRIPTION\n{description}.SH OPTIONS\n{options}.SH EXIT STATUS\n{statuses}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "clconform")
    parser.add_argument("--page", type=Path, default=ROOT / "packaging" / "clconform.1")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is stale")
    arguments = parser.parse_args()
    try:
        old = arguments.page.read_text(encoding="utf-8")
        help_text = subprocess.check_output([arguments.program.resolve(), "--help"], text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"cannot make the manual page: {error}")
    new, parts = GENERATED.subn(lambda _: sections(help_text), old)
    if not parts:
        sys.exit(f"{arguments.page} has lost the comments that mark its generated part")
    if not arguments.check:
        arguments.page.write_text(new, encoding="utf-8")
    elif new != old:
        sys.exit(f"{arguments.page} is stale. Build clconform, and run scripts/generate/generate_manual.py")


if __name__ == "__main__":
    main()
