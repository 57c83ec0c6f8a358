"""What the self-tests share: paths, and running clconform on PoCL with or without faults."""

import contextlib
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from support import sites

SOURCE_DIR = Path(__file__).resolve().parents[2]
BUILD_DIR = Path(os.environ.get("CLCONFORM_BUILD_DIR", SOURCE_DIR / "build")).resolve()
CLCONFORM = Path(os.environ.get("CLCONFORM_PROGRAM", BUILD_DIR / "clconform"))
PROBE = BUILD_DIR / "selftest" / "probe" / "clconform_probe"
FAULT_LAYER = BUILD_DIR / "selftest" / "layer" / "libclconform_faults.so"
FAILED_SITES = BUILD_DIR / "selftest" / "failed-sites.txt"  # see check_sites.py
POCL_ICD = os.environ.get("CLCONFORM_POCL_ICD", "/etc/OpenCL/vendors/pocl.icd")
NULL_ICD = BUILD_DIR / "selftest" / "null" / "null.icd"
CONDA_DIR = SOURCE_DIR / "build-conda"  # of scripts/ci/install-conda.sh
TWO_DEVICES = {"POCL_DEVICES": "pthread basic"}

# The user's settings that would change which devices a run sees or how it reports.
_FOREIGN_SETTINGS = ("CL_", "OCL_ICD_", "OPENCL_", "POCL_DEVICES", "NULL_DRIVER_", "CLCONFORM_FAULT", "NO_COLOR")

# With 10 GiB or less, PoCL's 2D images are below the minimum, and no run on it is green. So it is told of more.
ENOUGH_MEMORY = f"numa:1(memory=12GB) l3:1(size=32MB) l2:{os.cpu_count()}(size=512KB) core:1 pu:1"
_IS_SMALL = sys.platform == "linux" and os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 11 << 30

# Rules that a test marked with @triggers shows to fire, and the findings of the runs since that test began.
TRIGGERED_RULES = set()
_findings_seen = set()


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    result: dict  # None if no result file was written
    fired: set  # the faults that changed something
    seconds: float = 0

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def tests(self):
        """Every test of every platform and device."""
        platforms = self.result["platforms"] if self.result else []
        return [test for platform in platforms for owner in [platform, *platform["devices"]] for test in owner["tests"]]

    def test(self, name):
        """The one case of that test."""
        [case] = [test for test in self.tests if test["name"] == name]
        return case

    @property
    def devices(self):
        return [device for platform in self.result["platforms"] for device in platform["devices"]]

    @property
    def findings(self):
        return [finding for test in self.tests for finding in test["findings"]]

    @property
    def finding_ids(self):
        return {finding["id"] for finding in self.findings}


def environment(faults=(), env=None):
    """The environment of a run on PoCL alone. `faults` is a list or "a,b". In `env`, None removes a variable."""
    settings = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN_SETTINGS)}
    settings["OCL_ICD_VENDORS"] = POCL_ICD
    settings["OPENCL_LAYER_PATH"] = os.devnull  # and none of the system's layers
    settings["LSAN_OPTIONS"] = f"suppressions='{SOURCE_DIR}/selftest/support/driver-leaks.supp':print_suppressions=0"
    # Otherwise a driver's crash looks like an exit, and the check for leaks at times dies on a driver's thread storage.
    settings["ASAN_OPTIONS"] = "handle_segv=0:intercept_tls_get_addr=0"
    if _IS_SMALL:
        settings["HWLOC_SYNTHETIC"] = ENOUGH_MEMORY
    if faults:
        settings["OPENCL_LAYERS"] = str(FAULT_LAYER)
        settings["CLCONFORM_FAULT"] = faults if isinstance(faults, str) else ",".join(faults)
    settings.update(env or {})
    return {name: str(value) for name, value in settings.items() if value is not None}


def run(*arguments, faults=(), env=None, result=True, timeout=300, program=CLCONFORM, **options):
    """Runs clconform. With `result`, it adds --json and parses that file. `options` go to subprocess.run."""
    with tempfile.TemporaryDirectory(prefix="clconform-") as folder:
        result_file, log, failures = (Path(folder, name) for name in ("result.json", "fired", "failures"))
        command = [program, *arguments, *(["--json", result_file] if result else [])]
        settings = environment(faults, {"CLCONFORM_FAULT_LOG": log, "CLCONFORM_FAILURE_LOG": failures, **(env or {})})
        start = time.monotonic()
        done = subprocess.run(command, env=settings, capture_output=True, timeout=timeout, check=False, **options)
        written = result_file.read_text(encoding="utf-8") if result_file.exists() else ""
        finished = Run(
            status=done.returncode,
            stdout=done.stdout.decode(errors="replace"),
            stderr=done.stderr.decode(errors="replace"),
            result=json.loads(written) if written else None,
            fired=set(log.read_text().split()) if log.exists() else set(),
            seconds=time.monotonic() - start,
        )
        if failures.exists():
            sites.record_failures(failures.read_text().splitlines(), FAILED_SITES)
    if finished.result and "summary" in finished.result:
        _findings_seen.update(finished.finding_ids)
    return finished


@functools.lru_cache(maxsize=None)
def pocl_release():
    """Such as (3, 1), or () where there is no PoCL."""
    found = re.search(r"PoCL (\d+)\.(\d+)", run("devices", result=False).stdout)
    return tuple(map(int, found.groups())) if found else ()


def basic_device():
    """A word in the name of the second of TWO_DEVICES alone."""
    return "basic" if pocl_release() < (4, 0) else "minimal"


def rule_of(finding_id):
    return finding_id.partition("/")[0]


def triggers(*rules):
    """Marks a test as the proof of these rules. It fails unless its calls of run() yield a finding of each."""
    TRIGGERED_RULES.update(rules)

    def decorate(test):
        @functools.wraps(test)
        def checked(self):
            _findings_seen.clear()
            test(self)
            self.assertLessEqual(set(rules), set(map(rule_of, _findings_seen)))

        return checked

    return decorate


@contextlib.contextmanager
def text_file(content):
    """A file with this text or these bytes, alone in a folder that lasts as long as the `with`."""
    with tempfile.TemporaryDirectory(prefix="clconform-") as folder:
        path = Path(folder, "file.txt")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        yield path


def in_parallel(function, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(function, items))
