"""A vendor's own suite, built against the installed CMake package."""

import re
import tempfile
import unittest
from pathlib import Path

import support
from support import vendor

FAILING_TEST = """#include "harness.h"
RULE({name}_rule, .level = MUST, .spec = "api#valid-usage", .text = "It holds.");
PLATFORM_TEST({name}, .summary = "Fails")
{{
    check_that({name}_rule, "subject", false, "this", text("%u %#x %.2s", FROM_THE_PROJECT, 255U, "abc"));
    return TEST_PASS;
}}
"""


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="clconform-")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        done = vendor.cmake("--install", support.BUILD_DIR, "--prefix", cls.folder / "first")
        assert done.returncode == 0, done.stdout
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved elsewhere")
        # Objects that were built with one compiler's sanitizers need its libraries.
        commands = (support.BUILD_DIR / "CMakeCache.txt").read_text()
        cls.compiler = "-DCMAKE_C_COMPILER=" + re.search(r"^CMAKE_C_COMPILER:\w+=(.*)", commands, re.MULTILINE)[1]

    def project(self, commands, languages="C"):
        source = self.folder / self.id().rpartition(".")[2] / "a project"
        (source / "tests").mkdir(parents=True, exist_ok=True)
        (source / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.18)\nproject(acme {languages})\n"
                                               f"find_package(clconform 0.1 REQUIRED)\n{commands}\n")
        for name in ("one", "two", "three"):
            (source / "tests" / f"{name}.c").write_text(FAILING_TEST.format(name=name))
        return source

    def build(self, source, *options):
        vendor.build(source, source / "build", self.prefix, self.compiler, *options)
        return source / "build"

    def names(self, program):
        return set(support.run("--list", result=False, program=program).stdout.split())

    def test_the_example_runs_beside_the_built_in_suites(self):
        program = self.build(self.prefix / "share/clconform/examples/vendor_suite") / "acme-conform"
        self.assertEqual(self.names(program), self.names(support.CLCONFORM) | {"acme.recording"})
        run = support.run("acme", program=program)
        self.assertEqual((run.status, run.test("acme.recording")["status"]), (0, "pass"), run.output)
        run = support.run("acme", program=program, faults="command_buffers_run_nothing")
        self.assertEqual(run.finding_ids, {"acme_recorded_copy_runs/clCommandCopyBufferKHR"}, run.output)
        self.assertRegex(run.findings[0]["source"], r"^recording\.c:\d+$")

    def test_the_package_names_no_folder_of_the_build(self):
        for file in self.prefix.glob("lib*/**/cmake/clconform/*"):
            for folder in (support.SOURCE_DIR, support.BUILD_DIR, self.folder):
                self.assertNotIn(str(folder), file.read_text(), file)

    def test_several_suites_and_programs_in_an_older_standard(self):
        build = self.build(self.project("""
            find_package(clconform REQUIRED)
            set(CMAKE_C_STANDARD 99)
            add_library(sdk INTERFACE)
            target_compile_definitions(sdk INTERFACE FROM_THE_PROJECT=7U)
            clconform_add_executable(both SUITE first SOURCES tests/one.c tests/two.c
                                          SUITE second SOURCES tests/three.c)
            target_link_libraries(both sdk)
            clconform_add_executable(other SUITE third SOURCES tests/one.c)
            target_sources(other PRIVATE tests/two.c)
            target_link_libraries(other PRIVATE sdk)"""), "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS=-Werror")
        built_in = self.names(support.CLCONFORM)
        self.assertEqual(self.names(build / "both") - built_in, {"first.one", "first.two", "second.three"})
        self.assertEqual(self.names(build / "other") - built_in, {"third.one", "third.two"})
        [finding] = support.run("second", program=build / "both").findings
        self.assertEqual((finding["source"], finding["actual"]), ("tests/three.c:5", "7 0xff ab"))

    def test_a_strict_release_build_of_a_project_that_names_no_language(self):
        source = self.project("clconform_add_executable(strict SUITE acme SOURCES tests/one.c)", languages="NONE")
        build = self.build(source, "-DCMAKE_BUILD_TYPE=Release",
                           "-DCMAKE_C_FLAGS=-DFROM_THE_PROJECT=7U -Wall -Wextra -Wpedantic -Werror",
                           "-DCMAKE_C_STANDARD=23", "-DCMAKE_C_EXTENSIONS=OFF")
        self.assertEqual(support.run("acme", program=build / "strict").finding_ids, {"one_rule/subject"})

    def test_a_wrong_call_gets_the_usage(self):
        for arguments in ("", "SOURCES tests/one.c", "SUITE acme", "SUITE acme SOURCES",
                          "SUITE a.b SOURCES tests/one.c", "SUITE acme SOURCES tests/one.c SUITE second"):
            source = self.project(f"clconform_add_executable(program {arguments})")
            done = vendor.configure(source, source / "build", self.prefix, self.compiler)
            self.assertNotEqual(done.returncode, 0, arguments)
            self.assertIn("Use clconform_add_executable(PROGRAM SUITE NAME", done.stdout)
