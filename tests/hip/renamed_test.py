"""CUDA programs, turned into HIP by renaming alone, must print their recorded outputs.

With --all, this takes every benchmark and application in place of a few.
"""
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from tools import outputs
from tools.programs import BUILD, all_programs, succeed

TARGETS = ["gfx1100", "gfx1030"]
FEW = {"reduce", "radix_sort", "transformer_block"}
GROUPS = {"bench", "large", "apps"}
TAKES_ALL = "--all" in sys.argv
RENAMINGS = [(r"<cuda_(runtime|runtime_api|fp16|bf16)\.h>", r"<hip/hip_\1.h>"),
             (r"<cooperative_groups\.h>", "<hip/hip_cooperative_groups.h>"),
             (r"\bcudaDeviceProp\b", "hipDeviceProp_t"),
             (r"\bcudaDevAttr", "hipDeviceAttribute"),
             (r"\bcuda(?=[A-Z])", "hip"),
             (r"\b__nv_bfloat16", "__hip_bfloat16"),
             (r"\b__CUDA_ARCH__\b", "__HIP_DEVICE_COMPILE__")]


def renamed(text):
    for pattern, replacement in RENAMINGS:
        text = re.sub(pattern, replacement, text)
    return "#include <hip/hip_runtime.h>\n" + text


class Renamed(unittest.TestCase):
    def test_each_prints_what_it_did(self):
        programs = [each for each in all_programs() if each.group in GROUPS and (TAKES_ALL or each.name in FEW)]
        self.assertGreaterEqual(len(programs), len(FEW))
        for program in programs:
            with self.subTest(program.name), tempfile.TemporaryDirectory() as scratch:
                folder = Path(shutil.copytree(program.source.parent, Path(scratch, "sources")))
                for source in [*folder.glob("*.cu"), *folder.glob("*.h")]:
                    source.write_text(renamed(source.read_text()))
                executable = Path(scratch, "program")
                succeed([BUILD / "nvcc-bin/hipcc", *(f"--offload-arch={target}" for target in TARGETS),
                         folder / program.source.name, "-o", executable, *outputs.flags(program.source)])
                for target in TARGETS:
                    program.check(executable, target, {})


if __name__ == "__main__":
    sys.argv = [argument for argument in sys.argv if argument != "--all"]
    unittest.main()
