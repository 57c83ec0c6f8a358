"""The fault layer and the reference implementation, under the Khronos loader."""

import unittest

import support
import test_reference
from support import khronos

LOADER = ("--opencl-library", khronos.LOADER, "--icd", support.POCL_ICD)


class Layers(unittest.TestCase):
    def test_a_fault_gives_its_finding_alone(self):
        run = support.run(*LOADER, "device_info.limits", faults="fixed,parameter_size_one_short")
        self.assertEqual((run.status, run.finding_ids), (1, {"limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE"}), run.output)

    def test_every_test_passes_on_the_reference(self):
        run = support.run(*LOADER, test_reference.SUITE, "--device", "0:0", faults="reference",
                          env=test_reference.TWO_DEVICES)
        self.assertEqual((run.status, {test["status"] for test in run.tests}), (0, {"pass"}), run.output)


def setUpModule():
    khronos.require(needs_layers=True)
