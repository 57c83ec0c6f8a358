#!/usr/bin/env python3
"""Times the suite on a driver against two minimal programs, and measures its memory. See docs/develop/benchmarks.md."""

import argparse
import fcntl
import json
import os
import re
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MIB = 1024 * 1024

Command = list[str]

NEW_CONTEXT = re.compile(rb"(\S+ ){4}clCreateContext(FromType)?\(.*\) = context")

# With a cache, every turn after the first would measure reading files.
CACHES_OFF = {"POCL_KERNEL_CACHE": "0", "CUDA_CACHE_DISABLE": "1", "MESA_SHADER_CACHE_DISABLE": "true",
              "NEO_CACHE_PERSISTENT": "0", "AMD_COMGR_CACHE": "0"}


def seconds(command: Command, statuses: tuple[int, ...] = (0,)) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(command)} gave status {done.returncode}:\n{(done.stdout + done.stderr).decode()[-2000:]}")
    return elapsed


def median_times(suite: Command, references: list[Command], rounds: int) -> list[float]:
    """They take turns, so that a change in the machine's load touches all. Findings are no reason to stop."""
    turns = [[seconds(suite, (0, 1)), *(seconds(each) for each in references)] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*turns)]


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


def checks_and_peaks(command: Command) -> tuple[int, int, int]:
    """The checks, the supervisor's peak, and the largest sum of the peaks of processes that were alive together.

    A small pipe holds the supervisor at its last step, writing the result, while its peak is read."""
    read_end, write_end = os.pipe()
    fcntl.fcntl(write_end, fcntl.F_SETPIPE_SZ, 4096)
    with subprocess.Popen([*command, "--json", "-"], stdout=write_end, stderr=subprocess.DEVNULL) as process:
        os.close(write_end)
        of_all = 0
        while not select.select([read_end], [], [], 0.005)[0]:
            of_all = max(of_all, peak_of_family(process.pid))
        of_supervisor = peak_resident(process.pid)
        with open(read_end, "rb") as pipe:
            result = pipe.read()
    if process.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} gave status {process.returncode}. Run it to see why")
    return int(json.loads(result)["summary"]["checks"]), of_supervisor, of_all


def contexts_of_workers(suite: Command) -> list[int]:
    """How many contexts each worker of a run makes, the largest number first."""
    made: Counter[bytes] = Counter()
    with tempfile.NamedTemporaryFile() as trace:
        seconds([*suite, "--trace", trace.name], (0, 1))
        with open(trace.name, "rb") as lines:
            for line in lines:
                made[line.split(b" ", 1)[0]] += bool(NEW_CONTEXT.match(line))
    return sorted(made.values(), reverse=True)


def report_contexts(suite: Command, reference: Command, rounds: int) -> None:
    """What the driver takes for the run's workers and contexts, with no test in them and every core at hand."""
    counts = contexts_of_workers(suite)
    ratios = []
    for _ in range(rounds):
        unit = seconds(reference)
        start = time.perf_counter()
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(seconds, [[*reference, str(count)] for count in counts]))
        ratios.append((time.perf_counter() - start) / unit)
    print(f"  its {len(counts)} workers and {sum(counts)} contexts alone: {statistics.median(ratios):.2f} times "
          "a context and a queue")


def report(title: str, command: Command, units: dict[str, Command], rounds: int) -> None:
    checks, supervisor, of_all = checks_and_peaks(command)  # this run also brings the driver's files into memory
    suite_time, *unit_times = median_times(command, list(units.values()), rounds)
    print(f"{title}: {checks} checks; peak memory {supervisor / MIB:.1f} MiB in the supervisor, "
          f"{of_all / MIB:.0f} MiB in all")
    for unit, unit_time in zip(units, unit_times):
        print(f"  {suite_time / unit_time:.2f} times {unit} ({suite_time * 1000:.0f} ms / {unit_time * 1000:.0f} ms)",
              flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a build with self-tests")
    parser.add_argument("--icd", default="/etc/OpenCL/vendors/pocl.icd", help="the driver's .icd file or library")
    parser.add_argument("--baseline", default=str(ROOT / "baselines"), help="the findings that are known")
    parser.add_argument("--rounds", type=int, default=7, help="of the whole run")
    parser.add_argument("--quick-rounds", type=int, help="of --quick; by default ten times as many")
    arguments = parser.parse_args()
    quick_rounds = 10 * arguments.rounds if arguments.quick_rounds is None else arguments.quick_rounds
    if min(arguments.rounds, quick_rounds) < 1:
        parser.error("it takes at least one round")

    build = arguments.build.resolve()
    reference = build / "selftest/benchmark/benchmark_reference"
    if not reference.exists():
        sys.exit(f"{reference} is missing. Run scripts/selftest.sh first, which builds it")
    if arguments.icd.endswith(".icd") and not os.path.isfile(arguments.icd):
        sys.exit(f"{arguments.icd} is missing")
    suite = [str(build / "clconform"), "--baseline", arguments.baseline, "--device", "0:0"]
    start_up = {"a context and a queue": [str(reference)]}

    with tempfile.TemporaryDirectory() as vendors:
        library = Path(arguments.icd).read_text() if arguments.icd.endswith(".icd") else arguments.icd
        Path(vendors, "driver.icd").write_text(library.strip() + "\n")
        os.environ.pop("OCL_ICD_FILENAMES", None)
        # Older Khronos loaders put no slash between the folder and a file's name.
        os.environ.update(CACHES_OFF, OCL_ICD_VENDORS=vendors + "/")
        print(f"{len(os.sched_getaffinity(0))} cores, {arguments.icd}, kernel cache off; medians")
        report("--quick", [*suite, "--quick"], start_up, quick_rounds)
        report("whole run", suite, {**start_up, "one trivial kernel": [str(reference), "kernel"]}, arguments.rounds)
        report_contexts(suite, [str(reference)], arguments.rounds)


if __name__ == "__main__":
    main()
