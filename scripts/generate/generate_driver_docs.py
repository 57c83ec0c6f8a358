#!/usr/bin/env python3
"""Writes the table of docs/user/drivers.md from baselines/, with each rule's level from a built clconform."""

import fnmatch
import re
from pathlib import Path
from typing import Any, List

from generate_rule_docs import ROOT, generate, table

PAGE = ROOT / "docs" / "user" / "drivers.md"
MARK = "<!-- The rest is written by scripts/generate/generate_driver_docs.py. Edit baselines/, not this part. -->\n"
TITLES = {"pocl-3.1": "PoCL 3.1", "pocl-5-6": "PoCL 5.0 and 6.0", "pocl-7.1": "PoCL 7.1",
          "intel-cpu": "Intel CPU runtime", "rusticl": "rusticl", "rusticl-26": "rusticl 26",
          "oclgrind": "Oclgrind", "nvidia": "NVIDIA"}


def kinds_of_entries(baseline: Path, rules: List[Any]) -> List[str]:
    """An entry whose glob matches rules of both levels counts as one for an error."""
    kinds = []
    for name, action in re.findall(r"^([^#\[\s]\S*)\s+(fail|flaky|skip)\s", baseline.read_text(encoding="utf-8"), re.M):
        levels = {rule["level"] for rule in rules if fnmatch.fnmatchcase(rule["id"], name.partition("/")[0])}
        kinds.append("skip" if action == "skip" else "warning" if levels == {"warning"} else "error")
    return kinds


def render(catalogue: Any) -> str:
    rows = []
    for name, title in TITLES.items():
        kinds = kinds_of_entries(ROOT / "baselines" / f"{name}.txt", catalogue["rules"])
        rows.append([f"[{title}](../../baselines/{name}.txt)",
                     *(str(kinds.count(kind)) for kind in ("error", "warning", "skip"))])
    return "\n".join([PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK,
                      table(["Baseline", "Entries for errors", "For warnings", "For tests that are skipped"], rows)])


if __name__ == "__main__":
    generate(__doc__, PAGE, render)
