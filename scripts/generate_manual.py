#!/usr/bin/env python3
"""Rewrites the part of packaging/clconform.1 that repeats `clconform --help`. Usage: generate_manual.py [PROGRAM]"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANUAL = ROOT / "packaging" / "clconform.1"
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


def manual_of(program: str) -> str:
    help_text = subprocess.run([program, "--help"], capture_output=True, text=True, check=True).stdout
    return GENERATED.sub(lambda _: sections(help_text), MANUAL.read_text(encoding="utf-8"))


if __name__ == "__main__":
    MANUAL.write_text(manual_of(sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build" / "clconform")), encoding="utf-8")
