"""Runs faults side by side, and holds each to exactly the findings that it names. Any layer's faults can use it."""

import argparse
import fnmatch
import os
import shlex
import zlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import support

# Many faults make a test wait, so more of them than cores can run.
SIDE_BY_SIDE = 2 * len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Setup:
    """One run of clconform."""

    tests: tuple
    options: tuple
    environment: tuple  # of (name, value)

    @property
    def arguments(self):
        """A second worker would only start the driver again, since the other cores have other faults to run."""
        return (*self.tests, *(() if "--jobs" in self.options else ("--jobs", "1")), *self.options)

    def run(self):
        return support.run(*self.arguments, env=dict(self.environment), timeout=900)

    def command(self):
        settings = [f"{name}={shlex.quote(str(value))}" for name, value in self.environment]
        return " ".join([*settings, str(support.CLCONFORM), shlex.join(self.arguments)])


@dataclass(frozen=True)
class Fault:
    name: str  # the layer appends it to the file CLCONFORM_FAULT_LOG when the fault fires
    legal: bool
    expect: frozenset
    base: str  # what it is applied on top of
    setup: Setup
    control: Setup  # the same without the fault: what it finds is the driver's own
    exit_status: int = 0  # where the findings do not decide it
    left_out: str = ""  # why the driver in use cannot show it
    may_share_bug: bool = False  # if the driver in use has the fault's bug itself, that leaves the fault out


def is_named_by(finding_id, expected):
    """`expected` is an id or a glob. It may name a lost worker by its subject alone, for every step under it."""
    is_loss = support.rule_of(finding_id) in ("crash", "timeout", "output_flood")
    return (finding_id == expected or fnmatch.fnmatchcase(finding_id, expected)
            or is_loss and finding_id.startswith(expected + ":"))


def drivers_own_findings(run, control):
    """The control may have run further tests."""
    ran = {test["name"] for test in run.tests}
    return {finding["id"] for test in control.tests if test["name"] in ran for finding in test["findings"]}


def shared_bugs(fault, run, control):
    """The findings that the fault names and that prove nothing, since the run has them only where the control does."""
    own = drivers_own_findings(run, control)
    named = {each: {found for found in run.finding_ids if is_named_by(found, each)} for each in fault.expect}
    return sorted(each for each, found in named.items() if found and found <= own)


def problems_of(fault, run, control):
    """What is wrong with the suite's verdict on this fault."""
    problems = []
    if fault.name not in run.fired:
        problems.append("it never fired" if run.fired else "the layer did not load, or nothing in it fired")
    if not fault.legal and not fault.expect:
        problems.append("it names no finding")
    if run.result is None:
        return problems + [f"no result was written (exit status {run.status}):\n{run.output}"]

    drivers_own, shared = drivers_own_findings(run, control), shared_bugs(fault, run, control)
    new = {finding["id"]: finding for finding in run.findings if finding["id"] not in drivers_own}
    for missing in sorted(each for each in fault.expect if not any(is_named_by(found, each) for found in new)):
        if missing not in shared:
            problems.append(f"{missing} is missing")
        elif not fault.may_share_bug:
            problems.append(f"{missing} appears without the fault too")
    for extra in sorted(found for found in new if not any(is_named_by(found, each) for each in fault.expect)):
        problems.append(f"{extra} was not expected: {new[extra].get('expected')}; got {new[extra].get('actual')}")
    if fault.legal and any(finding["level"] == "error" for finding in new.values()):
        problems.append("a legal driver got an error")

    strict = "--strict" in fault.setup.options
    failing = [finding for finding in run.findings if strict or finding["level"] == "error"]
    status = fault.exit_status or (1 if failing else 0)
    if run.status != status:
        problems.append(f"the exit status is {run.status}, not {status}")
    return problems


def parser_of(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="a name or a glob; by default every fault")
    parser.add_argument("--sample", type=int, default=1, metavar="N", help="take about one fault in N")
    return parser


def select(faults, arguments, parser):
    """A sample goes by the names, so that a new fault leaves the rest of it alone."""
    if arguments.sample < 1:
        parser.error("--sample takes a number from 1")
    names = arguments.names
    for name in names:
        if not fnmatch.filter([fault.name for fault in faults], name):
            parser.error(f"no fault matches {name}")
    return [fault for fault in faults if zlib.crc32(fault.name.encode()) % arguments.sample == 0
            and (not names or any(fnmatch.fnmatch(fault.name, name) for name in names))]


def shared_controls(faults):
    """For each fault, one control with the tests of all the faults whose options and environment are the same."""
    tests = defaultdict(dict)
    for fault in faults:
        tests[replace(fault.control, tests=())].update(dict.fromkeys(fault.control.tests))
    return {fault: replace(fault.control, tests=tuple(tests[replace(fault.control, tests=())])) for fault in faults}


def run_faults(faults, slowest=0):
    """Prints what went wrong and what was left out, and gives whether nothing went wrong."""
    left_out = {fault.name: fault.left_out for fault in faults if fault.left_out}
    # Neighbours are alike. Mixed, those that wait run beside those that compile.
    runnable = sorted((fault for fault in faults if not fault.left_out),
                      key=lambda fault: zlib.crc32(fault.name.encode()))
    control_of = shared_controls(runnable)
    failed, times = 0, []
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        controls = {control: pool.submit(control.run) for control in set(control_of.values())}
        for fault, run in zip(runnable, pool.map(lambda fault: fault.setup.run(), runnable)):
            control = controls[control_of[fault]].result()
            times.append((run.seconds, fault.name))
            if problems := problems_of(fault, run, control):
                failed += 1
                print("\n    ".join([f"{fault.name}:", *problems, fault.setup.command()]), flush=True)
            elif shared := shared_bugs(fault, run, control):
                left_out[fault.name] = f"this driver has {' and '.join(shared)} without the fault"
    lost = [(control, run.result()) for control, run in controls.items() if run.result().result is None]
    for control, run in lost:
        print(f"A run without a fault wrote no result:\n{run.output}    {control.command()}")
    for seconds, name in sorted(times, reverse=True)[:slowest]:
        print(f"{seconds:6.1f} s  {name}")
    for name, reason in sorted(left_out.items()):
        print(f"SKIPPED {name}: {reason}")
    print(f"{len(faults) - failed - len(left_out)} of {len(faults)} faults and legal variants got the right verdict, "
          f"and {len(left_out)} were left out")
    return not failed and not lost
