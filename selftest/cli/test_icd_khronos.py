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


def setUpModule():
    khronos.require()
