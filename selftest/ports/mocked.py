"""Running a cross-built program on mock_opencl.c, from a copy in a folder with an awkward name."""

import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import support

MOCK = Path(os.environ["CLCONFORM_MOCK"])
ON_WINDOWS = MOCK.suffix == ".dll"
AWKWARD = "Prüf 試験 🙂"
TESTS = ("device_info.device_queries", "extensions.syntax")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


class MockedTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(prefix="clconform-"))
        self.addCleanup(shutil.rmtree, self.scratch)
        self.folder = self.scratch / AWKWARD
        self.folder.mkdir()
        self.program = shutil.copy(support.BUILD_DIR / ("clconform.exe" if ON_WINDOWS else "clconform"), self.folder)
        self.mock = shutil.copy(MOCK, self.folder)

    def settings(self, death=None):
        return {"CLCONFORM_COPY": self.program, "MOCK_OPENCL_DEATH": death, "MOCK_OPENCL_MARK": self.scratch / "mark",
                "LC_ALL": "C.UTF-8", "TERM": "xterm"}

    def run_mocked(self, *arguments, death=None, **options):
        return support.run("--opencl-library", self.mock, *arguments, env=self.settings(death), **options)

    def start_mocked(self, *arguments, death=None, **options):
        process = subprocess.Popen([support.CLCONFORM, "--opencl-library", self.mock, *arguments],
                                   env=support.environment(env=self.settings(death)), **options)
        self.addCleanup(process.kill)
        return process

    def processes_of_the_copy(self):
        found = []
        for command_line in Path("/proc").glob("[0-9]*/cmdline"):
            try:
                if self.scratch.name.encode() in command_line.read_bytes():
                    found.append(command_line.parent.name)
            except OSError:
                continue  # it has just ended
        return found
