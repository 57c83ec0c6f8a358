#!/usr/bin/env python3
"""Lists the checks that no self-test has made fail since the record was cleared, and that give no reason for it."""

import argparse
import sys
from pathlib import Path

import support
from support import sites


def report(all_sites, failed):
    """Prints the sites that need a fault or a reason, and gives whether there is none."""
    open_sites = [site for site in all_sites if site.key not in failed and not site.reason]
    excused = [site for site in all_sites if site.key not in failed and site.reason]
    for site in all_sites:
        if site.key in failed and site.reason:
            print(f"{site.file}:{site.lines[0]}: note: it has failed, so its \"No fault:\" comment can go")
    for site in open_sites:
        print(f"{site.file}:{site.lines[0]}: never failed: {site.text[:100]}")
    print(f"Of {len(all_sites)} check sites, {len(all_sites) - len(open_sites) - len(excused)} have failed, "
          f"{len(excused)} give a reason why no fault can make them, and {len(open_sites)} need a fault")
    if open_sites:
        print("Write one, or put /* No fault: REASON. */ above the check. See docs/develop/self-tests.md")
    return not open_sites


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a source file or folder; by default all")
    parser.add_argument("--clear", action="store_true", help="forget the failures that were recorded")
    arguments = parser.parse_args()
    if arguments.clear:
        support.FAILED_SITES.unlink(missing_ok=True)
        return 0

    files = {}
    for path in arguments.paths or [sites.ROOT]:
        inside = [file for file in sites.checked_files()
                  if path.resolve() in (sites.ROOT / file, *(sites.ROOT / file).parents)]
        if not inside:
            parser.error(f"{path} has no source of a suite or of the test library")
        files.update(dict.fromkeys(inside))
    failed = set(support.FAILED_SITES.read_text().split()) if support.FAILED_SITES.exists() else set()
    return 0 if report([site for file in files for site in sites.sites_of(file)], failed) else 1


if __name__ == "__main__":
    sys.exit(main())
