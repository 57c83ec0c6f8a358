"""An installation in CLCONFORM_PREFIX works by itself. scripts/ci/ports.sh makes one in each way."""

import os
import pty
import re
import select
import subprocess
import tempfile
import unittest
from pathlib import Path

import support
from support import vendor

PREFIX = Path(os.environ["CLCONFORM_PREFIX"])
PROGRAM = PREFIX / "bin" / "clconform"
SHARE = PREFIX / "share"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


class Contents(unittest.TestCase):
    def test_the_data_is_whole(self):
        for folder in ("baselines", "schema"):
            self.assertEqual(names_in(SHARE / "clconform" / folder), names_in(support.SOURCE_DIR / folder))

    def test_the_manual_page_formats_without_a_warning(self):
        done = subprocess.run(["groff", "-ww", "-man", "-Tascii", "-P-cbou", SHARE / "man" / "man1" / "clconform.1"],
                              capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        self.assertIn("--opencl-library LIBRARY", done.stdout)


class OnPocl(unittest.TestCase):
    def assert_passes(self, *arguments):
        run = support.run(*arguments, "--baseline", SHARE / "clconform" / "baselines", program=PROGRAM, cwd="/")
        self.assertEqual(run.status, 0, run.output)
        self.assertLessEqual({"pass", "known"}, {test["status"] for test in run.tests})

    def test_quick(self):
        self.assert_passes("--quick")

    def test_example(self):
        with tempfile.TemporaryDirectory(prefix="clconform-") as folder:
            vendor.build(SHARE / "clconform" / "examples" / "vendor_suite", folder, PREFIX)
            run = support.run("acme", program=Path(folder, "acme-conform"))
        self.assertEqual((run.status, run.test("acme.recording")["status"]), (0, "pass"), run.output)

    def test_whole(self):
        self.assert_passes()


class Completion(unittest.TestCase):
    """Types each line and a tab into a real shell."""

    LINES = {
        "--ju": "--junit",
        "--quick --opencl-l": "--opencl-library",
        "devices --verb": "--verbose",
        "repo": "report",
        "extensions.platform_sy": "extensions.platform_syntax",
        "extensions.syntax device_info.null_d": "device_info.null_device",
        "--exclude device_info.null_d": "device_info.null_device",
        "--exclude=device_info.null_d": "--exclude=device_info.null_device",
        "--device acc": "accelerator",
        "--baseline kno": "known.txt",
        "--baseline=kno": "--baseline=known.txt",
        "diff known.txt kno": "known.txt",
        "kno": "kno",
        "--timeout repo": "repo",
        "devices extensions.platform_sy": "extensions.platform_sy",
    }

    def completed(self, shell, set_up):
        """The last word of each line after the tab, which Ctrl-A and `echo` then show."""
        ours, theirs = pty.openpty()
        settings = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "TERM": "dumb", "PS1": "ready> "}
        shown = ""

        def type_in(keys, until):
            nonlocal shown
            shown = ""
            os.write(ours, keys.encode())
            while not re.search(until, shown, re.DOTALL):
                self.assertTrue(select.select([ours], [], [], 60)[0], shown)
                shown += os.read(ours, 4096).decode()

        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "known.txt").touch()
            process = subprocess.Popen(["setsid", "--ctty", *shell], stdin=theirs, stdout=theirs, stderr=theirs,
                                       cwd=folder, env={"HOME": folder, **settings})
            for clean_up in (process.wait, process.kill, lambda: os.close(ours), lambda: os.close(theirs)):
                self.addCleanup(clean_up)
            type_in("", "ready> ")
            type_in(f"{set_up}; echo $((6 * 7))\r", r"42\r.*ready> ")
            words = {}
            for line in self.LINES:
                type_in(f"clconform {line}\t\x01echo $((6 * 7)) \r", r"42 clconform .*ready> ")
                words[line] = re.search(r"42 clconform [^\r]*", shown)[0].split()[-1]
        return words

    def test_bash(self):
        script = SHARE / "bash-completion" / "completions" / "clconform"
        self.assertEqual(self.completed(["bash", "--norc", "-i"], f". '{script}'"), self.LINES)

    def test_zsh(self):
        [script] = SHARE.glob("zsh/*/_clconform")
        set_up = f"fpath=('{script.parent}' $fpath); autoload compinit; compinit -u -D; bindkey -e"
        self.assertEqual(self.completed(["zsh", "-f", "-i"], set_up), self.LINES)
