"""Pins: an entry accepts the failure that it was written for, on any machine, and no other."""

import re

import pytest

import support
from support import scripted
from support.scripted import FIRST, ID, SECOND, check

LIMITS = "device_info.limits"


@pytest.fixture(name="known")
def baseline_path(tmp_path):
    return tmp_path / "known.txt"


def pin_lines(path):
    return [" ".join(line.split()) for line in path.read_text().splitlines() if line.startswith("    ")]


def judged(path, checks, *arguments, **options):
    return scripted.run(checks, "--baseline", path, *arguments, **options)


def written(path, checks, *arguments, **options):
    """Writes the baseline, and sees that it then accepts the run and stays as it is."""
    first = scripted.run(checks, "--write-baseline", path, *arguments, **options)
    text = path.read_bytes()
    again = scripted.run(checks, "--write-baseline", path, *arguments, **options)
    assert (again.status, path.read_bytes()) == (0, text), again.output
    return first


def notes(run):
    return [(note["line"], note["state"]) for note in run.result["baseline"]]


@pytest.mark.parametrize("was, now", [
    (check("8192", "at least 16384"), check("1", "at least 16384")),
    (check("4 bytes", "8 bytes"), check("1 bytes", "8 bytes")),
    (check("67108864", "at least 134217728"), check("1", "at least 134217728")),
    (check("CL_INVALID_VALUE", "CL_SUCCESS"), check("CL_INVALID_DEVICE", "CL_SUCCESS")),
    (check("999", "CL_INVALID_VALUE for 2 devices"), check("998", "CL_INVALID_VALUE for 2 devices")),
    (check("CL_SUCCESS", "CL_INVALID_VALUE for 0 devices"), check("CL_SUCCESS", "CL_INVALID_VALUE for a NULL list")),
    (check("NULL"), check("another device")),
    (check("0x100000000"), check("0x200000000")),
    (check("0", "at most its 4 compute units"), check("5", "at most its 4 compute units")),
    (check("int*"), check("int4*")),
    (check('"OpenCL 3.0"'), check('"OpenCL 1.2"')),
], ids=lambda each: each[3])
def test_another_failure_is_a_new_error(known, was, now):
    written(known, [was])
    run = judged(known, [now])
    [finding] = run.findings
    assert (run.status, finding["known"], finding["pin"]["entry"], notes(run)) == (1, False, f"{known}:4", [])
    assert finding["pin"]["was"] != finding["pin"]["now"]


@pytest.mark.parametrize("here, there", [
    (check("0x7f3a1c0042a0"), check("0x55d0c81f9e10")),
    (check("the address 0x804a1c0"), check("the address 0xf7a01b30")),
    (check("1532 ns earlier"), check("12 ns earlier")),
    (check("7.5", "about 10 to 30 ms"), check("91.25", "about 12 to 36 ms")),
    (check("2", "1, as it has 1 compute unit"), check("64", "32, as it has 32 compute units")),
    (check("1", name="scripted/CL_DEVICE_MAX_COMPUTE_UNITS"), check("96", name="scripted/CL_DEVICE_MAX_COMPUTE_UNITS")),
    (check("2147483648", "at least 4294967296"), check("8589934592", "at least 17179869184")),
    (check("262144", name="scripted/CL_DEVICE_LOCAL_MEM_SIZE"),
     check("524288", name="scripted/CL_DEVICE_LOCAL_MEM_SIZE")),
    (check("CL_BUILD_PROGRAM_FAILURE: a.cl:3: x"), check("CL_BUILD_PROGRAM_FAILURE: b.cl:71: y\nz")),
    (check("no file /tmp/a1/x.so"), check("no file C:\\Temp\\b2\\x.dll")),
    (check("0x00000000 in word 0"), check("0x12345678 in word 4001")),
    (check("3 of 1024 words kept their values"), check("77 of 1024 words kept their values")),
    (check("2e1f6c0a-11d2-4b7e-8a90-3c5d7e9f1a2b"), check("90ab12cd-0000-4fff-8123-aabbccddeeff")),
    (check("CL_SUCCESS", "CL_INVALID_VALUE for room for 1 of 2 devices"),
     check("CL_SUCCESS", "CL_INVALID_VALUE or CL_INVALID_DEVICE for room for 7 of 8 devices, which is too little")),
], ids=lambda each: each[3])
def test_what_differs_between_machines_is_left_out(tmp_path, here, there):
    written(tmp_path / "here.txt", [here])
    written(tmp_path / "there.txt", [there])
    assert (tmp_path / "here.txt").read_text() == (tmp_path / "there.txt").read_text()


def test_the_name_of_the_device_is_left_out(known):
    written(known, [check('"Board 7" again')], faults=["has_the_name_in_a_variable"],
            env={"CLCONFORM_FAULT_NAME": "Board 7"})
    assert pin_lines(known)[0] == 'got = "<device>" again'


def test_a_real_driver_gives_the_same_pins_with_other_cores_and_in_another_order(tmp_path):
    for name, threads, order in ("a.txt", 2, []), ("b.txt", 5, ["--seed", "3"]):
        support.run("--quick", "--strict", "--write-baseline", tmp_path / name, *order,
                    env={"POCL_MAX_PTHREAD_COUNT": threads})
    assert pin_lines(tmp_path / "a.txt") == pin_lines(tmp_path / "b.txt") != []


@pytest.mark.parametrize("value", ["fail now", " a\n\u00a0b\x1b[2J\udcff ", "[a-z]?*", "# no comment", "x" * 3000,
                                   "*" * 3000, ""])
def test_any_value_can_be_pinned(known, value):
    written(known, [check(value)])
    assert judged(known, [check("other")]).status == 1


def test_was_and_now_are_in_every_report(known, tmp_path):
    written(known, [check("8192")])
    live = judged(known, [check("17")], "--json", tmp_path / "json", result=False)
    again = support.run("report", tmp_path / "json", "--junit", tmp_path / "xml", "--html", tmp_path / "html")
    for text in live.stdout, again.stdout, (tmp_path / "xml").read_text():
        assert "    was       8192\n    now       17\n" in text
    assert "<dt>Was</dt><dd>8192</dd><dt>Now</dt><dd>17</dd>" in (tmp_path / "html").read_text()
    assert (again.status, again.findings[0]["pin"]["now"]) == (1, "17")


@pytest.mark.parametrize("count", [2, 40, 300])
def test_every_failed_check_with_the_id_is_pinned_in_any_order(known, count):
    checks = [check(f"value {number}") for number in range(count)]
    written(known, checks[:250])
    assert judged(known, checks[:250][::-1]).status == judged(known, checks[:1]).status == 0
    assert judged(known, [*checks, check("one more")]).status == 1


def test_another_test_that_raises_it_is_new(known):
    written(known, [check("1")])
    run = judged(known, [check("1")], second=[check("1")])
    assert [finding["known"] for finding in run.findings] == [True, False]
    assert (run.findings[1]["pin"]["was"], run.findings[1]["pin"]["now"]) == (f"in {FIRST}", f"in {SECOND}")


@pytest.mark.parametrize("pin, status", [
    ("", 0), ("got = *", 0), ("GOT=CL_INVALID_*", 0), ("got = CL_INVALID_VALUE", 0), ("tests = probe", 0),
    ("got = other\n\n# why\n\tgot\t=\tCL_INVALID_VALUE  for  one list\ntests = a,scripted_first b", 0),
    ("blocks = nothing", 0), ("got = CL_INVALID", 1), ("got = * for two lists", 1), (f"tests = {SECOND}", 1),
])
def test_an_author_can_widen_a_pin_or_delete_a_part(known, pin, status):
    known.write_text(f"{ID} fail why\n{pin}\n")
    assert judged(known, [check("CL_INVALID_VALUE", "CL_SUCCESS for one list")]).status == status


@pytest.mark.parametrize("name", ["scripted/CL_*", FIRST])
@pytest.mark.parametrize("action", ["fail", "flaky"])
def test_an_old_entry_gains_a_pin_and_keeps_its_line(known, name, action):
    old = f"# first\n{name}\t{action} ticket 7; got = 3\n# last\n"
    known.write_text(old)
    assert written(known, [check("1")]).status == 0
    assert re.sub(r"(?m)^    .*\n", "", known.read_text()) == old
    assert judged(known, [check("2")]).status == 1
    # A glob is its author's wish for any such id, and a test's name is not.
    assert judged(known, [check("1", name="scripted/CL_OTHER")]).status == (name == FIRST)


def test_an_entry_without_a_pin_still_accepts_any_failure_and_is_counted(known):
    known.write_text(f"{ID} fail why\n    got = 1\nscripted/* flaky TODO\n[type=gpu]\n{ID} fail TODO\n")
    run = judged(known, [check("2")])
    summary = run.result["summary"]
    assert (run.status, summary["unpinned_entries"], summary["todo_reasons"]) == (0, 1, 1)
    assert "1 entry has no pin, and 1 reason still says TODO" in run.stdout


def test_two_entries_may_each_pin_a_part(known):
    known.write_text(f"{ID} fail one cause\n    got = 1\n{ID} fail another\n    got = 2\n")
    assert [judged(known, [check("1"), check(value)]).status for value in "23"] == [0, 1]


@pytest.mark.parametrize("text, cause", [
    ("#\ngot = 1", "goes under an entry"), (f"{ID} fail why\n[]\ngot = 1", "goes under an entry"),
    ("limits skip why\ngot = 1", "says 'skip'"), (f"{ID} fail why\ngot =", "has no value"),
    (f"{ID} fail why\ntests = ,", "has no value"), (f"{ID} fail why\nvalue = 1", "unknown key 'value'"),
    (f"{ID} fail why\ntests = a\n# {ID} fail deleted\ngot = 1", "delete the pin too"),
])
def test_a_wrong_pin_gets_its_line_and_the_cause(known, text, cause):
    known.write_text(text)
    run = judged(known, [])
    assert run.status == 2 and f"known.txt:{len(text.splitlines())}: " in run.stderr and cause in run.stderr


def test_a_changed_failure_is_pinned_anew_and_marked_for_review(known):
    known.write_text(f"{ID} fail ticket 7\n    got = 1\n    tests = {FIRST}\n")
    assert "1 pinned anew. Review" in written(known, [check("2")]).stdout
    assert known.read_text().split("\n")[0].endswith(" TODO: review, the failure changed. ticket 7")
    assert pin_lines(known) == ["got = 2", f"tests = {FIRST}"]


@pytest.mark.parametrize("action, tests", [("flaky", [FIRST, SECOND]), ("fail", [FIRST])])
def test_a_pin_keeps_what_this_run_could_not_show(known, action, tests):
    known.write_text(f"{ID} {action} why\n    got = 1\n    tests = {FIRST}, {SECOND}\n")
    written(known, [check("2")], tests=tests)
    assert pin_lines(known) == ["got = 1", "got = 2", f"tests = {FIRST}, {SECOND}"]


def test_renewing_follows_the_suite_and_keeps_reasons_and_widened_lines(known):
    known.write_text(f"{ID} fail ticket 7\n    got = old words\n    got = 1*\n    tests = probe.gone, {FIRST}\n")
    written(known, [check("12")], "--renew-pins", second=[check("new words")])
    assert known.read_text().startswith(f"{ID} fail ticket 7\n")
    assert pin_lines(known) == ["got = 1*", "got = new words", f"tests = {FIRST}, {SECOND}"]
    assert "needs --write-baseline" in scripted.run([], "--renew-pins").stderr


def test_a_fixed_entry_goes_with_its_pin(known):
    known.write_text(f"{ID} fail why\n    got = 1\n    tests = {FIRST}\n# stays\n")
    assert "delete this line and its pin" in written(known, [], tests=[FIRST]).stdout
    assert known.read_text() == "# stays\n"


def test_a_number_that_changes_from_run_to_run_is_left_open(known, tmp_path):
    options = {"faults": ["parameter_size_shrinks"], "env": {"CLCONFORM_FAULT_COUNTER": tmp_path / "count"}}
    support.run(LIMITS, "--repeat", "2", "--write-baseline", known, **options)
    assert pin_lines(known) == ["got = *", f"tests = {LIMITS}"]


def test_a_folder_is_updated_file_by_file(tmp_path):
    files = {"ours.txt": f"[platform=Portable*, driver=*]\n{ID} fail why\n",
             "theirs.txt": f"[platform=Acme]\n{ID} fail why"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    checks = [check("1"), check("2", name="scripted/CL_NEW")]
    scripted.run(checks, "--write-baseline", tmp_path)
    assert judged(tmp_path, checks).status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(files)
    assert (tmp_path / "theirs.txt").read_text() == files["theirs.txt"]
    assert [line.split()[0] for line in (tmp_path / "ours.txt").read_text().splitlines()[1:]] == [
        ID, "got", "tests", "scripted/CL_NEW", "got", "tests"]

    (tmp_path / "ours.txt").unlink()
    scripted.run(checks, "--write-baseline", tmp_path)
    assert len(pin_lines(tmp_path / "other.txt")) == 4


def test_a_test_that_fails_without_a_finding_is_pinned_too(known):
    test = "probe.fails_like_the_cts"
    support.run(test, FIRST, "100", "--write-baseline", known, program=support.PROBE)
    assert support.run(test, FIRST, "100", "--baseline", known, program=support.PROBE).status == 0
    run = support.run(test, FIRST, "200", "--baseline", known, program=support.PROBE)
    assert run.status == 1
    assert re.search("was .*100 elements differ; now .*200 elements differ", run.test(test)["reason"])


class TestCrashes:
    SMALL, LARGE = ["dies_in_a_context_of_no_devices"], ["dies_in_every_context"]
    TEST = "device_info.context_errors"

    def test_a_known_crash_does_not_hide_one_in_every_call(self, known):
        known.write_text("crash/clCreateContext fail only for 0 devices\n")
        assert support.run(self.TEST, "--write-baseline", known, faults=self.SMALL).status == 0
        assert pin_lines(known)[0].count("SIGSEGV in clCreateContext") == 1
        assert support.run(self.TEST, "timers", "--baseline", known, faults=self.SMALL).status == 0
        run = support.run(self.TEST, "timers", "--baseline", known, faults=self.LARGE)
        assert run.status == 1 and "also blocks" in run.stdout

    def test_it_is_fixed_once_the_tests_of_its_pin_pass(self, known):
        support.run(self.TEST, "--write-baseline", known, faults=self.SMALL)
        for test, state in (self.TEST, "fixed"), (LIMITS, "not_run"):
            assert notes(support.run(test, "--baseline", known, faults=["fixed"])) == [(4, state)]

    def test_one_of_two_in_a_test_can_be_fixed(self, known):
        test = "probe.makes_buffers_in_steps"
        support.run(test, "--write-baseline", known, program=support.PROBE, faults=["dies_making_user_events"])
        run = support.run(test, "--baseline", known, program=support.PROBE, faults=["dies_making_user_events"])
        assert (run.status, notes(run)) == (0, [])
        with known.open("a") as file:
            file.write(f"crash/clCreateBuffer:N_bytes fail why\n    tests = {test}\n")
        run = support.run(test, "--baseline", known, program=support.PROBE, faults=["dies_making_user_events"])
        assert [state for _, state in notes(run)] == ["fixed"]

    def test_the_tests_that_it_blocks_are_pinned(self, known):
        faults = ["fixed", "dies_in_local_memory_size"]
        support.run("device_queries", "--write-baseline", known, faults=faults)
        run = support.run(LIMITS, "--baseline", known, faults=faults)
        assert (run.status, run.findings[0]["pin"]["now"]) == (1, f"also blocks {LIMITS}")
        support.run(LIMITS, "--write-baseline", known, faults=faults)
        assert pin_lines(known)[1:] == ["tests = device_info.device_queries", f"blocks = {LIMITS}"]

    def test_a_pin_holds_for_shards_and_for_a_replay(self, known, tmp_path):
        faults, tests = ["fixed", "dies_in_local_memory_size"], ["device_queries", LIMITS, "extensions.syntax"]
        support.run(*tests, "--write-baseline", known, faults=faults)
        shards = [tmp_path / "1.json", tmp_path / "2.json"]
        for number, path in enumerate(shards, 1):
            support.run(*tests, "--baseline", known, f"--shard={number}/2", "--json", path, faults=faults, result=False)
        merged = support.run("report", *shards)
        assert (merged.status, notes(merged), merged.result["summary"]["todo_reasons"]) == (0, [], 1)
        support.run("info", "--json", tmp_path / "capture", faults=faults, result=False)
        assert support.run(*tests, "--baseline", known, "--replay", tmp_path / "capture").status == 0


class TestOldIds:
    WHOLE = "scripted_in_parts/cl_x"

    def part(self, name, actual="wrong"):
        return check(actual, name=f"{self.WHOLE}:{name}")

    @pytest.mark.parametrize("entry, status", [
        (WHOLE, 0), (f"{WHOLE}:min", 0), ("*/cl_?", 0), (f"{WHOLE}:max", 1), (f"{WHOLE}:mi", 1),
        ("scripted_in_parts/cl", 1)])
    def test_an_id_matches_its_parts(self, known, entry, status):
        known.write_text(f"{entry} flaky why")
        assert judged(known, [self.part("min:long")]).status == status

    def test_not_for_a_rule_that_always_had_parts(self, known):
        known.write_text(f"{ID} flaky why")
        assert judged(known, [check("wrong", name=f"{ID}:code")]).status == 1

    def test_a_pin_names_the_parts(self, known):
        known.write_text(f"{self.WHOLE} fail why")
        written(known, [self.part("max")])
        assert pin_lines(known)[0] == "got = max: wrong"
        assert judged(known, [self.part("max"), self.part("min")]).status == 1

    def test_it_is_fixed_only_if_every_part_was_checked(self, known):
        known.write_text(f"{self.WHOLE} fail why")
        assert notes(judged(known, [self.part("max", "right")], tests=[FIRST])) == [(1, "not_run")]
        assert notes(judged(known, [self.part("max", "right")], second=[self.part("min")])) == []
        assert notes(judged(known, [self.part("max", "right")])) == [(1, "fixed")]

    @pytest.mark.parametrize("entry", ["scripted/OLD_*", "scripted/OLD_ONE", "scripted/*", "scripted_gone/clNew"])
    def test_an_entry_follows_its_finding_to_another_rule(self, known, entry):
        known.write_text(f"{entry} fail ticket 7\n")
        checks = [check("wrong", name="scripted_renamed/clNew")]
        run = judged(known, checks, "--strict")
        assert (run.status, notes(run)) == (0, [(1, "renamed")])
        assert notes(judged(known, [])) == [(1, "fixed")]
        written(known, checks)
        assert re.findall(r"(?m)^(\w\S+) +fail +(.*)", known.read_text()) == [("scripted_renamed/clNew", "ticket 7")]

    @pytest.mark.parametrize("entry", ["scripted/CL_THING", "scripted_gone/clOther"])
    def test_no_other_entry_does(self, known, entry):
        known.write_text(f"{entry} flaky why\n")
        assert judged(known, [check("wrong", name="scripted_renamed/clNew")], "--strict").status == 1
