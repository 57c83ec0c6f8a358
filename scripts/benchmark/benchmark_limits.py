#!/usr/bin/env python3
"""Shows that time and memory follow the size of a result or a baseline. See docs/develop/benchmarks.md."""

import argparse
import fnmatch
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parents[2]
CAPTURE = ROOT / "selftest/captures/pocl-3.1.json"
MIB = 1 << 20
GROWTH = 8
MOST_TESTS = 4096
Json = dict[str, Any]


def finding(name: str, release: int) -> Json:
    return {"id": name, "level": "error", "known": False, "expected": "at least 1024", "actual": str(release),
            "message": f"{name.partition('/')[2]}: expected at least 1024; got {release}", "source": "file.c:10",
            "spec": "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html#CL_DEVICE_NAME"}


def test(number: int, findings: list[Json], **fields: Any) -> Json:
    return {"name": f"suite.test_{number}", "status": "fail" if findings else "pass", "reason": "", "checks": 12,
            "seconds": 0.01, "findings": findings, **fields}


def device(number: int, tests: list[Json], **fields: Any) -> Json:
    return {"name": f"Acme board {number}", "type": "gpu", "driver_version": "1", "info": {}, "tests": tests, **fields}


def result(devices: list[Json], **fields: Any) -> Json:
    return {"schema": 1, "summary": {}, "platforms": [{"name": "Acme", "info": {}, "tests": [], "devices": devices}],
            **fields}


def real_devices(size: int, release: int) -> Json:
    model = json.loads((ROOT / "selftest/results/0.1.0.json").read_bytes())["platforms"][0]["devices"][0]
    larger = {**model, "tests": [{**case, "name": case["name"] + copy} for case in model["tests"] for copy in "abc"]}
    return result([{**larger, "name": f"Board {number} of release {release}"}
                   for number in range(size // len(json.dumps(larger)))])


def many_tests(size: int, release: int) -> Json:
    tests = [test(number, []) for number in reversed(range(MOST_TESTS))]
    return result([device(number + release, tests) for number in range(size // len(json.dumps(tests)))])


def many_findings(name: Callable[[int], str]) -> Callable[[int, int], Json]:
    return lambda size, release: result([device(0, [test(0, [finding(name(n), release) for n in range(size // 310)])])])


def many_answers(size: int, release: int) -> Json:
    return result([device(0, [test(0, [])], info={f"CL_DEVICE_QUERY_{n:08}": release for n in range(size // 32)})])


def many_extensions(size: int, release: int) -> Json:
    names = " ".join(f"cl_khr_extension_{n + release:08}" for n in range(size // 27))
    return result([device(0, [test(0, [])], info={"CL_DEVICE_EXTENSIONS": names})])


def empty_objects(size: int, _release: int) -> Json:
    return result([device(0, [test(0, [])])], unknown=[{}] * (size // 4))


RESULTS = {"real devices": real_devices, "tests": many_tests,
           "findings of one rule": many_findings(lambda number: f"limit_minimum/CL_{number}"),
           "findings of many rules": many_findings(lambda number: f"rule_{number}/subject"),
           "answers": many_answers, "extensions": many_extensions, "empty objects": empty_objects}
BASELINES: dict[str, Callable[[int], str]] = {
    "exact ids": lambda n: f"limit_minimum/CL_{n} fail why\n",
    "globs": lambda n: f"platform_lists_*/cl_{n}_* fail why\n",
    "pinned entries": lambda n: f"crash/clFunction{n} fail why\n    got = SIGSEGV\n    tests = device_info.limits\n",
    "one long pin": lambda n: f"    got = value {n}\n" if n else "platform_lists_*/* fail why\n",
    "one id again and again": lambda n: f"platform_lists_*/* flaky why\n    got = value {n}\n",
    "sections": lambda n: f"[device=Other {n}*]\ncrash/* fail why\n",
    "names of no test": lambda n: f"suite.test_{n} fail why\n",
}


def write_result(path: Path, shape: str, size: int, release: int, shard: int = 0) -> Path:
    made = RESULTS[shape](size, release)
    path.write_text(json.dumps({**made, "shard": {"index": shard, "count": 2}} if shard else made))
    return path


def write_baseline(path: Path, shape: str, size: int) -> Path:
    line = BASELINES[shape]
    path.write_text("".join(map(line, range(size // len(line(9999999))))))
    return path


def commands(folder: Path, shape: str, size: int) -> dict[str, list[Any]]:
    if shape in BASELINES:
        baseline = write_baseline(folder / "known.txt", shape, size // 4)
        return {"--baseline": ["--replay", CAPTURE, "--baseline", baseline],
                "--write-baseline": ["--replay", CAPTURE, "--write-baseline", baseline]}
    old, new = (write_result(folder / f"{n}.json", shape, size, n, n) for n in (1, 2))
    html = ["--html", "/dev/null"]
    return {"report": ["report", old, "--json", "/dev/null", "--junit", "/dev/zero", *html],
            "merge": ["report", old, new], "diff": ["diff", "--strict", old, new, *html]}


def measure(program: Path, arguments: list[Any], folder: Path) -> tuple[float, float, bool]:
    """Processor seconds, peak MiB, and whether the input was refused."""
    # GNU time, since a child of this process would start with this one's peak.
    done = subprocess.run(["time", "-q", "-f", "%U %S %M", "-o", folder / "usage", program, *arguments],
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1) and b"limit" not in done.stderr:
        raise SystemExit(f"{arguments}: {done.stderr.decode()}")
    user, system, peak = map(float, (folder / "usage").read_text().split())
    return max(user + system, 0.01), peak / 1024, done.returncode == 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="?", default="*", help="a glob for the rows to run")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--mib", type=int, default=120, help="of the larger result; a baseline has a quarter")
    arguments = parser.parse_args()

    print("| Input | Command | Time | Memory | At the larger size |\n|---|---|---|---|---|")
    for shape in fnmatch.filter([*RESULTS, *BASELINES], arguments.shapes):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            small, large = ({title: measure(arguments.build / "clconform", command, folder)
                             for title, command in commands(folder, shape, size).items()}
                            for size in (arguments.mib * MIB // GROWTH, arguments.mib * MIB))
        for title, (seconds, peak, refused) in large.items():
            print(f"| {shape} | `{title}` | {seconds / small[title][0]:.1f} | {peak / small[title][1]:.1f} | "
                  f"{'refused in ' if refused else ''}{seconds:.1f} s, {peak:.0f} MiB |", flush=True)


if __name__ == "__main__":
    main()
