"""A vector access that other threads may watch is one instruction. CUB's scans pass a flag and its value so, and two
loads could take the old value with the new flag."""
import re
import unittest

from tools.programs import FURTHER_TARGETS, USUAL_TARGETS
from tools.scratch import ScratchTest

KERNEL = """extern "C" __global__ void NAME(char* from, char* to) {
  TYPE a, b, c, d;
  asm volatile("ld.LOAD.SHAPE LIST, [%4];" : "=R"(a), "=R"(b), "=R"(c), "=R"(d) : "l"(from + 16 * threadIdx.x));
  asm volatile("st.STORE.SHAPE [%4], LIST;" :: "R"(b), "R"(a), "R"(d), "R"(c), "l"(to + 16 * threadIdx.x));
}
"""
INTRINSIC = 'extern "C" __global__ void intrinsic(int4* x) { __stcg(x + 64 + threadIdx.x, __ldcg(x + threadIdx.x)); }\n'
ORDERS = [("cg", "cg"), ("volatile", "volatile"), ("relaxed.gpu", "relaxed.gpu"), ("acquire.gpu", "release.gpu")]
SHAPES = [("v2.u64", "long", "l"), ("v4.u32", "int", "r"), ("v2.u32", "int", "r"), ("v4.u16", "short", "h"),
          ("v2.s16", "short", "h"), ("v4.u8", "short", "h"), ("v2.s8", "short", "h")]


def kernels():
    for number, (load, store) in enumerate(ORDERS):
        for shape, kind, constraint in SHAPES:
            words = {"NAME": f"k{number}_{shape.replace('.', '')}", "TYPE": kind, "LOAD": load, "STORE": store,
                     "SHAPE": shape, "R": constraint, "LIST": "{%0, %1}" if shape[1] == "2" else "{%0, %1, %2, %3}"}
            yield re.sub(r"\b[A-Z]+\b", lambda word: words.get(word[0], word[0]), KERNEL)


class WholeAccesses(ScratchTest):
    def test_each_is_one_instruction(self):
        self.write("k.cu", "".join(kernels()) + INTRINSIC)
        for target in USUAL_TARGETS + FURTHER_TARGETS:
            self.wavecc("-S", "-w", f"-arch={target}", "k.cu", "-o", "k.s")
            bodies = re.findall(r'^"?(\w+)"?:(.*?)s_endpgm', self.read("k.s").decode(), re.M | re.S)
            self.assertEqual(len(bodies), len(ORDERS) * len(SHAPES) + 1)
            for name, body in bodies:
                self.assertEqual(re.findall(r"(?:global|flat)_(load|store)", body), ["load", "store"], (target, name))

    def test_so_is_one_in_a_module(self):
        self.write("k.ptx", """.version 7.0 .target sm_80 .address_size 64
            .visible .entry k(.param .u64 p) {
              .reg .u64 %x<3>;
              ld.param.u64 %x0, [p];
              again: ld.global.cg.v2.u64 {%x1, %x2}, [%x0];
              .reg .pred %empty;
              setp.eq.u64 %empty, %x2, 0;
              @%empty bra again;
              st.global.u64 [%x0+16], %x1;
              ret;
            }""")
        self.wavecc("-S", "-arch=gfx1100", "k.ptx", "-o", "k.s")
        self.assertRegex(self.read("k.s").decode(), r"global_load_b128 .* glc")

    def test_the_elements_keep_their_places_and_signs(self):
        self.write("k.cu", r"""#include <cstdio>
            __global__ void k(signed char* bytes, short* halves, int* out) {
              int a, b, c, d;
              asm volatile("ld.volatile.v4.s8 {%0, %1, %2, %3}, [%4];"
                           : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(bytes));
              asm volatile("st.volatile.v4.u16 [%4], {%0, %1, %2, %3};" :: "r"(d), "r"(c), "r"(b), "r"(a), "l"(halves));
              asm volatile("ld.volatile.v4.u16 {%0, %1, %2, %3}, [%4];"
                           : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(halves));
              asm volatile("st.volatile.v4.u32 [%4], {%0, %1, %2, %3};" :: "r"(a), "r"(b), "r"(c), "r"(d), "l"(out));
            }
            int main() {
              int* x;
              cudaMallocManaged(&x, 64);
              x[0] = 0x04fd02ff;
              k<<<1, 1>>>((signed char*)x, (short*)(x + 4), x + 8);
              cudaDeviceSynchronize();
              printf("%d %d %d %d\n", x[8], x[9], x[10], x[11]);
            }""")
        self.wavecc("k.cu", "-o", "k")
        self.assertEqual(self.output_of("k"), "4 65533 2 65535\n")


if __name__ == "__main__":
    unittest.main()
