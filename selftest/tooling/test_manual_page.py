"""The manual page says what --help says, and a stale one is noticed."""

import subprocess
import sys
import unittest

import support

PAGE = support.SOURCE_DIR / "packaging" / "clconform.1"


def generate(page, *arguments):
    command = [sys.executable, "-B", support.SOURCE_DIR / "scripts" / "generate" / "generate_manual.py",
               "--program", support.CLCONFORM, "--page", page, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class ManualPage(unittest.TestCase):
    def test_it_is_current(self):
        check = generate(PAGE, "--check")
        self.assertEqual((check.returncode, check.stderr), (0, ""))

    def test_a_stale_one_is_noticed_and_fixed(self):
        stale = PAGE.read_text().replace("strict", "stern")
        with support.text_file(stale) as page:
            self.assertEqual((generate(page, "--check").returncode, page.read_text()), (1, stale))
            self.assertEqual(generate(page).returncode, 0)
            self.assertIn("strict", page.read_text())

    def test_one_without_its_marks_is_refused(self):
        with support.text_file(".TH CLCONFORM 1\n") as page:
            self.assertIn("has lost the comments", generate(page, "--check").stderr)
