"""Programs and plug-ins in one process share one runtime, and a link that would give them two is refused."""
import os
import re
import unittest

from tools.programs import BUILD, ROOT
from tools.scratch import ScratchTest

HERE = ROOT / "tests/loading"
PLUG_INS_OUTPUT = "launch 0 wait 0\ncopy 0 value 31\nlaunch 0 wait 0\ncopy 0 value 62\n"
TEMPLATES = {"cudaLaunchKernelEx_ptsz"}
CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(example LANGUAGES CXX)
{first}
{second}
set(CMAKE_CUDA_ARCHITECTURES native)
message(STATUS "found ${{CUDAToolkit_VERSION_MAJOR}} for [${{CMAKE_CUDA_ARCHITECTURES_NATIVE}}]")
add_executable(app app.cu)
target_link_libraries(app PRIVATE CUDA::cudart CUDA::cuda_driver CUDA::cublas_static)
"""


class Sharing(ScratchTest):
    def build_plug_ins(self):
        for name in ("first", "second"):
            self.wavecc("-shared", HERE / f"plug_ins/{name}.cu", "-o", f"{name}.so")

    def test_plug_ins_share_memory_and_streams_and_export_only_their_own_symbols(self):
        self.build_plug_ins()
        self.run_command("g++", HERE / "plug_ins/main.cc", "-ldl", "-o", "program")
        self.assertEqual(self.run_command("./program", "./first.so", "./second.so").stdout, PLUG_INS_OUTPUT)
        exported = self.run_command("nm", "-D", "--defined-only", "--just-symbols", "first.so").stdout.split()
        self.assertEqual({name for name in exported if not re.match("_(init|fini|end|edata|_bss|Z.*cudaMalloc)", name)},
                         {"allocate", "make_stream", "print"})

    def test_a_program_shares_with_a_plug_in_and_with_the_shared_runtime(self):
        self.build_plug_ins()
        self.write("main.cu", """#include <cstdio>
            #include <dlfcn.h>
            int main(int, char** paths) {
              void *plug_in = dlopen("./second.so", RTLD_NOW), *runtime = dlopen(paths[1], RTLD_NOW);
              int *cells, last = 0;
              cudaMallocManaged(&cells, 128);
              cudaMemset(cells, 0, 128);
              ((void (*)(int*, void*))dlsym(plug_in, "fill"))(cells, nullptr);
              dlclose(plug_in);
              ((decltype(&cudaMemcpy))dlsym(runtime, "cudaMemcpy"))(&last, cells + 31, 4, cudaMemcpyDefault);
              ((decltype(&cudaSetDevice))dlsym(runtime, "cudaSetDevice"))(77);
              printf("%d %s\\n", last, cudaGetErrorName(cudaGetLastError()));
            }""")
        self.wavecc("main.cu", "-o", "program")
        self.assertEqual(self.run_command("./program", BUILD / "lib/libcudart.so.12").stdout,
                         "launch 0 wait 0\n31 cudaErrorInvalidDevice\n")
        self.assertNotIn("cuda", self.run_command("readelf", "--dynamic", "program").stdout)

    def test_the_per_thread_stream_holds_for_its_own_file(self):
        self.wavecc("--default-stream", "per-thread", "-c", HERE / "per_thread/other.cu")
        self.assertEqual(self.wavecc(HERE / "per_thread/main.cu", "other.o", "-run").stdout, "status 0 value 42\n")

    def test_the_headers_name_every_per_thread_form(self):
        for table, header in (("cudart", "runtime"), ("driver", "driver")):
            rows = (ROOT / f"runtime/faces/{table}.def").read_text()
            forms = {f"{name}_{suffix}" for name, suffix in re.findall(r"^ENTRY\((cu\w+), (pt\w+)", rows, re.M)}
            names = (ROOT / f"include/wavecc/{header}_api_names.h").read_text()
            self.assertEqual(set(re.findall(r"\bcu\w+_pt(?:sz|ds)\b", names)) - TEMPLATES, forms)

    def test_a_copy_that_is_not_chosen_runs_no_code(self):
        self.assertNotIn(".init_array", self.run_command("readelf", "-S", BUILD / "obj/sealed/runtime.o").stdout)


class Mixtures(ScratchTest):
    def test_an_object_from_earlier_headers_must_be_compiled_again(self):
        self.write("old.c", "int cudaGetDeviceProperties(void*, int);\n"
                            "int main(void) { return cudaGetDeviceProperties(0, 0); }")
        self.assertIn("compile_it_again", self.wavecc("old.c", status=1).stderr)

    def test_nvidias_libraries_cannot_join_our_runtime(self):
        self.write("theirs.c", "int cublasGetCudartVersion(void) { return 0; }\nint work(void) { return 0; }")
        self.run_command("gcc", "-shared", "-fPIC", "theirs.c", "-o", "libtheirs.so")
        self.write("a.cu", 'extern "C" int work();\nint main() { return cudaFree(0) + work(); }')
        self.assertIn("NVIDIA's libraries cannot be linked", self.wavecc("a.cu", "libtheirs.so", status=1).stderr)

    def test_our_objects_cannot_take_nvidias_runtime(self):
        self.write("a.cu", "__global__ void kernel() {}\nint main() { kernel<<<1, 1>>>(); }")
        self.wavecc("-c", "a.cu")
        self.assertIn("not_NVIDIAs", self.run_command("g++", "a.o", status=1).stderr)


class Installed(ScratchTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "prefix"
        self.run_command("make", "-C", ROOT, "install-built", f"BUILD={BUILD}", f"PREFIX={self.prefix}")

    def test_no_folder_that_a_loader_searches_holds_a_driver(self):
        self.assertEqual(list((self.prefix / "lib").glob("*.so*")), [])
        self.assertTrue((self.prefix / "lib/dynamic/libcuda.so.1").is_file())

    def test_one_cmake_line_works_in_either_order(self):
        self.require("cmake")
        steps = ["find_package(CUDAToolkit REQUIRED)", "enable_language(CUDA)"]
        for name, (first, second) in {"toolkit": steps, "language": reversed(steps)}.items():
            self.write(f"{name}/CMakeLists.txt", CMAKE_PROJECT.format(first=first, second=second))
            self.write(f"{name}/app.cu", "#include <cublas_v2.h>\n#include <cuda.h>\n"
                                         "int main() { cublasHandle_t h; return cuInit(0) + cublasCreate(&h); }")
            said = self.run_command("cmake", "-C", self.prefix / "share/wavecc/wavecc.cmake", "-S", name,
                                    "-B", f"{name}/out", variables={"WAVECC_DEVICE": "auto"}).stdout
            self.assertIn("found 12 for [80-real]", said)
            self.run_command("cmake", "--build", f"{name}/out")
            self.assertEqual(self.output_of(f"{name}/out/app"), "")

    def test_cmake_finds_no_package_of_nvidias_and_gives_plain_files_our_headers(self):
        self.require("cmake")
        self.write("cuda/lib/cmake/thrust/thrust-config.cmake", 'message(FATAL_ERROR "the wrong Thrust")')
        self.write("FindNCCL.cmake", 'message(FATAL_ERROR "a library that cannot work")')
        (self.folder / "cuda/bin").mkdir()
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.23)\nproject(app CXX)\n"
                                     "set(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR})\nfind_package(NCCL)\n"
                                     "find_package(Thrust REQUIRED CONFIG)\nadd_library(app OBJECT app.cpp)\n")
        self.write("app.cpp", "#include <cuda_runtime_api.h>\n")
        self.run_command("cmake", "-C", self.prefix / "share/wavecc/wavecc.cmake", "-S", ".", "-B", "out",
                         variables={"PATH": f"{self.folder}/cuda/bin:{os.environ['PATH']}"})
        self.run_command("cmake", "--build", "out")


if __name__ == "__main__":
    unittest.main()
