"""Which kernels keep their lockstep code, as --resource-usage tells it. tests/programs/convergence runs the others."""
import re
import tempfile
import unittest
from pathlib import Path

from tools.programs import ROOT, WAVECC, succeed

PRELUDE = """#include <cooperative_groups.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;
__device__ float warp_sum(float v) { for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d); return v; }
__device__ __noinline__ float called_sum(float v) { return warp_sum(v); }
__device__ __noinline__ void look(volatile int* flag, int* seen) { *seen = *flag; }
__shared__ float s[256];
#define KERNEL(name) extern "C" __global__ void name(float* x, int* w, int n)
#define t ((int)threadIdx.x)
#define global_id ((int)(blockIdx.x * blockDim.x + threadIdx.x))
"""
LOCKSTEP, REGULAR, GENERAL = "lockstep", "lockstep if", "general form"

# The form on wave32, that on wave64, and the kernel's body.
CASES = {
    "bounds_check": (LOCKSTEP, LOCKSTEP, "if (t >= n) return; s[t] = x[t]; __syncthreads(); "
                     "x[t] = warp_sum(s[n - t]);"),
    "store_and_leave": (LOCKSTEP, LOCKSTEP, "if (t >= n) { x[t] = 0; return; } __syncthreads(); x[t] = x[t + 1];"),
    "block_sum": (LOCKSTEP, LOCKSTEP, "float v = warp_sum(x[t]); if (t % 32 == 0) s[t / 32] = v; __syncthreads(); "
                  "if (t < 32) s[0] = warp_sum(s[t]); __syncthreads(); x[t] = warp_sum(s[0]);"),
    "voters": (LOCKSTEP, LOCKSTEP, "for (int i = 0; i < n; ++i) { unsigned m = __ballot_sync(~0u, x[t] > i); "
               "if (x[t] > i) w[t] += __shfl_sync(m, t, __ffs(m) - 1); w[t + 1] = __shfl_xor_sync(~0u, i * t, 1); }"),
    "coalesced": (LOCKSTEP, LOCKSTEP, "if (x[t] > 0) w[t] = cg::coalesced_threads().shfl(t, 0); x[t] = warp_sum(t);"),
    "halves": (LOCKSTEP, LOCKSTEP, "w[t] = t & 16 ? __shfl_xor_sync(0xffff0000, t, 1) : __shfl_sync(0xffff, t, 3);"),
    "call": (LOCKSTEP, LOCKSTEP, "if (t >= n) return; x[t] = called_sum(x[t]);"),
    "retry": (LOCKSTEP, LOCKSTEP, "int old = w[1], seen; do { seen = old; old = atomicCAS(w + 1, seen, seen * t); } "
              "while (old != seen); atomicAdd((half*)x + t, (half)1); w[t] = old;"),
    "one_waits_for_block": (LOCKSTEP, LOCKSTEP, "if (t == 0) while (atomicAdd(w, 0) < n) {} __syncthreads(); "
                            "x[t] = 1;"),
    "library": (LOCKSTEP, LOCKSTEP, 'int* p = (int*)malloc(t); printf("%p", p); free(p); w[t] = 1;'),
    "queue_of_results": (LOCKSTEP, LOCKSTEP, "for (int i = w[t]; i < w[t + 1]; ++i) w[atomicAdd(w, 1)] = i; x[t] = 1;"),
    "traversal": (LOCKSTEP, LOCKSTEP, "int stack[40] = {t}, top = 1; while (top > 0 && stack[top - 1] >= 0) { "
                  "int node = stack[--top]; atomicAdd(x, 1); if (w[node]) stack[top++ + n] = w[node]; } w[t] = 1;"),

    "first_warp": (REGULAR, REGULAR, "if (t < 32) x[t] = warp_sum(x[t]); x[t + 1] = warp_sum(t);"),
    "row_for_each_warp": (REGULAR, REGULAR, "float v = 0; for (int r = global_id / 32; r < n; r += gridDim.x) "
                          "v += warp_sum(x[r + t]); x[t] = warp_sum(v);"),
    "row_for_each_tile": (REGULAR, REGULAR, "auto g = cg::tiled_partition<8>(cg::this_thread_block()); float v = t; "
                          "for (int i = 0; i < w[t / 8]; ++i) v += g.shfl_xor(v, 1); x[t] = g.shfl(v, 0);"),
    "specialised_warps": (REGULAR, GENERAL, "if (t < 32) { s[t] = 1; __syncthreads(); } "
                          "else { __syncthreads(); x[t] = s[t % 32]; }"),

    "part_of_a_warp": (GENERAL, GENERAL, "if (t < 16) x[t] = warp_sum(x[t]); else x[t + 1] = warp_sum(t);"),
    "one_past_a_warp": (GENERAL, GENERAL, "if (t <= 32) x[t] = warp_sum(x[t]); else x[t + 1] = warp_sum(t);"),
    "lock": (GENERAL, GENERAL, "while (atomicCAS(w, 0, 1)) {} x[0] += t; atomicExch(w, 0);"),
    "lock_bit": (GENERAL, GENERAL, "int old = 0, seen; do { seen = old & ~1; old = atomicCAS(w, seen, seen | 1); } "
                 "while (old != seen); atomicAnd(w, ~1);"),
    "semaphore": (GENERAL, GENERAL, "while (atomicSub(w, 1) <= 0) atomicAdd(w, 1); x[t] = 1; atomicAdd(w, 1);"),
    "poll_in_call": (GENERAL, GENERAL, "for (int seen = 0; !seen;) look(w + t, &seen); w[t + 1] = 1;"),
    "plain_poll": (GENERAL, GENERAL, "while (w[t] == 0) __threadfence(); w[t + 1] = 1;"),
}


def reports(target: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "forms.cu"
        source.write_text(PRELUDE + "".join(f"KERNEL({name}) {{ {case[2]} }}\n" for name, case in CASES.items()))
        text = succeed([WAVECC, "--genco", f"-arch={target}", "--resource-usage", "--verify-ir", source, "-o",
                        source.with_suffix(".hsaco")]).stderr
    return dict(re.findall(rf"^(\w+) on {target}\n((?:  .*\n)+)", text, re.M))


class Forms(unittest.TestCase):
    def test_each_kernel_has_the_form_that_it_needs(self) -> None:
        for column, target in enumerate(["gfx1100", "gfx906"]):
            found = {name: next((form for form in (REGULAR, GENERAL) if form in text), LOCKSTEP)
                     for name, text in reports(target).items()}
            self.assertEqual(found, {name: case[column] for name, case in CASES.items()}, target)

    def test_the_report_names_the_users_line(self) -> None:
        found = reports("gfx1100")
        line = PRELUDE.count("\n") + 1 + list(CASES).index("lock")
        self.assertRegex(found["lock"], rf"general form: a loop may wait .*forms.cu:{line}\n")
        self.assertRegex(found["part_of_a_warp"], r"general form: a warp function may wait .*forms.cu:4\n")

    def test_scopes_share_their_stack_space(self) -> None:
        """The function has 24 scopes, each with an array of some 400 bytes. The kernel has room for two frames."""
        source = ROOT / "tests/programs/resources/scoped_arrays_share_space.cu"
        with tempfile.TemporaryDirectory() as folder:
            text = succeed([WAVECC, "--genco", "--resource-usage", source, "-o", Path(folder) / "k.hsaco"]).stderr
        self.assertLess(int(re.findall(r"(\d+) bytes of scratch", text)[0]), 2500)


if __name__ == "__main__":
    unittest.main()
