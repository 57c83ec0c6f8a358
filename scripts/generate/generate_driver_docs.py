#!/usr/bin/env python3
"""Writes the tables of docs/user/drivers.md from baselines/, with each rule's level from a built clconform."""

from pathlib import Path
from typing import Any, Dict, List, NamedTuple

from generate_rule_docs import ROOT, as_text, generate, table

PAGE = ROOT / "docs" / "user" / "drivers.md"
MARK = "<!-- The rest is written by scripts/generate/generate_driver_docs.py. Edit baselines/, not this part. -->\n"
TITLES = {"pocl-3.1": "PoCL 3.1", "pocl-5-6": "PoCL 5.0 and 6.0", "pocl-7.1": "PoCL 7.1",
          "intel-cpu": "Intel CPU runtime", "rusticl": "rusticl", "rusticl-26": "rusticl 26",
          "oclgrind": "Oclgrind", "nvidia": "NVIDIA"}


class Entry(NamedTuple):
    name: str
    action: str
    reason: str
    rule: Any  # None unless it names the findings of one rule


def entries_of(baseline: Path, rules: Dict[str, Any]) -> List[Entry]:
    lines = [line.strip() for line in baseline.read_text(encoding="utf-8").splitlines()]
    fields = [line.split(None, 2) for line in lines if line and line[0] not in "#["]
    return [Entry(name, action, reason, rules.get(name.partition("/")[0]) if "/" in name else None)
            for name, action, reason in fields]


def level_of(entry: Entry) -> str:
    return str(entry.rule["level"]) if entry.rule else entry.action


def entry_row(entry: Entry) -> List[str]:
    name = f"[`{entry.name}`]({entry.rule['spec']})" if entry.rule else f"`{entry.name}`"
    return [name, level_of(entry) + (", not everywhere" if entry.action == "flaky" else ""), as_text(entry.reason)]


def render(catalogue: Any) -> str:
    rules = {rule["id"]: rule for rule in catalogue["rules"]}
    drivers = {name: entries_of(ROOT / "baselines" / f"{name}.txt", rules) for name in TITLES}
    counts = [[f"[{TITLES[name]}](../../baselines/{name}.txt)",
               *(str(list(map(level_of, entries)).count(level)) for level in ("error", "warning"))]
              for name, entries in drivers.items()]
    parts = [PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK,
             table(["Baseline", "Entries for errors", "For warnings"], counts)]
    for name, entries in drivers.items():
        rows = list(map(entry_row, entries))
        parts += [f"### {TITLES[name]}\n", table(["Finding", "Level", "What the driver does"], rows)]
    return "\n".join(parts)


if __name__ == "__main__":
    generate(__doc__, PAGE, render)
