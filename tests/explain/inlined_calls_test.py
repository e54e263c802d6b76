"""With -lineinfo, inlined code keeps its chain of calls: in DWARF, in the checker's reports and in profiles."""
import re
import unittest

from tools.programs import BUILD, WAVECC, run, succeed
from tools.scratch import ScratchTest

HEADER = """__device__ inline void put(float* x, int i) {
  x[i] = 7.5f;
}
"""
SOURCE = """#include "k.h"
__device__ void put_next(float* x, int i) {
  put(x, i + 1);
}
template <class T> __global__ void fill(T* x, int i) {
  x[0] = expf(x[1]);
  put_next(x, i);
}
template __global__ void fill(float*, int);
"""


class InlinedCalls(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("k.h", HEADER)
        self.write("k.cu", SOURCE)
        self.code = self.folder / "k.hsaco"
        succeed([WAVECC, "--genco", "-lineinfo", "-arch=gfx1100", self.folder / "k.cu", "-o", self.code])

    def launch(self, index, *options):
        result = run([BUILD / "bin/waverun", self.code, "fill", "--grid=1", "--block=1", "f32[8]", f"i32:{index}",
                      *options], {"WAVECC_DEVICE": "emu", "WAVECC_CHECK": "1"})
        return (result.stdout + result.stderr).replace(f"{self.folder}/", "")

    def frames(self, pattern):
        address = re.findall(pattern + r".*// (\w+):", succeed(["llvm-objdump-22", "-d", self.code]).stdout)[-1]
        lines = succeed(["llvm-symbolizer-22", "--output-style=GNU", "-e", self.code, f"0x{address}"])
        return lines.stdout.replace(f"{self.folder}/", "").splitlines()

    def test_llvm_reads_the_chain(self):
        succeed(["llvm-dwarfdump-22", "--verify", self.code])
        self.assertEqual(self.frames("global_store"), ["put(float*, int)", "k.h:2", "put_next(float*, int)", "k.cu:3",
                                                       "void fill<float>(float*, int)", "k.cu:7"])
        self.assertEqual(self.frames("v_exp_f32"), ["void fill<float>(float*, int)", "k.cu:6"])

    def test_a_report_has_the_chain_and_the_kernels_name(self):
        self.assertRegex(self.launch(7), r"in kernel void fill<float>\(float\*, int\), .*\n  at k.h:2, .*\n"
                                         r"  called from k.cu:3\n  called from k.cu:7\n")

    def test_a_profile_counts_callees_under_their_calls(self):
        rows = {label: int(count) for count, label in re.findall(r"^ +(\d+) .*\d  ( *k\.\w+:\d+)",
                                                                 self.launch(2, "--profile"), re.M)}
        self.assertIn("k.cu:7,  k.cu:3,    k.h:2", ",".join(rows))
        self.assertGreaterEqual(rows["k.cu:7"], rows["    k.h:2"])

    def test_the_page_replaces_no_array_of_its_launch(self):
        array = self.folder / "x.npy"
        succeed([BUILD / "bin/waverun", self.code, "fill", "--grid=1", "--block=1", f"out:{array}:f32[8]", "i32:1"])
        before = array.read_bytes()
        result = run([BUILD / "bin/waveisa", "html", self.folder / "k.cu", "-o", array, "--", "fill", "--grid=1",
                      "--block=1", f"in:{array}", "i32:1"])
        self.assertEqual((result.returncode, array.read_bytes()), (1, before))


if __name__ == "__main__":
    unittest.main()
