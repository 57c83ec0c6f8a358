"""--icd, and drivers that crash as they load, under the system's ocl-icd."""

import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import support

MOCKS = support.BUILD_DIR / "selftest" / "mock_icd"
TEST = "device_info.platform_profile"


class WithMocks(unittest.TestCase):
    loader = ()

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="clconform-"))
        self.addCleanup(shutil.rmtree, self.folder)
        self.vendors, self.temporary, self.log = (self.folder / name for name in ("vendors", "tmp", "loads"))
        self.vendors.mkdir()
        self.temporary.mkdir()
        self.env = {"OCL_ICD_VENDORS": f"{self.vendors}/", "TMPDIR": self.temporary, "MOCK_ICD_LOG": self.log}

    def mock(self, behaviour):
        return shutil.copy(MOCKS / "libmock_icd.so", self.folder / f"lib{behaviour}.so")

    def install(self, *behaviours):
        for old in self.vendors.iterdir():
            old.unlink()
        for behaviour in behaviours:
            (self.vendors / f"{behaviour}.icd").write_text(f"{self.mock(behaviour)}\n")

    def clconform(self, *arguments, env=None, **options):
        run = support.run(*self.loader, *arguments, env={**self.env, **(env or {})}, **options)
        self.assertEqual(list(self.temporary.iterdir()), [])
        return run

    def verdicts(self, run):
        return {platform["name"]: platform["verdict"] for platform in run.result["platforms"]}


class OclIcd(WithMocks):
    def test_icd_loads_that_driver_alone(self):
        self.install("installed")
        built = self.mock("built with spaces")
        (self.folder / "saved.icd").write_bytes(f"\ufeff{built}\r\n".encode())
        self.env["OCL_ICD_FILENAMES"] = self.mock("extra")
        for argument in built, built.name, "saved.icd":
            run = self.clconform("--icd", argument, TEST, cwd=self.folder)
            self.assertEqual((run.status, self.verdicts(run)), (0, {built.name: "pass"}), run.output)
        self.assertEqual(set(self.log.read_text().splitlines()), {built.name})

    def test_icd_runs_a_real_driver_in_a_worker_and_in_process(self):
        for more in (), ("--in-process",):
            run = self.clconform("--icd", support.POCL_ICD, "device_info.device_version", *more)
            self.assertEqual(run.status, 0, run.output)
            self.assertEqual(list(self.verdicts(run)), ["Portable Computing Language"])

    def test_a_driver_that_does_not_load_gets_its_reason(self):
        self.install("installed")
        (self.folder / "text.so").write_text("not a library\n" * 20)
        (self.folder / "empty.icd").touch()
        for argument, reason in [
            (self.folder / "missing.so", "No such file"),
            (self.folder / "missing.icd", "No such file"),
            (self.folder / "empty.icd", "names no library"),
            (self.folder / "text.so", "invalid ELF header"),
            (self.folder, "is a folder"),
            (MOCKS / "libmock_icd_unresolved.so", "undefined symbol: symbol_of_a_forgotten_file"),
            ("libm.so.6", "does not export clGetExtensionFunctionAddress"),
            (self.mock("refuse-platforms"), "clIcdGetPlatformIDsKHR gives CL_OUT_OF_HOST_MEMORY"),
            (self.mock("refuse-suffix"), "CL_PLATFORM_ICD_SUFFIX_KHR with CL_INVALID_VALUE"),
        ]:
            with self.subTest(reason):
                run = self.clconform("--icd", argument, TEST)
                self.assertEqual(run.status, 2, run.output)
                self.assertIn(reason, run.stderr)
                self.assertNotIn("no OpenCL platform", run.output)

    def test_icd_names_a_driver_that_crashes(self):
        run = self.clconform("--icd", self.mock("crash-constructor"))
        self.assertEqual((run.status, self.verdicts(run)), (1, {"libcrash-constructor.so": "fail"}), run.output)
        self.assertEqual([finding["id"] for finding in run.findings], ["crash/clGetPlatformIDs"])

    def test_a_broken_driver_is_named_and_the_others_are_tested(self):
        for behaviour, finding, how in [
            ("crash-constructor", "crash/clGetPlatformIDs", "SIGSEGV"),
            ("exit-constructor", "crash/clGetPlatformIDs", "exited with status 0"),
            ("crash-platforms", "crash/clGetPlatformIDs", "SIGSEGV"),
            ("hang-platforms", "timeout/clGetPlatformIDs", "stopped after 2 s"),
            ("crash-suffix", "crash/clGetPlatformIDs", "SIGSEGV"),
            ("crash-devices", "crash/clGetDeviceIDs", "SIGSEGV"),
        ]:
            with self.subTest(behaviour):
                self.install("a", behaviour, "z")
                run = self.clconform(TEST, "--timeout", "2" if "hang" in behaviour else "60")
                self.assertEqual(run.status, 1, run.output)
                verdicts = {"liba.so": "pass", f"lib{behaviour}.so": "fail", "libz.so": "pass"}
                self.assertEqual(self.verdicts(run), verdicts)
                self.assertEqual([each["id"] for each in run.findings], [finding])
                self.assertIn(how, run.findings[0]["actual"])

    def test_the_finding_names_the_file_and_a_baseline_can_accept_it(self):
        self.install("crash-constructor", "exit-platforms")
        shutil.copy(support.POCL_ICD, self.vendors)
        run = self.clconform(TEST, "device_info.device_version")
        self.assertEqual((run.status, len(run.findings)), (1, 2))
        self.assertIn(f"libcrash-constructor.so (from {self.vendors}/crash-constructor.icd)", run.findings[0]["actual"])
        self.assertEqual(run.result["platforms"][0]["devices"][0]["verdict"], "pass")
        self.assertEqual(self.clconform(TEST, "--device", "0:0").status, 0)
        baseline = self.folder / "known.txt"
        baseline.write_text("[platform=lib*.so]\ncrash/clGetPlatformIDs fail no such hardware here\n")
        self.assertEqual(self.clconform(TEST, "device_info.device_version", "--baseline", baseline).status, 0)

    def test_a_hidden_file_counts_as_it_does_for_the_loader(self):
        self.install("a", "crash-platforms")
        (self.vendors / "a.icd").rename(self.vendors / ".a.icd")
        (self.vendors / "z.ICD").write_text(f"{self.mock('z')}\n")
        self.assertEqual(self.verdicts(self.clconform(TEST)), {"liba.so": "pass", "libcrash-platforms.so": "fail"})

    def test_icd_finds_an_installed_file_by_its_name(self):
        self.install("a", "z")
        run = self.clconform("--icd", "z.icd", TEST, env={"OPENCL_VENDOR_PATH": self.vendors})
        self.assertEqual(self.verdicts(run), {"libz.so": "pass"})

    def test_the_systems_layers_are_named_before_those_of_the_variable(self):
        self.install("a")
        for name in "2", "1":
            (self.folder / f"{name}.lay").write_text(f"lib{name}.so\n")
        run = self.clconform(TEST, env={"OPENCL_LAYER_PATH": self.folder, "OPENCL_LAYERS": "lib3.so"})
        self.assertEqual(run.result["layers"], "lib1.so:lib2.so:lib3.so")

    def test_of_two_drivers_that_clash_one_is_tested(self):
        self.install("rival1", "rival2")
        run = self.clconform(TEST)
        self.assertEqual(self.verdicts(run), {"librival1.so": "pass", "librival2.so": "fail"})
        self.assertIn(f"which loads alone, together with {self.folder}/librival1.so", run.findings[0]["actual"])

    def test_healthy_drivers_are_loaded_once(self):
        self.install("a", "z")
        self.assertEqual(self.clconform(TEST).status, 0)
        self.assertEqual(sorted(self.log.read_text().split()), ["liba.so", "libz.so"])

    def test_an_interrupt_leaves_no_file(self):
        self.install("crash-constructor", "hang-devices")
        command = [support.CLCONFORM, *self.loader, TEST]
        with subprocess.Popen(command, env=support.environment(env=self.env), stdout=subprocess.DEVNULL) as process:
            deadline = time.monotonic() + 60
            while not list(self.temporary.glob("*/1.icd")) and time.monotonic() < deadline:
                time.sleep(0.01)
            self.assertTrue(list(self.temporary.iterdir()))
            process.send_signal(signal.SIGINT)
        self.assertEqual((process.returncode, list(self.temporary.iterdir())), (130, []))


class Misuse(WithMocks):
    def test_a_loader_is_no_driver(self):
        run = self.clconform("--icd", "libOpenCL.so.1", TEST)
        self.assertEqual(run.status, 2)
        self.assertIn("--opencl-library", run.stderr)

    def test_a_loader_that_crashes_gets_no_driver_blamed(self):
        self.install("a")
        run = self.clconform("--opencl-library", self.mock("crash-constructor"), TEST)
        self.assertEqual((run.status, len(run.findings)), (1, 1))
        self.assertNotIn("liba.so", run.output)

    def test_another_driver_is_never_tested_in_its_place(self):
        run = self.clconform("--opencl-library", MOCKS / "libmock_icd_without_loader.so", "--icd", self.mock("a"), TEST)
        self.assertEqual((run.status, run.tests), (2, []))
        self.assertIn("ignored --icd", run.stderr)

    def test_ocl_icd_vendors_may_name_a_file_of_the_vendor_folder(self):
        self.install("crash-platforms", "z")
        run = self.clconform(TEST, env={"OCL_ICD_VENDORS": "crash-platforms.icd", "OPENCL_VENDOR_PATH": self.vendors})
        self.assertEqual(self.verdicts(run), {"libcrash-platforms.so": "fail"})

    def test_ocl_icd_wants_the_extension_listed(self):
        self.assertIn("does not list cl_khr_icd", self.clconform("--icd", self.mock("refuse-extension")).stderr)
