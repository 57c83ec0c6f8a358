#!/usr/bin/env python3
"""Shows how time and memory grow with the input, on constructed captures. See docs/develop/benchmarks.md."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable

ROOT = Path(__file__).resolve().parents[2]
Lines = Callable[[int], str]


def exact_id(number: int) -> str:
    return f"platform_lists_common_extensions/cl_x_{number} flaky why\n"


def glob(number: int) -> str:
    return f"platform_lists_*/cl_x_{number}_* fail why\n"


def section(number: int) -> str:
    return "crash/* fail why\n" if number // 4 % 2 else f"[device=Other {number}*]\n"


def whole_test(number: int) -> str:
    return ("timers fail why\n", "extensions.language_* skip why\n", "limits flaky why\n")[number % 3]


def mixture(number: int) -> str:
    return "[device=*]\n" if number % 10 == 0 else (exact_id, glob, section, whole_test)[number % 4](number)


@dataclass(frozen=True)
class Load:
    """The usual size. The platform omits each extension's name, so there is a finding for each."""

    devices: int = 6
    names: int = 200
    lines: int = 5000
    line: Lines = exact_id


def write_capture(path: Path, load: Load) -> None:
    made = subprocess.run([sys.executable, "-B", ROOT / "selftest/constructed.py", "full_3.0"], capture_output=True,
                          check=True)
    capture = json.loads(made.stdout)
    platform = capture["platforms"][0]
    answers = platform["devices"][0]["clGetDeviceInfo"]
    names = [f"cl_x_{number}" for number in range(load.names)]
    answers["CL_DEVICE_EXTENSIONS"] += " " + " ".join(names)
    answers["CL_DEVICE_EXTENSIONS_WITH_VERSION"] += [f"{name} 1.0.0" for name in names]
    platform["devices"] *= load.devices
    for asked, found in platform["clGetDeviceIDs"].items():
        if isinstance(found, list) and int(asked, 16) & 4:
            platform["clGetDeviceIDs"][asked] = [f"0:{number}" for number in range(load.devices)]
    path.write_text(json.dumps(capture))


def measure(program: Path, load: Load, rounds: int) -> tuple[float, float]:
    """The least processor time of the supervisor and its worker, in seconds, and the larger one's peak, in MiB."""
    with tempfile.TemporaryDirectory() as folder:
        capture, baseline, peak = (Path(folder, name) for name in ("capture.json", "baseline.txt", "peak"))
        write_capture(capture, load)
        baseline.write_text("".join(map(load.line, range(load.lines))))
        # GNU time, since a child of this process would start with this one's peak.
        command = ["time", "-q", "-f", "%M", "-o", str(peak), str(program), "--replay", str(capture), "--baseline",
                   str(baseline), "--json", str(Path(folder, "result.json"))]
        times = []
        for _ in range(rounds):
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            if os.waitstatus_to_exitcode(status) not in (0, 1):
                sys.exit(f"{' '.join(command)} could not run")
            times.append(usage.ru_utime + usage.ru_stime)
        return min(times), int(peak.read_text()) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    usual = Load()
    large = Load(devices=64, names=2000, lines=50000, line=mixture)
    cases = [("6 to 64 devices", usual, replace(usual, devices=64)),
             ("64 to 640 devices", replace(usual, devices=64), replace(usual, devices=640)),
             ("200 to 2,000 names", usual, replace(usual, names=2000)),
             ("2,000 to 20,000 names", replace(usual, names=2000), replace(usual, names=20000)),
             *[(f"5,000 to 50,000 lines: {title}", replace(usual, line=line), replace(usual, lines=50000, line=line))
               for title, line in (("exact ids", exact_id), ("globs", glob), ("sections", section),
                                   ("tests", whole_test))],
             ("names and globs together", replace(usual, line=glob), replace(large, devices=6, line=glob)),
             ("devices and lines together", replace(usual, line=mixture), replace(large, names=200)),
             ("all three together", replace(usual, line=mixture), large)]
    print("| Growth | Time | Memory | At the larger size |\n|---|---|---|---|")
    for title, *loads in cases:
        small, big = (measure(arguments.build / "clconform", load, arguments.rounds) for load in loads)
        print(f"| {title} | {big[0] / small[0]:.1f} | {big[1] / small[1]:.1f} | {big[0]:.2f} s, {big[1]:.0f} MiB |",
              flush=True)


if __name__ == "__main__":
    main()
