#!/usr/bin/env python3
"""Runs the whole suite on real drivers, which must give exactly what baselines/ knows. See docs/user/drivers.md."""

import argparse
import json
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

import support
from support import replaying

SKIPPED = 77
FEWEST_PASSES = 30  # of a single suite, so that a driver which has lost its extensions does not pass by skipping
SYSTEM_VENDORS = Path("/etc/OpenCL/vendors")
# A check site needs a fault of its own: what a real driver trips can depend on the order of the tests.
UNRECORDED = {"CLCONFORM_FAILURE_LOG": None}
TRUE_MACHINE = {"HWLOC_SYNTHETIC": os.environ.get("HWLOC_SYNTHETIC")}  # and not support.ENOUGH_MEMORY
ZINK = {"RUSTICL_ENABLE": "llvmpipe", "GALLIUM_DRIVER": "zink", "LIBGL_ALWAYS_SOFTWARE": "1"}


@dataclass(frozen=True)
class Driver:
    icd: Path
    release: object  # how the CL_DRIVER_VERSION of its baseline begins, or a tuple of those; None without a device
    env: dict = field(default_factory=dict)
    suite: str = ""  # if its baseline describes only this suite, and the tests that only ask
    further_tests: tuple = ()  # and these
    timeout: int = 300


def from_conda(name, icd, release):
    """Its libraries need the libstdc++ of their own environment."""
    prefix = support.CONDA_DIR / name
    return Driver(prefix / "etc/OpenCL/vendors" / icd, release, {**TRUE_MACHINE, "LD_LIBRARY_PATH": prefix / "lib"})


DRIVERS = {
    "pocl": Driver(Path(support.POCL_ICD), ("3.1", "5.0", "6.0", "7.1"), TRUE_MACHINE),
    "pocl-3.1": Driver(Path(support.POCL_ICD), "3.1", TRUE_MACHINE),
    "rusticl": Driver(SYSTEM_VENDORS / "rusticl.icd", "22.3", {"RUSTICL_ENABLE": "llvmpipe"}),
    "rusticl-26": Driver(SYSTEM_VENDORS / "rusticl.icd", "26.", ZINK, suite="external_semaphore", timeout=15,
                         further_tests=("device_address*", "device_identity", "il_program_*", "image_channel_types",
                                        "immutable_*", "specialization_*", "spirv_queries", "suggested_local_size*")),
    "oclgrind": Driver(Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so"), "Oclgrind 21.10"),
    "clover": Driver(SYSTEM_VENDORS / "mesa.icd", None),
    "pocl-5.0": from_conda("pocl-5.0", "pocl.icd", "5.0"),
    "pocl-6.0": from_conda("pocl-6.0", "pocl.icd", "6.0"),
    "pocl-7.1": from_conda("pocl-7.1", "pocl.icd", "7.1"),
    "intel-cpu": from_conda("intel-cpu", "intel-ocl-cpu.icd", "2026."),
}


def problems_of(name, driver):
    """None if the release that the baseline describes is not installed."""
    if not driver.icd.exists():
        print(f"SKIPPED {name}: there is no {driver.icd}")
        return None
    icd = ("--icd", driver.icd)
    env = {**driver.env, **UNRECORDED}
    captured = replaying.capture(*icd, env=env)
    [platform] = json.loads(captured)["platforms"]
    releases = [device["clGetDeviceInfo"]["CL_DRIVER_VERSION"] for device in platform.get("devices", [])]
    if releases and not (driver.release and releases[0].startswith(driver.release)):
        print(f"SKIPPED {name}: baselines/ does not describe the driver {releases[0]}")
        return None

    tests = () if driver.release else replaying.PLATFORM_TESTS
    selected = (*replaying.query_tests(), driver.suite, *driver.further_tests) if driver.suite else tests
    run = support.run(*icd, *selected, *replaying.BASELINES, "--strict", "--timeout", str(driver.timeout),
                      env=env, timeout=1500)
    if run.status != 0:
        return [f"the exit status is {run.status}\n{run.output}"]
    summary = run.result["summary"]
    print(f"{name}: {summary['checks']} checks, {summary['known_findings']} known findings, nothing new")

    problems = [f"{note['file']}:{note['line']}: {note['message']}" for note in run.result["baseline"]]
    if driver.suite:
        passed = sum(test["name"].startswith(driver.suite) and test["status"] == "pass" for test in run.tests)
        print(f"{name}: {passed} tests of {driver.suite} pass")
        if passed < FEWEST_PASSES:
            problems.append(f"fewer than {FEWEST_PASSES} tests of {driver.suite} pass")
    elif driver.release and run.test("extensions.language_macros")["status"] not in ("pass", "known"):
        problems.append("no kernel was compiled")

    queries = (*(tests or replaying.query_tests()), *replaying.BASELINES)
    live, replayed = support.run(*icd, *queries, env=env), replaying.replay(captured, *queries, env=UNRECORDED)
    return problems + [f"in a replay, {each}" for each in replaying.differences(live, replayed)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=DRIVERS, metavar="DRIVER", help=", ".join(DRIVERS))
    outcomes = []
    for name in parser.parse_args().names:
        outcomes.append(problems_of(name, DRIVERS[name]))
        for problem in outcomes[-1] or []:
            print(f"{name}: FAILED: {problem}")
        sys.stdout.flush()
    return 1 if any(outcomes) else SKIPPED if None in outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
