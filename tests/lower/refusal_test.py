"""What cannot be lowered or evaluated is an error at the line that asks for it, which is the second of each source."""
from __future__ import annotations

import tempfile
import unittest
from pathlib import Path

from tools import programs

KERNEL = "\n__global__ void k(int* p) {{ {} }}"
REFUSED = [
    ("__device__ int missing();" + KERNEL.format("*p = missing();"), "not defined in this file"),
    ("extern __device__ int missing;" + KERNEL.format("*p = missing;"), "not defined in this file"),
    ("int now(); const int start = now();" + KERNEL.format("*p = start;"), "not a constant"),
    ("__device__ int first;\n__device__ int second = first;", "is not a constant"),
    ("__shared__ int tile;\n__device__ int* where = &tile;", "is not a constant in device code"),
    ("struct Big { char bytes[40000]; };\n__global__ void k(Big) {}", "at most 32764 bytes"),
    (KERNEL.format("char huge[1L << 40]; *p = huge[*p];"), "too large"),
    ("constexpr int spin() { while (true) {} }" + KERNEL.format("constexpr int n = spin(); *p = n;"), "steps"),
    ("constexpr int dive(int n) { return dive(n + 1); }" + KERNEL.format("static_assert(dive(0));"), "deep"),
    ("constexpr int all[2] = {};" + KERNEL.format("static_assert(all[2] == 0);"), "outside the bounds"),
    ("constexpr int* gone() { int n = 1; return &n; }" + KERNEL.format("static_assert(*gone());"), "lifetime"),
    (KERNEL.format("static_assert(1 / 0);"), "divides by zero"),
    (KERNEL.format('asm("wgmma.fence.sync.aligned;");'), "'wgmma.fence.sync.aligned' is not supported"),
    (KERNEL.format('asm("min.xorsign.abs.f32 %0, %0, %0;" : "+f"(*(float*)p));'), "with '.xorsign'"),
    (KERNEL.format('asm("addc.u32 %0, %0, 1;" : "+r"(*p));'), "reads a carry"),
    (KERNEL.format('asm("mov.u32 %0, %%envreg3;" : "=r"(*p));'), "'%envreg3'"),
    (KERNEL.format('asm("add.u32 %0, %0;" : "+r"(*p));'), "too few operands"),
    (KERNEL.format('asm("v_readlane_b32 %0, %0, 1" : "+v"(*p));'), "in 'v_readlane_b32 v"),
    (KERNEL.format('asm("mov.b32 %0, [;" : "=r"(*p));'), "expected a name"),
    (KERNEL.format('asm("ld.u32 %0, [%1];" : "=r"(*p) : "r"(p));'), "does not fit the asm constraint"),
]


class RefusalTest(unittest.TestCase):
    def test_errors_are_located(self) -> None:
        source = Path(self.enterContext(tempfile.TemporaryDirectory())) / "bad.cu"
        for text, message in REFUSED:
            with self.subTest(text):
                source.write_text(text + "\n")
                result = programs.run([programs.WAVECC, "--emit-ir", source, "-o", source.with_suffix(".ir")])
                self.assertEqual(result.returncode, 1, result.stderr)
                self.assertRegex(result.stderr, r"bad\.cu:2:\d+: error: ")
                self.assertIn(message, result.stderr)

    def test_an_endless_constant_is_not_evaluated_for_every_use(self) -> None:
        source = Path(self.enterContext(tempfile.TemporaryDirectory())) / "bad.cu"
        uses = "".join(f"__global__ void k{n}(int* p) {{ constexpr int v = spin({n}); *p = v; }}\n" for n in range(9))
        source.write_text("constexpr int spin(int n) { while (n >= 0) {} return n; }\n" + uses)
        result = programs.run([programs.WAVECC, "--emit-ir", source, "-o", source.with_suffix(".ir")])
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stderr, r"bad\.cu:2:\d+: error: ")
        self.assertEqual(result.stderr.count("steps"), 1, result.stderr)


if __name__ == "__main__":
    unittest.main()
