"""The tests of test_icd.py, under the Khronos loader."""

import test_icd
from support import khronos


class Khronos(test_icd.OclIcd):
    loader = ("--opencl-library", khronos.LOADER)

    def test_a_broken_driver_in_ocl_icd_filenames_is_named(self):
        self.install("a")
        self.env["OCL_ICD_FILENAMES"] = f"{self.mock('crash-platforms')}:{self.mock('z')}"
        run = self.clconform(test_icd.TEST)
        self.assertEqual(self.verdicts(run), {"liba.so": "pass", "libcrash-platforms.so": "fail", "libz.so": "pass"})
        self.assertIn("(from OCL_ICD_FILENAMES)", run.findings[0]["actual"])

    def test_a_layer_of_the_system_that_crashes_gets_no_driver_blamed(self):
        khronos.require(needs_layers=True)
        self.install("a")
        (self.folder / "broken.lay").write_text(f"{self.mock('crash-constructor')}\n")
        run = self.clconform(test_icd.TEST, env={"OPENCL_LAYER_PATH": self.folder})
        self.assertEqual((run.status, run.finding_ids), (1, {"crash/clGetPlatformIDs"}))
        self.assertIn("libcrash-constructor.so", run.result["layers"])
        self.assertNotIn("liba.so", run.output)


def setUpModule():
    khronos.require()
