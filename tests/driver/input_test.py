"""Input as people save it, input that is wrong, and input that is large."""
import re
import resource
import unittest

from tools.scratch import ScratchTest

HEADER = "#pragma once\n// COMMENT\n#define TWICE(x) \\\n  (2 * (x))\n"
KERNEL = '#include "twice.h"\n/* COMMENT */\n__global__ void kernel(int* out) {\n  *out = TWICE(*out);  // COMMENT\n}\n'

SAVED_FORMS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Latin-1": lambda text: text.replace("COMMENT", "déjà vu").encode("latin-1"),
    "GBK": lambda text: text.replace("COMMENT", "核函数").encode("gbk"),
    "space after a splice": lambda text: text.replace("\\\n", "\\ \n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}

IN_KERNEL = "__global__ void kernel(int* out) {{ {} }}\n"
BAD_SOURCES = {
    "truncated": ("__global__ void kernel(int* out) {\n  *out = (1 +", "expected"),
    "missing header": ('#include "absent.h"\n', "'absent.h' file not found"),
    "missing package": ("#include <thrust/absent.h>\n", "file not found; .* install libthrust-dev"),
    "runaway include": ('#include "bad.cu"\n#include "bad.cu"\n', "nested more than"),
    "runaway template": ("template <int N> struct Up { static const int value = Up<N + 1>::value; };\n"
                         + IN_KERNEL.format("*out = Up<0>::value;"), "deep|depth"),
    "runaway symbols": ("template <class... T> __device__ void f(T... t) { f([] {}, [] {}, [] {}, t...); }\n"
                        + IN_KERNEL.format("f();"), "symbol of 'f' is longer"),
    "runaway constexpr": ("constexpr int up(int n) { return up(n + 1); }\n"
                          + IN_KERNEL.format("constexpr int n = up(0); *out = n;"), "deep|depth|constant"),
    "runaway nesting": (IN_KERNEL.format("*out = " + "(" * 1000000 + "1" + ")" * 1000000 + ";"), "deep|nest"),
    "too much shared memory": (IN_KERNEL.format("__shared__ int big[100000]; big[*out] = 1; *out = big[out[1]];"),
                               "shared memory|LDS"),
    "host function": ("int on_host() { return 1; }\n" + IN_KERNEL.format("*out = on_host();"), "__host__ function"),
    "binary": ("\x7fELF\x02\x01\0\0\0(\x03", ""),
}


class Input(ScratchTest):
    def test_every_saved_form_gives_the_same_code(self) -> None:
        self.write("twice.h", HEADER)
        self.write("kernel.cu", KERNEL)
        self.wavecc("--genco", "kernel.cu", "-o", "plain.hsaco")
        for name, save in SAVED_FORMS.items():
            with self.subTest(name):
                self.write("twice.h", save(HEADER))
                self.write("kernel.cu", save(KERNEL))
                self.wavecc("--genco", "kernel.cu")
                self.assertEqual(self.read("kernel.hsaco"), self.read("plain.hsaco"))
                self.wavecc("-c", "kernel.cu")

    def test_deep_templates_have_the_whole_stack(self) -> None:
        self.write("deep.cu", "template <int N> struct Down { static const int value = Down<N - 1>::value + 1; };\n"
                   "template <> struct Down<0> { static const int value = 0; };\n"
                   + IN_KERNEL.format("*out = Down<300>::value * 1000;"))
        self.assertIn("300000", self.wavecc("--emit-ir", "deep.cu").stdout)

    def test_utf16_is_named_as_the_cause(self) -> None:
        for name, text, encoding in (("kernel.cu", KERNEL, "utf-16"), ("twice.h", HEADER, "utf-16-be")):
            self.write("kernel.cu", KERNEL)
            self.write(name, text.encode(encoding))
            for goal in ("--genco", "-c"):
                self.assertRegex(self.wavecc(goal, "kernel.cu", status=1).stderr, r"kernel\.cu.* is UTF-16")

    def test_paths_may_hold_odd_characters(self) -> None:
        folder = "a b,'\"$(x)\\é#"
        self.write(f"{folder}/include/twice.h", HEADER)
        self.write(f"{folder}/ü; k.cu", KERNEL + "__device__ void unused(int) {}\nint main() { puts(__FILE__); }")
        self.wavecc(f"{folder}/ü; k.cu", "-I", f"{folder}/include", "-o", f"{folder}/my app")
        self.assertEqual(self.output_of(f"{folder}/my app"), f"{folder}/ü; k.cu\n")

    def test_bad_input_is_located_and_spares_the_earlier_output(self) -> None:
        for name, (source, complaint) in BAD_SOURCES.items():
            with self.subTest(name):
                self.write("bad.cu", source)
                self.write("bad.out", "earlier")
                errors = self.wavecc("--genco", "bad.cu", "-o", "bad.out", status=1).stderr
                self.assertRegex(errors, rf"bad\.cu:\d+:\d+: error: .*({complaint})")
                self.assertEqual(self.read("bad.out"), b"earlier")

    def test_host_errors_point_into_the_users_file(self) -> None:
        self.write("a.cu", "__device__ int f(int x) {\n  return x;\n}\n__global__ void kernel(int*) {\n}\n"
                           "int main() {\n  kernel<<<1,\n    1>>>(nullptr);\n  undeclared();\n}\n")
        self.write("app", "earlier")
        self.assertIn("a.cu:9:3: error", self.wavecc("a.cu", "-o", "app", status=1).stderr)
        self.assertEqual(self.read("app"), b"earlier")

    def test_a_struct_that_differs_between_the_passes_is_refused(self) -> None:
        self.write("a.cu",
                   "struct S {\n#ifdef __CUDA_ARCH__\nint more;\n#endif\nint x; };\n__global__ void kernel(S) {}")
        self.assertRegex(self.wavecc("-c", "a.cu", status=1).stderr,
                         r"a\.cu:6:\d+: error: .* 4 bytes in host code but 8")

    def test_three_thousand_kernels_compile_whole(self) -> None:
        count = 3000
        kernels = "".join(f"__global__ void add{i}(int* out) {{ *out += {i}; }}\n" for i in range(count))
        table = ", ".join(f"add{i}" for i in range(count))
        self.write("many.cu", kernels + f"void (*table[])(int*) = {{{table}}};\n__managed__ int sum;\n"
                   'int main() { for (int i = 999; i < 3000; i += 1000) table[i]<<<1, 1>>>(&sum);\n'
                   '  cudaDeviceSynchronize(); printf("%d", sum); }\n')
        usage = self.wavecc("many.cu", "--resource-usage", "-o", "many").stderr
        self.assertEqual(len(re.findall(r"^add\d+\(int\*\) on gfx1100$", usage, re.MULTILINE)), count)
        self.assertEqual(self.output_of("many"), "5997")
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 4 << 20)

    def test_the_number_of_threads_does_not_change_the_code(self) -> None:
        self.write("many.cu", "".join(f"__global__ void divide{i}(long* out) {{ out[{i}] /= out[threadIdx.x]; }}\n"
                                      for i in range(400)))
        listings = {self.wavecc("-S", "many.cu", "-t", threads, "-o", "-").stdout for threads in ("1", "2", "7")}
        self.assertEqual(len(listings), 1)
        self.assertIn("divide399", listings.pop())


if __name__ == "__main__":
    unittest.main()
