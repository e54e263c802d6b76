"""Whole HIP programs, hipcc's command lines, and the errors for what HIP and assembly cannot have."""
import re
import tempfile
import unittest
from pathlib import Path

from tools.programs import BUILD, ROOT, WAVECC, run, succeed

HIPCC = BUILD / "nvcc-bin/hipcc"
PROGRAMS = ROOT / "tests/hip/programs"


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.output = self.folder / "output"

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def printed_on(self, target):
        return succeed([self.output], {"WAVECC_DEVICE": f"emu:{target}", "WAVECC_CHECK": "1"}).stdout


class Programs(InFolder):
    def test_the_language_on_both_sizes_of_wave(self):
        succeed([HIPCC, "-Wall", "--offload-arch=gfx1100", PROGRAMS / "language.cc", "-o", self.output])
        for target, device in [("gfx1100", "11.0 32"), ("gfx90a", "9.0 64")]:
            self.assertEqual(self.printed_on(target), f"{target} {device}\nhipErrorOutOfMemory\n24 held\n")

    def test_the_libraries(self):
        succeed([HIPCC, PROGRAMS / "libraries.hip", "-lhipblas", "-lamdhip64", "-o", self.output])
        self.assertEqual(self.printed_on("gfx1100"), "HIPBLAS_STATUS_INVALID_VALUE\n17 held\n")

    def test_cuda_hip_c_and_assembly_in_one_program(self):
        succeed([WAVECC, "-arch=gfx906", *sorted(PROGRAMS.glob("mixed_*")), "-o", self.output])
        self.assertEqual(self.printed_on("gfx906"), "7 held\n")

    def test_an_assembly_kernel_with_other_parameters_is_not_launched(self):
        source = self.write("main.cu", 'extern "C" __global__ void scale_by_hand(int*, double, int);\n'
                                       "int main() { scale_by_hand<<<1, 1>>>(nullptr, 1, 1); }\n")
        succeed([WAVECC, "-arch=gfx906", source, PROGRAMS / "mixed_by_hand.s", "-o", self.output])
        result = run([self.output], {"WAVECC_DEVICE": "emu:gfx906"})
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("'scale_by_hand' is declared with other parameters", result.stderr)

    def test_relocatable_code_with_assembly_and_clangs_flags(self):
        first = self.write("first.cc", "__device__ int flipped(int x) {\n"
                                       '  asm("v_xor_b32 %0, -1, %0\\ns_nop 0\\ns_mov_b32 s9, 0" : "+v"(x) :: "s9");\n'
                                       "  return __shfl(x, 33);\n}\n")
        second = self.write("second.cu", "__device__ int flipped(int);\n"
                                         "__global__ void k() {\n  const int got = flipped(threadIdx.x);\n"
                                         '  if (threadIdx.x == 0) printf("%d\\n", SUM(got, 1));\n}\n'
                                         "int main() { k<<<1, 64>>>(); return cudaDeviceSynchronize(); }\n")
        succeed([HIPCC, "-fgpu-rdc", "--hip-link", "-ffast-math", "-munsafe-fp-atomics", "-Wshorten-64-to-32",
                 "-Wno-unused-command-line-argument", "-mllvm", "-amdgpu-early-inline-all=true", "-std=c++2a",
                 "-DSUM(a,b)=a+b", "--offload-arch=gfx942:xnack-", first, second, "-o", self.output])
        self.assertEqual(self.printed_on("gfx942"), "-33\n")
        self.assertEqual(self.printed_on("gfx1030"), "-1\n")

    def test_a_file_without_hips_headers_may_use_their_names(self):
        source = self.write("main.cpp", "struct float4 { int all; };\nint main() { return float4{0}.all; }\n")
        succeed([HIPCC, source, "-o", self.output])
        self.printed_on("gfx1100")

    def test_host_code_that_uses_the_warps_size_runs_only_where_it_is_right(self):
        source = self.write("main.hip", "__global__ void k() {}\n"
                                        "int main() { k<<<1, warpSize>>>(); return cudaGetLastError() != 0; }\n")
        succeed([HIPCC, "--offload-arch=gfx1100", source, "-o", self.output])
        self.printed_on("gfx1100")
        self.assertEqual(run([self.output], {"WAVECC_DEVICE": "emu:gfx906"}).returncode, 1)


class Errors(InFolder):
    def expect(self, statement, message, target="gfx1100"):
        source = self.write("k.hip", f"__global__ void k(int* p) {{\n  {statement}\n}}\n")
        result = run([HIPCC, "--genco", f"--offload-arch={target}", source, "-o", self.output])
        with self.subTest(statement):
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, r"k\.hip:[12]:\d+: error: .*" + re.escape(message))

    def test_builtins(self):
        self.expect("*p = __builtin_amdgcn_s_quadmask(*p);", "'__builtin_amdgcn_s_quadmask'")
        self.expect("*p = __builtin_amdgcn_sdot4(*p, *p, 0, false);", "'__builtin_amdgcn_sdot4'", "gfx900")
        self.expect("*p = __builtin_amdgcn_permlane16(*p, *p, 0, 0, 0, 0);", "'__builtin_amdgcn_permlane16'", "gfx906")
        self.expect("*p = __builtin_amdgcn_update_dpp(0, *p, 0x142, 15, 15, false);", "'__builtin_amdgcn_update_dpp'")
        self.expect("*p = __builtin_amdgcn_ds_swizzle(*p, *p);", "must be a constant")
        self.expect("*p = __ballot_sync(0xffffffff, *p);", "mask must be a 64-bit integer", "gfx942")

    def test_assembly(self):
        self.expect('asm("v_frobnicate %0" : "=v"(*p));', "v_frobnicate")
        self.expect('asm volatile("s_branch elsewhere");', "'elsewhere' is not in this statement")
        self.expect('asm volatile("s_setpc_b64 s[0:1]");', "cannot call or jump")
        self.expect('asm volatile("ds_load_b64 %0, %0" : "+v"(*p));', "ds_load_b64")
        self.expect('asm volatile("s_mov_b32 %1, 0" : "=s"(*p));', "names no operand")
        self.expect('int x asm("v9") = 1; *p = x;', "named register")
        self.expect('asm volatile("v_mov_b32 v200, 0");', "names v200", "gfx906")

    def test_vectors(self):
        declaration = "typedef int V __attribute__((ext_vector_type(2))); V v = {}; "
        self.expect(declaration + "*p = v.z;", "'z'")
        self.expect(declaration + "v.xx = v;", "assigned twice")

    def test_calls_and_flags(self):
        source = self.write("main.hip", "#include <hip/hip_runtime_api.h>\n"
                                        "int main() { hipExtGetLinkTypeAndHopCount(); }\n")
        self.assertRegex(run([HIPCC, "-c", source, "-o", self.output]).stderr,
                         r"main\.hip:2:\d+: error: .hipExtGetLinkTypeAndHopCount")
        for flags, message in [(["-mwavefrontsize64", "--offload-arch=gfx1100"],
                                "64 lanes are not supported on gfx1100"),
                               (["--hipstdpar"], "'--hipstdpar' is not supported")]:
            self.assertIn(message, run([HIPCC, *flags, source]).stderr)


if __name__ == "__main__":
    unittest.main()
