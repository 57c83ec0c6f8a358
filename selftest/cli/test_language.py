"""What a finding's id does not show: the overload that is named, the claims that still run, and valid SPIR-V."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import support


def device_of(run):
    return run.result["platforms"][0]["devices"][0]


class Search(unittest.TestCase):
    def test_the_failing_overload_is_named(self):
        for fault, overload in [
            ("one_half_overload_does_not_link", "half8 hypot(half8, half8)"),
            ("overload_missing_without_a_log", "uint atom_xor(local uint*, uint)"),
        ]:
            with self.subTest(fault):
                findings = support.run("language_overloads", faults=["fixed", fault]).findings
                self.assertEqual([finding["expected"] for finding in findings], [f"this builds: {overload}"])

    def test_the_finding_counts_what_it_hides(self):
        (finding,) = support.run("language_overloads", faults="fixed,halves_only_claimed").findings
        self.assertRegex(finding["actual"], r"\(\d+ more fail\) \(\d{4} more went unchecked\)$")

    def test_the_other_claims_run_after_a_crash(self):
        run = support.run("language_samples", faults="fixed,compiler_crashes_on_one_claim")
        self.assertEqual(len(run.findings), 1)
        exercised = device_of(run)["extension_coverage"]["exercised"]
        self.assertIn("cl_khr_local_int32_base_atomics", exercised)
        self.assertNotIn("cl_khr_local_int32_extended_atomics", exercised)


class Modules(unittest.TestCase):
    def test_the_extension_is_exercised_only_through_its_function(self):
        for fault, exercised in [
            ("runs_every_spirv", ["cl_khr_il_program"]),
            ("runs_spirv_without_the_extension_function", []),
        ]:
            with self.subTest(fault):
                run = support.run("il_modules", faults=["fixed", fault])
                self.assertEqual(device_of(run)["extension_coverage"]["exercised"], exercised)

    def test_every_module_is_valid(self):
        for fault in ["runs_every_spirv", "runs_spirv_with_32_bits"]:
            with self.subTest(fault), tempfile.TemporaryDirectory() as folder:
                support.run("il_modules", faults=["fixed", fault], env={"CLCONFORM_MODULE_FOLDER": folder})
                self.validate(folder, [f"1.{minor}" for minor in range(7)])
                embedded = "embedded" if "32" in fault else ""
                oldest = min(Path(folder).iterdir())
                subprocess.run(["spirv-val", "--target-env", f"opencl1.2{embedded}", oldest], check=True)

    def test_the_modules_of_extensions_are_valid(self):
        with tempfile.TemporaryDirectory() as folder:
            support.run("il_extensions", faults="fixed,runs_spirv_extensions", env={"CLCONFORM_MODULE_FOLDER": folder})
            self.validate(folder, ["1.0", "1.1"])

    def validate(self, folder, versions):
        modules = [(module.name.split("-")[0], module) for module in Path(folder).iterdir()]
        self.assertEqual(sorted({version for version, _ in modules}), versions)
        for version, module in modules:
            subprocess.run(["spirv-val", "--target-env", f"spv{version}", module], check=True)
