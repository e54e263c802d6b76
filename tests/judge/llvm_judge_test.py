"""LLVM's wait and hazard passes find nothing to add to our listings, and do find what is cut from them."""
import os
import re
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

from tools import outputs
from tools.judge.llvm_judge import judge, missing_tools
from tools.programs import FURTHER_TARGETS, MAIN_TARGETS, ROOT, WAVECC, all_programs, all_targets, succeed

BENCHMARKS = [program.kernels for program in all_programs() if program.group == "bench"]
# Between them: calls, scratch, spills, 16-bit and matrix arithmetic, lane operations, atomics and the general form.
PROGRAMS = [ROOT / f"tests/programs/{name}.cu" for name in (
    "c/generic_pointers", "c/ieee_divide_and_sqrt", "c/many_uniform_values", "c/recursion_and_function_pointers",
    "c/shifts_and_wide_arithmetic", "convergence/named_barriers", "device/atomics_floating", "device/half_precision",
    "device/math_fast_intrinsics", "device/shuffle_kinds_and_widths", "device/wmma_tiles")]
SPILLED = [ROOT / "bench/attention.cu", ROOT / "tests/programs/c/many_live_values.cu"]
# The other targets share their instructions and hazards with one of these.
ONE_OF_EACH_KIND = [*MAIN_TARGETS, *FURTHER_TARGETS, "gfx908"]


class LlvmJudge(unittest.TestCase):
    def setUp(self) -> None:
        if missing := missing_tools():
            (self.fail if os.environ.get("CI") == "true" else self.skipTest)(f"install {' and '.join(missing)}")
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def listings(self, target: str, sources: Sequence[Path], *flags: str) -> list[Path]:
        listings = [self.folder / f"{source.stem}{''.join(flags)}.s" for source in sources]
        for source, listing in zip(sources, listings):
            succeed([WAVECC, "-S", f"-arch={target}", source, "-o", listing, *flags, *outputs.flags(source)])
        return listings

    def test_nothing_is_missing(self) -> None:
        for target in all_targets():
            with self.subTest(target=target):
                listings = self.listings(target, BENCHMARKS if target in ONE_OF_EACH_KIND else BENCHMARKS[:3])
                if target in ONE_OF_EACH_KIND:
                    listings += self.listings(target, PROGRAMS) + self.listings(target, SPILLED, "-maxrregcount=24")
                findings = judge(target, listings).findings
                self.assertFalse(findings, "\n".join(findings[:5]))

    def test_a_single_cut_or_loosened_line_is_found(self) -> None:
        source = self.folder / "kernel.cu"
        source.write_text("__global__ void k(float* x, float* y) {"
                          "  float v = __shfl_xor_sync(~0u, x[threadIdx.x] + 1, 1);"
                          "  y[threadIdx.x] = __expf(v) * v + __shfl_sync(~0u, v, (int)v);"
                          "}")
        waits = [(r"\ts_waitcnt vmcnt\(0\).*\n", ""), (r"\ts_waitcnt lgkmcnt\(0\)\n", ""), (r"vmcnt\(0\)", "vmcnt(1)")]
        cuts = {"gfx1010": waits, "gfx1030": waits, "gfx1151": waits,
                "gfx1100": [*waits, (r"\ts_waitcnt_depctr .*\n", "")],
                "gfx1201": [(r"\ts_wait_loadcnt .*\n", ""), (r"\ts_wait_kmcnt .*\n", ""), (r"\ts_wait_dscnt .*\n", ""),
                            (r"loadcnt 0x0", "loadcnt 0x1")]}
        for target in ONE_OF_EACH_KIND:
            listing = self.listings(target, [source])[0]
            text = listing.read_text()
            spoilt = []
            for pattern, replacement in cuts.get(target, [*waits, (r"\ts_nop 1\n", "")]):
                self.assertRegex(text, pattern)
                spoilt.append(self.folder / f"cut{len(spoilt)}.s")
                spoilt[-1].write_text(re.sub(pattern, replacement, text, count=1))
            with self.subTest(target=target):
                findings = "\n".join(judge(target, [listing, *spoilt]).findings)
                blamed = set(re.findall(r"^\w+, (\S+\.s):", findings, re.M))
                self.assertEqual(blamed, {path.name for path in spoilt})


if __name__ == "__main__":
    unittest.main()
