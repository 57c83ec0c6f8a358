"""What only the Windows build does: its console, its quoting, and PoCL through Wine's OpenCL.dll."""

import fcntl
import os
import pty
import re
import struct
import termios
import unittest

import support
from mocked import TESTS, MockedTest


class Console(MockedTest):
    def on_a_terminal(self, *arguments):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        shown = b""
        with self.start_mocked(*arguments, stdin=theirs, stdout=theirs, stderr=theirs), open(ours, "rb", 0) as screen:
            os.close(theirs)
            try:
                while chunk := screen.read(4096):
                    shown += chunk
            except OSError:
                pass  # how a terminal says that its other end has closed
        return shown.decode()

    def test_a_console_gets_colour_and_unicode(self):
        shown = self.on_a_terminal("extensions.syntax")
        self.assertIn("Gerät", shown)
        self.assertIn("\033[32mpass", shown)

    def test_a_pipe_gets_no_colour(self):
        self.assertNotIn("\033", self.run_mocked(*TESTS).output)

    def test_nul_is_a_device(self):
        run = self.run_mocked("extensions.syntax", "--json", "NUL", result=False, cwd=self.folder)
        self.assertEqual(run.status, 0, run.output)
        self.assertEqual(len(list(self.folder.iterdir())), 2)

    def test_the_command_that_repeats_a_case_is_quoted_for_windows(self):
        run = self.run_mocked("device_info.device_queries", "--require", 'a "b\\" c\\')
        self.assertRegex(run.stdout, r'rerun +"Z:\\.*\\clconform.exe" ')
        self.assertIn(r' --require "a \"b\\\" c\\" ', run.stdout)


class OnPocl(unittest.TestCase):
    """Wine's OpenCL.dll has only the functions of OpenCL 1.2, and faults of its own, which wine.txt lists.

    It has no callbacks, and returns from a crash in PoCL with PoCL's locks still held, so only some tests can run.
    """

    FURTHER_TESTS = ("queue_info", "event_waits", "kernel_info", "kernel_argument_info", "sampler_info",
                     "large_offsets", "large_sizes")

    @classmethod
    def setUpClass(cls):
        baselines = (support.SOURCE_DIR / "baselines", support.SOURCE_DIR / "selftest" / "ports" / "wine.txt")
        stored = (support.SOURCE_DIR / "selftest" / "results" / "0.1.0.json").read_text(encoding="utf-8")
        tests = sorted(set(re.findall(r'"name": "((?:device_info|extensions|external_semaphore)\.\w+)"', stored)))
        cls.whole = support.run(*tests, *cls.FURTHER_TESTS, *(f"--baseline={path}" for path in baselines))

    def test_nothing_new_is_found(self):
        self.assertEqual(self.whole.status, 0, self.whole.output)
        self.assertGreater(sum(test["status"] == "pass" for test in self.whole.tests), 40)

    def test_a_function_that_the_loader_lacks_gives_a_skip(self):
        lacking = [test for test in self.whole.tests if re.search(r"loader lacks cl\w+", test["reason"])]
        self.assertEqual({test["status"] for test in lacking}, {"skip"})
