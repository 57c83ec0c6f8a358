#!/usr/bin/env python3
"""Times the suite on PoCL against two minimal programs, and measures its memory. See docs/develop/benchmarks.md."""

import argparse
import fcntl
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MIB = 1024 * 1024

Command = list[str]


def seconds(command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} gave status {done.returncode}:\n{(done.stdout + done.stderr).decode()[-2000:]}")
    return elapsed


def median_times(subject: Command, reference: Command, rounds: int) -> tuple[float, float]:
    """The two take turns, so that a change in the machine's load touches both."""
    pairs = [(seconds(subject), seconds(reference)) for _ in range(rounds + 1)][1:]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)


def peak_resident(pid: int) -> int:
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM:")), 0)


def children_of(pid: int) -> list[int]:
    try:
        tasks = Path(f"/proc/{pid}/task").iterdir()
        return [int(child) for task in tasks for child in (task / "children").read_text().split()]
    except OSError:
        return []


def peak_of_family(pid: int, parents_peak: int = 0) -> int:
    """Between vfork and exec a child runs in its parent's memory, and reports the very same peak. That counts once."""
    peak = peak_resident(pid)
    return (0 if peak == parents_peak else peak) + sum(peak_of_family(child, peak) for child in children_of(pid))


def peak_of_all_processes(command: Command) -> int:
    """The largest sum of the peaks of processes that were alive together, which errs on the high side."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_of_family(process.pid))
            time.sleep(0.005)
    return peak


def checks_and_supervisor_peak(command: Command) -> tuple[int, int]:
    """A small pipe holds the supervisor at its last step, writing the result, while its peak is read."""
    read_end, write_end = os.pipe()
    fcntl.fcntl(write_end, fcntl.F_SETPIPE_SZ, 4096)
    with subprocess.Popen([*command, "--json", "-"], stdout=write_end, stderr=subprocess.DEVNULL) as process:
        os.close(write_end)
        with open(read_end, "rb", buffering=0) as pipe:
            first = pipe.read(1)
            peak = peak_resident(process.pid)
            result = json.loads(first + pipe.readall())
    return int(result["summary"]["checks"]), peak


def report(title: str, command: Command, reference: Command, rounds: int) -> None:
    suite_time, reference_time = median_times(command, reference, rounds)
    checks, supervisor = checks_and_supervisor_peak(command)
    print(f"{title}: {suite_time / reference_time:.2f} ({suite_time * 1000:.0f} ms / {reference_time * 1000:.0f} ms)")
    print(f"  {checks} checks; peak memory {supervisor / MIB:.1f} MiB in the supervisor, "
          f"{peak_of_all_processes(command) / MIB:.0f} MiB in all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a build with self-tests")
    parser.add_argument("--icd", type=Path, default=Path("/etc/OpenCL/vendors/pocl.icd"), help="the driver's .icd file")
    parser.add_argument("--rounds", type=int, default=7, help="of the whole run; --quick gets ten times as many")
    arguments = parser.parse_args()

    reference = arguments.build / "selftest/benchmark/benchmark_reference"
    if not reference.exists():
        sys.exit(f"{reference} is missing. Run scripts/selftest.sh first, which builds it")
    suite = [str(arguments.build / "clconform"), "--baseline", str(ROOT / "baselines")]

    with tempfile.TemporaryDirectory() as vendors:
        Path(vendors, "driver.icd").write_bytes(arguments.icd.read_bytes())
        os.environ.pop("OCL_ICD_FILENAMES", None)
        os.environ.update(OCL_ICD_VENDORS=vendors, POCL_KERNEL_CACHE="0")
        print(f"{len(os.sched_getaffinity(0))} cores, {arguments.icd}, kernel cache off; medians")
        report("--quick / a context and a queue", [*suite, "--quick"], [str(reference)], 10 * arguments.rounds)
        report("whole run / one trivial kernel", suite, [str(reference), "kernel"], arguments.rounds)


if __name__ == "__main__":
    main()
