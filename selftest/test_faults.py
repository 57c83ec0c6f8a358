#!/usr/bin/env python3
"""Runs the faults of selftest/faults. With no name given, it also fails on a rule that nothing triggers."""

import fnmatch
import functools
import importlib
import subprocess
import sys
from pathlib import Path

import support
from support import fault_runner, replaying

BASE = "fixed"
NULL_BASE = "derived_platform_extensions"
# A fault that names no tests gets these, and all that only query.
BASIC_TESTS = ("device_info.context_and_queue", "device_info.context_query_protocol",
               "device_info.root_device_lifetime")
# The null driver runs these too. A fault that needs no others runs there, and not on PoCL.
OTHER_NULL_TESTS = tuple(f"device_info.context_{name}" for name in (
    "creation", "edges", "errors", "initializing_memory", "lifetime", "termination")) + ("extensions.device_identity",)


def null_tests():
    return (*replaying.query_tests(), *BASIC_TESTS, *OTHER_NULL_TESTS)


@functools.lru_cache(maxsize=None)
def runs_on_null_driver(patterns, options):
    def is_selected(test):
        suite, _, name = test["name"].partition(".")
        return (any(fnmatch.filter((test["name"], suite, name), pattern) for pattern in patterns)
                and (test["quick"] or "--quick" not in options))

    return not patterns or {test["name"] for test in replaying.all_tests() if is_selected(test)} <= set(null_tests())


def layer_faults():
    listing = subprocess.run([support.FAULT_LAYER.with_name("list_faults")], stdout=subprocess.PIPE, check=True)
    rows = {row[0]: row for row in (line.split("\t") for line in listing.stdout.decode().splitlines())}

    def environment_of(name):
        *_, bases, _, _, own, _, _ = rows[name]
        inherited = [setting for base in bases.split() for setting in environment_of(base)]
        return inherited + [tuple(setting.split("=", 1)) for setting in own.split(";") if setting]

    def control_of(name):
        *_, bases, _, _, _, own, _ = rows[name]
        return [each for base in bases.split() for each in control_of(base)] + own.split()

    for name, legal, exit_status, expect, _, tests, arguments, *_, left_out in rows.values():
        tests, options = tuple(tests.split()), tuple(arguments.split())
        icd, base = (support.NULL_ICD, NULL_BASE) if runs_on_null_driver(tests, options) else (support.POCL_ICD, BASE)
        releases, _, reason = left_out.partition(": ")
        is_later_pocl = base == BASE and support.pocl_release() > (3, 1)
        command = tests or (*replaying.query_tests(), *BASIC_TESTS), options
        settings = (("OCL_ICD_VENDORS", icd), *dict(environment_of(name)).items(),
                    ("OPENCL_LAYERS", support.FAULT_LAYER))
        yield fault_runner.Fault(
            name=name,
            legal=legal == "1",
            expect=frozenset(expect.split()),
            base=base,
            setup=fault_runner.Setup(*command, (*settings, ("CLCONFORM_FAULT", f"{base},{name}"))),
            control=fault_runner.Setup(*command, (*settings, ("CLCONFORM_FAULT", ",".join([base, *control_of(name)])))),
            exit_status=int(exit_status),
            left_out=reason if is_later_pocl and str(support.pocl_release()[0]) in releases.split() else "",
            may_share_bug=is_later_pocl,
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


def is_green(name, run):
    for finding in sorted(run.finding_ids):
        print(f"{name} has the finding {finding}")
    if run.status != 0 and not run.findings:
        print(f"{name} gives the exit status {run.status}:\n{run.output}")
    return run.status == 0 and not run.findings


def bases_are_green():
    """The null driver with no layer, in all that runs on it, and `fixed` in the quick tests."""
    null = {"OCL_ICD_VENDORS": support.NULL_ICD}
    return all([is_green("The null driver", support.run(*null_tests(), env=null)),
                is_green("The null driver with two devices",
                         support.run(*null_tests(), env={**null, "NULL_DRIVER_TWO_DEVICES": 1})),
                is_green("selftest/faults/support/fixed.c", support.run("--quick", faults=BASE))])


def main():
    parser = fault_runner.parser_of(__doc__)
    parser.add_argument("--slowest", type=int, default=0, metavar="N", help="list the N faults that took longest")
    arguments = parser.parse_args()
    faults = fault_runner.select(list(layer_faults()), arguments, parser)
    on_pocl = sum(fault.base == BASE for fault in faults)
    release = ".".join(map(str, support.pocl_release()))
    print(f"{len(faults) - on_pocl} run on the null driver, and {on_pocl} on PoCL {release}", flush=True)
    outcomes = [fault_runner.run_faults(faults, arguments.slowest)]
    if not arguments.names:
        outcomes += [bases_are_green(), every_rule_is_triggered()]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
