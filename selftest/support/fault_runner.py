"""Runs faults side by side, and holds each to exactly the findings that it names. Any layer's faults can use it."""

import argparse
import fnmatch
import functools
import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import support


@dataclass(frozen=True)
class Setup:
    """One run of clconform."""

    arguments: tuple
    environment: tuple  # of (name, value)

    def run(self):
        return support.run(*self.arguments, env=dict(self.environment))

    def command(self):
        settings = [f"{name}={shlex.quote(str(value))}" for name, value in self.environment]
        return " ".join([f"OCL_ICD_VENDORS={support.POCL_ICD}", *settings, str(support.CLCONFORM), *self.arguments])


@dataclass(frozen=True)
class Fault:
    name: str  # the layer appends it to the file CLCONFORM_FAULT_LOG when the fault fires
    legal: bool
    expect: frozenset
    setup: Setup
    control: Setup  # the same without the fault: what it finds is the driver's own
    exit_status: int = 0  # where the findings do not decide it


@functools.lru_cache(maxsize=None)
def _control_run(setup):
    return setup.run()


def problems_of(fault):
    """What is wrong with the suite's verdict on this fault."""
    run, control = fault.setup.run(), _control_run(fault.control)
    problems = []
    if fault.name not in run.fired:
        problems.append("it never fired" if run.fired else "the layer did not load, or nothing in it fired")
    if not fault.legal and not fault.expect:
        problems.append("it names no finding")
    if run.result is None:
        return problems + [f"no result was written (exit status {run.status}):\n{run.output}"]

    new = {finding["id"]: finding for finding in run.findings if finding["id"] not in control.finding_ids}
    for missing in sorted(fault.expect - new.keys()):
        why = "appears without the fault too" if missing in run.finding_ids else "is missing"
        problems.append(f"{missing} {why}")
    for extra in sorted(new.keys() - fault.expect):
        problems.append(f"{extra} was not expected: {new[extra].get('expected')}; got {new[extra].get('actual')}")
    if fault.legal and any(finding["level"] == "error" for finding in new.values()):
        problems.append("a legal driver got an error")

    strict = "--strict" in fault.setup.arguments
    failing = [finding for finding in run.findings if strict or finding["level"] == "error"]
    status = fault.exit_status or (1 if failing else 0)
    if run.status != status:
        problems.append(f"the exit status is {run.status}, not {status}")
    return problems


def select(faults, description):
    """The faults that the command line names, and whether that is all of them."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="a name or a glob; by default every fault")
    names = parser.parse_args().names
    for name in names:
        if not fnmatch.filter([fault.name for fault in faults], name):
            parser.error(f"no fault matches {name}")
    return [fault for fault in faults if not names or any(fnmatch.fnmatch(fault.name, n) for n in names)], not names


def run_faults(faults):
    """Prints what went wrong, and gives whether nothing did."""
    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for fault, problems in zip(faults, pool.map(problems_of, faults)):
            if problems:
                failed += 1
                print("\n    ".join([f"{fault.name}:", *problems, fault.setup.command()]), flush=True)
    print(f"{len(faults) - failed} of {len(faults)} faults and legal variants got the right verdict")
    return failed == 0
