#!/usr/bin/env python3
"""Times `report` and `diff` on results of many devices, against a plain parse. See docs/develop/benchmarks.md."""

import argparse
import copy
import json
import resource
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmark import MIB, ROOT, Command, seconds

PARSE = [sys.executable, "-c", "import json, sys; [json.load(open(name, 'rb')) for name in sys.argv[1:]]"]


def processor_and_wall_seconds(command: Command) -> tuple[float, float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    wall = seconds(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall


def write_farm(path: Path, result: Any, count: int, release: int, shard: int = 0, shards: int = 1) -> str:
    """Copies of the first device. Each release renames them all, reverses their order and changes every number."""
    farm: Any = copy.deepcopy({**result, "summary": {}})
    platform = farm["platforms"][0]
    model = platform["devices"][0]
    platform["devices"] = []
    for index, number in enumerate(sorted(range(count), reverse=release % 2 == 1)):
        info = {name: value + release if type(value) is int else value for name, value in model["info"].items()}
        platform["devices"].append({**model, "name": f"Release {release} of device {number}", "index": index,
                                    "info": info, "tests": model["tests"][shard::shards]})
    if shards > 1:
        platform["tests"] = platform["tests"][shard::shards]
        farm["shard"] = {"index": shard + 1, "count": shards}
    path.write_text(json.dumps(farm, indent=1), encoding="utf-8")
    return str(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--result", type=Path, default=ROOT / "selftest/results/0.1.0.json", help="one that passes")
    parser.add_argument("--devices", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    result = json.loads(arguments.result.read_bytes())

    with tempfile.TemporaryDirectory() as folder:
        old, new = (write_farm(Path(folder, f"{n}.json"), result, arguments.devices, n) for n in range(2))
        shards = [write_farm(Path(folder, f"shard{n}.json"), result, arguments.devices, 0, n, 4) for n in range(4)]
        print(f"{arguments.devices} devices, {Path(old).stat().st_size / MIB:.1f} MiB a result; medians")
        for title, inputs, formats in (("report", [old], ["json", "junit", "html"]),
                                       ("report of 4 shards", shards, ["json", "junit", "html"]),
                                       ("diff", [old, new], ["markdown", "html"])):
            outputs = [f"--{kind}={Path(folder, 'out.' + kind)}" for kind in formats]
            command = [str(arguments.build / "clconform"), title.split()[0], *inputs, *outputs]
            rounds = [(*processor_and_wall_seconds(command), processor_and_wall_seconds([*PARSE, *inputs])[0])
                      for _ in range(arguments.rounds)]
            own, wall, parse = (statistics.median(column) * 1000 for column in zip(*rounds))
            print(f"{title} / Python's parse: {own / parse:.1f} ({own:.0f} ms / {parse:.0f} ms of processor time; "
                  f"{wall:.0f} ms by the clock)")


if __name__ == "__main__":
    main()
