"""The host half with each host compiler, and what it tells the device pass."""
import unittest

from tools.programs import ROOT
from tools.scratch import ScratchTest

SOURCE = ROOT / "tests/host/hand_over.cu"


class HandOver(ScratchTest):
    def test_with_gcc(self) -> None:
        for level in ("-O0", "-O2"):
            with self.subTest(level):
                self.wavecc(SOURCE, "--extended-lambda", level, "-Xcompiler", "-Wall,-Wextra,-Werror,-flto", "-run")

    def test_with_clang(self) -> None:
        self.require("clang++-22")
        self.wavecc(SOURCE, "--extended-lambda", "-O1", "-g", "-ccbin", "clang++-22", "-run")

    def test_floating_and_class_type_arguments(self) -> None:
        self.require("clang++-22")
        for compiler in ("g++", "clang++-22"):
            with self.subTest(compiler):
                self.wavecc(ROOT / "tests/host/constant_arguments.cu", "-std=c++20", "--extended-lambda",
                            "--expt-relaxed-constexpr", "-ccbin", compiler, "-run")

    def test_with_an_older_clang(self) -> None:
        self.require("clang++-14")
        self.wavecc(SOURCE, "--extended-lambda", "-ccbin", "clang++-14", "-run")

    def test_an_object_with_more_sections_than_its_header_can_count(self) -> None:
        self.write("a.cu", r'''
            asm(".macro one\n.pushsection .rodata.s\\@,\"a\"\n.byte 0\n.popsection\n.endm\n.rept 66000\none\n.endr");
            template <class T> __device__ T value;
            template <class T> __global__ void k(T x) { value<T> = x; }
            int main() { int x; k<<<1, 1>>>(7); cudaMemcpyFromSymbol(&x, value<int>, 4); printf("%d", x); }''')
        self.assertEqual(self.wavecc("a.cu", "-run").stdout, "7")

    def test_a_kernel_template_may_be_declared_before_its_definition(self) -> None:
        self.write("a.cu", """template <int N> __global__ void declared();
            struct Owner { template <int N> friend __global__ void befriended(); };
            template <int N> __global__ void declared() { printf("%d", N); }
            template <int N> __global__ void befriended() { printf("%d", N); }
            int main() { declared<1><<<1, 1>>>(); befriended<2><<<1, 1>>>(); return cudaDeviceSynchronize(); }""")
        self.assertEqual(self.wavecc("a.cu", "-O2", "-Xcompiler", "-Wall,-Werror", "-run").stdout, "12")

    def test_a_class_may_be_defined_by_its_global_name(self) -> None:
        self.write("a.cu", """namespace space { template <class T> struct Traits; }
            template <> struct ::space::Traits<int> { static const int kValue = 7; };
            __global__ void k(int hosts) { printf("%d %d", hosts, space::Traits<int>::kValue); }
            int main() { k<<<1, 1>>>(space::Traits<int>::kValue); return cudaDeviceSynchronize(); }""")
        self.assertEqual(self.wavecc("a.cu", "-run").stdout, "7 7")

    def test_a_system_macro_in_a_device_function_draws_no_warning(self) -> None:
        self.write("system/space.h", "#define INTEGER int\n")
        self.write("a.cu", "#include <space.h>\nstatic __device__ INTEGER twice(int x) { return 2 * x; }\n"
                           "__global__ void k(int* out) { *out = twice(*out); }\n")
        self.assertEqual(self.wavecc("-c", "-isystem", "system", "-Xcompiler", "-Wall,-Wextra", "a.cu").stderr, "")

    def test_a_host_compiler_that_writes_no_object_is_reported(self) -> None:
        self.write("a.cu", "")
        self.assertIn("not an ELF file", self.wavecc("-c", "a.cu", "-Xcompiler", "-S", status=1).stderr)

    def test_kernels_alone_include_those_that_the_host_launches(self) -> None:
        self.write("a.cu", "template <class T> __global__ void k(T) {}\nvoid f() { k<<<1, 1>>>(1.0f); }")
        self.assertIn("_Z1kIfEvT_:", self.wavecc("-S", "a.cu", "-o", "-").stdout)

    def test_noexcept_is_part_of_a_template_argument(self) -> None:
        self.write("a.cu", "template <class T> __global__ void k() {}\n"
                           "void f() { k<int() noexcept><<<1, 1>>>(); k<int()><<<1, 1>>>(); }")
        listing = self.wavecc("-S", "a.cu", "-o", "-").stdout
        self.assertIn("_Z1kIDoFivEEvv:", listing)
        self.assertIn("_Z1kIFivEEvv:", listing)

    def test_a_bound_that_passes_through_an_alias_is_mangled_as_the_host_does(self) -> None:
        self.write("a.cu", "template <class T, int N> using Array = T[N];\n"
                           "template <int N> __global__ void h(Array<int, N + 1>*) {}\n"
                           "template __global__ void h<1>(int (*)[2]);")
        self.assertIn("_Z1hILi1EEvPAplT_Li1E_i:", self.wavecc("-S", "a.cu", "-o", "-").stdout)

    def test_an_explicit_instantiation_needs_no_host_compiler(self) -> None:
        self.write("a.cu",
                   "#include <vector>\ntemplate <class T> __global__ void k(T) {}\ntemplate __global__ void k(int);")
        self.assertIn("_Z1kIiEvT_:", self.wavecc("-S", "a.cu", "-o", "-", "-ccbin", "absent").stdout)

    def test_arguments_that_are_spelled_out_need_none_either(self) -> None:
        self.write("a.cu", "template <class T, size_t N, bool B> __global__ void k(T) {}\n"
                           "void f() { k<float, 4, true><<<1, 1>>>(1); k<float, 4, 1><<<2, 2>>>(1); }")
        listing = self.wavecc("-S", "a.cu", "-o", "-", "-ccbin", "absent").stdout
        self.assertEqual(listing.count("\n_Z1kIfLm4ELb1EEvT_:"), 1)

    def test_a_type_that_the_device_cannot_name_is_explained(self) -> None:
        self.write("a.cu", "template <class T> __global__ void k(T) {}\nvoid f() { k<<<1, 1>>>([] {}); }")
        self.assertRegex(self.wavecc("-c", "a.cu", status=1).stderr, r"a\.cu:1:\d+: error: .*lambda that is not marked")


if __name__ == "__main__":
    unittest.main()
