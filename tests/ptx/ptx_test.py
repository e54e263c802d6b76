"""PTX on the command line: errors, the code for matrix products, clang's PTX, -ptx, and -arch=sm_NN."""
from __future__ import annotations

import re
import tempfile
import unittest
from pathlib import Path

from bench.ptx import cycle_ratios
from tools.programs import ROOT, WAVECC, all_programs, run, succeed

HEADER = ".version 8.4\n.target sm_80\n.address_size 64\n"
KERNEL = ".entry k(.param .u64 p) {{ .reg .b32 r<4>; .reg .b64 l; .reg .pred q; {} }}"

# Each is on the fourth line of its module.
DAMAGED = [
    (KERNEL.format("wgmma.fence.sync.aligned;"), "'wgmma.fence.sync.aligned' is not supported"),
    (KERNEL.format("add.bf16x2 r0, r1, r2;"), "not supported with '.bf16x2'"),
    (KERNEL.format("cvt.rn.satfinite.e4m3x2.f32 r0, r1, r2;"), "cvt.rn.satfinite.e4m3x2.f32"),
    (KERNEL.format("mbarrier.try_wait.shared.b64 q, [r0], l;"), "mbarrier.try_wait"),
    (KERNEL.format("ld.shared::cluster.u32 r0, [l];"), "'.shared::cluster'"),
    (KERNEL.format("mma.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32 r0, r0, r0, r0;"), "in that shape"),
    (KERNEL.format("txq.num_mipmap_levels.b32 r0, [l];"), "only for its .width"),
    (KERNEL.format("red.shared.add.v2.f32 [r0], {r1, r2};"), "only in global memory"),
    (KERNEL.format("red.global.add.v2.u32 [l], {r1, r2};"), "'.u32'"),
    (KERNEL.format("add.u32 r0, r1, r2, r3;"), "too many operands"),
    (KERNEL.format("add.u32 r0, r1, r4;"), "'r4'"),
    (KERNEL.format("add.u64 r0, l, l;"), "'r0' cannot hold"),
    (KERNEL.format("mov.u32 r0, %envreg3;"), "'%envreg3'"),
    (KERNEL.format("mov.u32 r0, 1 / 0;"), "divides by zero"),
    (KERNEL.format("mov.f32 r0, 0f3f80;"), "8 digits"),
    (KERNEL.format("mov.u32 r0, " + "(" * 1000 + "1;"), "nested too deeply"),
    (KERNEL.format("st.param.u64 [p], l;"), "read-only"),
    (KERNEL.format("bra out; { out: ret; }"), "no label"),
    (KERNEL.format("again: again: ret;"), "defined twice"),
    (KERNEL.format("add.u32 r0 r1, r2;"), "expected ';'"),
    (KERNEL.format("/* ret;"), "no end"),
    (".func f(.reg .b64 x) { ret; } " + KERNEL.format("call f, (r0);"), "does not match"),
    (".extern .func f(); " + KERNEL.format("call f;"), "'f'"),
    (".func f() { call f; exit; } " + KERNEL.format("call f;"), "recursive"),
    (".global .u32 x[2] = {1, 2, 3};", "too many initial values"),
    (".global .u32 x; .const .u32 x;", "conflicts"),
    (".target sm_10, map_f64_to_f32 .global .f64 x;", "map_f64_to_f32"),
    (".global .texref image;", "'.texref'"),
]

GEMM = ROOT / "bench/tensor/half_gemm.cu"


class PtxTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def test_a_module_with_no_doubles_may_ask_to_narrow_them(self) -> None:
        module = self.write("old.ptx", ".version 1.4\n.target sm_10, map_f64_to_f32\n" + KERNEL.format("exit;"))
        self.assertIn("s_endpgm", succeed([WAVECC, "-S", module, "-o", "-"]).stdout)

    def test_damaged_ptx_gets_a_located_error(self) -> None:
        for text, message in DAMAGED:
            with self.subTest(message):
                result = run([WAVECC, "-S", self.write("bad.ptx", HEADER + text), "-o", "-"])
                self.assertEqual(result.returncode, 1, result.stderr)
                self.assertRegex(result.stderr, r"bad\.ptx:4:\d+: error: .*" + re.escape(message))

    def test_a_tiled_product_converts_no_layout_in_its_loop(self) -> None:
        # Two steps of depth, each with eight pairs of products.
        for target, instruction, count in (("gfx1100", "v_wmma", 16), ("gfx942", "v_mfma", 16 * 8)):
            with self.subTest(target):
                listing = succeed([WAVECC, "-S", f"-arch={target}", GEMM, "-o", "-"]).stdout
                self.assertEqual(listing.count(instruction), count)
                self.assertNotIn("scratch_store", listing)
                products = listing[listing.index(instruction):listing.rindex(instruction)]
                self.assertNotRegex(products, r"row_ror|row_xmask|quad_perm")
                # Each of the 48 tiles may have its address shuffled. Shuffling its data would take four times as many.
                self.assertLessEqual(products.count("ds_bpermute"), 48)

    def test_clangs_ptx_gives_the_recorded_outputs(self) -> None:
        for program in all_programs():
            if program.name in ("reduce", "sha256", "irreducible_goto", "generic_pointers"):
                with self.subTest(program.name):
                    self.assertEqual(len(cycle_ratios(program, ["gfx1100"])), 1)

    def test_module_text_holds_the_code(self) -> None:
        source = self.write("k.cu", "__global__ void k(int* p) { *p = 1; }")
        text, direct, indirect = (self.folder / name for name in ("k.ptx", "direct", "indirect"))
        succeed([WAVECC, "-ptx", "-arch=gfx1100,gfx906", source, "-o", text])
        self.assertRegex(text.read_text(), r"\A// wavecc module text 1\n[A-Za-z0-9+/=\n]+\Z")
        for goal in (["-cubin", "-arch=gfx906"], ["-fatbin", "-arch=gfx1100,gfx906"]):
            succeed([WAVECC, *goal, source, "-o", direct])
            succeed([WAVECC, *goal, text, "-o", indirect])
            self.assertEqual(direct.read_bytes(), indirect.read_bytes())
        self.assertIn("does not hold", run([WAVECC, "-cubin", "-arch=gfx942", text, "-o", indirect]).stderr)

    def test_an_older_architecture_sets_the_macros(self) -> None:
        source = self.write("k.cu", "macros __CUDA_ARCH__ __CUDA_ARCH_LIST__")
        for flags, wanted in (("", "800 800"), ("-arch=sm_61", "610 610"), ("-arch=sm_90a", "800 800"),
                              ("-arch=compute_60 -code=sm_70", "600 600"), ("-arch=gfx906 -arch=sm_75", "750 750"),
                              ("-gencode arch=compute_70,code=sm_75 -gencode arch=compute_52,code=sm_52",
                               "700 520,700")):
            with self.subTest(flags):
                self.assertIn(f"macros {wanted}\n", succeed([WAVECC, "-E", "--genco", *flags.split(), source]).stdout)

    def test_a_program_may_define_what_its_architecture_lacks(self) -> None:
        source = self.write("k.cu", """#include <cuda_fp16.h>
            static_assert(__CUDA_ARCH_LIST__ == 520);
            #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
            __device__ double atomicAdd(double* address, double value) { return *address += value; }
            __device__ __half atomicAdd(__half* address, __half value) { return *address = value; }
            __device__ __half2 atomicAdd(__half2* address, __half2 value) { return *address = value; }
            __device__ int __dp4a(int a, int b, int c) { return a + b + c; }
            #endif
            __global__ void k(double* p, __half* h, __half2* g) {
              atomicAdd(p, (double)__dp4a(1, 2, 3)), atomicAdd(h, h[1]), atomicAdd(g, g[1]);
            }""")
        succeed([WAVECC, "-c", "-arch=sm_52", source, "-o", self.folder / "k.o"])


if __name__ == "__main__":
    unittest.main()
