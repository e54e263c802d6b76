"""What only a whole process shows: messages at start-up, the exit status, and use from plain C."""
import tempfile
import unittest
from pathlib import Path

from tools.programs import BUILD, WAVECC, run, succeed

# It checks no errors, and never waits for its kernel, which writes one element too far.
CARELESS = """
__global__ void fill(int* values) { values[threadIdx.x] = printf("%d\\n", 7); }
int main() {
  int* values;
  cudaMalloc(&values, sizeof(int));
  fill<<<1, 2>>>(values);
}
"""

# The loop looks as if it waited, so on a GPU of several dies blocks take their numbers from a counter.
LONG_GRID = """
__managed__ unsigned long long sum, squares, widest;
__global__ void add_ids(volatile int* busy) {
  if (threadIdx.x != 0) return;
  while (busy != nullptr && *busy != 0) {}
  atomicAdd(&sum, blockIdx.x);
  atomicAdd(&squares, 1ULL * blockIdx.x * blockIdx.x);
  atomicMax(&widest, gridDim.x);
}
int main(int, char** arguments) {
  add_ids<<<atoi(arguments[1]), 1024>>>(nullptr);
  add_ids<<<3, 32>>>(nullptr);
  printf("%s ", cudaGetErrorName(cudaDeviceSynchronize()));
  printf("%llu %llu %llu", sum, squares, widest);
}
"""

PLAIN_C = """
#include <cublasLt.h>
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <nvrtc.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <stdio.h>

int nvmlInit_v2(void);

int main(void) {
  struct cudaDeviceProp properties;
  cudaError_t error = cudaGetDeviceProperties(&properties, 0);
  nvtxRangePush("unused");
  printf("%s %d", error ? cudaGetErrorName(error) : properties.name, nvmlInit_v2());
  return 0;
}
"""


class Process(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.program = self.folder / "program"

    def source(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def test_a_grid_longer_than_a_dispatch_can_count(self) -> None:
        blocks = 2**32 // 1024 + 3
        ids = [*range(blocks), *range(3)]
        expected = f"cudaSuccess {sum(ids)} {sum(id * id for id in ids) % 2**64} {blocks}"
        for target in "gfx906", "gfx942":
            succeed([WAVECC, f"-arch={target}", self.source("long.cu", LONG_GRID), "-o", self.program])
            self.assertEqual(succeed([self.program, str(blocks)], {"WAVECC_DEVICE": "emu"}).stdout, expected)

    def test_waverun_ends_after_a_kernel_with_a_heap_and_a_table_of_memory(self) -> None:
        source = self.source("heap.cu", "__global__ void k(int* out) { atomicMax(out, malloc(4) != nullptr); }")
        succeed([WAVECC, "--genco", "-arch=gfx1100", source, "-o", self.program])
        command = [BUILD / "bin/waverun", self.program, "k", "--grid=1", "--block=1", "i32[1]"]
        self.assertIn("i32[1] = 1 ", succeed(command, {"WAVECC_DEVICE": "emu"}).stdout)

    def test_a_careless_program(self) -> None:
        succeed([WAVECC, "-arch=gfx906", self.source("careless.cu", CARELESS), "-o", self.program])
        plain = succeed([self.program], {"WAVECC_DEVICE": "emu"})
        self.assertEqual((plain.stdout, plain.stderr), ("7\n7\n", ""))

        checked = run([self.program], {"WAVECC_DEVICE": "emu", "WAVECC_CHECK": "1"})
        self.assertEqual(checked.returncode, 1)
        self.assertIn("past the end of an allocation of 4 bytes", checked.stderr)

        absent = run([self.program], {"WAVECC_DEVICE": "emu", "WAVECC_CODE_OBJECT": "absent.hsaco"})
        self.assertEqual(absent.stderr.count("absent.hsaco"), 1)

    def test_plain_c_needs_only_the_host_compiler(self) -> None:
        succeed(["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", f"-I{BUILD}/include", self.source("plain.c", PLAIN_C),
                 f"-L{BUILD}/lib", "-lcudart", "-lnvidia-ml", "-o", self.program])
        self.assertEqual(succeed([self.program], {"WAVECC_DEVICE": "emu:gfx90a"}).stdout, "wavecc emulator (gfx90a) 0")
        hidden = succeed([self.program], {"WAVECC_DEVICE": "emu", "CUDA_VISIBLE_DEVICES": ""})
        self.assertEqual(hidden.stdout, "cudaErrorNoDevice 9")


if __name__ == "__main__":
    unittest.main()
