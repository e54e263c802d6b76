"""Passes whose work shows in what a kernel asks of the hardware."""
import re
import unittest

from tools.programs import ROOT
from tools.scratch import ScratchTest

TILE = """__global__ void BOUNDS k(TYPE* data, int n) {
  __shared__ TYPE tile[SIZE];
  TYPE sums[SUMS] = {};
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  for (int i = 0; i < n; ++i)
    _Pragma("unroll") for (int j = 0; j < SUMS; ++j) sums[j] = sums[j] * sums[j] + tile[(threadIdx.x + i) % 256 + j];
  _Pragma("unroll") for (int j = 0; j < SUMS; ++j) data[j * n + threadIdx.x] = sums[j];
}
"""


class CuMode(ScratchTest):
    def listing(self, target="gfx1100", **words):
        words = {"BOUNDS": "", "TYPE": "float", "SIZE": "1024", "SUMS": "4"} | words
        self.write("k.cu", re.sub(r"\b[A-Z]+\b", lambda word: words[word[0]], TILE))
        self.wavecc("-S", f"-arch={target}", "k.cu", "-o", "k.s")
        return self.read("k.s").decode()

    def is_in_cu_mode(self, **words):
        return ".amdhsa_workgroup_processor_mode 0" in self.listing(**words)

    def test_where_lds_binds(self):
        for target, invalidation in (("gfx1030", "buffer_gl0_inv"), ("gfx1100", "buffer_gl0_inv"),
                                     ("gfx1201", "global_inv")):
            self.assertTrue(self.is_in_cu_mode(target=target))
            self.assertNotIn(invalidation, self.listing(target))
            self.assertIn(invalidation, self.listing(target, TYPE="double"))

    def test_not_where_arithmetic_binds(self):
        self.assertFalse(self.is_in_cu_mode(TYPE="double"))

    def test_only_if_the_largest_block_fits(self):
        self.assertFalse(self.is_in_cu_mode(SUMS="80"))
        self.assertTrue(self.is_in_cu_mode(SUMS="80", BOUNDS="__launch_bounds__(256)"))

    def test_not_if_it_costs_one_block_in_three(self):
        self.assertFalse(self.is_in_cu_mode(SIZE="10240"))
        self.assertTrue(self.is_in_cu_mode(SIZE="8192"))
        self.assertTrue(self.is_in_cu_mode(SIZE="4224"))

    def test_the_matrix_product_despite_its_nested_epilogue(self):
        self.wavecc("-S", "-arch=gfx1100", "-std=c++20", "-I", ROOT, ROOT / "runtime/blas/gemm.cu", "-o", "k.s")
        descriptor = re.search(r"\.amdhsa_kernel \S*VectorTilingIffLi16.*?\.end_amdhsa_kernel",
                               self.read("k.s").decode(), re.DOTALL)[0]
        self.assertIn("workgroup_processor_mode 0", descriptor)


class RegisterLimits(ScratchTest):
    SUMS = """__device__ INLINING void sum(float* data, int n) {
  float sums[150] = {};
  for (int i = 0; i < n; ++i)
    _Pragma("unroll") for (int j = 0; j < 150; ++j) sums[j] = sums[j] * j + data[threadIdx.x + i];
  _Pragma("unroll") for (int j = 0; j < 150; ++j) data[j * n + threadIdx.x] = sums[j];
}
"""

    def vgprs(self, source, *options):
        self.write("k.cu", source)
        self.wavecc("-S", "-arch=gfx906", *options, "k.cu", "-o", "k.s")
        return int(re.search(r"\.amdhsa_next_free_vgpr (\d+)", self.read("k.s").decode())[1])

    def with_attributes(self, attributes, *options, inlining="__forceinline__"):
        kernel = f"__global__ void {attributes} k(float* data, int n) {{ sum(data, n); }}"
        return self.vgprs(self.SUMS.replace("INLINING", inlining) + kernel, *options)

    def test_the_blocks_that_are_asked_for_fit(self):
        self.assertGreater(self.with_attributes("__launch_bounds__(256, 1)"), 128)
        self.assertIn(self.with_attributes("__launch_bounds__(256, 2)"), range(85, 129))
        self.assertIn(self.with_attributes("__launch_bounds__(256, 2)", inlining="__noinline__"), range(85, 129))

    def test_never_fewer_than_nvidia_gives(self):
        self.assertIn(self.with_attributes("__launch_bounds__(32, 16)"), range(85, 129))
        self.assertGreater(self.with_attributes("__launch_bounds__(256, 9)"), 128)

    def test_maxnreg_overrides_the_option(self):
        self.assertLessEqual(self.with_attributes("__maxnreg__(40)"), 40)
        self.assertIn(self.with_attributes("__maxnreg__(2 * 28)", "-maxrregcount=32"), range(33, 57))

    def test_a_wish_that_cannot_be_met_is_dropped(self):
        source = '__global__ void __maxnreg__(32) k() { asm volatile("v_mov_b32 v50, 0" ::: "v50"); }'
        self.assertGreater(self.vgprs(source), 50)

    def test_a_reload_between_a_failed_assertion_and_its_trap(self):
        source = """__global__ void __maxnreg__(32) k(float* data, int n) {
          float sums[40];
          _Pragma("unroll") for (int j = 0; j < 40; ++j) sums[j] = data[j * n + threadIdx.x];
          for (int i = 0; i < n; ++i)
            _Pragma("unroll") for (int j = 0; j < 40; ++j) {
              assert(false);
              for (int m = 0; m < j % 8; ++m) data[m] += i;
              sums[j] += 1;
            }
          _Pragma("unroll") for (int j = 0; j < 40; ++j) data[j * n + threadIdx.x] = sums[j];
        }"""
        self.assertLessEqual(self.vgprs(source), 32)

    def test_ir_text_keeps_them(self):
        self.write("k.cu", "__global__ void __launch_bounds__(128, 3) a() {} __global__ void __maxnreg__(40) b() {}")
        self.wavecc("-emit-ir", "k.cu", "-o", "first.ir")
        self.wavecc("-emit-ir", "first.ir", "-o", "second.ir")
        self.assertRegex(self.read("second.ir").decode(), r"(?s)^wavecc-ir 6.*128 min_blocks 3.*max_registers 40")


class Spills(ScratchTest):
    def listing(self, target, bounds, count=150):
        self.write("k.cu", f"""__global__ void {bounds} k(double* data, int n) {{
          double values[{count}];
          _Pragma("unroll") for (int j = 0; j < {count}; ++j) values[j] = data[j * n + threadIdx.x];
          _Pragma("unroll 1") for (int i = 0; i < n; ++i)
            _Pragma("unroll") for (int j = 0; j < {count}; ++j) values[j] *= values[(j + 1) % {count}];
          _Pragma("unroll") for (int j = 0; j < {count}; ++j) data[j * n + threadIdx.x] = values[j];
        }}""")
        self.wavecc("-S", f"-arch={target}", "k.cu", "-o", "k.s")
        return self.read("k.s").decode()

    def test_agprs_come_before_scratch(self):
        for target in ("gfx908", "gfx90a", "gfx942"):
            self.assertIn("scratch bytes: 0", self.listing(target, "__launch_bounds__(256)"))

    def test_agprs_stay_within_the_kernels_share_of_a_unified_file(self):
        for bounds, most in (("__launch_bounds__(512)", 256), ("__launch_bounds__(256, 2)", 256), ("", 128)):
            self.assertLessEqual(int(re.search(r"next_free_vgpr (\d+)", self.listing("gfx942", bounds))[1]), most)

    def test_loads_that_are_spilled_are_not_awaited_one_by_one(self):
        before_the_loop = self.listing("gfx1100", "").split("v_mul_f64")[0]
        self.assertGreater(before_the_loop.count("scratch_store"), 25)
        self.assertLess(before_the_loop.count("vmcnt(0)"), 15)


class Placement(ScratchTest):
    def listing(self, source, target="gfx1100"):
        self.write("k.cu", source)
        self.wavecc("-S", f"-arch={target}", "k.cu", "-o", "k.s")
        return self.read("k.s").decode()

    def test_an_assertion_needs_no_scratch(self):
        for target in ("gfx906", "gfx1100"):
            self.assertIn("scratch bytes: 0", self.listing("__global__ void k(int* a) { assert(*a > 0); }", target))

    def test_nor_does_a_small_histogram_of_bytes(self):
        self.assertIn("scratch bytes: 0", self.listing("""__global__ void k(int* a) {
          char counts[16] = {};
          _Pragma("unroll") for (int i = 0; i < 25; ++i) ++counts[a[i]];
          *a = counts[threadIdx.x];
        }"""))

    def test_bytes_of_constant_memory_come_to_the_scalar_unit(self):
        source = "__constant__ char steps[9]; __global__ void k(int* a, int i) { *a = steps[i]; }"
        self.assertNotIn("global_load", self.listing(source))

    def test_guards_keep_what_is_known_of_shared_arrays(self):
        listing = self.listing("""__global__ void k(int* a, int n) {
          __shared__ int terms[256], sums[257];
          for (int i = threadIdx.x; i < n; i += 256) {
            terms[threadIdx.x] = a[i];
            __syncthreads();
            if (threadIdx.x == 0)
              for (int j = 1; j <= 256; ++j) sums[j] = sums[j - 1] + terms[j - 1];
            __syncthreads();
            a[i] = sums[threadIdx.x];
          }
          __syncthreads();
        }""")
        accesses = "".join(kind[0] for kind in re.findall(r"ds_(load|store)", listing))
        self.assertIn("llllssss", accesses)
        self.assertNotIn("slsls", accesses.split("llllssss")[0])


class Remake(ScratchTest):
    def scratch_bytes(self, *options, source="tests/programs/resources/remade_values.cu", target="gfx942"):
        self.wavecc("-S", f"-arch={target}", *options, ROOT / source, "-o", "k.s")
        return int(re.search(r"scratch bytes: (\d+)", self.read("k.s").decode())[1])

    def test_loading_again_saves_spilling(self):
        self.assertLess(self.scratch_bytes(), 0.8 * self.scratch_bytes("--skip-passes=remake"))

    def test_so_does_undoing_what_was_hoisted(self):
        where = {"source": "bench/large/hex_elements.cu", "target": "gfx1100"}
        self.assertLess(self.scratch_bytes(**where), 0.8 * self.scratch_bytes("--skip-passes=remake", **where))


if __name__ == "__main__":
    unittest.main()
