"""Narrowing the selection with --exclude, --tests-from and --shard."""

import tempfile
import unittest
from pathlib import Path

import support

NO_DRIVER = {"OCL_ICD_VENDORS": "/nonexistent"}
TWO = ["device_info.device_version", "extensions.syntax"]


def listing(*arguments, **options):
    return support.run("--list", *arguments, result=False, env=NO_DRIVER, **options)


def names(*arguments, **options):
    run = listing(*arguments, **options)
    assert run.status == 0, run.output
    return run.stdout.split()


class Exclude(unittest.TestCase):
    def test_leaves_out_what_it_matches(self):
        rest = [name for name in names() if not name.startswith("extensions.") and name != TWO[0]]
        self.assertEqual(names("--exclude", "extensions", "--exclude=device_version"), rest)
        self.assertEqual(names("--exclude", "extensions.*,device_version"), rest)
        self.assertEqual(names(*TWO, "--exclude", "device_info"), TWO[1:])

    def test_a_mistyped_glob_is_refused(self):
        run = listing("--exclude", "device_verison")
        self.assertEqual(run.status, 2)
        self.assertIn("Did you mean 'device_version'", run.stderr)

    def test_leaving_nothing_is_refused(self):
        run = support.run("--exclude", "*")
        self.assertEqual((run.status, run.result), (2, None))
        self.assertIn("--exclude leaves no test", run.stderr)


class TestsFrom(unittest.TestCase):
    def from_file(self, content, *arguments):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "tests.txt").write_bytes(content)
            return listing("--tests-from", "tests.txt", *arguments, cwd=folder)

    def test_reads_a_file_however_it_was_saved(self):
        text = f"# Café\n\n{TWO[1]}  # why\n \t\n\tDevice_Vers*\n{TWO[1]}"
        for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252":
            for line_end in "\n", "\r\n", "\r":
                with self.subTest(encoding=encoding, line_end=line_end):
                    self.assertEqual(self.from_file(text.replace("\n", line_end).encode(encoding)).stdout.split(), TWO)

    def test_reads_its_own_list_which_quick_narrows(self):
        everything = listing().stdout.encode()
        self.assertEqual(names("--tests-from", "-", input=everything), names())
        self.assertEqual(names("--tests-from", "-", "--quick", input=everything), names("--quick"))

    def test_adds_to_typed_tests(self):
        self.assertEqual(self.from_file(TWO[0].encode(), TWO[1]).stdout.split(), TWO)

    def test_a_bad_file_is_refused_with_its_cause(self):
        for content, cause in [
            (b"", "tests.txt names no test"),
            (b"# nothing today\n", "tests.txt names no test"),
            (b"extensions\r\n\r\nsyntaxx\r\n", "tests.txt:3: no test matches 'syntaxx'. Did you mean 'syntax'?"),
            (b"syntax doubles\n", "tests.txt:1: 'syntax doubles' is not a test"),
            (b'{"schema": 1}', "one name or glob a line"),
            (b"syntax\n\0\0\0", "not a text file"),
            (b"syntax\n" * 200_000, "larger than the limit"),
        ]:
            with self.subTest(cause):
                run = self.from_file(content)
                self.assertEqual((run.status, run.stdout), (2, ""))
                self.assertIn(cause, run.stderr)
        self.assertIn("cannot read /nonexistent", listing("--tests-from", "/nonexistent").stderr)


class Shard(unittest.TestCase):
    def test_shards_are_even_and_hold_each_test_once(self):
        everything, quick = names(), set(names("--quick"))
        for count in 1, 2, 3, 7:
            shards = [names("--shard", f"{index}/{count}") for index in range(1, count + 1)]
            self.assertEqual(sorted(sum(shards, [])), everything)
            self.assertLessEqual(max(map(len, shards)) - min(map(len, shards)), 1)
            with_costly_tests = [shard for shard in shards if set(shard) - quick]
            self.assertEqual(len(with_costly_tests), min(count, len(everything) - len(quick)))

    def test_the_result_names_the_shard_and_the_whole_selection(self):
        for index, devices in (1, "pthread"), (2, "pthread basic"):
            run = support.run(*TWO, "--shard", f"{index}/2", env={"POCL_DEVICES": devices})
            self.assertEqual(run.result["shard"], {"index": index, "count": 2})
            self.assertEqual(run.result["selection"], TWO)
            self.assertEqual([test["name"] for test in run.tests], [TWO[index - 1]] * index)
        self.assertNotIn("shard", support.run(*TWO).result)

    def test_an_empty_shard_says_so_and_is_no_pass(self):
        run = support.run(*TWO, "--shard", "3/3")
        self.assertEqual((run.status, run.result["summary"]["verdict"], run.tests), (77, "skip", []))
        self.assertIn("more shards than tests", run.stdout)

    def test_a_bad_shard_is_refused(self):
        for value in "0/2", "3/2", "1/0", "1", "1/", "/2", "1/2/3", "a/b", "1/99999999999999999999":
            run = listing("--shard", value)
            self.assertEqual(run.status, 2, value)
            self.assertIn("counts from 1", run.stderr)
