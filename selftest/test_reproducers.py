#!/usr/bin/python3
"""Writes the reproducer of each fault, compiles it, and runs it with the fault and without."""

import fnmatch
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import support
from support import fault_runner, reproducers
from test_faults import layer_faults

OPTIONS_THAT_CHOOSE = ("--device", "--timeout")


def sound_bases():
    """For each fault, the legal variants that it builds on, such as a driver that has the extension at all."""
    listing = subprocess.run([support.FAULT_LAYER.with_name("list_faults")], stdout=subprocess.PIPE, check=True)
    rows = {row[0]: row for row in (line.split("\t") for line in listing.stdout.decode().splitlines())}

    def bases_of(name):
        return [each for base in rows[name][4].split()
                for each in ([base] if base not in rows or rows[base][1] == "1" else bases_of(base))]

    return {name: bases_of(name) for name in rows}


def first_finding(fault):
    wanted = min(fault.expect)
    if any(mark in wanted for mark in "*?["):
        return min(fnmatch.filter(fault.setup.run().finding_ids, wanted), default=wanted)
    return wanted


def trouble_with(fault, bases, folder):
    """None if the reproducer of the fault's first finding works."""
    faulty = dict(fault.setup.environment)
    options = [word for option, value in zip(fault.setup.options, fault.setup.options[1:])
               if option in OPTIONS_THAT_CHOOSE for word in (option, value)]
    options += [word for word in fault.setup.options[:1] if word.isdigit()]  # NUM_ELEMENTS
    finding = first_finding(fault)
    run = support.run("reproduce", finding, *fault.setup.tests, *options, "--to", folder, env=faulty, result=False)
    if run.status != 0 or not (folder / "repro.c").exists():
        return f"{finding}: {run.output.splitlines()[-1]}"
    complaints = reproducers.compile_in(folder)
    if complaints:
        return f"{finding}: it does not compile: {complaints}"
    never_ends = support.rule_of(finding) in ("timeout", "output_flood")
    with_fault = reproducers.run_in(folder, env=faulty, expects_hang=never_ends)
    if with_fault in (0, 2):
        return f"{finding}: with the fault it exits {with_fault}"
    sound = {**faulty, "CLCONFORM_FAULT": ",".join([fault.base, *bases])}
    without = reproducers.run_in(folder, env=sound)
    # A variant is legal only for the tests that it names, so it may have this finding too.
    if without != 0 and bases and finding in support.run(*fault.setup.arguments, env=sound).finding_ids:
        without = reproducers.run_in(folder, env={**faulty, "CLCONFORM_FAULT": fault.base})
    return f"{finding}: without the fault it gives {without}" if without != 0 else None


def main():
    parser = fault_runner.parser_of(__doc__)
    parser.add_argument("--least", type=float, default=0, metavar="PERCENT", help="fail if fewer work")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the reproducers there")
    arguments = parser.parse_args()
    faults = fault_runner.select([fault for fault in layer_faults() if not fault.legal and fault.expect],
                                 arguments, parser)
    bases = sound_bases()
    working = 0
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        root = arguments.keep or Path(temporary)
        root.mkdir(exist_ok=True)
        troubles = pool.map(lambda fault: trouble_with(fault, bases[fault.name], root / fault.name), faults)
        for fault, trouble in zip(faults, troubles):
            working += trouble is None
            if trouble:
                print(f"{fault.name}: {trouble}", flush=True)
    print(f"{working} of {len(faults)} faults have a reproducer that works")
    return 0 if faults and 100 * working >= arguments.least * len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
