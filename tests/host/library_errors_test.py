"""An error deep in a library's templates is reported at the user's line, in either pass."""
import unittest

from tools.scratch import ScratchTest

LIBRARY = """
template <int N, class T> struct Deep {
  __host__ __device__ static bool less(T a, T b) { return Deep<N - 1, T>::less(a, b); }
};
template <class T> struct Deep<0, T> {
  __host__ __device__ static bool less(T a, T b) { return a < b; }
};
template <class T> __global__ void compare(T* items) { items[0] = items[Deep<8, T>::less(items[0], items[1])]; }
template <class T> struct Launcher {
  explicit Launcher(T* items) { void (*kernel)(T*) = compare<T>; kernel<<<1, 1>>>(items); }
};
template <class T> void order(T* items) { Launcher<T> launcher(items); }
"""
START = "#include <deep.h>\nstruct Point { int x; };\n"


class LibraryErrors(ScratchTest):
    def errors_of(self, code: str, *flags: str) -> str:
        self.write("library/deep.h", LIBRARY)
        self.write("app.cu", START + code)
        return self.wavecc("-c", "-Ilibrary", "app.cu", *flags, status=1).stderr

    def test_products_of_floats_cannot_saturate(self) -> None:
        errors = self.errors_of("""#include <mma.h>
            using namespace nvcuda::wmma;
            __global__ void k(fragment<matrix_a, 16, 16, 16, half, row_major> a,
                              fragment<accumulator, 16, 16, 16, half> c,
                              fragment<matrix_b, 16, 16, 16, half, row_major> b) { mma_sync(c, a, b, c, true); }""")
        self.assertRegex(errors, r"^app\.cu:7:\d+: error: .*mma_sync")

    def test_from_the_users_kernel(self) -> None:
        errors = self.errors_of("__global__ void k(Point* p) {\n  Deep<8, Point>::less(p[0], p[1]);\n}\n")
        self.assertRegex(errors, r"^app\.cu:4:\d+: error: invalid operands")
        self.assertRegex(errors, r"deep\.h:6:\d+: note: the error is here")
        self.assertEqual(errors.count("requested here"), 3)

    def test_from_a_kernel_that_the_library_launches(self) -> None:
        self.require("clang++-22")
        for compiler in ("g++", "clang++-22"):
            with self.subTest(compiler):
                errors = self.errors_of("void f(int* i, Point* p) {\n  order(i);\n  order(p);\n  order(i);\n}\n",
                                        "-O2", "-ccbin", compiler)
                self.assertRegex(errors, r"^app\.cu:5:3: error: invalid operands")
                self.assertIn("kernel 'compare' is launched for this line", errors)

    def test_in_host_code(self) -> None:
        errors = self.errors_of("bool f(Point p) {\n  return Deep<8, Point>::less(p, p);\n}\n")
        self.assertRegex(errors, r"^app\.cu:4:\d+: In a template that is instantiated from here")
        self.assertRegex(errors, r"deep\.h:6:\d+: error: no match for")
        self.assertNotIn("required from", errors)

    def test_the_users_own_header_is_no_library(self) -> None:
        self.write("deep.h", LIBRARY)
        self.write("app.cu", '#include "deep.h"\nstruct Point { int x; };\nvoid f(Point* p) { order(p); }\n')
        self.assertRegex(self.wavecc("-c", "app.cu", status=1).stderr, r"(?m)^deep\.h:6:\d+: error: invalid operands")

    def test_long_arguments_are_left_out(self) -> None:
        errors = self.errors_of("template <class T> struct Box { T inside; };\nusing Big = " + "Box<" * 80 + "Point"
                                + ">" * 80 + ";\n__global__ void k(Big* p) { Deep<8, Big>::less(p[0], p[1]); }\n")
        self.assertIn("'Deep<0, Box<Box<Box<...>>>>::less' requested here", errors)


if __name__ == "__main__":
    unittest.main()
