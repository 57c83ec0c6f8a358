"""A run can always be stopped, and leaves no process behind."""

import contextlib
import fcntl
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import support
from support import fickle
from support.fickle import told
from support.processes import children_of, is_running, wait_until
from support.results import ResultTest, one_device

GREEN = "extensions.syntax"


class ProcessTest(ResultTest):
    @contextlib.contextmanager
    def started(self, *arguments, driver=None, stdout=subprocess.DEVNULL, program=support.CLCONFORM):
        env = support.environment("fixed,does_as_it_is_told", driver)
        with subprocess.Popen([program, *arguments], env=env, cwd=self.folder, stdout=stdout,
                              stderr=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.kill()

    def summary(self):
        return json.loads(self.read("json"))["summary"]


class StalledOutputs(ProcessTest):
    def full_pipe(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
        return writer

    def assert_stops(self, process, number):
        process.send_signal(number)
        self.assertEqual(process.wait(60), 128 + number)
        self.assertEqual((self.summary()["exit_status"], self.summary()["verdict"]), (128 + number, "incomplete"))
        (self.folder / "json").unlink()

    def test_a_pipe_that_nobody_opens(self):
        os.mkfifo(self.folder / "pipe")
        for number in signal.SIGINT, signal.SIGTERM:
            with self.started(GREEN, "--json", "json", "--html", "pipe") as process:
                wait_until((self.folder / "json").exists)
                self.assert_stops(process, number)

    def test_a_pipe_that_nobody_reads(self):
        self.save("result", one_device())
        name = f"/proc/{os.getpid()}/fd/{self.full_pipe()}"
        for command in [GREEN], [GREEN, "--in-process"], ["report", "result"]:
            with self.started(*command, "--json", "json", "--html", name) as process:
                wait_until((self.folder / "json").exists)
                self.assert_stops(process, signal.SIGTERM)

    def test_a_console_that_nobody_reads(self):
        with self.started(GREEN, "--json", "json", stdout=self.full_pipe()) as process:
            wait_until(lambda: children_of(process.pid))
            self.assert_stops(process, signal.SIGTERM)


class Baselines(ProcessTest):
    def test_a_bad_one_is_refused_without_waiting_for_the_driver(self):
        self.save("known.txt", "a/b fail a reason\nc/d mend a reason\n")
        self.save("json", "an earlier result")
        arguments = GREEN, "--baseline", "known.txt", "--json", "json", "--timeout", "600"
        with self.started(*arguments, driver=told("clGetDeviceIDs", "hang")) as process:
            self.assertEqual(process.wait(60), 2)
        self.assertEqual(self.read("json"), "an earlier result")

    def test_the_wait_for_one_from_a_pipe_can_be_interrupted(self):
        os.mkfifo(self.folder / "known.txt")
        for baseline in "known.txt", ".":
            with self.started(GREEN, "--baseline", baseline) as process, open(self.folder / "known.txt", "wb"):
                self.assertEqual(children_of(process.pid), [])
                process.terminate()
                self.assertEqual(process.wait(60), -signal.SIGTERM)


class Leftovers(ProcessTest):
    def driver(self, actions):
        return told("clCreateContext", actions, children=self.folder / self.save("children", ""))

    def children(self):
        return self.read("children").split()

    def assert_none_is_left(self):
        self.assertEqual(len(self.children()), 2)
        wait_until(lambda: not any(map(is_running, self.children())))

    def test_however_the_worker_ends(self):
        for end, arguments in ("", []), (" crash", []), (" flood", []), ("", ["--in-process"]):
            with self.subTest(end=end, arguments=arguments):
                with self.started("context_and_queue", *arguments, driver=self.driver(f"child daemon{end}")) as process:
                    self.assertEqual(process.wait(120), 1 if end else 0)
                self.assert_none_is_left()

    def test_however_the_supervisor_ends(self):
        for number in signal.SIGTERM, signal.SIGQUIT, signal.SIGKILL:
            driver = self.driver("child daemon hang")
            with self.subTest(number), self.started("context_and_queue", driver=driver) as run:
                wait_until(lambda: len(self.children()) == 2)
                run.send_signal(number)
                self.assert_none_is_left()

    def test_a_supervisor_that_is_killed_as_its_worker_starts(self):
        for _ in range(10):
            with self.started(GREEN, driver=told("clGetDeviceIDs", "hang")) as process:
                while not (children := children_of(process.pid)):
                    self.assertIsNone(process.poll())
            wait_until(lambda started=children: not any(map(is_running, started)))

    def test_a_reader_that_the_shell_started_is_spared(self):
        line = f'exec 3> >(sleep 1; cat > copy; touch done); exec "$0" {GREEN} --in-process --json /dev/fd/3'
        with self.started("-c", line, support.CLCONFORM, program="bash") as process:
            self.assertEqual(process.wait(120), 0)
        wait_until((self.folder / "done").exists)
        self.assertEqual(json.loads(self.read("copy"))["schema"], 1)


class Disturbances(ProcessTest):
    def test_the_program_is_removed_during_the_run(self):
        copy = shutil.copy(support.PROBE, self.folder / "copy")
        run = fickle.run("has_a_peer", "--repeat", "2", program=copy, env=told("clCreateContext", "remove", file=copy))
        self.assertEqual((run.status, run.processes, Path(copy).exists()), (0, 4, False), run.output)

    def test_time_in_which_the_supervisor_is_stopped_is_not_the_drivers(self):
        driver = told("clCreateContext", "child hang", children=self.folder / self.save("children", ""))
        with self.started("context_and_queue", "--timeout", "6", "--json", "json", driver=driver) as process:
            wait_until(lambda: self.read("children"))
            process.send_signal(signal.SIGSTOP)
            time.sleep(6.5)
            process.send_signal(signal.SIGCONT)
            time.sleep(0.5)
            process.terminate()
            process.wait(60)
        self.assertEqual(self.summary()["timeout"], 0)
