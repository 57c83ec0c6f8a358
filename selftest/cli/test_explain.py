"""`explain`, the nearest match for a mistyped word, and the page of rules."""

import re
import shlex
import subprocess
import sys
import unittest

import support

NO_DRIVER = {"OCL_ICD_VENDORS": "/nonexistent"}
ID = "limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE"


def clconform(*arguments):
    return support.run(*arguments, result=False, env=NO_DRIVER)


class Explain(unittest.TestCase):
    def test_every_rule_and_test_is_explained(self):
        catalogue = support.run("list", env=NO_DRIVER).result
        parts = re.split(r"(?m)^(?=Rule |Test )", clconform("explain", "*").stdout)[1:]
        explained = {tuple(part.split()[:2]): part for part in parts}
        for rule in catalogue["rules"]:
            for wanted in rule["text"], rule["spec"], f"level     {rule['level']}", rule.get("binds", "every version"):
                self.assertIn(wanted, explained["Rule", rule["id"]])
        for test in catalogue["tests"]:
            for wanted in test["summary"], test.get("needs", ""), f"clconform {test['name']}\n":
                self.assertIn(wanted, explained["Test", test["name"]])

    def test_the_command_for_a_finding_finds_it_again(self):
        run = clconform("explain", ID)
        self.assertEqual(run.status, 0)
        program, *arguments = shlex.split(re.search(r"rerun +(.*)", run.stdout)[1])
        self.assertEqual(program, str(support.CLCONFORM))
        self.assertIn("device_info.limits", arguments)
        self.assertEqual(support.run(*arguments, faults="fixed,parameter_size_one_short").finding_ids, {ID})
        self.assertIn(f"{ID}  fail", run.stdout)

    def test_a_test_lists_its_rules(self):
        self.assertIn("limit_minimum (error)", clconform("explain", "LIMITS").stdout)

    def test_a_subject_stays_text(self):
        self.assertIn("crash/\\x1b[2J", clconform("explain", "crash/\x1b[2J").stdout)

    def test_a_mistyped_word_gets_the_nearest(self):
        for arguments, hint in [
            (["explain", "limit_minimun"], "Did you mean 'limit_minimum'?"),
            (["explain", ID.replace("limit", "limt")], f"Did you mean '{ID}'?"),
            (["explain", "device_info.limts"], "Did you mean 'device_info.limits'?"),
            (["explain", "z" * 5000], "`clconform list` prints the names"),
            (["explain", ""], "no rule or test"),
            (["explain"], "clconform explain ID"),
            (["explian", "crash"], "Did you mean 'explain'?"),
            (["gpu", "devices"], "comes first"),
            (["device_inf"], "Did you mean 'device_info'?"),
            (["--write-basline", "x"], "Did you mean '--write-baseline'?"),
        ]:
            with self.subTest(hint):
                run = clconform(*arguments)
                self.assertEqual((run.status, run.stdout), (2, ""))
                self.assertIn(hint, run.stderr)


class PageOfRules(unittest.TestCase):
    def generate(self, page, *arguments):
        command = [sys.executable, "-B", support.SOURCE_DIR / "scripts" / "generate" / "generate_rule_docs.py",
                   "--program", support.CLCONFORM, "--output", page, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def test_it_has_every_rule_and_a_stale_one_is_noticed(self):
        with support.text_file("") as page:
            self.assertEqual(self.generate(page).returncode, 0)
            text = page.read_text(encoding="utf-8")
            listed = re.findall(r"(?m)^\| \[`(\w+)`\]", text)
            self.assertEqual(listed, [rule["id"] for rule in support.run("list", env=NO_DRIVER).result["rules"]])
            self.assertEqual(self.generate(page, "--check").returncode, 0)

            stale = text.replace("limit_minimum", "limit_least")
            page.write_text(stale, encoding="utf-8")
            check = self.generate(page, "--check")
            self.assertEqual((check.returncode, page.read_text(encoding="utf-8")), (1, stale))
            self.assertIn("scripts/generate/generate_rule_docs.py", check.stderr)
