"""Atomics on vectors and on 16 bytes give way to a program's own, and are refused where no lock could serve."""
import unittest

from tools.scratch import ScratchTest

OWN = """
__device__ float2 atomicAdd(float2* address, float2) { asm("trap;"); return *address; }
template <class T> __device__ T atomicExch(T* address, const T&) { asm("trap;"); return *address; }
__global__ void k(float2* two, uint4* four) { atomicAdd(two, two[1]); atomicExch(four, four[1]); }
"""


class WideAtomics(ScratchTest):
    def test_the_programs_own_overloads_win(self) -> None:
        self.wavecc("--emit-ir", self.write("k.cu", OWN), "-o", "k.ir")
        self.assertIn(b"trap", self.read("k.ir"))
        self.assertNotIn(b"atomic_", self.read("k.ir"))

    def test_refusals_are_located(self) -> None:
        cases = {"atomicExch_system(aligned, *aligned)": "would not see", "atomicExch(loose, *loose)": "no matching"}
        for call, message in cases.items():
            with self.subTest(call):
                self.write("k.cu", "struct Loose { long a, b; };\n"
                                   f"__global__ void k(uint4* aligned, Loose* loose) {{ {call}; }}")
                errors = self.wavecc("--genco", "k.cu", status=1).stderr
                self.assertIn(message, errors)
                self.assertRegex(errors, r"^k\.cu:2:")


if __name__ == "__main__":
    unittest.main()
