"""Programs, libraries and bundles run on targets that they were not built for, unless their own code asks which."""
import re
import shutil
import struct
import unittest

from tools.programs import BUILD, ROOT, WAVECC, succeed
from tools.scratch import ScratchTest

TARGETS = succeed([WAVECC, "--list-gpu-code"]).stdout.split()
OTHER = "gfx906"
REFUSAL = f"the GPU is {OTHER}, but the code is for gfx1100; compile it with -arch={OTHER}"
PROJECT = ROOT / "tests/driver/project"
WAVERUN = BUILD / "bin/waverun"

# It uses each way in which the device library differs between targets.
PROGRAM = """
#include <cstdio>
#include <mma.h>
using namespace nvcuda::wmma;
__device__ unsigned weights = 0x01020304;
__managed__ float product[256];
__global__ void run(unsigned bytes) {
  fragment<matrix_a, 16, 16, 16, __half, row_major> a;
  fragment<matrix_b, 16, 16, 16, __half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(a, 2.0f), fill_fragment(b, 3.0f), fill_fragment(c, 4.0f);
  mma_sync(c, a, b, c);
  store_matrix_sync(product, c, 16, mem_row_major);
  if (threadIdx.x == 0) printf("%u %d ", __dp4a(bytes, weights, 1u), clock64() >= 0);
}
int main() {
  run<<<1, 64>>>(0x01010101);
  cudaDeviceSynchronize();
  printf("%g\\n", product[255]);
}
"""
PROGRAM_OUTPUT = "11 1 100\n"
KERNEL = 'extern "C" __global__ void put(int* out) { *out = 7; }\n'
LAUNCH = """
extern "C" int launch() {
  int *out, value = 0;
  cudaMalloc(&out, sizeof value);
  put<<<1, 1>>>(out);
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDefault);
  return value;
}
"""
MAIN = '#include <cstdio>\nextern "C" int launch();\nint main() { printf("%d\\n", launch()); }\n'
LOADER = """
#include <cuda.h>
#include <stdio.h>
static char image[1 << 20];
int main(int count, char** paths) {
  CUcontext context; CUmodule module; CUfunction put; CUdeviceptr out;
  void* arguments[] = {&out};
  int value = 0;
  fread(image, 1, sizeof image, fopen(paths[count - 1], "rb"));
  cuInit(0), cuCtxCreate(&context, 0, 0), cuMemAlloc(&out, sizeof value);
  CUresult result = cuModuleLoadData(&module, image);
  if (result == CUDA_SUCCESS) {
    cuModuleGetFunction(&put, module, "put");
    cuLaunchKernel(put, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
    cuMemcpyDtoH(&value, out, sizeof value);
  }
  printf("%d %d\\n", result, value);
}
"""
NO_BINARY = "209 0\n"


def entries_of(bundle: bytes) -> dict[str, bytes]:
    header, entry = struct.Struct("<8sIIQ"), struct.Struct("<16sQQ")
    rows = entry.iter_unpack(bundle[header.size:][:header.unpack_from(bundle)[2] * entry.size])
    return {name.rstrip(b"\0").decode(): bundle[offset:offset + size] for name, offset, size in rows}


class PortableTest(ScratchTest):
    def run_on(self, target, *command, status=0, **variables):
        # Nothing on this PATH is wavecc's.
        variables = {"WAVECC_DEVICE": f"emu:{target}", "PATH": str(self.folder), **variables}
        return self.run_command(*command, status=status, variables=variables)

    def bundle_of(self, *arguments):
        self.wavecc("-fatbin", *arguments, "-o", "bundle")
        return entries_of(self.read("bundle"))


class Programs(PortableTest):
    def test_one_program_runs_on_every_target_with_no_wavecc_installed(self):
        for folder in ("bin", "include", "lib"):
            shutil.copytree(BUILD / folder, self.folder / "wavecc" / folder, ignore=shutil.ignore_patterns("*.so*"))
        self.run_command("wavecc/bin/wavecc", self.write("main.cu", PROGRAM), "-o", "program")
        shutil.rmtree(self.folder / "wavecc")
        for target in TARGETS:
            with self.subTest(target):
                result = self.run_on(target, "./program")
                self.assertEqual((result.stdout, result.stderr), (PROGRAM_OUTPUT, ""))

    def test_the_option_leaves_out_the_ir_and_the_compiler(self):
        self.write("all.cu", KERNEL + LAUNCH + MAIN)
        self.wavecc("all.cu", "-o", "portable")
        self.wavecc("--no-portable-ir", "all.cu", "-o", "fixed")
        self.assertEqual(self.output_of("fixed"), "7\n")
        self.assertIn(REFUSAL, self.run_on(OTHER, "./fixed").stderr)
        self.assertIn(len(self.read("portable")) - len(self.read("fixed")), range(1_000_000, 3_000_000))

    def test_a_library_brings_the_compiler_to_a_program_that_has_none(self):
        self.write("library.cu", KERNEL + LAUNCH)
        self.write("main.cpp", "#include <cuda_runtime.h>\nint started = cudaFree(0);\n" + MAIN)
        self.wavecc("-shared", "library.cu", "-o", "libshared.so")
        self.wavecc("-lib", "library.cu", "-o", "libstatic.a")
        self.wavecc("-c", "main.cpp")
        for library, runtime in (("./libshared.so", "-lcudart"), ("libstatic.a", "-lcudart"),
                                 ("libstatic.a", "-l:libcudart.so.12")):
            with self.subTest(library=library, runtime=runtime):
                self.run_command("g++", "main.o", library, f"-L{BUILD}/lib", runtime, "-Wl,--gc-sections",
                                 f"-Wl,-rpath,{BUILD}/lib", "-o", "program")
                self.assertEqual(self.run_on(OTHER, "./program").stdout, "7\n")

    def test_other_linkers_keep_the_compiler(self):
        self.wavecc("-c", self.write("all.cu", KERNEL + LAUNCH + MAIN))
        for linker in [name for name in ("bfd", "gold", "lld", "mold") if shutil.which(f"ld.{name}")]:
            with self.subTest(linker):
                self.run_command("g++", f"-fuse-ld={linker}", "all.o", f"-L{BUILD}/lib", "-lcudart", "-s",
                                 "-Wl,--gc-sections", "-o", "program")
                self.assertEqual(self.run_on(OTHER, "./program").stdout, "7\n")

    def test_a_device_link_is_portable_if_all_of_its_objects_are(self):
        self.wavecc("-dc", PROJECT / "scale.cu", PROJECT / "kernel.cu", PROJECT / "main.cpp")
        self.wavecc("scale.o", "kernel.o", "main.o", "-o", "program")
        self.assertEqual(self.run_on(OTHER, "./program").stdout, "106 48\n")
        self.wavecc("-dc", self.write("asks.cu", "#ifdef __gfx1100__\n#endif\n"))
        self.wavecc("scale.o", "kernel.o", "main.o", "asks.o", "-o", "program")
        self.assertEqual(self.output_of("program"), "106 48\n")
        self.assertIn(REFUSAL, self.run_on(OTHER, "./program").stderr)

    def test_constants_are_folded_alike_whatever_rounding_the_program_has_set(self):
        self.wavecc(self.write("main.cu", """#include <cfenv>
            #include <cstdio>
            __device__ float third(float x) { return x / 3; }
            __global__ void show() { printf("%x\\n", __float_as_uint(third(1))); }
            int main() {
              fesetround(FE_DOWNWARD);
              show<<<1, 1>>>();
              return cudaDeviceSynchronize();
            }"""), "-o", "program")
        self.assertEqual(self.run_on(OTHER, "./program").stdout, "3eaaaaab\n")

    def test_cublas_follows_the_target_of_a_program_that_is_not_portable(self):
        self.wavecc(f"-arch={OTHER}", "--no-portable-ir", "-lcublas", self.write("main.cu", """#include <cstdio>
            #include <cublas_v2.h>
            __global__ void fill(float* out) { out[threadIdx.x] = threadIdx.x; }
            int main() {
              cublasHandle_t handle;
              float *numbers, sum = 0;
              cublasCreate(&handle), cudaMalloc(&numbers, 5 * sizeof sum);
              fill<<<1, 5>>>(numbers);
              cublasSasum(handle, 5, numbers, 1, &sum);
              printf("%g\\n", sum);
            }"""), "-o", "program")
        self.assertEqual(self.output_of("program"), "10\n")


class Bundles(PortableTest):
    def load(self, name):
        if not (self.folder / "loader").exists():
            self.run_command("gcc", self.write("loader.c", LOADER), f"-I{BUILD}/include", f"-L{BUILD}/lib", "-lcuda",
                             "-o", "loader")
        return self.run_on(OTHER, "./loader", name)

    def test_the_driver_finishes_bundles_and_their_text(self):
        self.write("k.cu", KERNEL)
        for flags in (["-fatbin"], ["-ptx"]):
            self.wavecc(*flags, "k.cu", "-o", "module")
            self.assertEqual(self.load("module").stdout, "0 7\n", flags)
        self.wavecc("-fatbin", "--no-portable-ir", "k.cu", "-o", "module")
        self.assertEqual(self.load("module").stdout, NO_BINARY)

    def test_relocatable_text_links_for_another_target(self):
        self.wavecc("-ptx", "-rdc=true", self.write("k.cu", KERNEL))
        self.load("k.ptx")
        self.assertEqual(self.run_on(OTHER, "./loader", "k.ptx", PATH=str(BUILD / "bin")).stdout, "0 7\n")

    def test_portable_code_that_cannot_be_read_is_refused(self):
        code = self.bundle_of(self.write("k.cu", KERNEL))["portable"]
        later, damaged = code.replace(b"code 1", b"code 9"), code[:-40] + b"\xff" * 40
        for changed, complaint in ((later, "later version"), (damaged, "portable code cannot be compiled")):
            self.write("changed", self.read("bundle").replace(code, changed))
            result = self.load("changed")
            self.assertEqual(result.stdout, NO_BINARY)
            self.assertIn(complaint, result.stderr)

    def test_an_instruction_that_the_gpu_lacks_is_named(self):
        self.write("k.cu", """extern "C" __global__ void put(int* out) {
            asm("v_dot4_u32_u8 %0, %1, %1, %1" : "=v"(*out) : "v"(*out)); }""")
        complaint = "'v_dot4_u32_u8' does not exist on gfx900"
        self.assertRegex(self.wavecc("-S", "-arch=gfx900", "k.cu", status=1).stderr, f"k.cu:2:.*{complaint}")
        self.bundle_of("k.cu")
        result = self.run_on("gfx900", WAVERUN, "bundle", "put", "--grid=1", "--block=1", "i32[1]", status=1)
        self.assertIn(complaint, result.stderr)

    def test_the_options_that_shape_code_travel_with_it(self):
        self.write("k.cu", """extern "C" __global__ void put(float* out) {
              float kept[40];
              for (int i = 0; i < 40; ++i) kept[i] = out[i];
              for (int i = 0; i < 40; ++i) out[i] = kept[39 - i] * kept[i] + out[40] / 3;
            }""")

        def statistics(*flags):
            self.bundle_of("k.cu", *flags)
            self.write("log", "")
            self.run_on(OTHER, WAVERUN, "bundle", "put", "--grid=1", "--block=1", "f32[41]", WAVECC_STATS="log")
            return tuple(re.findall(rb'"(?:instructions|cycles|vgprs|scratch_bytes)": ?(\d+)', self.read("log")))

        choices = ([], ["-G"], ["-maxrregcount=24"], ["--wait-after-accesses"], ["--skip-passes=unroll"],
                   ["--stop-after=3"], ["-use_fast_math"])
        finished_late = [statistics(*flags) for flags in choices]
        self.assertEqual(finished_late, [statistics(f"-arch={OTHER}", *flags) for flags in choices])
        self.assertNotIn(finished_late[0], finished_late[1:])


class Macros(PortableTest):
    def test_every_way_of_asking_for_the_target_is_noticed(self):
        self.write("asks.h", "#ifndef __GFX11__\n#endif\n")
        ways = ["#ifdef __gfx1100__\n#endif", "#ifndef __gfx906__\n#endif", "#if __GFX9__\n#endif",
                "#if 0\n#elif defined(__gfx942__)\n#endif", "#ifdef __gfx4321__\n#endif", "#include <asks.h>",
                "__device__ int lanes = __AMDGCN_WAVEFRONT_SIZE__;", "#define LATER __GFX11__\n#if LATER\n#endif",
                "#define IS(chip) __gfx##chip##__\n#if IS(906)\n#endif", "#ifndef __gfx1100__\n#error no\n#endif",
                "#ifndef __gfx1100__\n#include <absent.h>\n#endif",
                # Only the second reading, with the host's headers, meets this one.
                "#ifdef __GLIBC__\n#ifdef __GFX11__\n#endif\n#endif"]
        for way in ways:
            with self.subTest(way):
                self.assertEqual(list(self.bundle_of("-isystem", ".", self.write("k.cu", f"{way}\n{KERNEL}"))),
                                 ["gfx1100"])

    def test_a_file_that_asks_gets_each_targets_answer_and_runs_on_no_other(self):
        self.write("main.cu", """#ifdef __CUDA_ARCH__
            #define LANES __AMDGCN_WAVEFRONT_SIZE__
            #endif
            __global__ void put(int* out) { *out = LANES; }""" + LAUNCH + MAIN)
        self.wavecc("-arch=gfx1100,gfx942", "main.cu", "-o", "program")
        self.assertEqual([self.run_on(each, "./program").stdout for each in ("gfx1100", "gfx942")], ["32\n", "64\n"])
        self.assertIn(f"compile it with -arch={OTHER}", self.run_on(OTHER, "./program").stderr)

    def test_words_that_are_never_read_and_ordinary_headers_cost_nothing(self):
        headers = ["vector", "iostream", "cuda_fp16.h", "mma.h", "cooperative_groups.h", "cub/cub.cuh",
                   "thrust/sort.h", "cuda/atomic", "eigen3/Eigen/Dense"]
        text = "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in headers)
        text += """#ifdef __HIP__
            #if defined(__gfx90a__)
            int lanes = __AMDGCN_WAVEFRONT_SIZE__;
            #endif
            #endif
            #define UNUSED __gfx1100__
            const char* name = "__gfx1100__";  // __GFX11__
            """
        self.assertIn("portable", self.bundle_of(self.write("k.cu", text + KERNEL)))

    def test_ccache_can_tell_a_file_that_asks_from_one_that_does_not(self):
        def preprocessed(macro):
            return self.wavecc("-E", self.write("k.cu", f"#ifdef {macro}\n#endif\n")).stdout

        self.assertEqual(preprocessed("ONE"), preprocessed("ANOTHER"))
        self.assertNotEqual(preprocessed("ONE"), preprocessed("__gfx906__"))

    def test_our_own_code_never_asks(self):
        files = [path for top in ("include", "runtime/blas") for path in (ROOT / top).rglob("*") if path.is_file()]
        question = re.compile("(?<!#define )__(gfx|GFX|AMDGCN_WAVE)")
        self.assertEqual([path for path in files if question.search(path.read_text())], [])

    def test_optimised_ir_is_not_taken_for_portable(self):
        self.wavecc("--emit-ir", self.write("k.cu", KERNEL), "-o", "k.ir")
        self.assertEqual(list(self.bundle_of("k.ir")), ["gfx1100"])


class Sharing(PortableTest):
    def test_each_target_gets_the_code_that_it_would_get_alone(self):
        kernels = self.write("k.cu", PROGRAM[:PROGRAM.index("int main")].replace("#include <cstdio>", ""))
        dot = self.write("dot.cu", "__global__ void dot(unsigned* x) { *x = __dp4a(x[blockIdx.x], x[1], x[2]); }")
        for source in (kernels, dot, ROOT / "bench/sgemm_regblock.cu", *(ROOT / "bench/tensor").glob("*mma*.cu")):
            together = self.bundle_of("-arch=" + ",".join(TARGETS), source)
            for target in TARGETS:
                with self.subTest(source=source.name, target=target):
                    self.wavecc("--genco", f"-arch={target}", source, "-o", "alone")
                    self.assertEqual(together[target], self.read("alone"))

    def test_arms_for_other_targets_go_even_if_nothing_is_simplified(self):
        self.write("k.cu", PROGRAM[:PROGRAM.index("int main")])
        listing = self.wavecc("-S", "-arch=gfx900", "--skip-passes=simplify,control-flow", "k.cu", "-o", "-").stdout
        self.assertIn("s_endpgm", listing)
        self.assertNotRegex(listing, "v_dot4|v_wmma|v_mfma")


if __name__ == "__main__":
    unittest.main()
