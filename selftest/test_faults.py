#!/usr/bin/env python3
"""Runs the faults of selftest/faults. With no name given, it also fails on a rule that nothing triggers."""

import importlib
import subprocess
import sys
from pathlib import Path

import support
from support import fault_runner, replaying

BASE = "fixed"
# A fault that names no tests gets these, and all that only query.
BASIC_TESTS = ("device_info.context_and_queue", "device_info.context_query_protocol",
               "device_info.root_device_lifetime")


def layer_faults():
    listing = subprocess.run([support.FAULT_LAYER.with_name("list_faults")], stdout=subprocess.PIPE, check=True)
    rows = {row[0]: row for row in (line.split("\t") for line in listing.stdout.decode().splitlines())}

    def environment_of(name):
        *_, bases, _, _, own, _ = rows[name]
        inherited = [setting for base in bases.split() for setting in environment_of(base)]
        return inherited + [tuple(setting.split("=", 1)) for setting in own.split(";") if setting]

    def control_of(name):
        *_, bases, _, _, _, own = rows[name]
        return [each for base in bases.split() for each in control_of(base)] + own.split()

    for name, legal, exit_status, expect, _, tests, arguments, *_ in rows.values():
        command = tuple(tests.split()) or (*replaying.query_tests(), *BASIC_TESTS), tuple(arguments.split())
        settings = (*dict(environment_of(name)).items(), ("OPENCL_LAYERS", support.FAULT_LAYER))
        yield fault_runner.Fault(
            name=name,
            legal=legal == "1",
            expect=frozenset(expect.split()),
            setup=fault_runner.Setup(*command, (*settings, ("CLCONFORM_FAULT", f"{BASE},{name}"))),
            control=fault_runner.Setup(*command, (*settings, ("CLCONFORM_FAULT", ",".join([BASE, *control_of(name)])))),
            exit_status=int(exit_status),
        )


def expected_findings():
    return {finding for fault in layer_faults() for finding in fault.expect}


def every_rule_is_triggered():
    """A test_*.py counts through its expected_findings(), if it has one, and its tests marked @support.triggers."""
    folder = Path(__file__).parent / "cli"
    sys.path.append(str(folder))
    modules = [importlib.import_module(path.stem) for path in folder.glob("test_*.py")]
    findings = [finding for module in modules for finding in getattr(module, "expected_findings", set)()]
    findings += expected_findings()
    rules = {rule["id"] for rule in support.run("list").result["rules"]}
    untriggered = rules - set(map(support.rule_of, findings)) - support.TRIGGERED_RULES
    for rule in sorted(untriggered):
        print(f"no fault triggers the rule {rule}: see docs/develop/writing-tests.md")
    print(f"{len(rules) - len(untriggered)} of {len(rules)} rules have a fault")
    return bool(rules) and not untriggered


def base_is_green():
    """Other releases of PoCL have other faults, which the control runs allow for."""
    run = support.run("--quick", faults=BASE)
    if not run.result["platforms"][0]["devices"][0]["driver_version"].startswith("3.1"):
        return True
    for finding in sorted(run.finding_ids):
        print(f"selftest/faults/support/fixed.c leaves {finding} unfixed")
    return run.status == 0 and not run.findings


def main():
    parser = fault_runner.parser_of(__doc__)
    parser.add_argument("--sample", type=int, default=1, metavar="N", help="run only one fault in N")
    parser.add_argument("--slowest", type=int, default=0, metavar="N", help="list the N faults that took longest")
    arguments = parser.parse_args()
    if arguments.sample < 1:
        parser.error("--sample takes a number from 1")
    faults = fault_runner.select(list(layer_faults()), arguments.names, parser)[::arguments.sample]
    outcomes = [fault_runner.run_faults(faults, arguments.slowest)]
    if not arguments.names:
        outcomes += [base_is_green(), every_rule_is_triggered()]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
