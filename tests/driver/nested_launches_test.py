"""Launches from kernels where a recorded program cannot show them: across files, and beyond the limits."""
import unittest

from tools.programs import ROOT, USUAL_TARGETS
from tools.scratch import ScratchTest

# An H200 printed this too, but for the two words that cudaMemsetAsync sets to 0x01010101, where it had zeros.
TREES_AND_TAILS = """limit 2048, set 0 215
tree 9176 3084 3486
order 12391239
 16843009 130 128 126 124 122 120 118 116 16843009
cudaErrorInvalidConfiguration: invalid configuration argument
errors 0 90900 0, status 0
"""


class NestedLaunches(ScratchTest):
    def test_trees_tails_streams_and_errors(self):
        for flags in ([], ["-G"]):
            self.wavecc("-rdc=true", *flags, ROOT / "tests/driver/nested_launches.cu", "-o", "a")
            for target in USUAL_TARGETS:
                variables = {"WAVECC_DEVICE": f"emu:{target}", "WAVECC_CHECK": "1"}
                self.assertEqual(self.run_command("./a", variables=variables).stdout, TREES_AND_TAILS)

    def test_each_file_launches_its_own_static_kernel_and_the_others_exported_one(self):
        self.write("a.cu", """#include <cstdio>
            __global__ void other(int* out);
            static __global__ void own(int* out) { *out = *out * 10 + 1; }
            __global__ void start(int* out) { own<<<1, 1>>>(out); other<<<1, 1>>>(out); own<<<1, 1>>>(out); }
            int main() {
              int* out;
              cudaMallocManaged(&out, sizeof *out), *out = 0;
              start<<<1, 1>>>(out), cudaDeviceSynchronize();
              printf("%d", *out);
            }""")
        self.write("b.cu", """static __global__ void own(int* out) { *out = *out * 10 + 2; }
            __global__ void other(int* out) { own<<<1, 1>>>(out); }""")
        self.wavecc("-rdc=true", "a.cu", "b.cu", "-lcudadevrt", "-o", "a")
        self.assertEqual(self.output_of("a"), "121")

    def test_a_launch_beyond_the_limit_is_refused_and_no_other_is_lost(self):
        self.write("a.cu", """#include <cstdio>
            struct Load { char bytes[30000]; };
            __device__ Load load;
            __managed__ int ran, refused;
            __global__ void child(const Load) { ++ran; }
            __global__ void parent() {
              child<<<1, 1>>>(load);
              if (cudaGetLastError() == cudaErrorLaunchPendingCountExceeded) atomicAdd(&refused, 1);
            }
            int main() {
              parent<<<1, 600>>>();
              const int status = cudaDeviceSynchronize();
              printf("%d %d %d", status, ran + refused, ran > 0 && refused > 0);
            }""")
        self.wavecc("-rdc=true", "a.cu", "-o", "a")
        self.assertEqual(self.output_of("a"), "0 600 1")

    def test_a_block_too_large_for_the_child_fails_the_program(self):
        self.write("a.cu", """#include <cstdio>
            __global__ void __launch_bounds__(32) child() {}
            __global__ void parent() { child<<<1, 64>>>(); }
            int main() { parent<<<1, 1>>>(); printf("%d", cudaDeviceSynchronize() != cudaSuccess); }""")
        self.wavecc("a.cu", "-o", "a")
        self.assertEqual(self.output_of("a"), "1")


if __name__ == "__main__":
    unittest.main()
